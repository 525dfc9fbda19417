"""Filling and scaling for the models that need complete numeric columns. Values are (columns, cells)."""

import numpy as np


def known_mean(values: np.ndarray) -> np.ndarray:
    """Each column's mean over its known values, and 0 if it has none."""
    means = values.mean(axis=1)
    gapped = np.isnan(means)
    means[gapped] = np.nansum(values[gapped], axis=1) / (~np.isnan(values[gapped])).sum(axis=1).clip(1)
    return means


def category_counts(codes: np.ndarray, size: int) -> np.ndarray:
    """How often each category occurs in one nominal column."""
    return np.bincount(codes[~np.isnan(codes)].astype(int), minlength=size)


def typical_values(values: np.ndarray, levels: np.ndarray) -> np.ndarray:
    """What stands in for a missing value: the mean of a numeric column, the mode of a nominal one."""
    low, high = extremes(values)
    typical = np.where(low == high, low, known_mean(values))  # A constant's mean must not round away from it.
    for column in np.flatnonzero(levels):
        typical[column] = category_counts(values[column], levels[column]).argmax()
    return typical


def fill(values: np.ndarray, typical: np.ndarray) -> np.ndarray:
    missing = np.isnan(values)
    return np.where(missing, typical[:, None], values) if missing.any() else values


def extremes(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each column's least and greatest known value, and NaN if it has none."""
    return np.fmin.reduce(values, axis=1), np.fmax.reduce(values, axis=1)


def to_unit_range(values: np.ndarray, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """Map each column's `low` to 0 and `high` to 1. A column with no range becomes 0."""
    return (values - np.nan_to_num(low)[:, None]) / np.where(high > low, high - low, np.inf)[:, None]


def indicators(values: np.ndarray, levels: np.ndarray) -> np.ndarray:
    """Replace each nominal column of more than two categories by one 0/1 column per category."""
    wide = np.flatnonzero(levels > 2)
    if not len(wide):
        return values
    return np.vstack([values[levels <= 2], *(values[j] == np.arange(levels[j])[:, None] for j in wide)])
