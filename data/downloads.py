"""Fetching files into a cache, so that a download which fails resumes where it stopped."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import pooch
import requests

from data.citations import DEFELIPE
from data.errors import InputError

TIMEOUT_SECONDS = (5, 90)  # To connect, and to answer.

_GARDENER = "https://raw.githubusercontent.com/Enrique-Val/ProbExplainer/f4be72ff49bf5ac187f438dd8cafa683862a7f7d/data"
GARDENER_HASHES = {
    "annotations.csv": "034e7ef4708441f2befe9229af34cf359fe45c48494c0f6b17c57d50dbf738a0",
    "metadata.csv": "6f963e516c2c4adea41816ceb489607a310d32b6f4ed4bb0f6e95ba3fef1b71e",
}
GARDENER_CITATIONS = (
    DEFELIPE,
    "Mihaljević B et al. (2019) Classification of GABAergic interneurons by leading neuroscientists. "
    "Scientific Data 6:221.",
)

pooch.get_logger().setLevel("WARNING")


class NotFoundError(InputError):
    """The server answered that it has no such thing."""


@contextmanager
def reaching(url: str) -> Iterator[None]:
    """Turn a failure to fetch `url` into a message that says what to do."""
    host, again = urlsplit(url).netloc, "Run the command again later: it resumes where it stopped."
    try:
        yield
    except requests.HTTPError as error:
        status = error.response.status_code if error.response is not None else None
        if status == 404:
            raise NotFoundError(f"{host} does not have {urlsplit(url).path}.") from error
        advice = "It did not accept the request. Check the search terms." if status == 400 else again
        raise InputError(f"{host} answered with error {status}. {advice}") from error
    except requests.exceptions.SSLError as error:
        raise InputError(f"No secure connection to {host} could be made. {again}") from error
    except requests.exceptions.JSONDecodeError as error:
        raise InputError(f"{host} answered with a page and not with data. {again}") from error
    except requests.RequestException as error:
        raise InputError(f"{host} cannot be reached. Check the network. {again}") from error


def cache_folder() -> Path:
    return Path(os.environ.get("PETILLA_CACHE") or pooch.os_cache("petilla"))


def fetch(url: str, target: Path, sha256: str | None = None) -> Path:
    """Download `url` to `target`, unless it is there already."""
    try:
        with reaching(url):
            pooch.retrieve(
                url, sha256, target.name, target.parent, downloader=pooch.HTTPDownloader(timeout=TIMEOUT_SECONDS)
            )
    except InputError:
        raise
    except ValueError as error:
        raise InputError(f"{url} is not the published file: its hash differs. Nothing was imported from it.") from error
    return target


def gardener_table(name: str) -> Path:
    base = os.environ.get("PETILLA_GARDENER_URL", _GARDENER)
    return fetch(f"{base}/{name}", cache_folder() / "gardener" / name, GARDENER_HASHES[name])
