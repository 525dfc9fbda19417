"""One fold of cross-validation for every pipeline, and the tables that the folds add up to."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from analytics.classification import scores
from analytics.classification.panel import Panel, standing
from analytics.classification.predictors import Predictors
from analytics.classification.targets import Target

ENSEMBLE = "ensemble"
Pipeline = tuple[str, str]
"""A model and its selection of measures."""


@dataclass(frozen=True)
class Problem:
    """The same cells for every pipeline. The paper's models may be given fewer sources than the ensemble."""

    target: Target
    groups: NDArray[np.intp]
    ensemble_table: Predictors | None
    paper_table: Predictors | None
    paper_models: Sequence[str] = ()
    selections: Sequence[str] = ("none",)


class Fold(NamedTuple):
    predicted: dict[Pipeline, NDArray[np.intp]]
    probabilities: dict[Pipeline, NDArray[np.float64]]
    is_turned: bool
    """Whether the ensemble chose to ignore which way up the cells lie."""


def predict_fold(problem: Problem, is_held_out: NDArray[np.bool_], seed: int) -> Fold:
    """Fits every pipeline without the held-out cells, which are then predicted."""
    target = problem.target.take(~is_held_out)
    predicted, probabilities, is_turned = {}, {}, False
    if table := problem.ensemble_table:
        from analytics.classification.ensemble.model import Ensemble

        model = Ensemble(table.take(~is_held_out), target, problem.groups[~is_held_out], seed)
        probabilities[ENSEMBLE, "none"] = model.probabilities(model.ranks(table.take(is_held_out)))
        predicted[ENSEMBLE, "none"] = probabilities[ENSEMBLE, "none"].argmax(axis=1)
        is_turned = model.view.turn is not None
    if table := problem.paper_table:
        from analytics.classification.paper.grid import classify_fold

        fold = classify_fold(
            table.values[~is_held_out],
            target.labels,
            table.values[is_held_out],
            n_classes=len(target.classes),
            levels=np.array([len(column.categories) for column in table.columns]),
            models=problem.paper_models,
            selections=problem.selections,
            seed=seed,
        )
        for pipeline in ((model, selection) for model in problem.paper_models for selection in problem.selections):
            predicted[pipeline], probabilities[pipeline] = fold.predictions[pipeline], fold.probabilities[pipeline]
    return Fold(predicted, probabilities, is_turned)


def held_out_masks(folds: NDArray[np.intp]) -> list[tuple[int, NDArray[np.bool_]]]:
    """The repeat and the cells of each fold, from fold numbers as repeats by cells."""
    return [(repeat, numbers == fold) for repeat, numbers in enumerate(folds) for fold in np.unique(numbers)]


def summarise(
    problem: Problem, folds: NDArray[np.intp], results: Sequence[Fold], panel: Panel | None, seed: int
) -> dict[str, pl.DataFrame]:
    """The tables of one target, from its folds in the order of `held_out_masks`."""
    target, masks = problem.target, held_out_masks(folds)
    tables: dict[str, list[pl.DataFrame]] = {"scores": [], "classes": [], "predictions": [], "raters": []}
    is_right = []
    for pipeline in results[0].predicted:
        predicted = np.empty(folds.shape, np.intp)
        probabilities = np.empty((*folds.shape, len(target.classes)))
        for (repeat, mask), fold in zip(masks, results, strict=True):
            predicted[repeat, mask] = fold.predicted[pipeline]
            probabilities[repeat, mask] = fold.probabilities[pipeline]
        is_right.append((predicted == target.labels).mean(axis=0))
        score = scores.overall(target, predicted) | scores.probability_scores(target.labels, probabilities)
        frames = {
            "classes": scores.by_class(target, predicted),
            "predictions": _predictions(target, folds, predicted, probabilities),
        }
        if panel:
            frames["raters"] = panel.compare(predicted)
            score |= standing(frames["raters"])
        frames["scores"] = pl.DataFrame([score])
        keys = {"target": pl.lit(target.name), "model": pl.lit(pipeline[0]), "selection": pl.lit(pipeline[1])}
        for name, frame in frames.items():
            tables[name].append(frame.with_columns(**keys))
    summary = {name: pl.concat(frames) for name, frames in tables.items() if frames}
    chosen = scores.accuracy_of_choosing(np.array(is_right), problem.groups, seed) if len(is_right) > 1 else None
    summary["scores"] = summary["scores"].with_columns(accuracy_of_choosing=pl.lit(chosen, pl.Float64))
    return summary


def _predictions(target: Target, folds: NDArray, predicted: NDArray, probabilities: NDArray) -> pl.DataFrame:
    repeats, cells = np.indices(folds.shape).reshape(2, -1)
    names = pl.Series(target.classes)
    return pl.DataFrame(
        {
            "repeat": repeats + 1,
            "fold": folds.ravel() + 1,
            "cell": pl.Series(target.cells).gather(cells),
            "label": names.gather(target.labels[cells]),
            "predicted": names.gather(predicted.ravel()),
            "probability": probabilities[repeats, cells, predicted.ravel()],
        }
    )
