"""The paper's 10 × 3 leave-one-out grid on the gardener F5 table, against Weka.

Petilla is the whole command on one core. Weka is the CPU time of its main thread on a sample of folds, scaled to
all of them, after a few folds to warm up. It too selects once per fold for all ten models.
"""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from analytics.classification.paper import MODELS
from benchmarks.harness import Comparison, petilla, real_data
from petilla.contents.labels import load_labels
from petilla.contents.measurements import load_measurements
from petilla.studies import open_study
from tests.grid.weka import Table

WARM_UP, SAMPLE, CFS_SAMPLE = [1, 2, 3], [10, 25, 40, 55, 70, 85, 100], [50]


def _table(study: Path) -> Table:
    opened = open_study(study)
    measured, type_of = load_measurements(opened, ["morphometrics"]), dict(load_labels(opened, "F5").frame.rows())
    labels = np.unique([type_of[cell] for cell in measured.cells], return_inverse=True)[1]
    return Table(np.nan_to_num(measured.values), labels, np.zeros(measured.values.shape[1], int))


def _weka_seconds(table: Table, selections: list[str], warm_up: list[int], sample: list[int]) -> float:
    cells = len(table.labels)
    seconds = table.by_weka(MODELS, selections, cells, warm_up + sample)[1]
    return sum(seconds[fold, selection] for fold in sample for selection in selections) * cells / len(sample)


def compare() -> Iterator[Comparison]:
    folder = real_data() / "gardener"
    with TemporaryDirectory() as scratch:
        study = Path(scratch, "gardener.duckdb")
        petilla("import", "ratings", study, folder / "annotations.csv", "--scheme", "gardener", "--finished-only")
        petilla("import", "cells", study, folder / "metadata.csv", "--id", "neuron", "--alias", "neuromorpho.name")
        petilla("import", "morphologies", study, folder / "reconstructions.zip")
        grid = ("classify", study, "--target", "F5", "--using", "morphometrics", "--model", "all", "--jobs", 1)
        petilla(*grid, "--selection", "cfs", "--folds", 2)  # Compiles the kernels, if this is their first use.
        whole = petilla(*grid, "--folds", "loo", "--selection", "all")
        without_cfs = petilla(*grid, "--folds", "loo", "--selection", "none,gain-ratio")
        table = _table(study)
    weka = _weka_seconds(table, ["none", "gain-ratio"], WARM_UP, SAMPLE)
    weka_cfs = _weka_seconds(table, ["cfs"], [], CFS_SAMPLE)
    work = "Leave-one-out grid, {} cells × {:,} measures".format(*table.values.shape)
    peer = f"Weka 3.6, scaled from {len(SAMPLE)} folds"
    yield Comparison(work, f"{peer} ({len(CFS_SAMPLE)} of CFS)", whole.seconds, weka + weka_cfs, 30, whole.megabytes)
    yield Comparison(f"{work}, without CFS", peer, without_cfs.seconds, weka, 4, without_cfs.megabytes)
