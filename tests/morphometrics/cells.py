"""Tiny cells whose measures can be worked out on paper, and random ones."""

import numpy as np

from analytics.morphometrics.catalogue import MEASURES
from analytics.morphometrics.context import Context
from analytics.morphometrics.measure import measure
from analytics.tree import Tree

NAMES = [measure.name for measures in MEASURES.values() for measure in measures]


def tree(*rows):
    """Rows of (kind, x, y, z, radius, parent)."""
    table = np.array(rows, dtype=float)
    return Tree(table[:, 1:4].copy(), table[:, 4].copy(), table[:, 0].astype(np.int8), table[:, 5].astype(np.int32))


def line(*points, kind=2):
    """A soma at the origin, and one unbranched neurite through the points."""
    return tree((1, 0, 0, 0, 5, -1), *((kind, *point, 0.5, parent) for parent, point in enumerate(points)))


def vector(cell, **context):
    return np.concatenate(list(measure(cell, Context(**context)).values()))


def measured(cell, **context):
    return dict(zip(NAMES, vector(cell, **context), strict=True))


# The axon falls 40 µm and forks into two 3-4-5 diagonals of 50. The right one forks into 40 down and 200 across.
# One dendrite rises 40 µm and bends into a diagonal of 50; the other runs 60 µm along z.
PAPER = tree(
    (1, 0, 0, 0, 5, -1),
    (2, 0, -10, 0, 2, 0),
    (2, 0, -50, 0, 2, 1),
    (2, -30, -90, 0, 0.5, 2),
    (2, 30, -90, 0, 0.5, 2),
    (2, 30, -130, 0, 0.5, 4),
    (2, 230, -90, 0, 0.5, 4),
    (3, 0, 10, 0, 1, 0),
    (3, 0, 50, 0, 1, 7),
    (3, 30, 90, 0, 1, 8),
    (4, 0, 0, 10, 1, 0),
    (4, 0, 0, 70, 1, 10),
)


def random_cell(seed, points=400):
    """A wandering tree with forks of any degree, changes of type, repeated points and loose pieces."""
    rng = np.random.default_rng(seed)
    rows = [(1, 0, 0, 0, 6, -1)]
    for i in range(1, points):
        parent = rng.choice([i - 1, rng.integers(i), 0, -1], p=[0.82, 0.15, 0.02, 0.01])
        kind = rows[parent][0] if parent > 0 and rng.random() < 0.98 else rng.choice([2, 2, 3, 4, 6])
        step = rng.normal(0, 14, 3) * (rng.random() < 0.97)
        rows.append((kind, *(np.array(rows[parent][1:4]) + step), rng.uniform(0.1, 2), parent))
    return tree(*rows)
