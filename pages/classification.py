"""How well a machine tells the types apart, and what it makes of new cells."""

import streamlit as st

from pages.components import classification_results, learning_forms, session, typed_cells
from pages.components.text import nothing_yet
from petilla.contents.measurements import sources
from petilla.summaries import classification, prediction

TASKS = {"test": "Test on this study's labels", "type": "Type this study's cells"}

st.title("Classification")
if not session.cached(sources):
    nothing_yet(
        "A classifier learns from measurements, and this study has none. Import reconstructions or a table.",
        "petilla import morphologies STUDY FOLDER",
    )

controls = st.container(horizontal=True, vertical_alignment="bottom")
task = controls.segmented_control(
    "Task", TASKS, default="test", required=True, format_func=TASKS.__getitem__, key="task", bind="query-params"
)
if task == "test":
    if run := learning_forms.choose_run(controls, "classification", classification.title, learning_forms.to_test):
        classification_results.show(run)
elif run := learning_forms.choose_run(controls, "prediction", prediction.title, learning_forms.to_type):
    typed_cells.show(run)
