"""A run of the raters' networks in words, tables and pictures."""

from statistics import median
from typing import TYPE_CHECKING

import polars as pl

from data.citations import DEFELIPE
from data.plurals import counted
from petilla.exploring.networks import by_rater, load_panel
from petilla.names import listed
from petilla.runs import Run

if TYPE_CHECKING:
    from petilla.charts.figure import Figure

_SAME_SCORE = 1e-6
_WEAK_SILHOUETTE = 0.25


def table(run: Run) -> pl.DataFrame:
    return arcs(run).select("rater", "parent", "child")


def arcs(run: Run) -> pl.DataFrame:
    return by_rater(run.table("network_arcs")).drop("network")


def raters(run: Run) -> pl.DataFrame:
    """Each rater's scores and school. `gap` is how far the graph's log K2 falls short of the best."""
    gap = pl.col("best_log_k2") - pl.col("log_k2")
    return by_rater(run.table("networks")).select(
        *("rater", "cells", "cells_left_out", "structure", "log_k2", "best_log_k2"),
        pl.when(gap < _SAME_SCORE).then(0.0).otherwise(gap).alias("gap"),
        *("school", "silhouette", "reason"),
    )


def edges(run: Run) -> pl.DataFrame:
    """How many raters' graphs join each pair of features, commonest first."""
    return (
        run.table("network_edges")
        .group_by("feature_a", "feature_b", maintain_order=True)
        .agg(raters=pl.col("is_present").sum(), of=pl.len(), mean_confidence=pl.col("confidence").mean())
        .sort("raters", descending=True, maintain_order=True)
    )


def schools(run: Run) -> pl.DataFrame:
    """Each school's use of each category against the other raters', the widest differences first."""
    rows = run.table("network_schools").with_columns(difference=pl.col("share") - pl.col("others_share"))
    return rows.sort("school", -pl.col("difference").abs().round(12), maintain_order=True)


TABLES = {"arcs": table, "confidence": arcs, "edges": edges, "raters": raters, "schools": schools}


def finding(run: Run) -> str:
    learned, top = raters(run).drop_nulls("structure"), edges(run).row(0, named=True)
    opening = f"By {run.parameters['search']} search, the networks of {counted(learned.height, 'rater')} have "
    if not top["raters"]:
        return opening + "no arcs: the ratings show no link between the answers to different questions."
    return (
        f"{opening}{counted(learned['structure'].n_unique(), 'structure')}. "
        f"The commonest edge joins {top['feature_a']} and {top['feature_b']}, in {top['raters']} of them."
    )


def exclusions(run: Run) -> list[str]:
    rows, sentences = raters(run), []
    if partial := int(rows["cells_left_out"].sum()):
        sentences.append(
            f"Left out: {counted(partial, 'partial rating')}, in which a question that was asked has no answer. "
            "If a blank means that the question did not apply, declare that in the scheme with asked_if."
        )
    for reason, names in rows.drop_nulls("reason").group_by("reason", maintain_order=True).agg("rater").iter_rows():
        sentences.append(f"{_named(names)}: {reason}.")
    return sentences


def impossibility(posteriors: pl.DataFrame) -> list[str]:
    names = posteriors.filter(evidence_probability=0)["rater"].unique(maintain_order=True).to_list()
    return [f"{_named(names)}: this evidence is impossible, so there is no posterior."] if names else []


def gap_finding(greedy: Run) -> str:
    gaps = raters(greedy)["gap"].drop_nulls()
    if gaps.is_empty():
        return "The scheme is too large for exact search, so the best graphs are unknown."
    missed = gaps.filter(gaps > 0)
    if missed.is_empty():
        return "Greedy search finds the best K2 graph for every rater."
    return (
        f"Greedy search misses the best K2 graph for {len(missed)} of {counted(len(gaps), 'rater')}, "
        f"by a median of {median(missed):.1f} in log score."
    )


def schools_finding(run: Run) -> str:
    members = raters(run).drop_nulls("school")
    if members["school"].n_unique() == 1:
        return "The raters form one school."
    silhouette = members.select(pl.col("silhouette").mean()).item()
    verdict = "overlap: read them as tendencies, not camps" if silhouette < _WEAK_SILHOUETTE else "are distinct"
    return (
        f"The raters fall into {members['school'].n_unique()} schools, which {verdict} (silhouette {silhouette:.2f})."
    )


