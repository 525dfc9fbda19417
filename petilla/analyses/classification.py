"""Classification: cross-validating models on a study's own labels."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

import polars as pl

from analytics.classification import ENSEMBLE
from analytics.classification.paper import MODELS, SELECTIONS
from analytics.errors import AnalysisError
from petilla.contents.labels import load_labels, targets
from petilla.contents.measurements import choices, sources
from petilla.names import match
from queries.study import Study

ALL_MODELS = (ENSEMBLE, *MODELS)
MOST_LEFT_OUT_SINGLY = 250
"""Unless told, up to this many cells are left out one at a time, as the paper's 241 were, and more in ten folds."""

_FIRST_MODELS = ("nb", "smo", "ib1", "ib3", "rforest")
_LMEASURE = ("lmeasure", "lmeasure-axon", "lmeasure-dendrite")


def parameters(
    study: Study,
    target_names: Sequence[str],
    *,
    classes: Sequence[str] = (),
    merges: Sequence[Sequence[str]] = (),
    one_vs_rest: bool = False,
    using: Sequence[str] = (),
    attributes: Sequence[str] = (),
    models: Sequence[str] = (),
    selections: Sequence[str] = (),
    folds: str | int | None = None,
    repeats: int = 1,
    group_by: str | None = None,
) -> dict[str, Any]:
    """The user's choices, checked and spelt as the study spells them."""
    if len(target_names) > 1 and (classes or merges):
        raise AnalysisError("Classes are kept or merged for one target at a time.")
    every = [learning_choices(study, name, classes, merges, using, attributes) for name in target_names]
    names = list(dict.fromkeys(chosen.pop("target") for chosen in every))
    models = _expanded(models or [ENSEMBLE], ALL_MODELS, MODELS, "model")
    selections = _expanded(selections or ["none"], SELECTIONS, SELECTIONS, "selection")
    if models == [ENSEMBLE] and "none" not in selections:
        raise AnalysisError("The ensemble weighs its own measures. A selection goes with one of the paper's models.")
    folds = _folds(folds) or (10 if repeats > 1 else None)
    if folds == "loo" and repeats > 1:
        raise AnalysisError("Leave-one-out always makes the same folds. To repeat, give a number of folds.")
    if group_by:
        group_by = match(group_by, study.read("cells.attribute_names")["name"], "attribute")
    if group_by in names:
        raise AnalysisError(f"Folds grouped by {group_by} would hide each class from the model that must find it.")
    return every[0] | {
        "target_names": names,
        "one_vs_rest": one_vs_rest,
        "models": models,
        "selections": ["none"] if models == [ENSEMBLE] else selections,
        "folds": folds,
        "repeats": repeats,
        "group_by": group_by or None,
    }


def learning_choices(
    study: Study,
    target: str,
    classes: Sequence[str],
    merges: Sequence[Sequence[str]],
    using: Sequence[str],
    attributes: Sequence[str],
) -> dict[str, Any]:
    """What to learn, and from what."""
    labels = load_labels(study, target)
    what = f"class of {labels.target}"
    if attributes:
        attributes = _matched(attributes, study.read("cells.attribute_names")["name"], "attribute")
    if labels.target in attributes:
        raise AnalysisError(f"{labels.target} is the target, so it cannot be a predictor too.")
    return {
        "target": labels.target,
        "classes": _matched(classes, labels.categories, what),
        "merges": sorted(_matched(group, labels.categories, what) for group in merges),
        "using": _matched(using, choices(study), "source or set of measures") if using else [],
        "attributes": list(attributes),
    }


def _matched(names: Iterable[str], known: Iterable[str], what: str) -> list[str]:
    """The names as they are known, once each and in the known order."""
    known = list(known)
    wanted = {match(name, known, what) for name in names}
    return [name for name in known if name in wanted]


def _expanded(names: Sequence[str], known: Sequence[str], every: Sequence[str], what: str) -> list[str]:
    return _matched((each for name in names for each in (every if name.lower() == "all" else [name])), known, what)


def _folds(folds: str | int | None) -> str | int | None:
    if folds is None or str(folds).lower() == "loo":
        return folds and "loo"
    if not str(folds).isdecimal() or int(folds) < 2:
        raise AnalysisError(f"Folds are 'loo' or a number from 2 up, not '{folds}'.")
    return int(folds)


def defaults(study: Study) -> list[dict[str, Any]]:
    """The ensemble in ten folds, and five of the paper's models on L-Measure's quantities, for each likely target."""
    if not sources(study):
        return []
    measured = study.read("classification.coverage")["cell"].unique().implode()
    rated = study.read("ratings.feature_names")["feature"].to_list()
    likely = rated or [name for name in targets(study) if re.search("type|class|family|label", name, re.IGNORECASE)]
    sizes = {}
    for name in likely:
        try:
            counts = load_labels(study, name).frame.filter(pl.col("cell").is_in(measured))["label"].value_counts()
        except AnalysisError:
            continue
        if 2 <= counts.height <= 20 and counts["count"].sum() >= max(20, 2 * counts.height):
            sizes[name] = counts["count"].sum()
    if not sizes:
        return []
    using = _LMEASURE if "morphometrics" in sources(study) else ()
    return [
        parameters(study, list(sizes), models=_FIRST_MODELS, using=using),
        parameters(study, list(sizes), folds=10),
    ]


def compute(study: Study, *, seed: int, jobs: int, **chosen: Any) -> dict[str, pl.DataFrame]:
    from petilla.learning.cross_validation import Plan, cross_validate

    return cross_validate(study, Plan(**chosen), seed, jobs)
