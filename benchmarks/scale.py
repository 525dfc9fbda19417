"""The same commands at one and at ten times a size. The peer is ten times the smaller job: a ratio of 1 is linear."""

import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import interfaces, studies
from benchmarks.harness import Comparison, Usage, petilla

_ON_CELLS = (
    ("neighbours", "--target", "type"),
    ("cluster", "--method", "kmeans", "--using", "lmeasure", "-k", "7"),
    ("classify", "--target", "type", "--using", "lmeasure", "--model", "rforest"),
)


def _tenfold(work: str, folder: Path, name: str, job: Callable[[Path, int], Usage], small: int) -> Comparison:
    one, ten = (job(folder / f"{name}-{size}.duckdb", size) for size in (small, 10 * small))
    peer = f"10 × a tenth of it ({one.seconds:.3g} s, {one.megabytes:.0f} MB)"
    return Comparison(work, peer, ten.seconds, 10 * one.seconds, 1, ten.megabytes)


def _command(name: str, *options: object) -> Callable[[Path, int], Usage]:
    return lambda study, _: petilla(name, study, *options)


def compare() -> Iterator[Comparison]:
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        yield _tenfold("Import a cell of a million points", folder, "one", studies.import_one_cell, 100_000)
        yield _tenfold("Import 10,000 reconstructions", folder, "many", studies.import_copies, 1000)
        large = folder / "many-10000.duckdb"
        print(f"The study takes {large.stat().st_size / 10_000 / 1000:.0f} kB a cell.", file=sys.stderr)
        for name, *options in _ON_CELLS:
            yield _tenfold(
                f"`{' '.join([name, *options])}`, 10,000 cells", folder, "many", _command(name, *options), 1000
            )

        def panel(study: Path, size: int) -> Usage:
            return studies.import_panel(study, 2000, size // 20)

        yield _tenfold("Import a million ratings by 500 raters", folder, "many", panel, 1000)
        for command in ("agreement", "consensus"):
            yield _tenfold(f"`{command}`, a million ratings", folder, "many", _command(command), 1000)

        def questions(study: Path, size: int) -> Usage:
            studies.import_panel(study, 500, size, features=4)
            return petilla("networks", study)

        yield _tenfold("`networks`, 500 raters", folder, "asked", questions, 50)
        yield from interfaces.of_study(large, "large", studies.gardener(folder / "teacher.duckdb"))
