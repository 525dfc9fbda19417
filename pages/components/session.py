"""Who is at this browser, the study that they have open, and cached reads of it."""

import html
import inspect
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NoReturn, TypeVar

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from pages.components.text import nothing_yet, plain
from petilla.access import visitors
from petilla.access.invitations import Invitation, Role
from petilla.access.pseudonyms import as_viewed
from petilla.errors import REFUSALS
from petilla.studies import is_simulated, open_study, revisions, studies_folder
from queries.study import Study

T = TypeVar("T")

# Streamlit's own downloads neither mark simulated data nor keep text from becoming a formula. Its setting that hides
# them would also take away the button that copies an invitation link.
_OWN_DOWNLOADS_ONLY = 'button[aria-label^="Download as"] { display: none }'
_STUDY_ABOVE_PAGES = """
[data-testid=stSidebarContent] { display: flex; flex-direction: column }
[data-testid=stSidebarContent] > * { flex: none }
[data-testid=stSidebarHeader] { height: 2.5rem; margin-bottom: 0 }
[data-testid=stSidebarUserContent] { padding: 0 0 0.5rem }
[data-testid=stSidebarNav] { order: 1; padding-bottom: 1rem }
[data-testid=stSidebarNavSeparator] { display: none }
"""
_MOST_CACHED = 256
_cache: OrderedDict[Hashable, tuple[dict[str, int], Any]] = OrderedDict()
_cache_lock = threading.Lock()


@st.cache_resource(show_spinner=False)
def _held(path: Path) -> Study:
    opened = open_study(path)
    opened.hold()
    return opened


def sign_in() -> Invitation:
    """Who the gate let in, checked afresh. Anyone else sees nothing."""
    found = visitors.find(st.context.headers.get(visitors.VISITOR_HEADER, ""))
    if found is None:
        nothing_yet("To sign in, open your personal invitation link.")
    if "visitor" in st.session_state and visitor().digest != found.digest:
        st.session_state.clear()
    st.session_state["visitor"] = found
    return found


def visitor() -> Invitation:
    found: Invitation = st.session_state["visitor"]
    return found


def can_edit() -> bool:
    """Whether this user may change the study or start work on it."""
    return visitor().role is Role.organiser


def can_create() -> bool:
    """Whether this user organises a whole folder of studies, and so may add one."""
    return can_edit() and visitor().scope == studies_folder()


def can_open(path: Path) -> bool:
    """Whether this user may learn anything of the study at `path`, even its name."""
    return visitor().digest == visitors.OWNER or path in map(Path.resolve, visitors.studies_of(visitor()).values())


def _choose_study(studies: dict[str, Path]) -> Path:
    names = list(studies)
    if visitor().role is Role.rater:
        return studies[names[0]]  # Even a study's name could tell a rater what its cells are.
    asked = st.session_state.pop("next_study", None) or st.session_state.get("study_name")
    st.session_state["study_name"] = next(
        name for name in (asked, st.query_params.get("study"), *names) if name in names
    )
    name = st.sidebar.selectbox("Study", names, key="study_name")
    if st.query_params.get("study") != name:
        st.query_params["study"] = name
    return studies[name]


def _open(path: Path) -> None:
    held = _held(path)
    st.session_state["open_study"] = as_viewed(held) if visitor().role is Role.viewer else held
    if is_simulated(held):
        st.warning("This study holds simulated data. Do not cite its results.", icon=":material/science:")


@contextmanager
def refusals_shown() -> Iterator[None]:
    """A refusal ends the block, and is shown as its message."""
    try:
        yield
    except REFUSALS as error:
        st.error(plain(error), icon=":material/error:")


def show(page: StreamlitPage) -> None:
    """Run `page` on the chosen study."""
    st.html(f"<style>{_OWN_DOWNLOADS_ONLY}{_STUDY_ABOVE_PAGES}</style>")
    with refusals_shown():
        if studies := visitors.studies_of(visitor()):
            _open(_choose_study(studies))
        elif not can_create():
            nothing_yet("There is no study here yet.")
        elif page.url_path != "start":
            st.switch_page("pages/start.py")
        if visitor().digest != visitors.OWNER and visitor().role is not Role.rater:
            with st.sidebar:
                signed_in()
        page.run()


def signed_in() -> None:
    """Who this is, and the way out."""
    who = html.escape(f"{visitor().name} ({visitor().role})")
    st.html(f'<small>{who} · <a href="leave" target="_self" style="color: inherit">Sign out</a></small>')


def study() -> Study:
    opened: Study = st.session_state["open_study"]
    return opened


def switch_study(name: str) -> NoReturn:
    """Go to the Overview of another study in the folder."""
    st.session_state["next_study"] = name
    st.switch_page("pages/overview.py", query_params={"study": name})


def cached(function: Callable[..., T], *arguments: Hashable) -> T:
    """`function(study, *arguments)`, kept until an input that it read changes. Treat the result as read-only."""
    opened = study()
    key, now = (opened, inspect.unwrap(function).__code__, arguments), revisions(opened)
    with _cache_lock:
        entry = _cache.get(key)
    if entry is None or any(now.get(kind, 0) != revision for kind, revision in entry[0].items()):
        reader = type(opened)(opened.path)
        value = function(reader, *arguments)
        entry = ({kind: now.get(kind, 0) for kind in reader.inputs_read | reader.inputs_listed}, value)
    with _cache_lock:
        _cache[key] = entry
        _cache.move_to_end(key)
        if len(_cache) > _MOST_CACHED:
            _cache.popitem(last=False)
    result: T = entry[1]
    return result


def kept(build: Callable[..., T], *arguments: Hashable) -> T:
    """`build(*arguments)`, computed once, for what depends only on stored runs, which never change."""
    return cached(lambda _, function, *given: function(*given), build, *arguments)
