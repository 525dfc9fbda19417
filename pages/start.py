"""Starting a study: the demo, the published one, or one's own."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory

import streamlit as st

from pages.components import session
from pages.components.work import job_button
from petilla.studies import new_study, studies_folder
from petilla.work import jobs


def _offer(label: str, name: str, command: list[str], *rest: str) -> None:
    """A button that runs `petilla COMMAND STUDY REST`, and then opens the study."""
    path = studies_folder() / f"{name}.duckdb"
    arguments = [*command, str(path), *rest]
    job = jobs.find(arguments)
    if job and job.is_running:
        st.session_state["awaited_example"] = name
    if path.exists() and job and job.is_done:
        if st.button("Open it", key=f"open {name}") or st.session_state.get("awaited_example") == name:
            st.session_state["awaited_example"] = None
            session.switch_study(name)
    else:
        job_button(label, arguments)


def _from_export() -> None:
    if file := st.file_uploader("The ZIP that Report and export gave", "zip"):
        name = re.sub(r"[^\w ,()+-]", " ", Path(file.name).stem).strip()[:80] or "export"
        scratch = st.session_state.setdefault("export_scratch", TemporaryDirectory(prefix="petilla-upload-"))
        packed = Path(scratch.name, file.file_id, f"{name}.zip")
        if not packed.exists():
            packed.parent.mkdir()
            packed.write_bytes(file.getvalue())
        _offer(f"Make the study {name}", name, ["import", "export"], str(packed))


st.title("Start a study")
st.markdown(
    "Petilla helps to decide what type a neuron is. Experts rate cells blind, you see where they agree, "
    "reconstructions and recordings are measured, and a classifier types new cells."
)
demo, published, own = st.columns(3, border=True)
with demo:
    st.subheader("Try the demo")
    st.markdown("Simulated interneurons of six types, with recordings and a simulated panel. It needs no network.")
    _offer("Make the demo", "demo", ["example", "demo"])
with published:
    st.subheader("The gardener study")
    st.markdown("320 real cells rated by 42 experts (DeFelipe et al. 2013), with 241 tracings from NeuroMorpho.Org.")
    _offer("Download it", "gardener", ["example", "gardener"])
with own:
    st.subheader("Your own data")
    with st.form("new study", border=False):
        name = st.text_input("Name of the study", placeholder="Layer 5 interneurons")
        if st.form_submit_button("Create it", type="primary", icon=":material/add:"):
            st.session_state["next_study"] = new_study(name).name
            st.switch_page("pages/imports.py")
with st.expander("Start from an export"):
    _from_export()
