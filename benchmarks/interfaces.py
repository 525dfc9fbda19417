"""Every command that needs no network, against a bare import of DuckDB and polars, and then every page."""

import shutil
import sys
from collections.abc import Iterable, Iterator
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

from benchmarks import studies
from benchmarks.harness import Comparison, best_of, petilla, real_data, run_process
from benchmarks.pages import time_pages
from petilla.studies import open_study

Command = tuple[object, ...]  # The command's words as one string, then what follows the study.

_BARE = "`import duckdb, polars`"
_FIRST_RUNS = (
    ("agreement",),
    ("consensus",),
    ("networks",),
    ("cluster", "--method", "kmodes", "--feature", "F5"),
    ("cluster", "--method", "affinity"),
    ("classify", "--target", "F5"),
    ("neighbours", "--target", "F5"),
)


@cache
def _bare() -> float:
    return best_of(partial(run_process, [sys.executable, "-c", "import duckdb, polars"]), 5)


def _timed(study: Path, size: str, commands: Iterable[Command]) -> Iterator[Comparison]:
    for name, *rest in commands:
        usage = petilla(*str(name).split(), study, *rest)
        words = " ".join(word.name if isinstance(word, Path) else str(word) for word in (name, *rest))
        yield Comparison(f"`{words}`, {size} study", _BARE, usage.seconds, _bare(), None, usage.megabytes)


def _sql(study: Path, size: str) -> Comparison:
    query = partial(petilla, "sql", study, "select feature, category, count(*) from majority_labels group by all")
    first = query()
    petilla("consensus", study, "--seed", 1)
    work = f"`sql`, {size} study (after an import: {first.seconds:.2g} s; after a run: {query().seconds:.2g} s)"
    return Comparison(work, _BARE, best_of(query, 5), _bare(), 1 / 3, first.megabytes)


def of_study(study: Path, size: str, teacher: Path) -> Iterator[Comparison]:
    """What is timed alike on a study of any size. `teacher` is a gardener study, from which to type its cells."""
    folder, cell = study.parent, open_study(study).read("morphologies.all")["cell"][0]
    Image.new("L", (2000, 2000)).save(folder / "scan.png")
    timed = partial(_timed, study, size)
    yield from timed([("import recordings", real_data() / "recordings"), ("analyse",)])
    yield _sql(study, size)
    yield from time_pages(study, size)
    yield from timed(
        [
            ("similar", cell),
            ("diagram", cell),
            ("predict", "--trained-on", teacher, "--target", "F5"),
            ("check",),
            ("invite", "guest"),
            ("revoke", "guest"),
            ("report", folder / "report.html"),
            ("export", folder / "tables"),
            ("backup", folder / "backup.duckdb"),
            ("transform", cell, "--turn", 10),
            ("import morphologies", real_data() / "awkward", "--dry-run"),
            ("import measurements", real_data() / "patchseq" / "m1_patchseq_ephys_features.csv", "--source", "ephys"),
            ("import cells", real_data() / "markram" / "cells.csv"),
            ("import images", folder / "scan.png"),
        ]
    )
    yield from timed([("undo", open_study(study).read("imports.all")["import_id"][0])])
    yield from _timed(folder / "again.duckdb", size, [("import export", folder / "tables")])


def compare() -> Iterator[Comparison]:
    yield Comparison("`--help`", _BARE, best_of(partial(petilla, "--help"), 5), _bare(), 1 / 3)
    with TemporaryDirectory() as scratch:
        yield from _timed(Path(scratch, "demo.duckdb"), "new", [("example demo",)])
        study = studies.gardener(Path(scratch, "gardener.duckdb"))
        teacher = shutil.copy(study, study.with_name("teacher.duckdb"))
        yield from _timed(study, "small", _FIRST_RUNS)
        yield from of_study(study, "small", teacher)
