"""The tabs of the Morphometrics page."""

import polars as pl
import streamlit as st

from analytics.morphometrics.catalogue import PART_TITLES
from data.plurals import counted
from pages.components import session
from pages.components.display import show_figure, show_table
from pages.components.text import finding, nothing_yet, plain
from petilla.charts import morphometrics as charts
from petilla.charts.figure import Figure
from petilla.exploring import morphometrics
from petilla.exploring.morphometrics import ByType, Separation
from queries.study import Study


def _number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.3g}"


def _strip(
    study: Study, group: str, measure: str, target: str | None, types: tuple[str, ...], is_logarithmic: bool
) -> tuple[ByType, Figure]:
    compared = morphometrics.by_type(study, group, measure, target, types)
    can_be_logarithmic = (compared.values["value"] > 0).all()
    return compared, charts.strip_figure(compared, is_logarithmic and can_be_logarithmic)


def _show_strip(compared: ByType, figure: Figure) -> None:
    about = compared.about
    notes = [f"{about['definition'][:1].upper()}{about['definition'][1:].rstrip('.')}."] if about["definition"] else []
    if compared.undefined:
        reason = f": {about['undefined']}" if about["undefined"] else ""
        notes.append(f"No value for {counted(compared.undefined, 'cell')}{reason}.")
    if compared.unlabelled:
        notes.append(f"Left out for want of a type: {counted(compared.unlabelled, 'cell')}.")
    if compared.values.is_empty():
        nothing_yet(" ".join(notes))
    show_figure(figure, notes=notes)


def compare(group: str, target: str | None) -> None:
    """One measure across the types."""
    names = session.cached(morphometrics.catalogue, group)["measure"].to_list()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        measure = st.selectbox("Measure (type to search)", names, key="measure", bind="query-params")
        is_logarithmic = st.toggle("Log scale", key="log", bind="query-params", help="If every value is above 0.")
    compared, figure = session.cached(_strip, group, measure, target, (), is_logarithmic)
    rows, unit = compared.summary.to_dicts(), compared.about["unit"]
    unit = "" if unit in ("", "count", "ratio", "share") else f" {unit}"
    if len(rows) > 1 and rows[0]["median"] > rows[-1]["median"]:
        high, low = (f"{row['type']} ({_number(row['median'])}{unit})" for row in (rows[0], rows[-1]))
        finding(f"The median of {measure} is highest in {high} and lowest in {low}.")
    elif rows:
        cells = counted(compared.values.height, "cell")
        finding(f"The median of {measure} is {_number(rows[0]['median'])}{unit}, over {cells}.")
    _show_strip(compared, figure)
    show_table(compared.summary, f"{measure} by type")


def _separation(study: Study, group: str, target: str, types: tuple[str, str]) -> tuple[Separation, Figure]:
    separation = morphometrics.separate(study, group, target, types)
    return separation, charts.separation_figure(separation)


def separate(group: str, target: str | None) -> None:
    """The measures that best tell two types apart."""
    source = session.cached(morphometrics.catalogue, group)["source"][0]
    sizes = session.cached(morphometrics.type_sizes, source, target)
    types = [name for name, cells in sizes.items() if cells >= 2]
    if target is None or len(types) < 2:
        nothing_yet(
            "This needs two types with at least two measured cells each. Types come from ratings or a cell table."
        )
    with st.container(horizontal=True):
        first = st.selectbox("Type", types, key="first", bind="query-params")
        second = st.selectbox("Against", [name for name in types if name != first], key="second", bind="query-params")
    with st.spinner("Ranking the measures"):
        separation, figure = session.cached(_separation, group, target, (first, second))
    ranking = separation.ranking
    if ranking.is_empty():
        nothing_yet("None of these measures varies among the cells of these two types.")
    best, sure = ranking.row(0, named=True), ranking.filter(pl.col("p_value") <= 0.05).height
    larger, smaller = (first, second) if best["auc"] > 0.5 else (second, first)
    these, those = (f"{name} ({counted(n, 'cell')})" for name, n in zip((first, second), separation.sizes, strict=True))
    verb = "does" if sure <= 1 else "do"
    finding(
        f"{best['measure']} best separates {these} from {those}: {larger} exceeds {smaller} in "
        f"{max(best['auc'], 1 - best['auc']):.0%} of pairs. Of {counted(ranking.height, 'measure')}, {sure or 'none'} "
        f"{verb} better than chance (p ≤ 0.05, corrected for their number)."
    )
    if not sure and best["auc"] in (0, 1):
        st.caption(
            "With so few cells, the best of so many measures often has no overlap by chance. "
            "A small set chosen beforehand under Measures, such as lmeasure-axon, has more power."
        )
    if separation.copies:
        st.caption(f"A tracing counts once in its type, which leaves out {counted(separation.copies, 'cell')}.")
    show_figure(figure)
    measure = st.selectbox("Look at", separation.best["measure"].to_list(), key="look", bind="query-params")
    _show_strip(*session.cached(_strip, group, measure, target, (first, second), False))
    headings = {
        f"{column}_{which}": f"{column}, {name}"
        for column in ("median", "cells")
        for which, name in (("first", first), ("second", second))
    }
    show_table(ranking.rename(headings), "Ranked measures")


def _profiles(study: Study, target: str | None, part: str) -> tuple[Figure, Figure]:
    curves, maps, categories = morphometrics.profiles(study, target, part)
    return charts.mean_sholl_figure(curves, part, categories), charts.mean_density_figure(maps, part)


def profiles(target: str | None) -> None:
    """Each type's mean Sholl curve and density map."""
    if not session.cached(morphometrics.has_profiles):
        nothing_yet("Profiles need reconstructions.", "petilla import morphologies STUDY FOLDER")
    part = st.radio(
        "Arbor",
        list(PART_TITLES),
        format_func=PART_TITLES.__getitem__,
        horizontal=True,
        key="arbor",
        bind="query-params",
    )
    for figure in session.cached(_profiles, target, part):
        show_figure(figure)


def definitions(group: str) -> None:
    """The catalogue, searchable."""
    rows = session.cached(morphometrics.catalogue, group).drop("source").rename({"undefined": "no value when"})
    for word in st.text_input("Search names and definitions", key="search", bind="query-params").lower().split():
        rows = rows.filter(
            pl.format("{} {}", "measure", "definition").str.to_lowercase().str.contains(word, literal=True)
        )
    st.caption(plain(counted(rows.height, "measure")))
    show_table(rows, "Measures")
