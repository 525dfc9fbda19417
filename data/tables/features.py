"""A table with a row per cell and a column per measure, from any program or lab."""

import re
from typing import NamedTuple

import numpy as np
import polars as pl

from data.errors import InputError
from data.numbers import UNIT, read_numbers, settle_marks
from data.tables.cells import id_problems, usual_case
from data.tables.reading import CELL_HEADINGS, Problem, Table, read_table, refuse, worded

_UNNAMED = ("(first column)", "Unnamed: 0")
_LAYER_LIKE = r"^[0-9](?:[/-][0-9]|[a-cA-C])$"
_MEANT_AS_NUMBER = r"^[(<>≤≥~≈]\s*-?\d|^-?\d+(?:[.,]\d+)?-?$|\d\s*±"  # (5), <5, 5- or 5 ± 2
_HAS_DIGIT = pl.col("text").str.contains(r"\d")
_IS_NUMBER = pl.coalesce("point", "comma").is_not_null()


class Hints(NamedTuple):
    """What the user says about a table, where it does not speak for itself."""

    id_column: str | None = None
    attributes: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()
    decimal: str | None = None
    sheet: str | None = None


class FeatureTable(NamedTuple):
    """`ids` has `row, cell`, `measures` has `measure, unit`, and `values` is ids × measures with NaN for no value.

    `attributes` has `row, cell, name, value` for the columns that hold labels. `remarks` has
    `column, row, text` for words, such as 'slice lost', that stand in a column of numbers.
    """

    id_column: str
    ids: pl.DataFrame
    measures: pl.DataFrame
    values: np.ndarray
    attributes: pl.DataFrame
    remarks: pl.DataFrame
    is_simulated: bool


def _unit(text: str) -> str | None:
    """The unit in closing brackets, as in 'Rheobase (pA)' or 'Slope [mV/ms]', but not in 'Length (axon)'."""
    found = re.search(rf"[(\[]\s*((?:1|{UNIT}|deg|rad|min|sec)(?:\s*[/*·]\s*\w+|\^?-?\d)*)\s*[)\]]$", text)
    return found[1] if found and found[1] != "1" else None


def _without_units_row(table: Table, key: str) -> tuple[Table, dict[str, str]]:
    """The table without a row of units under its headings, and those units."""
    first = table.frame.row(0, named=True)
    has_numbers = any(re.fullmatch(r"[-−+\d.,\seE]*\d", text or "") for text in first.values())
    if table.frame.height == 1 or has_numbers or (first[key] or "unit").lower() not in ("unit", "units"):
        return table, {}
    units = {column: text.strip("()[]-") for column, text in first.items() if text}
    return table._replace(frame=table.frame[1:], rows=table.rows[1:]), units


def _label_columns(numbers: pl.DataFrame) -> list[str]:
    """Columns in which at most half of the values are numbers, and those of layers such as 1, 2/3, 5a."""
    is_layer = pl.col("text").str.contains(rf"{_LAYER_LIKE}|^[0-9]$").all() & ~_IS_NUMBER.all()
    is_numeric = _IS_NUMBER | pl.col("text").str.contains(_MEANT_AS_NUMBER)
    columns = numbers.group_by("column").agg(is_labels=(is_numeric.mean() <= 0.5) | is_layer)
    return columns.filter("is_labels")["column"].to_list()


def _value_problems(numbers: pl.DataFrame) -> list[Problem]:
    garbled, doubtful = numbers.filter(~_IS_NUMBER, _HAS_DIGIT), numbers.filter(_IS_NUMBER, pl.col("value").is_null())
    with_unit = numbers.filter(_IS_NUMBER, pl.col("unit").is_not_null())
    other_unit = with_unit.with_columns(usual=pl.col("unit").mode().min().over("column")).filter(
        pl.col("unit") != pl.col("usual")
    )
    return [
        *worded(garbled, "'{text}' in '{column}' is not a number"),
        *worded(other_unit, "'{text}' in '{column}' is not in {usual}, as the others are"),
        *worded(doubtful, "'{text}' in '{column}' could be {point} or {comma}; give --decimal point or comma"),
    ]


