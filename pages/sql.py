"""Questions of the user's own, in SQL."""

import io

import polars as pl
import streamlit as st

from data.plurals import counted
from pages.components import session
from pages.components.display import show_tabs
from pages.components.text import finding
from petilla import console
from petilla.publishing.spreadsheets import to_csv
from queries.errors import StudyError

MOST_SHOWN = 10_000
EXAMPLES = console.examples()

study = session.study()


def parquet(rows: pl.DataFrame) -> bytes:
    rows.write_parquet(file := io.BytesIO())
    return file.getvalue()


def take_example() -> None:
    if title := st.session_state["example"]:
        st.session_state.update(query=EXAMPLES[title], is_due=True)


def show_result(result: console.Result) -> None:
    rows = result.rows
    with st.container(horizontal=True, vertical_alignment="center"):
        more = " The query has more: use the read-only copy for all of them." if result.is_cut_short else ""
        shown = f" The first {MOST_SHOWN:,} are shown." if rows.height > MOST_SHOWN else ""
        st.caption(f"{counted(rows.height, 'row')}.{shown}{more}", width="stretch")
        st.download_button("CSV", lambda: to_csv(rows), "query.csv", on_click="ignore", icon=":material/download:")
        st.download_button(
            "Parquet", lambda: parquet(rows), "query.parquet", on_click="ignore", icon=":material/download:"
        )
    st.dataframe(rows.head(MOST_SHOWN), hide_index=True, placeholder="")


def ask() -> None:
    st.selectbox("Examples", EXAMPLES, None, key="example", on_change=take_example, placeholder="Start from an example")
    st.session_state.setdefault("query", next(iter(EXAMPLES.values())))
    with st.form("sql", border=False):
        sql = st.text_area(
            "Query", key="query", persist_state="page", height=200, max_chars=100_000, label_visibility="collapsed"
        )
        is_submitted = st.form_submit_button("Run", type="primary", icon=":material/play_arrow:")
    if st.session_state.pop("is_due", False) or is_submitted:
        st.session_state.pop("answer", None)
        try:
            with st.spinner("Running"):
                st.session_state["answer"] = (study, console.ask(study, sql))
        except StudyError as error:
            st.error("The query did not run.", icon=":material/error:")
            st.code(str(error), None, wrap_lines=True)
    asked_of, result = st.session_state.get("answer", (None, None))
    if asked_of == study:
        show_result(result)


def describe() -> None:
    schema = session.cached(console.schema)
    wanted = st.text_input("Search", placeholder="Search names and comments", label_visibility="collapsed").lower()
    schema = schema.filter(pl.concat_str(pl.all(), separator=" ").str.to_lowercase().str.contains(wanted, literal=True))
    tables = dict(schema.select("table", "about").unique(maintain_order=True).iter_rows())
    if name := st.selectbox(f"Tables and views ({len(tables)})", tables):
        finding(tables[name])
        columns = session.cached(console.schema).filter(table=name).select("column", "type", "comment")
        st.dataframe(columns, hide_index=True, height="content")


def explain_outside() -> None:
    if not session.can_edit():
        finding("Download a query's result as CSV or Parquet, or ask the organiser for a copy of the study.")
        return
    finding(
        "While the server runs, it keeps a read-only copy beside the study, at most 30 s old. Open that, as often and "
        "for as long as you like, and open it again for newer data. It names the raters."
    )
    for title, language, code in console.recipes(study):
        st.markdown(f"**{title}**")
        st.code(code, language, wrap_lines=True)


st.title("SQL")
st.html("<style>.st-key-query textarea { font-family: 'Source Code Pro', monospace; font-size: 14px }</style>")
finding(
    "Ask the study anything in DuckDB's SQL. A query only reads, and is stopped after "
    f"{console.LIMITS.seconds:g} s or {console.LIMITS.megabytes:,} MB."
)
show_tabs({"Query": ask, "Schema": describe, "From R, Python or the shell": explain_outside})
