"""Long work from a page: a button that starts it, its progress, and the stored run that it leaves."""

import json
from collections.abc import Sequence

import streamlit as st

from pages.components import session
from pages.components.text import plain
from petilla import runs
from petilla.analyses import ANALYSES
from petilla.runs import Parameters, Run
from petilla.work import jobs


@st.fragment(run_every=0.5)
def show_progress(job: jobs.Job, key: str) -> None:
    if not job.is_running:
        st.rerun()
    fraction, text = job.progress()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.progress(fraction, plain(text))
        if session.can_edit() and st.button("Cancel", key=f"cancel {key}", icon=":material/stop:"):
            job.cancel()
            st.rerun()


def job_button(label: str, arguments: Sequence[str], *, changes_nothing: bool = False) -> jobs.Job | None:
    """A button that runs `petilla ARGUMENTS` in the background, or its progress. Returns the latest such job.

    Viewers get the button only if the command `changes_nothing` in the study.
    """
    job, key = jobs.find(arguments), " ".join(arguments)
    if job and job.is_running:
        show_progress(job, key)
        return job
    if not (session.can_edit() or changes_nothing):
        return job
    if job and job.has_failed:
        st.error(plain(job.refusal))
    if st.button(plain(label), key=f"start {key}", type="primary", icon=":material/play_arrow:"):
        jobs.start(arguments)
        st.rerun()
    return job


def stored_run(analysis: str, parameters: Parameters, label: str | None = None) -> Run | None:
    """The newest run with these parameters. If there is none, or it is stale, the page offers to compute it."""
    study = session.study()
    run = runs.latest(study, analysis, parameters)
    if run is None or run.is_stale:
        if run:
            st.warning("These results are out of date: their data or method have changed.", icon=":material/history:")
        else:
            st.info("This has not been computed yet.", icon=":material/info:")
        job_button(
            "Compute again" if run else label or f"Compute {ANALYSES[analysis].title.lower()}",
            ["analyse", str(study.path), "--only", analysis, "--parameters", json.dumps(parameters, sort_keys=True)],
        )
    return run
