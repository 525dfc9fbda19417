"""Choosing a stored clustering, or setting up a new one."""

from typing import Any, NamedTuple

import streamlit as st

from pages.components import session
from pages.components.text import nothing_yet, plain
from pages.components.work import stored_run
from petilla import runs
from petilla.analyses.clusters import METHODS, SCALINGS, default_using, parameters, rated_features
from petilla.contents import labels, measurements
from petilla.runs import Parameters, Run
from petilla.summaries.clusters import title

_ALL_FEATURES = "All features"


class _Offer(NamedTuple):
    features: list[str]
    sources: list[str]


def choose_run() -> Run | None:
    study = session.study()
    offer = _Offer(session.cached(rated_features), list(session.cached(measurements.sources)))
    stored = {title(run.parameters): run.parameters for run in runs.stored(study, "clusters")}
    if not (offer.features or offer.sources or stored):
        nothing_yet(
            "Cells are clustered by their ratings or their measurements, and this study has neither.",
            "petilla import recordings STUDY FOLDER",
        )
    may_add = session.can_edit() and any(offer)
    if not stored:
        if not may_add:
            nothing_yet("No clustering has been computed yet.")
        return stored_run("clusters", _set_up(offer), "Cluster")
    left, right = st.columns([4, 1], vertical_alignment="bottom")
    is_new = may_add and right.toggle("New clustering", key="new", bind="query-params")
    chosen = left.selectbox("Clustering", list(stored), key="clustering", bind="query-params", disabled=is_new)
    return stored_run("clusters", _set_up(offer) if is_new else stored[chosen], "Cluster")


def _set_up(offer: _Offer) -> Parameters:
    study = session.study()
    with st.container(border=True):
        kinds = [kind for kind, names in zip(("Ratings", "Measurements"), offer, strict=True) if names]
        is_rated = st.radio("Cluster by", kinds, horizontal=True) == "Ratings"
        left, middle, right = st.columns(3)
        methods = ["kmodes", "kmeans"] if is_rated else ["affinity", "kmeans", "ward"]
        method = left.selectbox("Method", methods, format_func=METHODS.__getitem__)
        choices: dict[str, Any] = {
            "k": right.number_input("Clusters (k)", 2, 500, None, placeholder="Automatic"),
        }
        if is_rated:
            feature = middle.selectbox("Feature", [*([_ALL_FEATURES] if method == "kmeans" else []), *offer.features])
            choices["feature"] = feature if feature in offer.features else None
        else:
            choices["using"] = middle.multiselect("Measures", measurements.choices(study), default_using(study))
            choices["scaling"] = left.selectbox(
                "Scaling",
                SCALINGS,
                format_func=lambda name: SCALINGS[name].capitalize(),
                help="Raw values are the paper's way, in which the measure with the largest numbers decides.",
            )
            if method == "affinity" and choices["k"] is None:
                choices["preference"] = right.number_input(
                    "Preference", max_value=0.0, value=None, format="%g", placeholder="The smallest similarity"
                )
        choices["target"] = middle.selectbox("Score against", labels.targets(study), None, placeholder="No labels")
        if choices["target"]:
            classes = session.cached(labels.load_labels, choices["target"]).classes
            choices["classes"] = st.multiselect(f"Keep only these classes of {plain(choices['target'])}", classes)
    return parameters(study, method, **choices)
