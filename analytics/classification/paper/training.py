"""One training fold, with the work that its models share."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from analytics.classification.paper.discretise import Bins, fayyad_irani


@dataclass(frozen=True)
class Training:
    """Labelled cells, stored a column per row. Columns are sorted and discretised once, when first needed."""

    values: np.ndarray  # (columns, cells); NaN is missing
    levels: np.ndarray  # per column: 0 if numeric, else its number of categories, coded from 0
    labels: np.ndarray  # 0 to n_classes − 1, each of which occurs
    n_classes: int

    @cached_property
    def order(self) -> np.ndarray:
        """For each column, the cells by ascending value, missing ones last."""
        return np.argsort(self.values, axis=1).astype(np.int32)

    @cached_property
    def ascending(self) -> np.ndarray:
        """Each column's values in that order."""
        return np.take_along_axis(self.values, self.order, axis=1)

    @cached_property
    def distinct(self) -> np.ndarray:
        """The number of distinct known values in each column."""
        return (self.ascending[:, 1:] > self.ascending[:, :-1]).sum(axis=1) + ~np.isnan(self.ascending[:, 0])

    @cached_property
    def bins(self) -> tuple[Bins, Bins]:
        """The intervals for naive Bayes, and those for the selections."""
        return fayyad_irani(self.values, self.order, self.levels, self.labels, self.n_classes)

    @property
    def class_sizes(self) -> np.ndarray:
        return np.bincount(self.labels, minlength=self.n_classes)

    def take(self, columns: np.ndarray) -> "Training":
        """The same cells with fewer columns, keeping what is already sorted and discretised."""
        part = Training(self.values[columns], self.levels[columns], self.labels, self.n_classes)
        done = vars(self)
        vars(part).update({name: done[name][columns] for name in ("order", "ascending", "distinct") if name in done})
        if "bins" in done:
            vars(part)["bins"] = tuple(bins.take(columns) for bins in self.bins)
        return part


def as_columns(table: np.ndarray, levels: np.ndarray) -> np.ndarray:
    """A (cells, columns) table as (columns, cells). An infinite value or an unknown category counts as missing."""
    values = np.array(np.asarray(table).T, dtype=np.float64, order="C")
    values[np.isinf(values)] = np.nan
    for column in np.flatnonzero(levels):
        values[column, ~np.isin(values[column], np.arange(levels[column]))] = np.nan
    return values


def prepare(table: np.ndarray, labels: np.ndarray, levels: np.ndarray | None) -> tuple[Training, np.ndarray]:
    """A table as a training fold, and the classes that its labels stand for."""
    levels = np.zeros(table.shape[1], np.int64) if levels is None else np.asarray(levels, np.int64)
    if levels.shape != (table.shape[1],):
        raise ValueError(f"levels has {levels.size} entries for {table.shape[1]} columns")
    classes, codes = np.unique(labels, return_inverse=True)
    return Training(as_columns(table, levels), levels, codes.astype(np.int64), len(classes)), classes
