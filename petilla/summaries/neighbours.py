"""Runs of the nearest-neighbour test in words, tables and pictures."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import polars as pl

from analytics.topology.catalogue import ARBORS, SIGMA_UM
from data.plurals import counted
from petilla import runs
from petilla.contents.metrics import PAPER_K, PERSISTENCE_METRICS, SINGLE, Metric
from petilla.names import listed
from petilla.runs import Run
from queries.study import Study

if TYPE_CHECKING:
    from petilla.charts.figure import Figure

_METHODS = {
    "shape": "the L1 distance between square-rooted profiles of cable, by height ({height}) and by distance "
    "from the cell's vertical line",
    "persistence-vector": f"the L1 distance between persistence vectors (100 samples, σ = {SIGMA_UM:g} µm)",
    "wasserstein": "the exact 1-Wasserstein distance between persistence diagrams",
    "bottleneck": "the bottleneck distance between persistence diagrams",
    "lmeasure": "the Euclidean distance between 19 standardised L-Measure quantities",
}

Sources = tuple[tuple[str, Run], ...]


def table(run: Run) -> pl.DataFrame:
    return run.table("neighbour_hits").select("metric", "k", "hits", "cells")


def stored_metrics(study: Study, target: str, choices: Metric, names: Sequence[str]) -> Sources:
    """Each metric's newest run with these choices, on all classes and up to the paper's k. Current ones win."""
    found: dict[str, Run] = {}
    for run in sorted(runs.stored(study, "neighbours"), key=lambda run: run.is_stale):
        given = run.parameters
        if (given["target"], given["arbor"], given["classes"]) == (target, choices.arbor, []) and given["k"] >= PAPER_K:
            for name in given["metrics"]:
                is_other_function = name in PERSISTENCE_METRICS and given["function"] != choices.function
                is_other_frame = name == "shape" and given["registered"] != choices.registered
                if not (is_other_function or is_other_frame):
                    found.setdefault(name, run)
    return tuple((name, found[name]) for name in dict.fromkeys([*names, *found]) if name in found)


def merged_hits(sources: Sources) -> pl.DataFrame:
    return pl.concat(run.table("neighbour_hits").filter(metric=name) for name, run in sources)


def finding(run: Run) -> str:
    return hits_finding(run.table("neighbour_hits"), run.parameters["target"])


def hits_finding(hits: pl.DataFrame, target: str) -> str:
    first = hits.filter(k=1)
    best = first.sort("hits", descending=True, maintain_order=True).row(0, named=True)
    among = f", the best of {first.height} metrics," if first.height > 1 else ","
    return (
        f"By {best['metric']}{among} the nearest neighbour has the same {target} for {best['hits']:,} of "
        f"{best['cells']:,} cells ({best['hits'] / best['cells']:.0%}). Chance gives {best['chance']:,.0f}."
    )


def exclusions(run: Run, hits: pl.DataFrame) -> list[str]:
    reasons = run.table("neighbour_cells")["reason"].drop_nulls().value_counts().sort("reason")
    left_out = [f"{counted(cells, 'cell')} ({reason})" for reason, cells in reasons.iter_rows()]
    undefined = hits.filter(pl.col("undefined_cells") > 0, k=1).select("metric", "undefined_cells")
    missed = [f"{metric} for {counted(cells, 'cell')}" for metric, cells in undefined.iter_rows()]
    return [
        f"{opening}: {listed(items)}."
        for opening, items in (("Left out", left_out), ("Undefined, and counted as misses", missed))
        if items
    ]


def methods(run: Run) -> str:
    given, cells = run.parameters, run.table("neighbour_cells").filter(pl.col("reason").is_null())
    height = "in the common frame" if given["registered"] else "from the centre of mass"
    distances = [_METHODS[name].format(height=height) for name in given["metrics"] if name in _METHODS]
    if singles := sum(name.startswith(SINGLE) for name in given["metrics"]):
        distances.append(f"the difference in {counted(singles, 'single measure')}")
    persistence = f" Persistence followed the {given['function']} distance from the root, in both directions."
    return (
        f"Each of {cells.height:,} reconstructions ({ARBORS[given['arbor']]}), in {cells['label'].n_unique()} classes "
        f"of {given['target']} with at least two members, was compared with all the others by {'; '.join(distances)}."
        f"{persistence if set(given['metrics']) & set(PERSISTENCE_METRICS) else ''} A cell was a hit if any of its k "
        f"nearest neighbours had its class. Ties were ordered at random (seed {run.seed})."
    )


def citations(run: Run) -> list[str]:
    uses_lmeasure = any(name.startswith("lmeasure") for name in run.parameters["metrics"])
    return [
        "Li Y, Wang D, Ascoli GA, Mitra P, Wang Y (2017) Metrics for comparing neuronal tree shapes based on "
        "persistent homology. PLoS ONE 12:e0182184."
    ] + [
        "Scorcioni R, Polavaram S, Ascoli GA (2008) L-Measure: a web-accessible tool for the analysis, comparison and "
        "search of digital reconstructions of neuronal morphologies. Nature Protocols 3:866–876."
    ] * uses_lmeasure


def figures(run: Run) -> list["Figure"]:
    return [hits_figure(tuple((name, run) for name in run.parameters["metrics"]))]


def hits_figure(sources: Sources) -> "Figure":
    from petilla.charts.similarity import hits_against_k

    return hits_against_k(merged_hits(sources))


def paper_tables(hits: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Hits and their share, as Li et al. lay them out: k by metric, and single quantity by k."""
    rate = (100 * pl.col("hits") / pl.col("cells")).round(1)
    shown = hits.select("metric", "k", result=pl.format("{} ({}%)", "hits", rate))
    is_single = pl.col("metric").str.starts_with(SINGLE)
    singles = shown.filter(is_single).select(
        quantity=pl.col("metric").str.strip_prefix(SINGLE), k=pl.format("k = {}", "k"), result="result"
    )
    return shown.filter(~is_single).pivot("metric", index="k"), singles.pivot("k", index="quantity")