def school_portrait(run: Run, school: int) -> str:
    """Who is in a school, and the answers that set it apart."""
    traits = [
        f"{row['feature']} is {row['category']} for {row['share']:.0%} of cells, against {row['others_share']:.0%}"
        for row in schools(run).filter(school=school).head(3).iter_rows(named=True)
    ]
    members = _named(raters(run).filter(school=school)["rater"].to_list())
    return f"{members}." + (f" Beside the other raters: {'; '.join(traits)}." if traits else "")


def _named(names: list[str]) -> str:
    return f"Rater{'s' if len(names) > 1 else ''} {listed(names, 40)}"


def methods(run: Run) -> str:
    search = {"greedy": "greedy thick thinning", "exact": "exact dynamic programming"}[run.parameters["search"]]
    resamples = run.parameters["resamples"]
    bootstrap = (
        f"An edge's confidence is its frequency in {resamples:,} bootstrap resamples of cells (seed {run.seed}). "
    )
    count = "as requested" if run.parameters["schools"] else "chosen by mean silhouette"
    panel = load_panel(run)
    return (
        f"A Bayesian network over {len(panel.variables.features)} features was learned for each of "
        f"{counted(len(panel.raters), 'rater')}, from the cells that the rater had answered in full, by {search} with "
        "the K2 score. Conditional questions had an extra state, Missing, and could not be parents of an "
        "unconditional question on which they depended. Tables were maximum-likelihood estimates, uniform for "
        f"unobserved configurations. {bootstrap if resamples else ''}Raters were grouped by Ward's method on the "
        f"Hellinger distance between their joint distributions, into {counted(len(panel.schools), 'school')}, {count}."
    )


def citations(run: Run) -> list[str]:
    score = (
        "Cooper GF, Herskovits E (1992) A Bayesian method for the induction of probabilistic networks from data. "
        "Machine Learning 9:309–347."
    )
    greedy = (
        "Dash D, Cooper GF (2004) Model averaging for prediction with discrete Bayesian networks. "
        "Journal of Machine Learning Research 5:1177–1203."
    )
    return [DEFELIPE, score, greedy] if run.parameters["search"] == "greedy" else [DEFELIPE, score]


def figures(run: Run) -> list["Figure"]:
    return [edge_figure(run), structure_figure(run)]


def edge_figure(run: Run) -> "Figure":
    from petilla.charts.networks import edge_frequencies

    return edge_frequencies(edges(run))


def structure_figure(run: Run) -> "Figure":
    from petilla.charts.graphs import graphs

    groups = raters(run).drop_nulls("structure").select("rater", "structure")
    names = groups.group_by("structure").agg("rater").sort("structure")
    titles = {structure: _named(members) for structure, members in names.iter_rows()}
    shared = (
        arcs(run)
        .join(groups, "rater")
        .group_by("structure", "parent", "child")
        .agg(pl.col("edge_confidence", "arc_confidence").mean())
        .sort("structure", "parent", "child")
        .select(pl.col("structure").alias("graph"), pl.exclude("structure"))
    )
    return graphs("Every rater's graph, grouped by structure", titles, shared, load_panel(run).variables.features)


def network_figure(run: Run, title: str, owners: tuple[str | int, ...]) -> "Figure":
    """The graphs of raters, given by name, and of schools, given by number."""
    from petilla.charts.graphs import graphs

    rows, titles = run.table("networks"), {}
    for owner in owners:
        is_rater = isinstance(owner, str)
        own = rows.filter(rater=owner) if is_rater else rows.filter(pl.col("rater").is_null(), school=owner)
        titles[own["network"].item()] = (
            f"{'Rater' if is_rater else 'School'} {owner}: log K2 {own['log_k2'].item():,.1f}"
        )
    drawn = run.table("network_arcs").filter(pl.col("network").is_in(list(titles))).drop("rater")
    return graphs(title, titles, drawn.rename({"network": "graph"}), load_panel(run).variables.features)
