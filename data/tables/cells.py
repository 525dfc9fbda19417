"""A table with a row per cell, read as the cells' attributes and other names."""

from typing import NamedTuple

import polars as pl

from data.spelling import one_case, whole_ids
from data.tables.reading import CELL_HEADINGS, Problem, Table, read_table, refuse, worded

_NO_ALIAS = ["na", "n/a", "#n/a", "nan", "none", "null", "-"]


class CellTable(NamedTuple):
    """`names` has `row, cell, alias`, and `attributes` has `row, cell, name, value` without the blanks."""

    id_column: str
    names: pl.DataFrame
    attributes: pl.DataFrame
    is_simulated: bool


def id_problems(table: Table, column: str) -> list[Problem]:
    """Rows with no id, and a last row that sums up the others."""
    blank = table.rows.filter(table.frame[column].is_null())
    return [(row, f"there is no id in the column '{column}'") for row in blank] + table.total_row(column)


def cell_names(values: pl.Series) -> pl.Series:
    """Where a value is the name or path of a cell's file, the id under which that file arrives."""
    return values.str.replace(r"(?i)^(?:.*[/\\])?(.+?)(?:\.cng)?\.(?:swc|asc|h5|abf|nwb|png|jpe?g|tiff?)$", "${1}")


def usual_case(values: pl.Series) -> pl.Series:
    """'Basket' and 'basket' are one label, but case tells apart symbols such as the genotypes 'A/a' and 'a/a'."""
    return one_case(values).zip_with(values.str.contains(r"\p{L}{3}|^\p{L}+\d"), values)


def read_cell_table(
    name: str, content: bytes, id_column: str | None, alias: str | None, sheet: str | None
) -> CellTable:
    table = read_table(name, content, expect=[*CELL_HEADINGS, *filter(None, [id_column, alias])], sheet=sheet)
    key = table.id_column(id_column)
    keys = pl.DataFrame({"row": table.rows, "cell": cell_names(whole_ids(table.frame[key]))})
    names = keys.with_columns(alias=cell_names(table.frame[table.column(alias)]) if alias else pl.lit(None, pl.String))
    names = names.with_columns(alias=pl.when(~pl.col("alias").str.to_lowercase().is_in(_NO_ALIAS)).then("alias"))
    columns = [
        keys.with_columns(name=pl.lit(values.name), value=usual_case(values)) for values in table.frame.drop(key)
    ]
    attributes = pl.concat(columns or [keys.clear().with_columns(name=pl.lit(""), value=pl.lit(""))]).drop_nulls()

    problems = id_problems(table, key)
    first = attributes.with_columns(
        first_row=pl.first("row").over("cell", "name"), first=pl.first("value").over("cell", "name")
    )
    differing = first.filter(pl.col("value") != pl.col("first"))
    problems += worded(differing, "cell {cell} has {name} '{value}', but '{first}' in row {first_row}")
    owners = {cell: cell for cell in names["cell"]}
    for number, cell, other in names.drop_nulls().iter_rows():
        if owners.setdefault(other, cell) != cell:
            problems.append((number, f"the alias '{other}' of cell {cell} already names cell {owners[other]}"))
    refuse(name, problems, "" if id_column else f"The ids were read from '{key}'. Name another column with --id.")
    return CellTable(
        key, names, attributes.unique(["cell", "name"], keep="first", maintain_order=True), table.is_simulated
    )
