"""Every page and the commands, against an empty Streamlit page and a bare import of DuckDB and polars."""

import subprocess
import sys
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

from app import PAGES
from benchmarks import studies
from benchmarks.harness import Comparison, best_of, petilla, run_process
from tests.browser import chromium, new_page, serving

_EMPTY_APP = """import streamlit as st
def page():
    st.title("Empty")
app = st.App(lambda: st.navigation([st.Page(page)]).run())
"""
_DRAWN = """() => document.querySelector('[data-test-script-state=notRunning] [data-testid=stMain]')
    ?.querySelector('h1, [data-testid=stAlert]') && !document.querySelector('[data-testid=stSkeleton]')"""
_BARE = "`import duckdb, polars`"
_FIRST_RUNS = (
    ("agreement",),
    ("consensus",),
    ("networks",),
    ("cluster", "--method", "kmodes", "--feature", "F5"),
    ("cluster", "--method", "affinity"),
    ("classify", "--target", "F5"),
    ("neighbours", "--target", "F5"),
    ("analyse",),
)


def _load(page: Any, url: str) -> float:
    """Seconds from asking for a page, in a browser that has its scripts, until it has run and drawn."""
    start = time.perf_counter()
    page.goto(url)
    page.wait_for_function(_DRAWN)
    return time.perf_counter() - start


def _pages(study: Path, size: str) -> Iterator[Comparison]:
    empty = study.with_name("empty.py")
    empty.write_text(_EMPTY_APP)
    quiet = ["--server.address=127.0.0.1", "--browser.gatherUsageStats=false"]
    with chromium() as browser:
        page = new_page(browser)
        with serving(
            command=[sys.executable, "-m", "streamlit", "run", empty, *quiet], stdout=subprocess.DEVNULL
        ) as server:
            floor = median(_load(page, server.url) for _ in range(5))
        with serving(study, stdout=subprocess.DEVNULL) as server:
            for name, title, _ in (each for section in PAGES.values() for each in section if each[0] != "start"):
                cold, *warm = (_load(page, f"{server.url}/{name}".removesuffix("overview")) for _ in range(4))
                work = f"{title} page, {size} study (cold: {cold:.2g} s)"
                yield Comparison(work, "an empty page", median(warm), floor, 1 / 3)


def _bare() -> float:
    return best_of(partial(run_process, [sys.executable, "-c", "import duckdb, polars"]), 5)


def of_study(study: Path, size: str) -> Iterator[Comparison]:
    """The pages, and the commands that should not depend on what has been computed."""
    bare, query = _bare(), "select feature, category, count(*) from majority_labels group by all"
    first = petilla("sql", study, query)
    seconds = best_of(partial(petilla, "sql", study, query))
    work = f"`sql`, {size} study (after a change: {first.seconds:.2g} s)"
    yield Comparison(work, _BARE, seconds, bare, 1 / 3, first.megabytes)
    for command, *rest in (("check",), ("undo",), ("backup", study.with_name("backup.duckdb"))):
        usage = petilla(command, study, *rest)
        yield Comparison(f"`{command}`, {size} study", _BARE, usage.seconds, bare, None, usage.megabytes)
    yield from _pages(study, size)


def compare() -> Iterator[Comparison]:
    bare = _bare()
    yield Comparison("`--help`", _BARE, best_of(partial(petilla, "--help"), 5), bare, 1 / 3)
    with TemporaryDirectory() as scratch:
        study = studies.gardener(Path(scratch, "gardener.duckdb"))
        takeaways = (("report", Path(scratch, "r.html")), ("export", Path(scratch, "tables")))
        for command, *rest in (*_FIRST_RUNS, *takeaways):
            usage = petilla(command, study, *rest)
            words = " ".join([command, *(word for word in rest if isinstance(word, str))])
            yield Comparison(f"`{words}`, small study", _BARE, usage.seconds, bare, None, usage.megabytes)
        yield from of_study(study, "small")
