"""What the study holds, what it has found, and what to do next."""

from itertools import groupby

import streamlit as st

from pages.components import session
from pages.components.text import finding, plain
from pages.components.work import job_button
from petilla import findings, runs
from petilla.analyses import ANALYSES
from petilla.runs import Run
from petilla.summaries import summary_of
from queries.study import Study

_SHOWN = 2  # The newest findings of each analysis. The others are folded away.
_ORGANISERS_ONLY = ("imports", "panel")


def _finding(_: Study, run: Run) -> str:
    return str(summary_of(run.analysis).finding(run))


def _plan(
    study: Study, _last_write: str
) -> tuple[dict[str, int], list[tuple[str, runs.Parameters]], list[findings.Step]]:
    held = findings.contents(study)
    return held, runs.default_runs(study), findings.next_steps(study, held)


study = session.study()
held, planned, steps = session.cached(_plan, study.read("study.last_write").item())
newest = findings.newest_runs(study)

st.title(plain(study.name))
finding(findings.description(held) if held["cells"] else "This study is empty.")

current = [(run.analysis, run.parameters) for run in newest if not run.is_stale]
if due := [each for each in planned if each not in current]:
    titles = ", ".join(dict.fromkeys(ANALYSES[name].title.lower() for name, _ in due))
    st.info(f"Not computed yet, or out of date: {titles}.", icon=":material/info:")
    job = job_button("Analyse the study", ["analyse", str(study.path)])
    if job and job.is_done and job.messages:
        st.warning(plain(job.messages))

if newest:
    st.subheader("Findings")
for analysis, group in groupby(newest, lambda run: run.analysis):
    with st.container(border=True, gap="xsmall"):
        title, page, *_ = ANALYSES[analysis]
        st.page_link(f"pages/{page}.py", label=f"**{title}**", icon=":material/arrow_forward:", icon_position="right")
        made = list(group)
        shown, folded = st.container(gap="xsmall"), made[:-_SHOWN]
        more = st.expander(f"{len(folded)} more") if folded else shown
        for run in made:
            (more if run in folded else shown).markdown(
                ":orange-badge[Out of date] " * run.is_stale + plain(session.cached(_finding, run))
            )

if steps := [step for step in steps if session.can_edit() or step.page not in _ORGANISERS_ONLY]:
    st.subheader("What to do next")
for step in steps:
    st.page_link(f"pages/{step.page}.py", label=step.advice, icon=":material/arrow_forward:")
for citation in study.read("study.credits")["citation"].head(6):
    st.caption(plain(citation))
