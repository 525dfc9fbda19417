"""Adding files to the study, with a preview of every problem first, and undoing an import."""

import streamlit as st

from data.plurals import counted
from data.tables.kinds import TableKind
from pages.components import session
from pages.components.file_import import NOUNS, show_file_import, show_outcome
from pages.components.table_import import Planner, show_table_import
from pages.components.text import plain
from petilla.errors import REFUSALS
from petilla.imports.uploads import Upload
from petilla.names import listed
from petilla.work import jobs

state, study = st.session_state, session.study()


def _dropped() -> Upload | None:
    batch = state.setdefault("upload_batch", 0)
    loose, whole = st.columns(2)
    files = loose.file_uploader("Files or ZIPs", accept_multiple_files=True, key=f"files {batch}")
    files += whole.file_uploader("Or a whole folder", accept_multiple_files="directory", key=f"folder {batch}")
    st.caption(
        "Tracings (SWC, ASC, H5), recordings (ABF, NWB, tables), scanned drawings, tables of ratings, cells or "
        "measurements (CSV, TSV, XLSX), and a rating scheme (TOML). A file's name is its cell's id."
    )
    ids = [study.path, *(file.file_id for file in files)]
    if state.get("upload_ids") != ids:
        state["upload_ids"], state["plans"] = ids, {}
        state["upload"] = Upload((file.name, file.getvalue()) for file in files) if files else None
    upload: Upload | None = state["upload"]
    return upload


def _import(upload: Upload, planners: list[tuple[TableKind, str, Planner]], commands: dict[str, list[str]]) -> None:
    tables = {}
    for _, name, planner in sorted(planners, key=lambda each: list(TableKind).index(each[0])):
        try:
            planner().apply()
            tables[name] = ""
        except REFUSALS as error:
            tables[name] = str(error)
    # The upload is kept, and with it the files that the jobs read.
    state["imported"] = study.path, tables, {group: jobs.start(command) for group, command in commands.items()}, upload
    state["upload_batch"] += 1
    st.rerun()


def _preview(upload: Upload) -> None:
    if upload.is_export:
        st.info("This is an export, which becomes a study of its own: New study, then Start from an export.")
        return
    for problem in dict.fromkeys(problem for _, problem in upload.problems):
        names = listed((name for name, other in upload.problems if other == problem), 5)
        st.warning(plain(f"Left out {names}: {problem.rstrip('.')}."), icon=":material/warning:")
    if not (upload.tables or upload.groups):
        st.info("There is nothing here that Petilla can import.", icon=":material/info:")
        return
    commands: dict[str, list[str]] = {}
    planners, is_trying = [], False
    paths = {group: [upload.folder / group] for group in upload.groups}
    for table in upload.tables:
        with st.container(border=True):
            kind, planner = show_table_import(table, upload)
        if planner:
            planners.append((kind, table.path.name, planner))
        elif kind is TableKind.recording:
            paths.setdefault("recordings", []).append(table.path)
    for group, given in paths.items():
        with st.container(border=True):
            count = upload.groups.get(group, 0) + sum(path.is_file() for path in given)
            command, is_running = show_file_import(group, count, given)
        commands |= {group: command} if command else {}
        is_trying |= is_running
    ready = [counted(len(planners), "table")] * bool(planners) + [f"the {NOUNS[group]}s" for group in commands]
    if st.button(
        f"Import {' and '.join(ready)}", type="primary", disabled=is_trying or not ready, icon=":material/upload:"
    ):
        _import(upload, planners, commands)


def _outcomes(tables: dict[str, str], started: dict[str, jobs.Job]) -> None:
    for name, refusal in tables.items():
        if refusal:
            st.error(plain(refusal), icon=":material/error:")
        else:
            st.success(plain(f"Imported {name}."), icon=":material/check:")
    for group, job in started.items():
        st.markdown(f"**{NOUNS[group].capitalize()}s**")
        show_outcome(job, f"import {group}")
    if not any(job.is_running for job in started.values()):
        st.page_link("pages/overview.py", label="Go to the Overview to analyse them", icon=":material/arrow_forward:")


def _history() -> None:
    imports = study.read("imports.all")
    if imports.height:
        st.subheader("Earlier imports")
    for row in imports.head(50).iter_rows(named=True):
        with st.container(horizontal=True, vertical_alignment="center"):
            kind = f"{NOUNS[row['kind']]}s" if row["kind"] in NOUNS else row["kind"]
            what = f"Uploaded {kind}" if row["file"] == row["kind"] else f"{row['file']}: {kind}"
            when = f"{row['imported_at']:%Y-%m-%d %H:%M} UTC"
            st.markdown(plain(f"{what}, {counted(row['cells'], 'cell')}, {when}"), width="stretch")
            with st.popover("Undo", icon=":material/undo:"):
                st.markdown("This removes what the import added. Results that used it become out of date.")
                if st.button("Undo this import", key=f"undo {row['import_id']}", type="primary"):
                    from petilla.imports.undo import undo_import

                    undo_import(study, row["import_id"])
                    state.pop("imported", None)
                    st.rerun()


st.title("Import")
if dropped := _dropped():
    _preview(dropped)
elif "imported" in state and state["imported"][0] == study.path:
    _outcomes(*state["imported"][1:3])
_history()
