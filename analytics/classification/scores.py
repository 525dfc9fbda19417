"""How well held-out predictions match the labels. `predicted` is always repeats by cells."""

import numpy as np
import polars as pl
from numpy.typing import ArrayLike, NDArray
from scipy.special import bdtrc, betaincinv

from analytics.classification.targets import RARE_BELOW, Target

CONFIDENCE_BINS = 5


def overall(target: Target, predicted: NDArray[np.intp]) -> dict[str, float | int | None]:
    """Accuracy and its test. Repeats use the same cells again, so they are averaged and add nothing to the count."""
    cells, is_right = len(target.labels), predicted == target.labels
    correct, baseline = round(is_right.sum() / len(predicted)), target.sizes.max() / cells
    low, high = exact_interval(correct, cells)
    return {
        "cells": cells,
        "correct": correct,
        "accuracy": float(is_right.mean()),
        "balanced_accuracy": float((np.bincount(target.labels, is_right.mean(axis=0)) / target.sizes).mean()),
        "baseline": float(baseline),
        "p_value": float(bdtrc(correct - 1, cells, baseline)),
        "low": float(low),
        "high": float(high),
        "repeat_deviation": float(is_right.mean(axis=1).std(ddof=1)) if len(predicted) > 1 else None,
    }


def by_class(target: Target, predicted: NDArray[np.intp]) -> pl.DataFrame:
    """Recall with its interval, and precision, which is null for a class that was never predicted."""
    right = np.bincount(target.labels, (predicted == target.labels).mean(axis=0))
    claimed = np.bincount(predicted.ravel(), minlength=len(target.classes)) / len(predicted)
    low, high = exact_interval(right, target.sizes)
    return pl.DataFrame(
        {
            "label": target.classes,
            "cells": target.sizes,
            "recall": right / target.sizes,
            "low": low,
            "high": high,
            "precision": [hits / count if count else None for hits, count in zip(right, claimed, strict=True)],
            "is_rare": target.sizes < RARE_BELOW,
        },
        schema_overrides={"precision": pl.Float64},
    )


def probability_scores(labels: NDArray[np.intp], probabilities: NDArray[np.float64]) -> dict[str, float]:
    """The Brier score, and the mean gap between confidence and accuracy over equally full bins of confidence."""
    truth = np.eye(probabilities.shape[-1])[labels]
    confidence = probabilities.max(axis=-1).ravel()
    gaps = (confidence - (probabilities.argmax(axis=-1) == labels).ravel())[np.argsort(confidence, kind="stable")]
    return {
        "brier": float(((probabilities - truth) ** 2).sum(axis=-1).mean()),
        "calibration_error": float(sum(abs(part.sum()) for part in np.array_split(gaps, CONFIDENCE_BINS)) / len(gaps)),
    }


def exact_interval(right: ArrayLike, count: ArrayLike) -> tuple[NDArray, NDArray]:
    """Clopper and Pearson's 95% interval."""
    right, wrong = np.asarray(right), np.subtract(count, right)
    low = np.where(right > 0, betaincinv(right, wrong + 1, 0.025), 0.0)
    high = np.where(wrong > 0, betaincinv(right + 1, wrong, 0.975), 1.0)
    return low, high


def holm(p_values: NDArray[np.float64]) -> NDArray[np.float64]:
    """Holm's correction, which holds however the tests depend on each other."""
    order = np.argsort(p_values)
    corrected = np.empty(len(order))
    corrected[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(corrected, 1)


def accuracy_of_choosing(is_right: NDArray[np.float64], groups: NDArray[np.intp], seed: int) -> float:
    """What picking the best pipeline is worth: chosen on a bootstrap sample, scored on the cells that it left out.

    `is_right` is pipelines by cells. This is the bootstrap bias correction of Tsamardinos et al. (2018).
    """
    count = groups.max() + 1
    drawn = np.random.default_rng(seed).multinomial(count, np.full(count, 1 / count), size=1000)[:, groups]
    chosen = (drawn @ is_right.T).argmax(axis=1)
    return float(is_right[chosen][drawn == 0].mean())
