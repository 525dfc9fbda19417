"""The two ready-made studies: a simulated demo, and the published gardener study."""

from pathlib import Path
from tempfile import TemporaryDirectory

from data import downloads, neuromorpho
from data.demo import demo_files
from data.errors import InputError
from data.plurals import counted
from data.schemes import read_scheme
from data.tables.reading import read_table
from petilla.imports.cells import plan_cells
from petilla.imports.morphologies import import_morphologies
from petilla.imports.neuromorpho import credit, import_named
from petilla.imports.ratings import plan_ratings
from petilla.imports.recordings import import_recordings
from petilla.names import listed
from petilla.studies import open_study, settings
from petilla.work import progress
from queries.statements import Call


def _claim(path: Path, example: str) -> None:
    """An example goes into a new study, or resumes in its own: it never mixes with anyone's data."""
    study = open_study(path, create=True)
    if settings(study).get("example") != example:
        if study.read("cells.all").height:
            raise InputError(f"{path.name} already holds other data. Give the example a new file.")
        study.write(Call("study.set", name="example", value=example))


def make_demo(path: Path, seed: int, jobs: int) -> None:
    _claim(path, f"demo {seed}")
    progress.report("Simulating cells")
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for name, text in demo_files(seed):
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_text(text, encoding="utf-8")
        plan_cells(path, "cells.csv", (folder / "cells.csv").read_bytes()).apply()
        plan_ratings(path, "ratings.csv", (folder / "ratings.csv").read_bytes(), read_scheme("gardener")).apply()
        import_morphologies(path, [folder / "reconstructions"], jobs=jobs, is_simulated=True)
        import_recordings(path, [folder / "recordings"], jobs=jobs, is_simulated=True)


def make_gardener(path: Path, jobs: int) -> None:
    progress.report("Downloading the tables")
    ratings, cells = (downloads.gardener_table(name) for name in ("annotations.csv", "metadata.csv"))
    _claim(path, "gardener")
    plan_ratings(path, ratings.name, ratings.read_bytes(), read_scheme("gardener"), finished_only=True).apply()
    plan_cells(path, cells.name, cells.read_bytes(), "neuron", "neuromorpho.name").apply()
    names = read_table(cells.name, cells.read_bytes()).frame.drop_nulls("neuromorpho.name")
    credit(open_study(path), [*downloads.GARDENER_CITATIONS, *neuromorpho.CITATIONS])
    refused = import_named(path, names.select("archive", "neuromorpho.name").rows(), jobs).filter(status="refused")
    if refused.height:
        progress.note(f"{counted(refused.height, 'reconstruction')} could not be had: {listed(refused['cell'])}.")