def read_feature_table(name: str, content: bytes, hints: Hints) -> FeatureTable:
    """Columns of numbers become measures and the others attributes. Every bad value is reported at once."""
    table = read_table(name, content, expect=[*CELL_HEADINGS, *filter(None, [hints.id_column])], sheet=hints.sheet)
    key = table.id_column(hints.id_column)
    table, units = _without_units_row(table, key)
    ids = pl.DataFrame({"row": table.rows, "cell": table.frame[key]})
    if not hints.id_column and not table.find(CELL_HEADINGS) and _looks_measured(ids["cell"]):
        raise InputError(f"{name}: the first column, '{key}', holds measurements. Name the column of ids with --id.")
    columns = [column for column in table.frame.columns if column != key and column not in _UNNAMED]
    places = np.arange(len(columns) * ids.height)
    texts = pl.DataFrame(
        {
            "column": pl.Series(columns, dtype=pl.Enum(columns)).gather(places // ids.height),
            "row": table.rows.gather(places % ids.height),
            "text": pl.concat([table.frame[column] for column in columns] or [pl.Series(dtype=pl.String)]),
        }
    ).drop_nulls()
    numbers = read_numbers(texts, hints.missing, hints.decimal)
    labels = {*_label_columns(numbers), *map(table.column, hints.attributes)} - {key}
    numbers = settle_marks(numbers.filter(~pl.col("column").is_in(labels)))
    problems = _value_problems(numbers)
    remedy = (
        "Correct them, or name marks for no value with --missing and columns of labels with --attributes."
        if problems
        else ""
    )
    refuse(name, id_problems(table, key) + problems, remedy)
    if numbers.is_empty():
        raise InputError(f"{name} has no column of numbers. Import a table of labels with `petilla import cells`.")

    values = np.full((ids.height, len(columns)), np.nan)
    values[table.rows.search_sorted(numbers["row"]), numbers["column"].to_physical()] = numbers["value"]
    values[np.isinf(values)] = np.nan
    units |= dict(numbers.filter(_IS_NUMBER).select("column", "unit").drop_nulls().unique().iter_rows())
    measures = [(column, units.get(column) or _unit(column)) for column in columns if column not in labels]
    attributes = [
        ids.with_columns(name=pl.lit(column), value=usual_case(table.frame[column]))
        for column in columns
        if column in labels
    ]
    return FeatureTable(
        key,
        ids,
        pl.DataFrame(measures, {"measure": pl.String, "unit": pl.String}, orient="row"),
        values[:, [column not in labels for column in columns]],
        pl.concat([ids.clear().with_columns(name=pl.lit(""), value=pl.lit("")), *attributes]).drop_nulls(),
        numbers.filter(~_HAS_DIGIT).select("column", "row", "text"),
        table.is_simulated,
    )


def _looks_measured(ids: pl.Series) -> bool:
    return ids.str.contains(r"^-?\d+[.,]\d*[1-9]").sum() > len(ids) / 2


def one_row_per_cell(name: str, table: FeatureTable, cells: dict[str, str]) -> FeatureTable:
    """The table under the ids in `cells`, without repeated rows. Rows of one cell that differ are refused."""
    ids = table.ids.with_columns(pl.col("cell").replace(cells))
    attributes = table.attributes.with_columns(pl.col("cell").replace(cells))
    first = ids.with_row_index().select(pl.first("index").over("cell")).to_series().to_numpy()
    differs = ~np.isclose(table.values, table.values[first], rtol=0, atol=0, equal_nan=True).all(axis=1)
    relabelled = attributes.filter(pl.col("value") != pl.first("value").over("cell", "name"))["row"]
    repeats = ids.with_columns(first=ids["row"].gather(first)).filter(
        pl.Series(differs) | pl.col("row").is_in(relabelled.implode())
    )
    remedy = f"Keep one row per cell. The ids were read from '{table.id_column}'; --id names another column."
    refuse(name, worded(repeats, "cell {cell} has other values in row {first}"), remedy)
    kept = first == np.arange(len(first))
    attributes = attributes.unique(["cell", "name"], keep="first", maintain_order=True)
    return table._replace(ids=ids.filter(kept), values=table.values[kept], attributes=attributes)
