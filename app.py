"""The dashboard's entry point: `streamlit run app.py`."""

import streamlit as st
from starlette.middleware import Middleware

from pages.components import session
from petilla.access.gate import Gate
from petilla.access.invitations import Role
from petilla.head_start import FIGURES, WIDGETS, HeadStart
from petilla.server import lifespan

PAGES = {
    "Data": [
        ("overview", "Overview", "home"),
        ("cells", "Cells", "neurology"),
        ("imports", "Import", "upload"),
        ("start", "New study", "add"),
    ],
    "Run a panel": [("panel", "Panel", "tune"), ("people", "People", "group"), ("rate", "Rate", "rate_review")],
    "Ratings": [("agreement", "Agreement", "handshake"), ("networks", "Networks", "account_tree")],
    "Measurements": [("morphometrics", "Morphometrics", "straighten"), ("physiology", "Physiology", "vital_signs")],
    "Cell types": [
        ("clusters", "Clusters", "bubble_chart"),
        ("classification", "Classification", "category"),
        ("similarity", "Similarity", "compare"),
    ],
    "Take away": [("export", "Report and export", "download"), ("sql", "SQL", "database")],
}
# Drawn here, since a browser would ask Google for a Material icon in this place.
ICON = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24" fill="none" stroke-width="2">
<path d="M12 13v5l-6 5m6-5 6 5" stroke="#E69F00"/><path d="M12 11 7 6 2 5m5 1V1m5 10 5-5 5-1m-5 1V1" stroke="#0072B2"/>
<circle cx="12" cy="11" r="3.5" fill="#0072B2"/></svg>"""
NOT_FOR_VIEWERS = {"imports", "start", "panel", "people", "rate"}
WITH_FIGURES = ("agreement", "networks", "morphometrics", "physiology", "clusters", "classification", "similarity")
SCRIPTS = {name: FIGURES if name in WITH_FIGURES else WIDGETS for pages in PAGES.values() for name, _, _ in pages}


def _is_offered(page: str, role: Role) -> bool:
    """A page that is left out of the navigation cannot be reached by its address either."""
    if role is Role.rater:
        return page == "rate"
    if role is Role.viewer:
        return page not in NOT_FOR_VIEWERS
    return page != "start" or session.can_create()


def main() -> None:
    st.set_page_config(page_title="Petilla", page_icon=ICON, layout="wide")
    role = session.sign_in().role
    sections = {
        section: [
            st.Page(f"pages/{name}.py", title=title, icon=f":material/{icon}:")
            for name, title, icon in pages
            if _is_offered(name, role)
        ]
        for section, pages in PAGES.items()
    }
    offered = {section: pages for section, pages in sections.items() if pages}
    session.show(st.navigation(offered, position="hidden" if role is Role.rater else "sidebar", expanded=True))


# Given a function, Streamlit never runs a file in pages/ on its own, not even for a deep link to a cold server.
app = st.App(main, lifespan=lifespan, middleware=[Middleware(Gate), Middleware(HeadStart, SCRIPTS)])
