"""One feature's ratings, kept as (cell, rater, category) triples so that a sparse panel stays small."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl

from analytics.ratings import Ratings

JOINER = " + "


@dataclass(frozen=True)
class Poll:
    """`cell`, `rater` and `code` hold one entry per rating, and index `cells`, `raters` and `categories`."""

    feature: str
    categories: pl.Series
    cells: pl.Series
    raters: pl.Series
    cell: np.ndarray
    rater: np.ndarray
    code: np.ndarray
    is_ordered: bool = False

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

    def keep(self, is_kept: np.ndarray) -> "Poll":
        """Only the ratings for which `is_kept` holds."""
        return replace(self, cell=self.cell[is_kept], rater=self.rater[is_kept], code=self.code[is_kept])

    def repeats(self, readings: pl.DataFrame) -> "Poll":
        """A poll of other rows of `cell`, `rater` and `category`, in which a rater may answer a cell many times."""
        cells, raters = (readings[name].unique(maintain_order=True) for name in ("cell", "rater"))
        names = {"cell": cells, "rater": raters, "category": self.categories}
        coded = (readings[name].cast(pl.Enum(known)).to_physical().cast(pl.Int64) for name, known in names.items())
        cell, rater, code = (column.to_numpy() for column in coded)
        return replace(self, cells=cells, raters=raters, cell=cell, rater=rater, code=code)

    def without_raters(self, raters: Iterable[str]) -> "Poll":
        return self.keep(~self.raters.is_in(list(raters)).to_numpy()[self.rater])

    def only_cells(self, cells: Iterable[str]) -> "Poll":
        return self.keep(self.cells.is_in(list(cells)).to_numpy()[self.cell])

    def merged(self, groups: Iterable[Sequence[str]]) -> "Poll":
        """Count each group of categories as one. Groups that overlap become one group."""
        names = self.categories.to_list()
        label = np.arange(len(names))
        for group in groups:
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


def polls_of(ratings: Ratings) -> dict[str, Poll]:
    """Each feature's poll, in the scheme's order."""
    cells, raters = pl.Series(ratings.cells), pl.Series(ratings.raters)
    return {
        feature.name: Poll(
            feature.name,
            pl.Series(feature.categories),
            cells,
            raters,
            given.cell.astype(np.int64),
            given.rater.astype(np.int64),
            given.code.astype(np.int64),
            feature.is_ordered,
        )
        for feature, given in zip(ratings.features, ratings.answers, strict=True)
    }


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
