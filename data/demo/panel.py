"""A simulated panel, which answers the gardener scheme from each cell's geometry, with noise and habits."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from data.demo.cell_types import CELL_TYPES
from data.morphology.tracing import AXON

_RATERS = 12
_REREAD_CELLS = 10

Arbor = tuple[str, str, pl.DataFrame, tuple[float, float]]  # A cell, its type, its points, and its layer's y range.


def _looks(points: pl.DataFrame, layer: tuple[float, float]) -> np.ndarray:
    """The axon's share outside the layer and outside the column, its offset, its share above the soma, and its size."""
    x, y = points.filter(kind=AXON).select("x", "y").to_numpy().T
    outside = np.mean((y < layer[0]) | (y > layer[1]))
    return np.array(
        [outside, np.mean(np.abs(x) > 150), np.hypot(x.mean(), y.mean()) / 300, np.mean(y > 0), len(y) / 2000]
    )


def _reading(kind: str, looks: np.ndarray, skill: float, favourite: int, random: np.random.Generator) -> dict[str, str]:
    layers, column, offset, above, size = looks + random.normal(0, 0.2 * (1.2 - skill), 5)
    if size < 0.33:
        return {"F6": "uncharacterized"}
    others = CELL_TYPES[kind].mistaken_for
    mistake = others[favourite % len(others)] if random.random() < 0.7 else str(random.choice(others))
    answers = {
        "F1": "translaminar" if layers > 0.2 else "intralaminar",
        "F2": "transcolumnar" if column > 0.2 else "intracolumnar",
        "F3": "displaced" if offset > 0.3 else "centered",
        "F5": kind if random.random() < skill ** (len(others) / 2) else mistake,
        "F6": "characterized",
    }
    if layers > 0.2 and offset > 0.3:
        answers["F4"] = "ascending" if above > 0.7 else "descending" if above < 0.3 else "both"
    return answers


def rate(arbors: Sequence[Arbor], random: np.random.Generator) -> pl.DataFrame:
    """A row per rater, cell and round. The last rater is careless, and everyone reads the first few cells twice."""
    skills = [*random.uniform(0.7, 0.92, _RATERS - 1), 0.3]
    seen = [(cell, kind, _looks(points, layer)) for cell, kind, points, layer in arbors]
    rows = [
        {"rater": f"simulated {rater:02}", "cell": cell, "round": reading}
        | _reading(kind, looks, skill, rater % 2, random)
        for rater, skill in enumerate(skills, 1)
        for reading, cells in ((1, seen), (2, seen[:_REREAD_CELLS]))
        for cell, kind, looks in cells
    ]
    return pl.DataFrame(rows, infer_schema_length=None)
