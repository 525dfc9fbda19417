"""The Agreement page's what-if, which is computed as the user chooses and never stored."""

import polars as pl
import streamlit as st

from analytics.agreement.estimates import coefficient_table
from analytics.agreement.poll import Poll
from pages.components import session
from pages.components.agreement_tabs import show_numbers
from pages.components.display import show_figure
from pages.components.text import plain
from petilla.charts import agreement as charts
from petilla.contents.polls import Scenario, load_polls, under
from petilla.runs import Run
from queries.study import Study

MOST_VALUES = 200
MOST_GROUPS = 5


def _attributes(study: Study) -> dict[str, list[str]]:
    """The attributes that sort cells into groups, with their values."""
    grouped = study.read("cells.attributes").drop_nulls().group_by("name", maintain_order=True)
    values = grouped.agg(pl.col("value").unique().sort(), cells=pl.len())
    kinds = pl.col("value").list.len()
    return dict(values.filter(kinds.is_between(2, MOST_VALUES), kinds < pl.col("cells")).drop("cells").rows())


def _coefficients(study: Study, feature: str, scenario: Scenario, seed: int) -> pl.DataFrame:
    study.inputs_read.add("ratings")  # which arrive through the cache
    return coefficient_table(under(study, [session.cached(load_polls)[feature]], scenario)[0], seed)


def _choose(poll: Poll) -> Scenario:
    merging, leaving, keeping = st.columns(3)
    groups: list[tuple[str, ...]] = []
    for place in range(MOST_GROUPS):
        label = "And merge" if place else "Merge categories"
        group = merging.multiselect(label, poll.categories.to_list(), key=f"merge {place} of {poll.feature}")
        if len(group) < 2:
            break
        groups.append(tuple(group))
    without = leaving.multiselect("Leave out raters", poll.raters.to_list(), key="without", bind="query-params")
    attributes, where = session.cached(_attributes), []
    for name in keeping.multiselect("Keep only cells by", attributes, disabled=not attributes):
        if values := keeping.multiselect(plain(name), attributes[name], key=f"values of {name}"):
            where.append((name, tuple(values)))
    return Scenario(tuple(groups), tuple(without), tuple(where))


def what_if(run: Run, feature: str) -> None:
    polls = session.cached(load_polls)
    if feature not in polls:
        st.info("The scheme no longer has this feature.", icon=":material/info:")
        return
    scenario = _choose(polls[feature])
    before, after = (session.cached(_coefficients, feature, asked, run.seed) for asked in (Scenario(), scenario))
    old, new = (table.filter(statistic="fleiss_pi").row(0, named=True) for table in (before, after))
    if new["value"] is None:
        st.info(plain(f"Pi is undefined. {new['note']}"), icon=":material/info:")
        return
    change = f"{new['value'] - old['value']:+.3f}" if any(scenario) and old["value"] is not None else None
    pi, interval, cells = st.columns(3)
    pi.metric("Fleiss' pi", f"{new['value']:.3f}", change)
    interval.metric("95% interval", f"{new['low']:.3f} to {new['high']:.3f}", help=new["note"])
    cells.metric("Cells compared", f"{new['cells']:,}")
    show_figure(charts.what_if(before, after))
    show_numbers(after.drop("feature", "p_value", "cells", "is_reliable"), f"What if on {feature}")
