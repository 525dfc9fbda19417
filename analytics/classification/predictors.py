"""The table that models learn from."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from numpy.typing import NDArray

ATTRIBUTES = "attribute"
_NUMERALS = ("i", "ii", "iii", "iv", "v", "vi")
TELLING_VALUES = 8
TELLING_FRACTIONS = 2
"""Two rows that match are taken for one cell only if they hold this many different values, or fractions."""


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

    @property
    def sources(self) -> list[str]:
        """The sources of the measures, then the names of the attributes."""
        names = (column.measure if column.source == ATTRIBUTES else column.source for column in self.columns)
        return list(dict.fromkeys(name.partition(" = ")[0] for name in names))

    @property
    def has_a_way_up(self) -> bool:
        return not all(np.array_equal(*cell, equal_nan=True) for cell in zip(self.values, self.flipped, strict=True))

    def take(self, rows: NDArray) -> "Predictors":
        if _is_whole(rows, len(self.values)):
            return self
        return replace(self, values=self.values[rows], flipped=self.flipped[rows])

    def select(self, positions: Sequence[int]) -> "Predictors":
        if _is_whole(np.array(positions, np.intp), len(self.columns)):
            return self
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
        pairs = (np.nan_to_num(pair, nan=np.inf) + 0.0 for pair in zip(measured.values, measured.flipped, strict=True))
        return [min(hashlib.sha256(row).digest() for row in pair) if _is_telling(pair[0]) else None for pair in pairs]


def _is_whole(index: NDArray, size: int) -> bool:
    """Whether an index takes everything in order, so that a table of hundreds of megabytes need not be copied."""
    return np.array_equal(np.arange(size)[index], np.arange(size))


def _is_telling(row: NDArray[np.float64]) -> bool:
    values = np.unique(row)
    return bool(len(values) >= TELLING_VALUES or np.count_nonzero(values != np.round(values)) >= TELLING_FRACTIONS)


def from_attribute(attribute: pl.Series, known: pl.Series) -> Predictors:
    """An attribute as a number if all its `known` values are numbers, else as a nominal column of the known values."""
    categories = known.drop_nulls().unique().sort()
    spelt = {_spelling(name): name for name in categories}
    unknown = set(attribute.drop_nulls()) - set(categories)
    attribute = attribute.replace({value: spelt.get(_spelling(value), value) for value in unknown})
    if categories.cast(pl.Float64, strict=False).is_finite().fill_null(False).all():
        names, codes = (), attribute.cast(pl.Float64, strict=False)
    else:
        names, codes = tuple(categories), attribute.cast(pl.Enum(categories), strict=False).to_physical()
    values = np.nan_to_num(codes.cast(pl.Float64).to_numpy(), nan=np.nan, posinf=np.nan, neginf=np.nan)[:, None]
    return Predictors([Column(ATTRIBUTES, attribute.name, f"{ATTRIBUTES} {attribute.name}", names)], values, values)


def _spelling(value: str) -> str:
    """The same for the usual ways to write a value: `Rat` and `rat`; `II/III`, `L23` and `layer 2/3`."""
    text = re.sub(r"^(layer|l)[ _]?(?=[\divx])", "", value.strip().casefold())
    text = re.sub(r"\b(iv|vi|v|i{1,3})(?=[ab]?\b)", lambda numeral: str(_NUMERALS.index(numeral[1]) + 1), text)
    return re.sub(r"(?<=^\d)[/-](?=\d$)", "", text)


def side_by_side(tables: Sequence[Predictors]) -> Predictors:
    if len(tables) == 1:
        return tables[0]
    return Predictors(
        [column for table in tables for column in table.columns],
        np.hstack([table.values for table in tables]),
        np.hstack([table.flipped for table in tables]),
    )
