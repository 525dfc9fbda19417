"""Taking the study away: one report to read, or tidy tables to work with."""

import streamlit as st

from data.plurals import counted
from pages.components import session
from pages.components.text import plain
from pages.components.work import job_button
from petilla.access.pseudonyms import as_shown
from petilla.findings import contents, newest_runs
from petilla.publishing import takeaways
from petilla.work import jobs
from queries.pseudonyms import PseudonymousStudy

study = session.study()
held = contents(study)
is_disguised = isinstance(as_shown(study), PseudonymousStudy)


def _offer(label: str, command: str, name: str, *options: str) -> None:
    """A button that makes a file in the background, and then the file."""
    target = takeaways.place(study, name)
    arguments = [command, str(study.path), str(target), *options]
    job = jobs.find(arguments)
    if job and job.is_done and target.exists():
        file_name = name if target.is_file() else f"{name}.zip"
        st.download_button(
            plain(f"Download {file_name}"),
            lambda: takeaways.content(target),
            file_name,
            on_click="ignore",
            type="primary",
            icon=":material/download:",
        )
    else:
        job_button(label, arguments, changes_nothing=True)


st.title("Report and export")
if held["raters"]:
    st.markdown(
        f"Raters appear under {'pseudonyms' if is_disguised else 'their own ids'}. Organisers set this in People."
    )
report, tables = st.columns(2, border=True)
with report:
    st.subheader("Report")
    st.markdown("One HTML file that opens offline: findings, figures, tables, a methods text and citations.")
    if current := [run for run in newest_runs(study) if not run.is_stale]:
        st.caption(f"It covers {counted(len(current), 'current run')}.")
        _offer("Write the report", "report", f"{study.name}.html")
    else:
        st.page_link(
            "pages/overview.py",
            label="There are no current results yet: analyse the study",
            icon=":material/arrow_forward:",
        )
with tables:
    st.subheader("Tables")
    st.markdown("Cells, ratings, measurements and results as tidy tables, from which the study can be made again.")
    suffix = st.segmented_control(
        "Format",
        ["csv", "xlsx", "parquet"],
        default="csv",
        required=True,
        format_func=str.upper,
        key="format",
        bind="query-params",
    )
    if held["cells"]:
        _offer("Export the tables", "export", f"{study.name} {suffix}", "--format", suffix)
    else:
        st.caption("The study has no data yet.")
