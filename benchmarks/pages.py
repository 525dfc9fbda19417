"""Every page of a study in a browser, against an empty Streamlit page."""

import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import Any

from app import PAGES
from benchmarks.harness import Comparison
from tests.browser import chromium, new_page, serving

_EMPTY_APP = """import streamlit as st
def page():
    st.title("Empty")
    if st.query_params:
        st.vega_lite_chart({"x": [1]}, {"mark": "point", "encoding": {"x": {"field": "x"}}})
        st.dataframe({"x": [1]})
app = st.App(lambda: st.navigation([st.Page(page)]).run())
"""
_DRAWN = """() => document.querySelector('[data-test-script-state=notRunning] [data-testid=stMain]')
    ?.querySelector('h1, [data-testid=stAlert]') && !document.querySelector('[data-testid=stSkeleton]')
    && [...document.querySelectorAll('[data-testid=stVegaLiteChart]')].every(chart => chart.querySelector('.marks'))"""
_WARM_VISITS = 7


def _load(page: Any, url: str) -> float:
    """Seconds from asking for a page, in a browser that has its scripts, until it has run and drawn its charts."""
    page.goto("about:blank")
    start = time.perf_counter()
    page.goto(url)
    page.wait_for_function(_DRAWN)
    return time.perf_counter() - start


def time_pages(study: Path, size: str) -> Iterator[Comparison]:
    empty = study.with_name("empty.py")
    empty.write_text(_EMPTY_APP)
    bare = [sys.executable, "-m", "streamlit", "run", empty, "--server.address=127.0.0.1"]
    with (
        chromium() as browser,
        serving(command=[*bare, "--browser.gatherUsageStats=false"], stdout=subprocess.DEVNULL) as floor,
        serving(study, stdout=subprocess.DEVNULL) as server,
    ):
        page = new_page(browser)

        def compared(work: str, url: str, target: float | None) -> Comparison:
            cold = _load(page, url)
            visits = [(_load(page, url), _load(page, floor.url)) for _ in range(_WARM_VISITS)]
            warm, least = map(median, zip(*visits, strict=True))
            return Comparison(f"{work} (cold: {cold:.2g} s)", "an empty page", warm, least, target)

        yield compared("A bare Streamlit page with a chart and a table of one value", f"{floor.url}?chart=1", None)
        for name, title, _ in (each for section in PAGES.values() for each in section if each[0] != "start"):
            yield compared(f"{title} page, {size} study", f"{server.url}/{name}".removesuffix("overview"), 1 / 3)
