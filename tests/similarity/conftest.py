import numpy as np
import pytest

from analytics.tree import Tree


@pytest.fixture(scope="session")
def tree_of():
    """A tree from rows of (kind, x, y, z, parent)."""

    def build(rows):
        rows = np.array(rows, dtype=float)
        return Tree(rows[:, 1:4].copy(), np.ones(len(rows)), rows[:, 0].astype(np.int8), rows[:, 4].astype(np.int32))

    return build


@pytest.fixture(scope="session")
def random_tree(tree_of):
    """A soma with a wandering axon and dendrite."""

    def build(seed, points=120, stretch=(1, 1, 1)):
        rng = np.random.default_rng(seed)
        rows = [[1, 0, 0, 0, -1], [2, 0, -5, 0, 0], [2, 1, -20, 0, 1], [3, 0, 5, 0, 0]]
        for point in range(4, points):
            parent = point - 1 if rng.random() < 0.7 else int(rng.integers(1, point))
            rows.append([rows[parent][0], *(rows[parent][1:4] + rng.normal(0, 20, 3) * stretch), parent])
        return tree_of(rows)

    return build
