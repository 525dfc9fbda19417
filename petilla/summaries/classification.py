"""A classification run in words and pictures."""

from typing import TYPE_CHECKING, Any

import polars as pl

from analytics.classification import ENSEMBLE
from data.citations import DEFELIPE
from data.plurals import counted
from petilla.names import listed
from petilla.runs import Run

if TYPE_CHECKING:
    from petilla.charts.figure import Figure

_AS_PRINTED = {name.lower(): name for name in ("NBdis", "JRip", "RForest", "RTree")} | {
    ENSEMBLE: "The ensemble",
    "gain-ratio": "gain ratio",
}
ENSEMBLE_METHOD = (
    "The ensemble averages three Gaussian-process regressions and a forest of extremely randomised trees, fitted to "
    "rank-scaled measures and to the shares of votes (or the labels), and calibrates the result on held-out training "
    "cells."
)
ENSEMBLE_CITATIONS = [
    "Rasmussen CE, Williams CKI (2006). Gaussian Processes for Machine Learning. MIT Press.",
    "Geurts P, Ernst D, Wehenkel L (2006). Extremely randomized trees. Machine Learning 63:3–42.",
]


def table(run: Run) -> pl.DataFrame:
    return run.table("classification_scores").select(
        *("target", "model", "selection", "cells", "correct", "accuracy", "balanced_accuracy", "baseline", "p_value"),
        *("p_corrected", "low", "high"),
    )


def best(run: Run) -> pl.DataFrame:
    """Each target's most accurate pipeline, with what is known of the target."""
    scores = run.table("classification_scores")
    top = scores.filter(pl.int_range(pl.len()).over("target") == pl.col("accuracy").arg_max().over("target"))
    return top.join(run.table("classification_targets").drop("cells"), on="target", maintain_order="left")


def pipeline_name(model: str, selection: str) -> str:
    name = _AS_PRINTED.get(model, model.upper())
    return name if selection == "none" else f"{name} with {_AS_PRINTED.get(selection, selection.upper())}"


def title(run: Run) -> str:
    """A line that tells a run from the others."""
    chosen = run.parameters
    parts = [
        listed(chosen["target_names"], 6) + (" each against the rest" if chosen["one_vs_rest"] else ""),
        f"only {listed(chosen['classes'], 4)}" if chosen["classes"] else "",
        "merged" if chosen["merges"] else "",
        listed(chosen["models"]) if len(chosen["models"]) < 6 else counted(len(chosen["models"]), "model"),
        listed(chosen["selections"]) if chosen["selections"] != ["none"] else "",
        listed([*chosen["using"], *(f"with {name}" for name in chosen["attributes"])], 4),
        {None: "", "loo": "leave-one-out"}.get(chosen["folds"], f"{chosen['folds']} folds"),
        f"{chosen['repeats']} repeats" if chosen["repeats"] > 1 else "",
        f"by {chosen['group_by']}" if chosen["group_by"] else "",
    ]
    return " · ".join(filter(None, parts))


def _p(value: float) -> str:
    return f"= {value:.2g}" if value >= 1e-15 else "< 1e-15"


def finding(run: Run) -> str:
    rows = best(run).to_dicts()
    if len(rows) == 1:
        return sentence(rows[0]) + optimism(rows[0])
    each = [f"{row['target']} {row['accuracy']:.0%} (baseline {row['baseline']:.0%})" for row in rows]
    if rows[0]["accuracy_of_choosing"] is None:
        return (
            f"{pipeline_name(rows[0]['model'], rows[0]['selection'])} has these held-out accuracies. {listed(each, 8)}."
        )
    return f"Best held-out accuracy of several pipelines, and so optimistic: {listed(each, 8)}."


def sentence(row: dict[str, Any]) -> str:
    """One pipeline's result on one target."""
    name = pipeline_name(row["model"], row["selection"])
    verdict = "better" if row["p_corrected"] < 0.05 else "not shown to be better"
    text = (
        f"{name} gets {row['target']} right in {row['accuracy']:.0%} of "
        f"{counted(row['cells'], 'held-out cell')} (95% interval {row['low']:.0%} to {row['high']:.0%}), {verdict} "
        f"than the {row['baseline']:.0%} of always guessing the largest class (corrected p {_p(row['p_corrected'])})."
    )
    if row["experts"]:
        text += (
            f" As one more rater it ranks {row['panel_rank']} of {row['experts'] + 1}: it matches the majority of "
            f"the others in {row['median_model']:.0%} of cells, and the median rater in {row['median_expert']:.0%}."
        )
    return text


