"""Studies to time: the gardener study, and simulated ones of any size."""

import zipfile
from itertools import cycle, islice
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.harness import Usage, petilla, real_data
from data.morphology.swc import read_swc


def gardener(study: Path) -> Path:
    folder = real_data() / "gardener"
    petilla("import", "ratings", study, folder / "annotations.csv", "--scheme", "gardener", "--finished-only")
    petilla("import", "cells", study, folder / "metadata.csv", "--id", "neuron", "--alias", "neuromorpho.name")
    petilla("import", "morphologies", study, folder / "reconstructions.zip")
    return study


def _swc(kind: np.ndarray, xyz: np.ndarray, radius: np.ndarray, parent: np.ndarray) -> str:
    columns = {"kind": kind, **dict(zip("xyz", xyz.T, strict=True)), "radius": radius}
    points = pl.DataFrame(columns | {"parent": np.where(parent < 0, -1, parent + 1)}).with_row_index("id", 1)
    return "# Simulated\n" + points.write_csv(include_header=False, separator=" ", float_precision=2)


def import_copies(study: Path, cells: int) -> Usage:
    """Import perturbed copies of the Markram cells, as `copy-N` in a folder per type, marked as simulated."""
    random, folder = np.random.default_rng(0), study.with_suffix(".tracings")
    types = dict(pl.read_csv(real_data() / "markram" / "cells.csv").select("cell", "type").rows())
    with zipfile.ZipFile(real_data() / "markram" / "reconstructions.zip") as archive:
        real = [(types[name.removesuffix(".CNG.swc")], read_swc(archive.read(name))) for name in archive.namelist()]
    for number, (label, cell) in enumerate(islice(cycle(real), cells)):
        # A smooth warp, which unlike a stretch makes another tracing of it.
        warp = 25 * np.sin(cell.xyz @ random.normal(0, 0.01, (3, 3)) + random.uniform(0, 6, 3))
        (folder / label).mkdir(parents=True, exist_ok=True)
        (folder / label / f"copy-{number}.swc").write_text(_swc(cell.kind, cell.xyz + warp, cell.radius, cell.parent))
    return petilla("import", "morphologies", study, folder, "--folder-label", "type", "--simulated")


def import_one_cell(study: Path, points: int) -> Usage:
    """Import a random tree with a fork every 20 points."""
    random, parent = np.random.default_rng(0), np.arange(points) - 1
    starts = np.arange(21, points, 20)
    parent[starts] = random.integers(1, starts - 1)
    xyz = random.normal(0, 4, (points, 3))
    for point in range(1, points):
        xyz[point] += xyz[parent[point]]
    file = study.with_suffix(".swc")
    file.write_text(_swc(np.where(parent < 0, 1, 2), xyz, np.full(points, 0.5), parent))
    return petilla("import", "morphologies", study, file, "--simulated")


def import_panel(study: Path, cells: int, raters: int, features: int = 1) -> Usage:
    """Import every rater's answers on every cell `copy-N`: one of six categories, right 60% of the time."""
    random, count = np.random.default_rng(0), cells * raters
    cell, rater = np.divmod(np.arange(count), raters)
    answers = np.where(random.random((features, count)) < 0.6, cell % 6, random.integers(0, 6, (features, count)))
    columns = {f"class{number or ''}": column for number, column in enumerate(answers)}
    table = pl.DataFrame({"cell": cell, "rater": rater, **columns, "is_simulated": True})
    table.with_columns(cell=pl.format("copy-{}", "cell")).write_csv(study.with_suffix(".csv"))
    return petilla("import", "ratings", study, study.with_suffix(".csv"))
