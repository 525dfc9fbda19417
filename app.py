"""The dashboard's entry point: `streamlit run app.py`."""

import streamlit as st

from pages.components import session
from petilla.server import lifespan

PAGES = {
    "Study": [("overview", "Overview", "home"), ("cells", "Cells", "neurology")],
    "The panel": [("agreement", "Agreement", "handshake"), ("networks", "Networks", "account_tree")],
    "Measurements": [("morphometrics", "Morphometrics", "straighten"), ("physiology", "Physiology", "vital_signs")],
    "Cell types": [
        ("clusters", "Clusters", "bubble_chart"),
        ("classification", "Classification", "category"),
        ("similarity", "Similarity", "compare"),
    ],
}


def main() -> None:
    st.set_page_config(page_title="Petilla", page_icon=":material/neurology:", layout="wide")
    sections = {
        section: [st.Page(f"pages/{name}.py", title=title, icon=f":material/{icon}:") for name, title, icon in pages]
        for section, pages in PAGES.items()
    }
    session.show(st.navigation(sections, expanded=True))


# Given a function, Streamlit never runs a file in pages/ on its own, not even for a deep link to a cold server.
app = st.App(main, lifespan=lifespan)
