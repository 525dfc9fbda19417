"""Dropped reconstructions, recordings or pictures on the Import page: their options, and a trial."""

import io
from collections.abc import Sequence
from pathlib import Path

import polars as pl
import streamlit as st

from data.plurals import counted
from data.sources import NO_FOLDER
from pages.components import session
from pages.components.text import plain
from pages.components.work import show_progress
from petilla.work import jobs

NOUNS = {"morphologies": "reconstruction", "recordings": "recording", "images": "picture"}


def _options(group: str) -> list[str]:
    """The command's options. What is left blank is not given."""
    given: dict[str, object] = {}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if group == "morphologies":
            given["up"] = st.selectbox("Axis towards the pia", ["y", "-y", "x", "-x", "z", "-z"], None, placeholder="y")
            given["scale"] = st.number_input("µm per unit of the files", 0.0, value=None, placeholder="1", format="%g")
            given["shrinkage"] = st.number_input("Share of thickness lost", 0.0, 0.95, None, placeholder="0")
            given["folder-label"] = st.text_input("Keep folder names as the attribute", placeholder="none")
        elif group == "recordings":
            given["step-start"] = st.number_input("Step starts (ms)", value=None, placeholder="as in the files")
            given["step-end"] = st.number_input("Step ends (ms)", value=None, placeholder="as in the files")
            given["currents"] = st.text_input("Currents (pA)", placeholder="-50,0,75 or -50:25")
            given["junction-potential"] = st.number_input("Junction potential (mV)", value=None, placeholder="0")
            given["channel"] = st.number_input("Voltage channel", 0, value=None, placeholder="the only one")
    replace = st.checkbox(f"Replace a cell's earlier {NOUNS[group]}", key=f"replace {group}")
    return [f"--{name}={value}" for name, value in given.items() if value not in (None, "")] + ["--replace"] * replace


def show_outcome(job: jobs.Job, key: str) -> bool:
    """A job's progress, or what became of each file, the refused first. Returns whether any file was taken."""
    if job.is_running:
        show_progress(job, key)
        return False
    if not job.output:
        st.error(plain("Cancelled." if job.is_cancelled else job.refusal), icon=":material/error:")
        return False
    files = pl.read_json(io.StringIO(job.output))
    counts = files["status"].value_counts().sort("status").rows()
    st.markdown(", ".join(f"{number:,} {status}" for status, number in counts) + ".")
    files = files.with_columns(pl.col("notes").str.replace("--replace", "“Replace” ticked", literal=True))
    files = files.with_columns(pl.col("file").str.strip_prefix(f"{NO_FOLDER}/"))
    files = files.sort(pl.col("status") != "refused", pl.col("notes") == "", maintain_order=True)
    if files["notes"].str.len_chars().gt(60).any():  # Tall rows wrap their text.
        widths = {"file": 170, "cell": 120, "status": 80, "notes": 500}
        columns = {name: st.column_config.Column(width=width) for name, width in widths.items()}
        st.dataframe(
            files, hide_index=True, height=min(420, 38 + 70 * files.height), row_height=70, column_config=columns
        )
    else:
        st.dataframe(files, hide_index=True, height=min(280, 38 + 35 * files.height))
    return bool((files["status"] != "refused").any())


def show_file_import(group: str, count: int, paths: Sequence[Path]) -> tuple[list[str] | None, bool]:
    """The command that imports these files, unless none is sound, and whether their trial is still running."""
    st.markdown(f"**{counted(count, NOUNS[group])}**")
    command = ["import", group, str(session.study().path), *map(str, paths), *_options(group), "--format=json"]
    trial = [*command, "--dry-run"]
    job = jobs.find(trial)
    if job is None or (job.is_cancelled and job is not st.session_state.get(f"trial {group}")):
        if earlier := st.session_state.get(f"trial {group}"):
            earlier.cancel()
        job = st.session_state[f"trial {group}"] = jobs.start(trial)
    st.caption("This is a trial. Nothing is written until you import.")
    is_sound = show_outcome(job, f"trial {group}")
    return command if is_sound else None, job.is_running
