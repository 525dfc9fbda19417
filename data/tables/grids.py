"""The cells of a CSV, TSV, gzip, XLSX or Parquet file, as text and before any is taken for a heading."""

import csv
import gzip
import io
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator
from itertools import islice

import polars as pl

from data.errors import InputError

MOST_BYTES = 500_000_000
MOST_COLUMNS = 20_000
SAMPLE_ROWS = 200
FORMULA = r"'*[=+\-@\t\r]"  # Text that a spreadsheet would run, or that is already marked as text.
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_SEPARATORS = "\t;,|"
_ROWS_AT_ONCE = 50_000


def _refuse_large(name: str, size: int) -> None:
    if size > MOST_BYTES:
        raise InputError(f"{name} holds more than {MOST_BYTES // 10**6} MB, the limit for a table. Split it.")


def _unzipped(name: str, content: bytes) -> bytes:
    try:
        with gzip.open(io.BytesIO(content)) as packed:
            return packed.read(MOST_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{name} is a damaged gzip file: {error}") from error


def _sheets(name: str, content: bytes) -> dict[str, pl.DataFrame]:
    import fastexcel

    try:
        if content.startswith(b"PK"):
            _refuse_large(name, sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist()))
        book = fastexcel.read_excel(content)
        sheets = [book.load_sheet(sheet, header_row=None, skip_rows=0, dtypes="string") for sheet in book.sheet_names]
        return {sheet.name: sheet.to_polars() for sheet in sheets if sheet.visible == "visible"}
    except (fastexcel.FastExcelError, zipfile.BadZipFile, NotImplementedError, UnicodeError) as error:
        raise InputError(f"{name} is not a readable workbook. Save it as XLSX or CSV.") from error


def _separator(text: str) -> str:
    """The separator that splits most of the first lines into one number of fields, and the heading too."""
    lines = [line for line in text[:1_000_000].splitlines()[:SAMPLE_ROWS] if line.strip()]

    def fit(separator: str) -> int:
        widths = Counter(
            len(next(csv.reader([line[:100_000]], delimiter=separator, skipinitialspace=True))) for line in lines
        )
        return max((count for width, count in widths.items() if width > 1), default=0)

    best = max(_SEPARATORS, key=fit)
    return best if 4 * fit(best) >= len(lines) or fit(best) > 1 else "\t"


def _records(name: str, text: str) -> Iterator[list[str]]:
    declared = re.match(r'"?sep=(.)"?(?=\r|\n)', text, re.IGNORECASE)
    text = text[declared.end() :] if declared else text
    separator = declared[1] if declared else _separator(text)
    if '" ' in text:
        text = re.sub(rf'(?<!")" +(?=[\r\n{re.escape(separator)}]|\Z)', '"', text)
    count = 0
    try:
        for record in csv.reader(
            io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True, strict=True
        ):
            count += 1
            yield record
    except csv.Error as error:
        raise InputError(f"{name}, row {count + 1}: a quotation mark is not closed where its value ends.") from error


def _text_grid(name: str, content: bytes) -> pl.DataFrame:
    import charset_normalizer

    readings = charset_normalizer.from_bytes(content, cp_isolation=_ENCODINGS, threshold=10, preemptive_behaviour=False)
    decoded = min(readings, key=lambda reading: _ENCODINGS.index(reading.encoding), default=None)
    text = str(decoded)
    if decoded is None or "\0" in text:
        raise InputError(f"{name} is not a table of text. Save it as CSV in UTF-8, or as XLSX.")
    records, parts = _records(name, text.removeprefix("\ufeff")), []
    while chunk := list(islice(records, _ROWS_AT_ONCE)):
        width = max(map(len, chunk)) or 1
        if width > MOST_COLUMNS:
            raise InputError(f"{name} has more than {MOST_COLUMNS:,} columns, the limit for a table.")
        rows = [record if len(record) == width else record + [""] * (width - len(record)) for record in chunk]
        parts.append(pl.DataFrame(rows, dict.fromkeys(map(str, range(width)), pl.String), orient="row"))
    grid = pl.concat(parts, how="diagonal") if parts else pl.DataFrame()
    # R quotes all text, and writes a missing value as a bare NA.
    if re.match(r'\ufeff?"[^"\n]*"[,;\t]"', text) and '"NA"' not in text:
        grid = grid.select(pl.all().replace("NA", None))
    return grid.select(pl.all().str.replace(f"^'({FORMULA})", "${1}"))


def _parquet_grid(name: str, content: bytes) -> pl.DataFrame:
    import pyarrow.parquet  # Polars' own reader panics on a damaged file.

    try:
        table = pyarrow.parquet.ParquetFile(io.BytesIO(content)).read()
        table.validate(full=True)
        values = pl.DataFrame(pyarrow.table(table.columns, table.column_names)).cast(pl.String)
    except (OSError, ValueError, pyarrow.ArrowException, pl.exceptions.PolarsError) as error:
        raise InputError(f"{name} is not a readable Parquet table of plain values.") from error
    return pl.concat([pl.DataFrame([values.columns], values.schema, orient="row"), values])


def read_grids(name: str, content: bytes) -> dict[str, pl.DataFrame]:
    """A grid of text for each sheet. A text file is one sheet with no name."""
    if content.startswith(b"\x1f\x8b"):
        content = _unzipped(name, content)
    _refuse_large(name, len(content))
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return _sheets(name, content)
    return {"": (_parquet_grid if content.startswith(b"PAR1\x15") else _text_grid)(name, content)}
