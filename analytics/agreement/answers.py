"""One feature's ratings, kept as (cell, rater, category) triples so that a sparse panel stays small."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl

from analytics.errors import AnalysisError

JOINER = " + "


@dataclass(frozen=True)
class Answers:
    """`cell`, `rater` and `code` hold one entry per rating, and index `cells`, `raters` and `categories`."""

    feature: str
    categories: pl.Series
    cells: pl.Series
    raters: pl.Series
    cell: np.ndarray
    rater: np.ndarray
    code: np.ndarray
    is_ordered: bool = False

    @classmethod
    def from_matrix(
        cls,
        codes: np.ndarray,
        feature: str,
        categories: Sequence[str],
        cells: Sequence[str],
        raters: Sequence[str],
        is_ordered: bool = False,
    ) -> "Answers":
        """Read a cells × raters matrix of category codes, in which -1 is no answer."""
        cell, rater = np.nonzero(codes >= 0)
        labels, cell_ids, rater_ids = (pl.Series(values, dtype=pl.String) for values in (categories, cells, raters))
        return cls(feature, labels, cell_ids, rater_ids, cell, rater, codes[cell, rater].astype(np.int64), is_ordered)

    @cached_property
    def counts(self) -> np.ndarray:
        """Votes, as cells × categories."""
        return cross_count(self.cell, self.code, (len(self.cells), len(self.categories)))

    @cached_property
    def is_compared(self) -> np.ndarray:
        """Whether each cell has the two ratings that agreement needs."""
        return self.counts.sum(axis=1) >= 2

    @cached_property
    def patterns(self) -> tuple[np.ndarray, np.ndarray]:
        """The distinct rows of votes among compared cells, and how many cells have each."""
        return distinct_rows(self.counts[self.is_compared])

    def keep(self, is_kept: np.ndarray) -> "Answers":
        """Only the ratings for which `is_kept` holds."""
        return replace(self, cell=self.cell[is_kept], rater=self.rater[is_kept], code=self.code[is_kept])

    def without_raters(self, raters: Iterable[str]) -> "Answers":
        return self.keep(~self.raters.is_in(list(raters)).to_numpy()[self.rater])

    def only_cells(self, cells: Iterable[str]) -> "Answers":
        return self.keep(self.cells.is_in(list(cells)).to_numpy()[self.cell])

    def merged(self, groups: Iterable[Sequence[str]]) -> "Answers":
        """Count each group of categories as one. Groups that overlap become one group."""
        names = self.categories.to_list()
        label = np.arange(len(names))
        for group in groups:
            if unknown := [name for name in group if name not in names]:
                raise AnalysisError(f"{self.feature} has no category {unknown[0]!r}. It has: {', '.join(names)}.")
            members = np.isin(label, [label[names.index(name)] for name in group])
            label[members] = np.argmax(members)
        kept, label = np.unique(label, return_inverse=True)
        joined = [self.name_of(np.flatnonzero(label == group)) for group in range(len(kept))]
        is_ordered = self.is_ordered and bool((np.diff(label) >= 0).all())
        return replace(self, categories=pl.Series(joined), code=label[self.code], is_ordered=is_ordered)

    def name_of(self, codes: Iterable[int]) -> str:
        """The name of several categories taken as one."""
        return JOINER.join(self.categories[int(code)] for code in codes)

    def table(self, **columns: np.ndarray | pl.Series) -> pl.DataFrame:
        """A result table that starts with this feature's name, and has null where a number is undefined."""
        frame = pl.DataFrame(columns).fill_nan(None)
        return frame.select(pl.repeat(self.feature, pl.len(), dtype=pl.String).alias("feature"), pl.all())


def cross_count(row: np.ndarray, column: np.ndarray, shape: tuple[int, int]) -> np.ndarray:
    """How often each (row, column) occurs."""
    return np.bincount(row * shape[1] + column, minlength=shape[0] * shape[1]).reshape(shape)


def distinct_rows(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct rows in sorted order, and how often each occurs, both as floats."""
    grouped = pl.DataFrame(counts, orient="row").group_by(pl.all()).len().sort(pl.all()).to_numpy().astype(float)
    return np.ascontiguousarray(grouped[:, :-1]), grouped[:, -1]


def ratio(above: np.ndarray, below: np.ndarray | float) -> np.ndarray:
    """A quotient that is NaN where the divisor is zero, rounding error aside."""
    return above / np.where(np.abs(below) > 1e-12, below, np.nan)


def beyond_chance(observed: np.ndarray, expected: np.ndarray) -> np.ndarray:
    """The form that every chance-corrected coefficient shares."""
    return ratio(observed - expected, 1 - expected)
