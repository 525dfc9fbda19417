"""Typing new cells with the ensemble, and saying why."""

from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from analytics.classification.ensemble.model import Ensemble
from analytics.classification.ensemble.novelty import strangeness
from analytics.classification.ensemble.process import one_thread
from analytics.classification.folds import assign_folds
from analytics.classification.predictors import Predictors
from analytics.classification.targets import Target
from analytics.errors import AnalysisError

EXAMPLES = 4
DECIDING_MEASURES = 8
CELLS_AT_ONCE = 500
TURNS = 10


class Typed(NamedTuple):
    tables: dict[str, pl.DataFrame]
    needs_upright_cells: bool


def turns(
    training_groups: NDArray[np.intp], groups: NDArray[np.intp], labels: NDArray[np.intp], seed: int
) -> list[tuple[NDArray, NDArray]]:
    """Pairs of masks (training cells, cells to predict) such that no cell is predicted by a model that has seen it.

    Training cells that are among the cells to predict are left out: all at once if that keeps half of every class,
    and else a tenth at a time.
    """
    is_shared = np.isin(training_groups, groups)
    if np.all(np.bincount(labels, is_shared) <= np.bincount(labels) / 2):
        return [(~is_shared, np.ones(len(groups), bool))]
    shared, numbers = np.unique(training_groups[is_shared], return_inverse=True)
    folds = assign_folds(labels[is_shared], numbers, min(TURNS, len(shared)), seed) if len(shared) > 1 else numbers
    left_out = [training_groups[is_shared][folds == fold] for fold in np.unique(folds)]
    pairs = [(~np.isin(training_groups, out), np.isin(groups, out)) for out in left_out]
    pairs.append((np.ones(len(labels), bool), ~np.isin(groups, shared)))
    return [pair for pair in pairs if pair[1].any()]


def type_cells(
    training: Predictors,
    target: Target,
    groups: NDArray[np.intp],
    table: Predictors,
    cells: NDArray[np.str_],
    seed: int,
    either_way_up: bool,
) -> Typed:
    """Labels, probabilities, nearest examples and deciding measures of the `cells` in `table`."""
    if len(np.unique(target.labels)) < 2:
        raise AnalysisError("Without the cells that both studies hold, too few labelled cells are left to learn from.")
    with one_thread():
        model = Ensemble(training, target, groups, seed, either_way_up=either_way_up)
        batches = np.array_split(np.arange(len(cells)), -(-len(cells) // max(CELLS_AT_ONCE, len(groups))))
        parts = [_explained(model, target, table.take(rows), cells[rows]) for rows in batches]
    return Typed({name: pl.concat(part[name] for part in parts) for name in parts[0]}, model.view.needs_upright_cells)


def _explained(model: Ensemble, target: Target, table: Predictors, cells: NDArray[np.str_]) -> dict[str, pl.DataFrame]:
    values, ranks = model.view.values_of(table), model.ranks(table)
    probabilities = model.probabilities(ranks)
    best, second = np.argsort(-probabilities, axis=1, kind="stable")[:, :2].T
    strange = strangeness(model.view.values, model.view.ranks, model.groups, values, ranks)
    names, ids = pl.Series(target.classes), pl.Series(cells)

    labels = {
        "cell": ids,
        "label": names.gather(best),
        "probability": probabilities.max(axis=1),
        "is_unlike_anything_seen": strange > 1,
        "strangeness": strange,
        "runner_up": names.gather(second),
    }
    rows, classes = np.indices(probabilities.shape).reshape(2, -1)
    chances = {"cell": ids.gather(rows), "label": names.gather(classes), "probability": probabilities.ravel()}

    distances = model.distances(ranks)
    rows, places, nearest = _smallest(distances, EXAMPLES)
    examples = {
        "cell": ids.gather(rows),
        "rank": places,
        "example": target.cells[nearest],
        "label": names.gather(target.labels[nearest]),
        "distance": distances[rows, nearest],
    }

    one_hot = np.eye(len(target.classes))
    contributions = model.contributions(ranks, one_hot[best] - one_hot[second])
    contributions[np.isnan(values)] = 0
    rows, places, deciding = _smallest(-contributions, DECIDING_MEASURES)
    medians = _class_medians(model.view.values, target)
    measures = pl.DataFrame(
        {
            "cell": ids.gather(rows),
            "rank": places,
            "source": [model.view.sources[position] for position in deciding],
            "measure": [model.view.measures[position] for position in deciding],
            "value": values[rows, deciding],
            "label_median": medians[best[rows], deciding],
            "runner_up_median": medians[second[rows], deciding],
            "contribution": contributions[rows, deciding],
        },
        nan_to_null=True,
    ).filter(pl.col("contribution") > 0)
    return {
        "predictions": pl.DataFrame(labels),
        "prediction_probabilities": pl.DataFrame(chances),
        "prediction_examples": pl.DataFrame(examples),
        "prediction_measures": measures,
    }


def _smallest(matrix: NDArray, count: int) -> tuple[NDArray, NDArray, NDArray]:
    """Row, place from 1 and column of each row's smallest entries."""
    columns = np.argsort(matrix, axis=1, kind="stable")[:, :count]
    rows, places = np.indices(columns.shape).reshape(2, -1)
    return rows, places + 1, columns.ravel()


def _class_medians(values: NDArray, target: Target) -> NDArray[np.float64]:
    medians = np.full((len(target.classes), values.shape[1]), np.nan)
    for label in np.unique(target.labels):
        medians[label] = np.ma.median(np.ma.masked_invalid(values[target.labels == label]), axis=0).filled(np.nan)
    return medians
