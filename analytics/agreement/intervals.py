"""95% intervals by resampling cells: the bias-corrected and accelerated bootstrap, widened for small samples."""

from collections.abc import Callable, Iterator
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from analytics.agreement.poll import ratio

RESAMPLES = 2_000
BATCH_ENTRIES = 2_000_000
MOST_JACKKNIFED = 2_000  # with more distinct cells than this the acceleration is too small to matter
NORMAL = NormalDist()
Z = NORMAL.inv_cdf(0.975)

Statistic = Callable[[np.ndarray], np.ndarray]
"""Takes rows of weights, one weight per distinct cell, and gives a row of values for each."""


class Estimate(NamedTuple):
    value: np.ndarray
    low: np.ndarray
    high: np.ndarray


def estimate(statistic: Statistic, frequency: np.ndarray, rng: np.random.Generator) -> Estimate:
    """The statistic's values with their intervals. `frequency` says how many cells each distinct cell stands for."""
    value = statistic(frequency[None])[0]
    bounds = np.full((2, len(value)), np.nan)
    if frequency.sum() >= 2:
        resampled = np.concatenate([statistic(weights) for weights in _resamples(frequency, rng)])
        acceleration, reach = _acceleration(statistic, frequency, len(value)), _reach(frequency.sum())
        for index in np.flatnonzero(~np.isnan(value)):
            bounds[:, index] = _bounds(value[index], resampled[:, index], acceleration[index], reach)
    return Estimate(value, *bounds)


def _resamples(frequency: np.ndarray, rng: np.random.Generator) -> Iterator[np.ndarray]:
    cells, distinct = int(frequency.sum()), len(frequency)
    pattern = np.repeat(np.arange(distinct), frequency.astype(int))
    batch = max(1, BATCH_ENTRIES // distinct)
    for start in range(0, RESAMPLES, batch):
        rows = min(batch, RESAMPLES - start)
        if cells > 8 * distinct:
            yield rng.multinomial(cells, frequency / cells, size=rows).astype(float)
        else:
            drawn = pattern[rng.integers(cells, size=(rows, cells))] + distinct * np.arange(rows)[:, None]
            yield np.bincount(drawn.ravel(), minlength=rows * distinct).reshape(rows, distinct).astype(float)


def _acceleration(statistic: Statistic, frequency: np.ndarray, values: int) -> np.ndarray:
    """A sixth of each value's skewness, from leaving out one cell at a time."""
    if len(frequency) > MOST_JACKKNIFED:
        return np.zeros(values)
    left_out = statistic(frequency - np.eye(len(frequency)))
    influence = frequency @ left_out / frequency.sum() - left_out
    return frequency @ np.nan_to_num(ratio(influence, np.sqrt(frequency @ influence**2))) ** 3 / 6


def _reach(cells: float) -> float:
    """What stands in for 1.96: Student's quantile to first order, and the spread that resampling loses."""
    return (Z + (Z**3 + Z) / (4 * (cells - 1))) * np.sqrt(cells / (cells - 1))


def _bounds(value: float, resampled: np.ndarray, acceleration: float, reach: float) -> np.ndarray:
    resampled = resampled[~np.isnan(resampled)]
    below = ((resampled < value - 1e-12).sum() + (resampled <= value + 1e-12).sum() + 1) / (2 * len(resampled) + 2)
    bias = NORMAL.inv_cdf(below)
    ends = bias + np.array([-reach, reach])
    levels = bias + ends / np.maximum(1 - acceleration * ends, 1e-6)
    low, high = np.quantile(resampled, [NORMAL.cdf(level) for level in levels])
    return np.array([min(low, value), max(high, value)])
