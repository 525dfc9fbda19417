"""One fold of cross-validation for every pipeline, and the tables that the folds add up to."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
import polars as pl
from numpy.typing import NDArray

from analytics.classification import ENSEMBLE, scores
from analytics.classification.ensemble.process import one_thread
from analytics.classification.panel import Panel, standing
from analytics.classification.predictors import Predictors
from analytics.classification.targets import Target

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


Fold = dict[Pipeline, NDArray[np.float64]]
"""Each pipeline's probabilities for the held-out cells."""


def predict_folds(problem: Problem, masks: Sequence[NDArray[np.bool_]], seeds: Sequence[int]) -> list[Fold]:
    """For each mask of held-out cells, fits every pipeline without them and predicts them."""
    with one_thread():
        return [_predict_fold(problem, mask, seed) for mask, seed in zip(masks, seeds, strict=True)]


def _predict_fold(problem: Problem, is_held_out: NDArray[np.bool_], seed: int) -> Fold:
    target = problem.target.take(~is_held_out)
    probabilities = {}
    if table := problem.ensemble_table:
        from analytics.classification.ensemble.model import Ensemble

        model = Ensemble(table.take(~is_held_out), target, problem.groups[~is_held_out], seed)
        probabilities[ENSEMBLE, "none"] = model.probabilities(model.ranks(table.take(is_held_out)))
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
        for pipeline in product(problem.paper_models, problem.selections):
            probabilities[pipeline] = fold.probabilities[pipeline]
    return probabilities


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
    for pipeline in results[0]:
        probabilities = np.empty((*folds.shape, len(target.classes)))
        for (repeat, mask), fold in zip(masks, results, strict=True):
            probabilities[repeat, mask] = fold[pipeline]
        predicted = probabilities.argmax(axis=2)
        is_right.append((predicted == target.labels).mean(axis=0))
        score = scores.overall(target, predicted) | scores.probability_scores(target.labels, probabilities)
        frames = {
            "classes": scores.by_class(target, predicted),
            "predictions": _predictions(target, folds, predicted, probabilities),
        }
        if panel and len(panel.rows):
            frames["raters"] = panel.compare(predicted)
            score |= standing(frames["raters"])
        frames["scores"] = pl.DataFrame([score])
        keys = {"target": pl.lit(target.name), "model": pl.lit(pipeline[0]), "selection": pl.lit(pipeline[1])}
        for name, frame in frames.items():
            tables[name].append(frame.with_columns(**keys))
    summary = {name: pl.concat(frames) for name, frames in tables.items() if frames}
    chosen = scores.accuracy_of_choosing(np.array(is_right), problem.groups, seed) if len(is_right) > 1 else None
    overview = {
        "target": target.name,
        "cells": len(target.cells),
        "cell_groups": problem.groups.max() + 1,
        "folds": len(np.unique(folds[0])),
        "accuracy_of_choosing": chosen,
    }
    for name, table in (("ensemble", problem.ensemble_table), ("paper", problem.paper_table)):
        if table:
            overview |= {f"{name}_sources": ", ".join(table.sources), f"{name}_measures": len(table.columns)}
    return summary | {"targets": pl.DataFrame([overview]), "rules": _rules(problem, seed)}


def _rules(problem: Problem, seed: int) -> pl.DataFrame:
    """J48's tree and JRip's rules, fitted to all the cells."""
    rows = []
    if table := problem.paper_table:
        from analytics.classification.paper.grid import READABLE, describe

        for model, selection in product(problem.paper_models, problem.selections):
            if model in READABLE:
                lines = describe(
                    table.values,
                    problem.target.labels,
                    classes=problem.target.classes,
                    names=[column.measure for column in table.columns],
                    categories={p: column.categories for p, column in enumerate(table.columns) if column.categories},
                    model=model,
                    selection=selection,
                    seed=seed,
                )
                rows += [(problem.target.name, model, selection, *line) for line in enumerate(lines, 1)]
    return pl.DataFrame(rows, ["target", "model", "selection", "line", "text"], orient="row")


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
