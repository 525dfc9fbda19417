"""A simulated study, as the files that a lab would have. No value in it was observed, and no rater is a person."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from data.demo.arbors import grow, to_swc
from data.demo.cell_types import CELL_TYPES, LAYERS
from data.demo.panel import rate
from data.demo.sweeps import record
from data.tables.reading import SIMULATED

CELLS_PER_TYPE = 8


def demo_files(seed: int) -> Iterator[tuple[str, str]]:
    """Each file's name and text: `cells.csv`, `ratings.csv`, and a reconstruction and a recording per cell."""
    random = np.random.default_rng(seed)
    kinds = random.permutation(list(CELL_TYPES) * CELLS_PER_TYPE).tolist()
    cells, arbors = [], []
    for number, kind in enumerate(kinds, 1):
        cell, layer = f"sim-{number:02}", str(random.choice(CELL_TYPES[kind].layers))
        top, bottom = LAYERS[layer]
        depth = round(random.uniform(0.7 * top + 0.3 * bottom, 0.3 * top + 0.7 * bottom))
        points = grow(CELL_TYPES[kind], depth, random)
        cells.append((cell, kind, layer, depth, top, bottom))
        arbors.append((cell, kind, points, (depth - bottom, depth - top)))
        yield f"reconstructions/{cell}.swc", to_swc(points)
        yield f"recordings/{cell}.csv", record(CELL_TYPES[kind].membrane, random).write_csv(float_precision=2)
    headings = ["cell", "simulated type", "layer", "soma depth (µm)", "layer top (µm)", "layer bottom (µm)"]
    for name, table in (("cells", pl.DataFrame(cells, headings, orient="row")), ("ratings", rate(arbors, random))):
        yield f"{name}.csv", table.with_columns(pl.lit(True).alias(SIMULATED)).write_csv()
