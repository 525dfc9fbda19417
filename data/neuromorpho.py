"""NeuroMorpho.Org: its search API and its files, the two ways in that its terms of use allow a program."""

import os
import re
from collections.abc import Iterator, Mapping
from itertools import count
from pathlib import Path
from typing import Any
from urllib.parse import quote

import requests

from data.downloads import TIMEOUT_SECONDS, NotFoundError, cache_folder, fetch, reaching
from data.errors import InputError

PAGE_SIZE = 500  # The most that the API allows.
CITATIONS = (
    "NeuroMorpho.Org (RRID:SCR_002145), under CC BY 4.0. It asks that each reconstruction's own paper be cited too.",
    "Tecuatl C, Ljungquist B, Ascoli GA (2024) Accelerating the continuous community sharing of digital "
    "neuromorphology data. FASEB BioAdvances 6:207–221.",
)
_ATTRIBUTES = (
    "neuron_id",
    "archive",
    "species",
    "strain",
    "gender",
    "age_classification",
    "brain_region",
    "cell_type",
    "experiment_condition",
    "domain",
    "physical_Integrity",
    "shrinkage_corrected",
    "reference_doi",
    "reference_pmid",
)

Neuron = dict[str, Any]


def _site() -> str:
    return os.environ.get("PETILLA_NEUROMORPHO_URL", "https://neuromorpho.org").rstrip("/")


def _term(field: str, value: str) -> str:
    """The API reads a space as the end of a value unless the value is in quotes."""
    return f"{field}:{value}" if re.fullmatch(r"[\w*]+", value) else '{}:"{}"'.format(field, value.replace('"', ""))


def search(filters: Mapping[str, str]) -> Iterator[tuple[Neuron, int]]:
    """Each neuron that matches all of `filters`, by id, with the number that match. Pages are asked for as needed."""
    first, *others = (_term(field, value) for field, value in filters.items())
    url = f"{_site()}/api/neuron/select"
    for page in count():
        query: dict[str, Any] = {"q": first, "fq": others, "page": page, "size": PAGE_SIZE, "sort": "neuron_id,asc"}
        try:
            with reaching(url):
                response = requests.get(url, query, timeout=TIMEOUT_SECONDS)
                response.raise_for_status()
                reply = response.json()
        except NotFoundError:
            if page:
                raise
            return  # A search that matches nothing is answered with 404.
        try:
            neurons, paging = reply.get("_embedded", {}).get("neuronResources", []), reply["page"]
            total, pages = paging["totalElements"], paging["totalPages"]
            is_whole = all(neuron["neuron_name"] and neuron["archive"] for neuron in neurons) and (neurons or not total)
        except (AttributeError, KeyError, TypeError):
            is_whole = False
        if not is_whole:
            raise InputError("NeuroMorpho.Org sent an incomplete list. Run the command again later.")
        yield from ((neuron, total) for neuron in neurons)
        if page + 1 >= pages:
            return


def archive_of(name: str) -> str:
    for neuron, _ in search({"neuron_name": name}):
        if neuron["neuron_name"] == name:
            return str(neuron["archive"])
    raise NotFoundError("NeuroMorpho.Org has no cell of this name.")


def attributes(neuron: Neuron) -> dict[str, str | None]:
    """A neuron's metadata as a row of a cell table."""
    row: dict[str, str | None] = {"cell": neuron["neuron_name"]}
    for field in _ATTRIBUTES:
        values = neuron.get(field)
        parts = [str(value) for value in (values if isinstance(values, list) else [values]) if value is not None]
        row[field.lower()] = "; ".join(parts) or None
    return row


def reconstruction(archive: str, name: str) -> Path:
    """The standardised SWC file of a neuron, from the cache or else from the site."""
    folder = quote(archive.lower(), safe="")
    if re.search(r"[/\\\0]", name) or folder.startswith("."):
        raise NotFoundError("Its name cannot be a file's name.")
    url = f"{_site()}/dableFiles/{folder}/CNG%20version/{quote(name)}.CNG.swc"
    target = fetch(url, cache_folder() / "neuromorpho" / folder / f"{name}.CNG.swc")
    with target.open("rb") as file:
        is_page = file.read(200).lstrip()[:1] in (b"<", b"")
    if is_page:  # An error page must not stay in the cache in place of the file.
        target.unlink()
        raise NotFoundError("NeuroMorpho.Org sent a page and not a reconstruction.")
    return target
