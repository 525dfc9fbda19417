"""The tabs of the Networks page."""

import streamlit as st

from analytics.errors import AnalysisError
from analytics.networks.records import conditional_table
from pages.components import session
from pages.components.display import show_figure, show_table
from pages.components.text import finding, plain
from pages.components.work import stored_run
from petilla import runs
from petilla.charts import networks as charts
from petilla.charts.figure import Figure
from petilla.exploring.networks import exported_files, load_panel, what_if, zipped
from petilla.runs import Parameters, Run
from petilla.summaries import networks as summary

_MOST_SIDE_BY_SIDE = 6
_MOST_SCHOOLS = 8
_MOST_IN_MATRIX = 150


def chosen_parameters(default: Parameters) -> Parameters:
    """Those of the newest current run of this search, so that what a command computed is shown too."""
    current = (run.parameters for run in runs.stored(session.study(), "networks") if not run.is_stale)
    alike = [found for found in current if found["search"] == default["search"]]
    return default if default in alike or not alike else alike[0]


def show_graphs(run: Run) -> None:
    for sentence in summary.exclusions(run):
        st.caption(plain(sentence))
    show_figure(session.kept(summary.structure_figure, run))
    show_figure(session.kept(summary.edge_figure, run))
    with st.expander("The questions"):
        for feature, question in session.study().read("ratings.features").select("name", "question").iter_rows():
            st.markdown(f"**{plain(feature)}** {plain(question or '')}")


def show_what_if(run: Run) -> None:
    variables, raters, _ = load_panel(run)
    st.caption("Click answers to set them as evidence, and again to clear them.")
    evidence = {}
    with st.container(horizontal=True):
        for feature, states in zip(variables.features, variables.states, strict=True):
            state = st.pills(
                plain(feature), states, format_func=plain, key=f"if {feature}", bind="query-params", wrap=True
            )
            if state:
                evidence[feature] = state
    chosen = st.multiselect(
        "Raters side by side",
        list(raters),
        list(raters)[:3],
        max_selections=_MOST_SIDE_BY_SIDE,
        key="raters",
        bind="query-params",
    )
    try:
        rows = what_if(run, evidence)
    except AnalysisError as error:
        st.warning(plain(error), icon=":material/block:")
        return
    for sentence in summary.impossibility(rows):
        st.warning(plain(sentence), icon=":material/block:")
    if rows.is_empty():
        st.info("Every feature is set. Clear one to see its posterior.")
    else:
        show_figure(charts.posteriors(rows, chosen, variables))


def show_rater(run: Run) -> None:
    variables, raters, schools = load_panel(run)
    owners: dict[str, str | int] = {f"Rater {rater}": rater for rater in raters}
    owners |= {f"School {school}, pooled": school for school in schools}
    owner = owners[st.selectbox("Network", list(owners), key="network", bind="query-params")]
    network = raters[owner] if isinstance(owner, str) else schools[owner]
    figure = session.kept(summary.network_figure, run, "Graph", (owner,))
    left, right = st.columns(2)
    with left:
        show_figure(figure)
    with right:
        st.markdown("**Bootstrap confidence**")
        show_table(figure.data.drop("graph"), "arcs")
    st.markdown("**Maximum-likelihood table**")
    feature = st.selectbox("Feature", variables.features, key="feature", bind="query-params")
    show_table(conditional_table(network, variables, variables.features.index(feature)), "table")
    st.caption("Combinations of parents that no cell had are not listed. Inference gives their states equal chances.")
    st.download_button(
        "All networks as BIF and XDSL",
        lambda: zipped(exported_files(run)),
        "networks.zip",
        "application/zip",
        on_click="ignore",
        icon=":material/download:",
    )


def show_gaps(run: Run) -> None:
    greedy = stored_run("networks", run.parameters | {"search": "greedy"}, "Run greedy search")
    if greedy is None:
        return
    finding(summary.gap_finding(greedy))
    rows = summary.raters(greedy)
    if not rows["gap"].count():
        return
    show_figure(charts.search_gaps(rows))
    if exact := stored_run("networks", run.parameters | {"search": "exact"}, "Find the best graphs"):
        both = [rater for rater in load_panel(greedy).raters if rater in load_panel(exact).raters]
        rater = st.selectbox("Rater", both, key="rater", bind="query-params")
        for column, found, title in zip(st.columns(2), (greedy, exact), ("Greedy", "Exact"), strict=True):
            with column:
                show_figure(session.kept(summary.network_figure, found, title, (rater,) if rater else ()))


def show_schools(default: Run) -> None:
    counts = range(2, min(_MOST_SCHOOLS, summary.raters(default)["school"].count()) + 1)
    count = st.pills("Number of schools, if not the best by silhouette", counts, key="schools", bind="query-params")
    run = stored_run("networks", default.parameters | {"schools": count}, "Find the schools") if count else default
    if run is None:
        return
    finding(summary.schools_finding(run))
    for school in load_panel(run).schools:
        st.markdown(f"**School {school}.** {plain(summary.school_portrait(run, school))}")
    for figure in session.kept(_school_figures, run):
        show_figure(figure)


def _school_figures(run: Run) -> list[Figure]:
    panel = load_panel(run)
    figures = [summary.network_figure(run, "Each school's pooled network", tuple(panel.schools))]
    if len(panel.schools) > 1:
        figures.append(charts.school_profiles(run.table("network_schools")))
    if 1 < len(panel.raters) <= _MOST_IN_MATRIX:
        figures.append(charts.rater_distances(run.table("network_distances"), summary.raters(run)))
    return figures
