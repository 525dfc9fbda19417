"""Tables that are safe to open in a spreadsheet."""

import polars as pl

from data.tables import FORMULA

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
