"""The study that this browser has open, and cached reads of it."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Any, TypeVar

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from pages.components.text import nothing_yet, plain
from petilla.errors import REFUSALS
from petilla.studies import list_studies, open_study, revisions
from queries.study import Study

T = TypeVar("T")

_MOST_CACHED = 256
_cache: OrderedDict[Hashable, tuple[dict[str, int], Any]] = OrderedDict()
_cache_lock = threading.Lock()


@st.cache_resource(show_spinner=False)
def _held(path: Path) -> Study:
    opened = open_study(path)
    opened.hold()
    return opened


def _choose_study() -> None:
    studies = list_studies()
    names = list(studies)
    if st.session_state.get("study_name") not in names:
        asked = st.query_params.get("study")
        st.session_state["study_name"] = asked if asked in names else next(iter(names), None)
    if not names:
        st.title("Petilla")
        nothing_yet(
            "There is no study yet. An import creates one:", "petilla import ratings studies/mine.duckdb ratings.csv"
        )
    name = st.sidebar.selectbox("Study", names, key="study_name")
    if st.query_params.get("study") != name:
        st.query_params["study"] = name
    st.session_state["open_study"] = _held(studies[name])


def show(page: StreamlitPage) -> None:
    """Run `page` on the chosen study. A refusal is shown as its message."""
    try:
        _choose_study()
        page.run()
    except REFUSALS as error:
        st.error(plain(error), icon=":material/error:")


def study() -> Study:
    opened: Study = st.session_state["open_study"]
    return opened


def can_edit() -> bool:
    """Whether this user may change the study or start work on it."""
    return True


def cached(function: Callable[..., T], *arguments: Hashable) -> T:
    """`function(study, *arguments)`, kept until an input that it read changes. Treat the result as read-only."""
    opened = study()
    key, now = (opened, function.__code__, arguments), revisions(opened)
    with _cache_lock:
        entry = _cache.get(key)
    if entry is None or any(now.get(kind, 0) != revision for kind, revision in entry[0].items()):
        reader = type(opened)(opened.path)
        value = function(reader, *arguments)
        entry = ({kind: now.get(kind, 0) for kind in reader.inputs_read}, value)
    with _cache_lock:
        _cache[key] = entry
        _cache.move_to_end(key)
        if len(_cache) > _MOST_CACHED:
            _cache.popitem(last=False)
    result: T = entry[1]
    return result
