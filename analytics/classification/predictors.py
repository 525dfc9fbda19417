"""The table that models learn from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from numpy.typing import NDArray

ATTRIBUTES = "attribute"
TELLING_VALUES = 8
"""Two rows that match are taken for one cell only if they hold this many different values."""


@dataclass(frozen=True)
class Column:
    source: str
    measure: str
    family: str
    """Measures of one kind, such as a Sholl profile, share a family and are weighted together."""
    categories: tuple[str, ...] = ()
    """For a nominal column, what its codes 0, 1, … stand for."""


@dataclass(frozen=True)
class Predictors:
    """Cells by measures, with NaN where a measure is undefined."""

    columns: Sequence[Column]
    values: NDArray[np.float64]
    flipped: NDArray[np.float64]
    """The same cells, measured upside down."""

    def take(self, rows: NDArray) -> "Predictors":
        return replace(self, values=self.values[rows], flipped=self.flipped[rows])

    def select(self, positions: Sequence[int]) -> "Predictors":
        return Predictors([self.columns[p] for p in positions], self.values[:, positions], self.flipped[:, positions])

    def with_indicators(self) -> "Predictors":
        """Each nominal column as a 0/1 column for each category."""
        nominal = [position for position, column in enumerate(self.columns) if column.categories]
        if not nominal:
            return self
        tables = [self.select([position for position, column in enumerate(self.columns) if not column.categories])]
        for position in nominal:
            column, codes = self.columns[position], self.values[:, [position]]
            values = np.where(np.isnan(codes), np.nan, codes == np.arange(len(column.categories)))
            columns = [Column(column.source, f"{column.measure} = {name}", column.family) for name in column.categories]
            tables.append(Predictors(columns, values, values))
        return side_by_side(tables)

    def fingerprints(self) -> list[bytes | None]:
        """Equal for cells with the same measurements, either way up; None where a match could be chance."""
        measured = self.select([p for p, column in enumerate(self.columns) if column.source != ATTRIBUTES])
        drawn, flipped = (np.nan_to_num(values, nan=np.inf) + 0.0 for values in (measured.values, measured.flipped))
        return [
            min(row.tobytes(), other.tobytes()) if len(np.unique(row)) >= TELLING_VALUES else None
            for row, other in zip(drawn, flipped, strict=True)
        ]


def from_source(
    source: str,
    measures: Sequence[str],
    values: NDArray[np.float64],
    flipped: NDArray[np.float64] | None = None,
    families: Sequence[str] | None = None,
) -> Predictors:
    """One source's table. By default it is one family, and does not depend on which way is up."""
    families = families or [""] * len(measures)
    columns = [Column(source, name, f"{source} {family}") for name, family in zip(measures, families, strict=True)]
    return Predictors(columns, values, values if flipped is None else flipped)


def from_attribute(attribute: pl.Series, known: pl.Series) -> Predictors:
    """An attribute as a number if all its `known` values are numbers, else as a nominal column of the known values."""
    categories = known.drop_nulls().unique().sort()
    if categories.cast(pl.Float64, strict=False).is_finite().fill_null(False).all():
        names, codes = (), attribute.cast(pl.Float64, strict=False)
    else:
        names, codes = tuple(categories), attribute.cast(pl.Enum(categories), strict=False).to_physical()
    values = codes.cast(pl.Float64).to_numpy()[:, None]
    return Predictors([Column(ATTRIBUTES, attribute.name, f"{ATTRIBUTES} {attribute.name}", names)], values, values)


def side_by_side(tables: Sequence[Predictors]) -> Predictors:
    return Predictors(
        [column for table in tables for column in table.columns],
        np.hstack([table.values for table in tables]),
        np.hstack([table.flipped for table in tables]),
    )
