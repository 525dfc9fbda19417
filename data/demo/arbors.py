"""Simulated reconstructions, grown as biased random walks."""

import numpy as np
import polars as pl

from data.demo.cell_types import CellType, Habit
from data.morphology.tracing import AXON, BASAL, SOMA

_STEP_UM = 7.0
_STEMS = {AXON: 1, BASAL: 5}

Point = tuple[int, float, float, float, float, int]  # Kind, x, y, z, radius, and the parent's place in the list.


def _branch(
    points: list[Point], kind: int, parent: int, habit: Habit, ceiling: float, random: np.random.Generator
) -> None:
    place, radius = (
        np.array(points[parent][1:4]),
        0.25 if kind == AXON else max(0.35, 0.8 * min(points[parent][4], 1.4)),
    )
    direction = random.normal(size=3) * habit.stretch + (0, 6 * habit.pull, 0)
    steps = 2 + int(random.gamma(6, habit.length / 6) / _STEP_UM)
    for bend in random.normal(0, habit.wiggle, (steps, 3)) * habit.stretch:
        direction = direction / np.linalg.norm(direction) + bend + (0, habit.pull, 0)
        if (distance := np.linalg.norm(place)) > habit.reach:
            direction -= 0.5 * place / distance
        if place[1] > ceiling:  # Under the pia, growth turns sideways.
            direction[:2] = np.copysign(1, direction[0]), -abs(bend[1])
        place = place + _STEP_UM * direction / np.linalg.norm(direction)
        points.append((kind, place[0], place[1], place[2], radius, parent))
        parent = len(points) - 1


def grow(cell_type: CellType, depth: float, random: np.random.Generator) -> pl.DataFrame:
    """A cell whose soma lies at the origin, `depth` µm below the pia."""
    points: list[Point] = [(SOMA, 0, 0, 0, random.uniform(6, 9), -1)]
    size = random.lognormal(0, 0.15)
    for kind, habits in ((BASAL, (cell_type.dendrites,)), (AXON, cell_type.axon)):
        first, stems, forks = len(points), _STEMS[kind], set()
        for habit in habits:
            for _ in range(round(habit.branches * random.lognormal(0, 0.15))):
                parent = 0 if stems > 0 else int(random.integers(first, len(points)))
                if parent not in forks:
                    _branch(
                        points,
                        kind,
                        parent,
                        habit._replace(length=size * habit.length),
                        depth - random.uniform(20, 130),
                        random,
                    )
                forks |= {parent} - {0}
                stems -= 1
    return pl.DataFrame(points, ["kind", "x", "y", "z", "radius", "parent"], orient="row", infer_schema_length=None)


def to_swc(points: pl.DataFrame) -> str:
    numbered = points.with_row_index("id", 1).with_columns(pl.col("parent").add(1).replace(0, -1))
    return "# Simulated by Petilla. Not a real cell.\n" + numbered.write_csv(
        include_header=False, separator=" ", float_precision=2
    )
