"""Tables that are safe to open in a spreadsheet."""

from itertools import chain
from pathlib import Path

import polars as pl

from data.errors import InputError
from data.tables.grids import FORMULA
from data.tables.reading import SIMULATED

_SHEET_ROWS, _SHEET_COLUMNS = 1_048_576, 16_384
_NUMBER = r"^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$"


def _as_text(text: pl.Expr) -> pl.Expr:
    is_formula = text.str.contains(f"^{FORMULA}") & ~text.str.contains(_NUMBER)
    return pl.when(is_formula).then("'" + text).otherwise(text)


def flattened(frame: pl.DataFrame) -> pl.DataFrame:
    """`frame` with lists, structs and other values that a table cannot hold written as text."""
    return frame.with_columns(
        pl.Series(name, [None if value is None else str(value) for value in frame[name].to_list()], pl.String)
        for name, kind in frame.schema.items()
        if kind.is_nested() or kind in (pl.Binary, pl.Duration, pl.Enum, pl.Categorical)
    )


def to_csv(frame: pl.DataFrame) -> str:
    """CSV in which text that would run as a formula starts with an apostrophe, which Petilla's reader takes off."""
    frame = flattened(frame)
    header = pl.DataFrame({"name": frame.columns}, {"name": pl.String}).select(_as_text(pl.col("name")))
    safe = frame.with_columns(
        _as_text(pl.nth(i)).alias(name) for i, name in enumerate(frame.columns) if frame.dtypes[i] == pl.String
    )
    safe.columns = header.to_series().to_list()
    return safe.write_csv()


def marked(frame: pl.DataFrame, is_simulated: bool) -> pl.DataFrame:
    """`frame` as it may leave a study: with a column that says so, if the study is simulated."""
    return frame.with_columns(pl.lit(True).alias(SIMULATED)) if is_simulated else frame


def _write_workbook(frame: pl.DataFrame, path: Path) -> None:
    import xlsxwriter
    from xlsxwriter.worksheet import Worksheet

    if frame.height >= _SHEET_ROWS or frame.width > _SHEET_COLUMNS:
        raise InputError(
            f"{path.stem} has {frame.height:,} rows of {frame.width:,} columns: too many for XLSX. Use CSV."
        )
    frame = flattened(frame).cast({pl.Datetime: pl.String})
    with xlsxwriter.Workbook(path, {"constant_memory": True, "nan_inf_to_errors": True}) as book:
        sheet = book.add_worksheet()
        sheet.add_write_handler(str, Worksheet.write_string)  # Never a formula or a link.
        sheet.freeze_panes(1, 0)
        for number, row in enumerate(chain([frame.columns], frame.iter_rows())):
            if sheet.write_row(number, 0, row):
                raise InputError(f"Row {number + 1} of {path.stem} has a text too long for XLSX. Use CSV.")


def save_table(frame: pl.DataFrame, path: Path) -> None:
    """Write `frame` as CSV, Parquet or XLSX, by the suffix of `path`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".csv":
        path.write_text(to_csv(frame), encoding="utf-8", newline="")
    elif path.suffix == ".xlsx":
        _write_workbook(frame, path)
    else:
        frame.write_parquet(path)
