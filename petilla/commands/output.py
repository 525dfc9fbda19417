"""Printing a command's table."""

import sys

import polars as pl

from data.errors import InputError
from petilla.commands.options import Format
from petilla.publishing.spreadsheets import flattened, to_csv
from petilla.work import progress


def _column(values: pl.Series) -> pl.Series:
    """The name, a rule and the values, as text of one width."""
    if values.dtype.is_float():
        text = pl.Series(
            [None if value is None else f"{value:.{6 if abs(value) < 1e6 else 12}g}" for value in values],
            dtype=pl.String,
        )
    else:
        text = values.cast(pl.String)
    # Control characters in users' text must not reach the terminal.
    text = pl.concat([pl.Series([values.name]), text.fill_null("")]).str.replace_all(r"\p{Cc}", " ")
    width = max(text.str.len_chars())
    text = pl.concat([text[:1], pl.Series(["─" * min(width, 40)]), text[1:]])
    return text.str.pad_start(width) if values.dtype.is_numeric() else text.str.pad_end(width)


def print_table(frame: pl.DataFrame, output_format: Format) -> None:
    progress.clear()
    if output_format is Format.csv:
        sys.stdout.write(to_csv(frame))
    elif output_format is Format.json:
        whole = [name for name, kind in frame.schema.items() if isinstance(kind, pl.Decimal) and kind.scale == 0]
        print(frame.cast(dict.fromkeys(whole, pl.Int128)).cast({pl.Decimal: pl.Float64}).write_json())
    else:
        columns = pl.DataFrame({str(index): _column(values) for index, values in enumerate(flattened(frame))})
        print("\n".join(columns.select(pl.concat_str(pl.all(), separator="  ").str.strip_chars_end()).to_series()))


def print_files(files: pl.DataFrame, output_format: Format) -> None:
    """What became of each file of an import. If none came in, that is a refusal."""
    print_table(files, output_format)
    refused = files.filter(status="refused")
    if refused.height == files.height:
        raise InputError(f"No file could be imported. {refused['file'][0]}: {refused['notes'][0]}")
    if refused.height:
        progress.note(f"Refused {refused.height:,} of {files.height:,} files. The table says why.")
