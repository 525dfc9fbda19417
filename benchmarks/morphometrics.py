"""Reading a cell and computing all its measures, on one core, against much less work by navis and NeuroM."""

import tempfile
import zipfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from analytics.morphometrics.measure import measure
from analytics.tree import Tree
from benchmarks.harness import Comparison, best_of, peer, real_data
from data.morphology.swc import read_swc

PEERS = {
    "navis": ("navis with navis-fastcore: read_swc, segment_analysis, sholl_analysis", 4, 5),
    "neurom": ("NeuroM: load, 15 features, Sholl", 20, 100),
}


def read_and_measure(files: list[Path]) -> None:
    for file in files:
        measure(Tree(*read_swc(file.read_bytes())[:4]))


def compare() -> Iterator[Comparison]:
    """Both sides are warmed up, and take the same even sample of the Markram cells."""
    with tempfile.TemporaryDirectory() as folder, zipfile.ZipFile(real_data() / "markram/reconstructions.zip") as cells:
        names = sorted(name for name in cells.namelist() if name.endswith(".swc"))
        for name, (title, every, target) in PEERS.items():
            files = [Path(cells.extract(member, folder)) for member in names[::every]]
            seconds = best_of(partial(read_and_measure, files))
            work = f"Read a cell and compute all its morphometrics (mean of {len(files)} Markram cells)"
            yield Comparison(
                work, title, seconds / len(files), peer("morphometrics", name, *files) / len(files), target
            )
