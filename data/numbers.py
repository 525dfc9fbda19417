"""Numbers as people write them: with either decimal mark, grouped digits, a unit, or a word for "no value"."""

from collections.abc import Collection

import polars as pl

DECIMAL_MARKS = {"point": (r"\.", ","), "comma": (",", r"\.")}  # Each with the mark that then groups thousands.
UNIT = r"%|°|[pnµμumkMG]?(?:m[²³23]?|V|A|s|Ω|[Oo]hms?|Hz|F|S)"
_NO_VALUE = (
    *("na", "n/a", "n.a.", "<na>", "nd", "n.d.", "nan", "-nan", "null", "none", "missing", r"\n"),
    *("-", "--", "–", "—", "?", ".", "#n/a", "#nv", "#div/0!", "#num!", "#value!"),
    *(sign + word for sign in ("", "+", "-") for word in ("inf", "infinity", "∞")),
)


def _reading(text: pl.Expr, decimal: str) -> pl.Expr:
    """The value under one decimal mark, and null if the text is no number that way."""
    mark, group = DECIMAL_MARKS[decimal]
    gap = rf"[{group}\s'’]"
    whole = rf"[0-9]+|[1-9][0-9]{{0,2}}(?:{gap}[0-9]{{3}})+"
    is_number = text.str.contains(rf"^[+-]?(?:(?:{whole})(?:{mark}[0-9]*)?|{mark}[0-9]+)(?:[eE][+-]?[0-9]+)?$")
    return pl.when(is_number).then(text.str.replace_all(gap, "").str.replace(mark, ".").cast(pl.Float64, strict=False))


def read_numbers(texts: pl.DataFrame, missing: Collection[str] = (), decimal: str | None = None) -> pl.DataFrame:
    """Add to rows of `text` its `unit` and its value by `point` and by `comma`. Rows that say "no value" are dropped.

    A `decimal` rules out the other reading. A number among `missing` counts however it is spelled.
    """
    text = pl.col("text")
    numbers = (
        texts.lazy()
        .filter(~text.str.to_lowercase().is_in([*_NO_VALUE, *(word.lower() for word in missing)]))
        .with_columns(bare=text.str.replace_all("[−–]", "-").str.replace(rf"\s*(?:{UNIT})$", ""))
        .with_columns(unit=pl.when(text.str.contains(rf"(?:{UNIT})$")).then(text.str.extract(rf"({UNIT})$")))
        .with_columns(
            (_reading(pl.col("bare"), mark) if decimal in (None, mark) else pl.lit(None, pl.Float64)).alias(mark)
            for mark in DECIMAL_MARKS
        )
    )
    codes = pl.Series(list(missing), dtype=pl.String).cast(pl.Float64, strict=False).drop_nulls().to_list()
    return numbers.filter(~pl.coalesce("point", "comma").is_in(codes).fill_null(False)).drop("bare").collect()


def settle_marks(numbers: pl.DataFrame) -> pl.DataFrame:
    """Add `value`. Where 1,234 or 1.234 reads both ways, the rest of its `column` decides, or else the whole table.

    With no sign of either mark, 1.234 is a decimal. What is still in doubt is null.
    """
    point, comma = pl.col("point"), pl.col("comma")
    evidence = pl.when(comma.is_null()).then(1).when(point.is_null()).then(2)  # Both together make 3.
    mark = pl.coalesce(evidence.bitwise_or().over("column"), evidence.bitwise_or())
    mark = mark.fill_null(pl.when(~pl.col("text").str.contains(",", literal=True)).then(1))
    is_clear = (point == comma).fill_null(True)
    value = pl.when(is_clear).then(pl.coalesce(point, comma)).when(mark == 1).then(point).when(mark == 2).then(comma)
    return numbers.with_columns(value=value)
