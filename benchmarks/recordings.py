"""Feature extraction against plain eFEL, and affinity propagation against scikit-learn."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl

from analytics.clustering.affinity import affinity_propagation, preference_range
from analytics.physiology.features import measure_cell
from analytics.physiology.protocol import to_sweeps
from analytics.physiology.sweep import Corrections
from benchmarks.harness import Comparison, best_of, peer, petilla, real_data
from data.recordings.formats import read_recording

FILES = ("17o05028_ic_steps.abf", "2019_07_24_0055_fsi.abf", "File_axon_5.abf")
COPIES = 20
CELLS = 5000


def _extraction(folder: Path) -> Iterator[Comparison]:
    paths = [real_data() / "recordings" / name for name in FILES]
    recordings = [read_recording(path.name, path.read_bytes()).traces for path in paths]
    seconds = best_of(lambda: [measure_cell(to_sweeps(traces, Corrections())[0]) for traces in recordings])
    efel = peer("recordings", "efel", *paths)
    sweeps = sum(map(len, recordings))
    yield Comparison(f"find the steps and measure {sweeps} sweeps", "eFEL", seconds, efel["features"], 1)

    for copy in range(COPIES):
        for path in paths:
            (folder / f"{copy}-{path.name}").write_bytes(path.read_bytes())
    usage = petilla("import", "recordings", folder / "recordings.duckdb", folder)
    yield Comparison(
        f"`import recordings`, {COPIES * len(paths)} files",
        f"pyABF and eFEL, scaled from {len(paths)} files, storing nothing",
        usage.seconds,
        efel["start"] + COPIES * (efel["read"] + efel["features"]),
        1,
        usage.megabytes,
    )


def _affinity(folder: Path) -> Iterator[Comparison]:
    rng = np.random.default_rng(0)
    points = rng.normal(size=(CELLS, 20)) + 3 * rng.normal(size=(8, 20))[rng.integers(8, size=CELLS)]
    study, table, array = folder / "cells.duckdb", folder / "cells.csv", folder / "cells.npy"
    pl.DataFrame(points).with_row_index("cell").write_csv(table)
    np.save(array, points)
    preference = preference_range(points)[0]
    iterations = affinity_propagation(points, preference, 0).iterations
    seconds = best_of(lambda: affinity_propagation(points, preference, 0), 1)
    each = peer("recordings", "affinity", array, preference)["iteration"]
    rival = "scikit-learn, scaled from 6 iterations"
    yield Comparison(f"affinity propagation, {CELLS:,} cells", rival, seconds, each * iterations)

    petilla("import", "measurements", study, table, "--source", "simulated")
    usage = petilla("cluster", study, "--method", "affinity", "--resamples", 0)
    work = f"`cluster --method affinity --resamples 0`, {CELLS:,} cells and 8 preferences"
    yield Comparison(work, f"{rival} and one preference", usage.seconds, 8 * each * iterations, None, usage.megabytes)


def compare() -> Iterator[Comparison]:
    for part in (_extraction, _affinity):
        with TemporaryDirectory() as folder:
            yield from part(Path(folder))