def optimism(row: dict[str, Any]) -> str:
    """The warning that goes with the best of several pipelines."""
    if row["accuracy_of_choosing"] is None:
        return ""
    return (
        " The best of several pipelines is an optimistic figure: choosing on some cells and scoring on the others "
        f"gives {row['accuracy_of_choosing']:.0%}."
    )


def notes(run: Run) -> list[str]:
    """Each note once, with the targets that it concerns if it is not all of them."""
    rows = run.table("classification_notes").group_by("note", maintain_order=True).agg("target")
    count = len(run.parameters.get("target_names", [None]))
    return [note if len(names) == count else f"{listed(names)}: {note}" for note, names in rows.iter_rows()]


def methods(run: Run) -> str:
    chosen, rows = run.parameters, run.table("classification_targets").to_dicts()
    first, paper_models = rows[0], [model for model in chosen["models"] if model != ENSEMBLE]
    sizes = [f"{row['target']} ({counted(row['cells'], 'cell')}, {_folds(row)})" for row in rows]
    parts = [f"Accuracy was estimated by cross-validation for {listed(sizes)}."]
    if chosen["classes"]:
        parts.append(f"Only cells labelled {listed(chosen['classes'])} were kept.")
    parts += [f"The classes {listed(group)} were merged." for group in chosen["merges"]]
    if chosen["repeats"] > 1:
        parts.append(f"Figures are means over {chosen['repeats']} draws of the folds.")
    together = f", as did cells with the same {chosen['group_by']}" if chosen["group_by"] else ""
    parts.append(f"Copies of one cell shared a fold{together}.")
    if ENSEMBLE in chosen["models"]:
        given = f"{counted(first['ensemble_measures'], 'measure')} ({first['ensemble_sources']})"
        parts.append(f"{ENSEMBLE_METHOD} It was given {given}.")
    if paper_models:
        parts.append(
            f"The classifiers {listed(paper_models)} of DeFelipe et al. (2013), with Weka's defaults and selection "
            f"{listed(chosen['selections'])}, were given {counted(first['paper_measures'], 'measure')} "
            f"({first['paper_sources']})."
        )
    parts.append(
        f"All scaling, selecting and tuning took place inside the training folds (seed {run.seed}). Accuracy was "
        "tested against the share of the largest class with a one-sided exact binomial test, corrected by Holm's "
        f"method for {counted(table(run).height, 'test')}. Intervals are Clopper and Pearson's."
    )
    return " ".join(parts)


def _folds(row: dict[str, Any]) -> str:
    return "leave-one-out" if row["folds"] == row["cell_groups"] else f"{row['folds']} stratified folds"


def citations(run: Run) -> list[str]:
    return [
        DEFELIPE,
        *(ENSEMBLE_CITATIONS if ENSEMBLE in run.parameters["models"] else []),
        "Holm S (1979). A simple sequentially rejective multiple test procedure. Scandinavian Journal of Statistics "
        "6:65–70.",
    ]


def of_pipeline(run: Run, name: str, target: str, model: str, selection: str) -> pl.DataFrame:
    """One pipeline's rows of the table `classification_NAME`."""
    rows = run.table(f"classification_{name}").filter(target=target, model=model, selection=selection)
    return rows.drop("target", "model", "selection")


def figures(run: Run) -> list["Figure"]:
    from petilla.charts import classification as charts

    scores, top = table(run), best(run)
    shown = [charts.accuracies(scores)]
    if top.height == 1:
        key = top.select("target", "model", "selection").row(0)
        classes, raters = of_pipeline(run, "classes", *key), of_pipeline(run, "raters", *key)
        shown += [charts.confusion(of_pipeline(run, "predictions", *key), classes["label"].to_list())]
        shown += [charts.recall(classes), *([charts.among_raters(raters)] if raters.height else [])]
    return shown
