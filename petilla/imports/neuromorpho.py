"""Importing cells from NeuroMorpho.Org, with their metadata and the citations that it asks for."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from pathlib import Path

import polars as pl

from data import neuromorpho
from data.downloads import NotFoundError
from data.errors import InputError
from petilla.imports.cells import plan_cells
from petilla.imports.morphologies import import_morphologies
from petilla.publishing.spreadsheets import to_csv
from petilla.studies import open_study
from petilla.work import progress
from queries.statements import append
from queries.study import Study

MOST_WITHOUT_LIMIT = 5000


def credit(study: Study, citations: Iterable[str]) -> None:
    """Record whom to cite for the study's data, and say so."""
    given = list(citations)
    if new := [citation for citation in given if citation not in study.read("study.credits")["citation"]]:
        study.write(append("data_credits", pl.DataFrame({"citation": new})))
    progress.note("\n  ".join(["If you publish with these data, cite:", *given]))


def import_named(path: Path, names: Sequence[tuple[str | None, str]], jobs: int) -> pl.DataFrame:
    """Download and import the reconstructions given as (archive, name). One that the site lacks is refused alone."""
    files: dict[str, Path] = {}
    refused = []
    for archive, name in progress.track(names, "Downloads"):
        try:
            if name in files:
                raise NotFoundError(f"Another archive than {archive} has a cell of this name.")
            files[name] = neuromorpho.reconstruction(archive or neuromorpho.archive_of(name), name)
        except NotFoundError as error:
            refused.append((f"{name}.CNG.swc", name, "refused", str(error)))
    if not files:
        raise InputError(f"No reconstruction could be downloaded. {refused[0][3]}")
    outcome = import_morphologies(path, list(files.values()), jobs=jobs)
    return pl.concat([outcome, pl.DataFrame(refused, outcome.schema, orient="row")])


def import_neuromorpho(path: Path, filters: Mapping[str, str], limit: int | None, jobs: int) -> pl.DataFrame:
    """Search the archive, and import what matches. Returns `file, cell, status, notes`."""
    if not filters:
        raise InputError("Say which cells to import, for example with --archive or --cell-type.")
    if path.exists():
        open_study(path)
    neurons: dict[tuple[str, str], neuromorpho.Neuron] = {}
    for neuron, total in islice(neuromorpho.search(filters), limit):
        if limit is None and total > MOST_WITHOUT_LIMIT:
            raise InputError(f"{total:,} cells match. Narrow the search, or say how many to take with --limit.")
        neurons[neuron["archive"], neuron["neuron_name"]] = neuron
    if not neurons:
        asked = " and ".join(f"{field} '{value}'" for field, value in filters.items())
        raise InputError(f"NeuroMorpho.Org has no cell with {asked}.")
    outcome = import_named(path, list(neurons), jobs)
    arrived = set(outcome.filter(pl.col("status") != "refused")["file"])
    kept = [neuron for (_, name), neuron in neurons.items() if f"{name}.CNG.swc" in arrived]
    if kept:
        table = pl.DataFrame(map(neuromorpho.attributes, kept), infer_schema_length=None).unique("cell", keep="first")
        plan_cells(path, "NeuroMorpho.Org", to_csv(table).encode()).apply()
        papers = sorted({f"doi:{doi}" for neuron in kept for doi in neuron.get("reference_doi") or [] if doi})
        credit(open_study(path), [*neuromorpho.CITATIONS, *papers])
    return outcome
