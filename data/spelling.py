"""When two spellings are one name."""

import re
import unicodedata

import polars as pl


def spelling_key(text: str) -> str:
    """The same for 'Horse-tail' and 'horse tail.', and for '2' and '2.0', but not for 'PV+' and 'PV-'."""
    key = " ".join(unicodedata.normalize("NFKC", text).casefold().split())
    key = re.sub(r"(?<=[^\W\d_]{2})[-_‐–](?=[^\W\d_])", " ", key)
    key = re.sub(r"(?<=[^\W\d_]{3})\.$", "", key)
    return re.sub(r"^(-?\d+)[.,]0+$", r"\1", key)


def heading_key(text: str) -> str:
    """The same for the headings 'Cell ID', 'cell_id' and 'cell.id'."""
    return re.sub(r"[\s._-]+", "", unicodedata.normalize("NFKC", text).casefold())


def natural_key(text: str) -> tuple[int, float, list[str], str]:
    """Sorts numbers by value and before words, and 'N2' before 'N10'."""
    if re.fullmatch(r"-?\d+([.,]\d+)?", text):
        return 0, float(text.replace(",", ".")), [], text
    return 1, 0, [part.zfill(12) if part.isdigit() else part for part in re.split(r"(\d+)", text.casefold())], text


def one_case(values: pl.Series) -> pl.Series:
    """`values`, with those that differ only in letter case all spelled the commonest way."""
    spellings = values.alias("given").drop_nulls().value_counts().sort("count", "given", descending=[True, False])
    spellings = spellings.with_columns(usual=pl.col("given").first().over(pl.col("given").str.to_lowercase()))
    odd = spellings.filter(pl.col("given") != pl.col("usual"))
    return values.replace(odd["given"], odd["usual"]) if odd.height else values


def whole_ids(ids: pl.Series) -> pl.Series:
    """`ids` without the '.0' that they all end in when a program has taken them for numbers."""
    return ids.str.strip_suffix(".0") if ids.str.contains(r"^\d+\.0$").all() else ids


def truth(values: pl.Series) -> pl.Series:
    """Yes or no in the usual spellings, and null for anything else."""
    words = dict.fromkeys(["true", "t", "yes", "y", "1"], True) | dict.fromkeys(["false", "f", "no", "n", "0"], False)
    return values.str.to_lowercase().replace_strict(words, default=None, return_dtype=pl.Boolean)
