"""A table as people save it: find its headings, and give its values as trimmed text with their row numbers."""

import re
import statistics
from collections.abc import Collection, Iterable
from typing import NamedTuple

import polars as pl

from data.errors import InputError
from data.plurals import counted
from data.spelling import heading_key, truth
from data.tables.grids import SAMPLE_ROWS, read_grids

SIMULATED = "is_simulated"  # The column that marks every table saved from a simulated study.
_CELL_WORDS = ("cell", "neuron", "item", "subject", "specimen", "case")
CELL_HEADINGS = (*(f"{word}{suffix}" for word in _CELL_WORDS for suffix in ("", " id", " name")), "id")
_MOST_PROBLEMS = 500

Problem = tuple[int, str]  # A row, and what is wrong in it.


class Table(NamedTuple):
    """`frame` holds text, null where blank. `rows` gives each row's number as a spreadsheet shows it."""

    name: str
    frame: pl.DataFrame
    rows: pl.Series
    is_simulated: bool = False

    def find(self, headings: Iterable[str]) -> str | None:
        """The first of `headings` that the table has, as the table spells it."""
        columns = {heading_key(column): column for column in self.frame.columns}
        found = (name if name in self.frame.columns else columns.get(heading_key(name)) for name in headings)
        return next(filter(None, found), None)

    def column(self, heading: str) -> str:
        """The column that the user named."""
        if column := self.find([heading]):
            return column
        raise InputError(
            f"{self.name} has no column '{heading}'. Its columns are: {', '.join(self.frame.columns[:60])}."
        )

    def total_row(self, id_column: str) -> list[Problem]:
        """The last row, if it sums up the others."""
        last = self.frame[id_column][-1] or ""
        is_total = last.lower().rstrip(":") in ("total", "totals", "sum", "mean", "average")
        return [(self.rows[-1], f"'{last}' sums up the table and is no cell; delete the row")] if is_total else []

    def id_column(self, heading: str | None) -> str:
        """The column of cell ids: the one named, else one with a usual heading, else the first."""
        return self.column(heading) if heading else self.find(CELL_HEADINGS) or self.frame.columns[0]


def worded(faults: pl.DataFrame, wording: str) -> list[Problem]:
    """A problem for each row of `faults`, at its `row`, with its columns filled into `wording`."""
    return [(fault["row"] or 0, wording.format_map(fault)) for fault in faults.iter_rows(named=True)]


def refuse(name: str, problems: Iterable[Problem], remedy: str = "") -> None:
    """Raise one error that lists every problem by row, if there is any."""
    found = sorted(set(problems))
    if found:
        lines = [f"{name} has {counted(len(found), 'problem')}, so nothing was imported."]
        lines += [f"  row {row}: {problem}" for row, problem in found[:_MOST_PROBLEMS]]
        if len(found) > _MOST_PROBLEMS:
            lines.append(f"  and {len(found) - _MOST_PROBLEMS:,} more, up to row {found[-1][0]}")
        raise InputError("\n".join([*lines, remedy]).rstrip())


def _tidied(grid: pl.DataFrame) -> tuple[pl.DataFrame, pl.Series]:
    """Trimmed, without empty rows and columns, and the numbers of the rows that are left."""
    text = pl.all().str.strip_chars().str.normalize("NFC").replace("", None)
    grid = grid.select(text)
    grid = grid.select(column.name for column in grid if column.count())
    if grid.is_empty():
        return grid, pl.Series(dtype=pl.Int64)
    filled = grid.select(pl.any_horizontal(pl.all().is_not_null())).to_series()
    return grid.filter(filled), filled.arg_true().cast(pl.Int64) + 1


def _heading_row(sample: list[tuple[str | None, ...]], expected: set[str]) -> tuple[int, bool]:
    """Which row holds the headings, and whether it has an expected one. Titles and notes above it are narrower."""
    reach = [max(index for index, value in enumerate(row, 1) if value) for row in sample]
    usual = statistics.median_high(reach[len(reach) // 2 :])
    wide = [index for index, width in enumerate(reach) if width >= usual]
    for index in wide[:10]:
        if sum(heading_key(value) in expected for value in sample[index] if value) and not _is_note(sample, index):
            return index, True
    first = wide[0]
    # Headings that stop short of the values are still the headings, and the surplus values are then reported.
    is_short_heading = first > 0 and sum(map(bool, sample[first - 1])) >= max(2, usual - 1)
    return first - is_short_heading, False


def _is_note(sample: list[tuple[str | None, ...]], index: int) -> bool:
    """Whether a row is a value that happens to spell a heading: then a row above it is at least as full."""
    return any(sum(map(bool, row)) >= max(3, sum(map(bool, sample[index]))) for row in sample[:index])


def _table(name: str, grid: pl.DataFrame, rows: pl.Series, start: int) -> Table:
    headings = [value and " ".join(value.split()) for value in grid.row(start)]
    body, numbers = grid[start + 1 :], rows[start + 1 :]
    # Files that were pasted together repeat their headings.
    is_heading = pl.all_horizontal(pl.nth(index).eq_missing(value) for index, value in enumerate(grid.row(start)))
    keep = ~body.select(is_heading).to_series()
    body, numbers = body.filter(keep), numbers.filter(keep)
    if body.is_empty():
        raise InputError(f"{name} has headings but no rows.")
    problems, columns = [], {}
    for index, (heading, values) in enumerate(zip(headings, body, strict=True)):
        if heading in columns:
            problems.append((rows[start], f"two columns are called '{heading}'"))
        elif heading and re.fullmatch(r"\*|\^.*\$", heading):  # polars would take it for a pattern of columns.
            problems.append((rows[start], f"'{heading}' cannot be a heading"))
        elif heading or (index == 0 and values.count()):
            columns[heading or "(first column)"] = values
        else:
            stray = zip(numbers.filter(values.is_not_null()), values.drop_nulls(), strict=True)
            problems += [(row, f"'{value}' is in a column with no heading") for row, value in stray]
    refuse(name, problems, "Give each column its own heading, and put a value that holds the separator in quotes.")
    is_simulated = SIMULATED in columns and bool(truth(columns.pop(SIMULATED)).any())
    return Table(name, pl.DataFrame(columns), numbers, is_simulated)


def read_table(
    name: str, content: bytes, *, expect: Collection[str] = CELL_HEADINGS, sheet: str | None = None
) -> Table:
    """The table in a CSV, TSV, gzip, XLSX or Parquet file. Headings in `expect` tell it from titles and notes."""
    grids = read_grids(name, content)
    if sheet is not None:
        chosen = {title: grid for title, grid in grids.items() if title.casefold() == sheet.casefold()}
        if not chosen:
            raise InputError(f"{name} has no sheet '{sheet}'. Its sheets are: {', '.join(grids) or 'none'}.")
        grids = chosen
    expected, found = {heading_key(heading) for heading in expect}, {}
    for title, raw in grids.items():
        grid, rows = _tidied(raw)
        if not grid.is_empty():
            start, is_expected = _heading_row(grid.head(SAMPLE_ROWS).rows(), expected)
            found[title] = ((is_expected, grid.width > 1), grid, rows, start)
    if not found:
        raise InputError(f"{name} is empty.")
    best = max(rank for rank, *_ in found.values())
    titles = [title for title, (rank, *_) in found.items() if rank == best]
    if len(titles) > 1:
        raise InputError(f"{name} has tables on several sheets: {', '.join(titles)}. Choose one with --sheet.")
    return _table(name, *found[titles[0]][1:])
