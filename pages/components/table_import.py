"""One dropped table on the Import page: the guesses to correct, a preview, and every problem."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

import polars as pl
import streamlit as st

from data.ratings import layouts as rating_layouts
from data.schemes import BUILT_IN, read_scheme
from data.tables import features as feature_tables
from data.tables.kinds import TableKind
from data.tables.reading import Table
from pages.components import session
from pages.components.text import plain
from petilla.commands.options import split
from petilla.errors import REFUSALS
from petilla.imports.cells import plan_cells
from petilla.imports.measurements import plan_measurements
from petilla.imports.ratings import plan_ratings
from petilla.imports.record import Plan
from petilla.imports.uploads import Upload, UploadedTable

Planner = Callable[[], Plan]

# A refusal names the command's options; here they are these controls.
_CONTROLS = dict.fromkeys(
    ["rounds", "replace", "ignore", "feature", "sheet", "missing", "decimal", "attributes"],
    "the setting under “More options”",
) | {"id": "“Column of cell ids”", "cell": "“Column of cell ids”", "rater": "“Column of raters”", "source": "name"}


def _column(
    label: str, table: UploadedTable, guess: str | None, empty: str = "None", *, or_name: bool = False
) -> str | None:
    columns = table.text.columns
    index = columns.index(guess) if guess in columns else None
    return st.selectbox(
        label, columns, index, placeholder=empty, key=f"{label} {table.path}", accept_new_options=or_name
    )


def _options(table: UploadedTable, kind: TableKind, upload: Upload) -> tuple[Callable[..., Plan], dict[str, Any]]:
    """The function that plans this kind of table, and its options as the user has set them."""
    key, head = str(table.path), Table("", table.text, pl.Series())
    row = st.container(horizontal=True, vertical_alignment="bottom")
    with row:
        cell = _column("Column of cell ids", table, head.id_column(None) if table.text.width else None, "Guess")
    more = st.expander("More options")
    sheet = (
        more.text_input("Sheet", key=f"sheet {key}") or None
        if table.path.suffix.lower() in (".xlsx", ".xls", ".ods")
        else None
    )
    if kind is TableKind.cells:
        with row:
            of_files = table.column_of(upload.file_cells | set(session.study().read("morphologies.all")["cell"]))
            alias = _column(
                "Column of file names, if they differ from the ids", table, of_files if of_files != cell else None
            )
        more.caption("Every other column becomes an attribute of the cells.")
        return plan_cells, {"id_column": cell, "alias": alias, "sheet": sheet}
    missing = tuple(split(more.text_input("Values that mean no value", placeholder="NA, -99", key=f"missing {key}")))
    if kind is TableKind.measurements:
        source = row.text_input(
            "Name for these measures", table.path.name.split(".")[0].replace(",", " "), key=f"source {key}"
        )
        labels = more.multiselect("Columns to keep as attributes", table.text.columns, key=f"labels {key}")
        decimal = more.selectbox("Decimal mark", ["point", "comma"], None, placeholder="Guess", key=f"decimal {key}")
        hints = feature_tables.Hints(cell, tuple(labels), missing, decimal, sheet)
        return plan_measurements, {"source": source, "hints": hints, "most_listed": 50}
    with row:
        rater = _column(
            "Column of raters",
            table,
            head.find(rating_layouts.RATER_HEADINGS),
            "None, or type one rater's name",
            or_name=True,
        )
        offered = {path.name: str(path) for path in upload.schemes} | {name: name for name in BUILT_IN}
        fits = bool(upload.schemes) or all(head.find([feature.name]) for feature in read_scheme("gardener").features)
        scheme = st.selectbox(
            "Scheme", offered, 0 if fits else None, placeholder="The study's, or inferred", key=f"scheme {key}"
        )
    finished_only = st.checkbox("Leave out raters who skipped a cell (their ratings are kept)", key=f"finished {key}")
    feature = more.text_input("The question that a matrix answers", placeholder="type", key=f"feature {key}") or None
    ignore = more.multiselect("Columns that hold no ratings", table.text.columns, key=f"ignore {key}")
    rounds = more.checkbox("Import repeated readings as rounds", key=f"rounds {key}")
    replace = more.checkbox("Replace answers that the study has", key=f"replace {key}")
    return plan_ratings, {
        "declared": read_scheme(offered[scheme]) if scheme else None,
        "hints": rating_layouts.Hints(cell, rater, feature, tuple(ignore), missing, rounds, sheet),
        "finished_only": finished_only,
        "replace": replace,
    }


def _checked(table: UploadedTable, planner: Planner, options: object) -> Plan | Exception:
    """The plan or its refusal, made again only when the options or the study change."""
    state = repr(options), session.study().read("study.last_write").item()
    known = st.session_state.setdefault("plans", {})
    if table.path not in known or known[table.path][0] != state:
        try:
            known[table.path] = state, planner()
        except REFUSALS as error:
            known[table.path] = state, error
    outcome: Plan | Exception = known[table.path][1]
    return outcome


def show_table_import(table: UploadedTable, upload: Upload) -> tuple[TableKind, Planner | None]:
    """What the user says that the table holds, and how to import it, unless it has problems."""
    st.markdown(f"**{plain(table.path.name)}**")
    kind = st.segmented_control(
        "It holds", list(TableKind), default=table.kind, format_func=str, key=f"kind {table.path}"
    )
    if kind is None or kind is TableKind.recording:
        st.caption("It is checked with the recordings." if kind else "It is left out.")
        return kind or table.kind, None
    plan_table, options = _options(table, kind, upload)
    planner = partial(plan_table, session.study().path, table.path.name, table.path.read_bytes(), **options)
    plan = _checked(table, planner, (kind, options))
    if isinstance(plan, Exception):
        rows = [line.strip() for line in str(plan).splitlines() if line.startswith("  ")]
        words = " ".join(line for line in str(plan).splitlines() if not line.startswith("  "))
        st.error(
            plain(re.sub(r"--([a-z-]+)", lambda flag: _CONTROLS.get(flag[1], flag[0]), words)), icon=":material/error:"
        )
        if rows:
            st.code("\n".join(rows), language=None, wrap_lines=True, height=240 if len(rows) > 9 else "content")
        st.dataframe(table.text.head(5), hide_index=True, placeholder="")
        return kind, None
    facts, preview = st.columns([2, 3])
    facts.dataframe(plan.summary, hide_index=True, height=280)
    preview.dataframe(plan.preview.head(200), hide_index=True, height=280, placeholder="")
    return kind, planner
