"""Raters' ids replaced by their pseudonyms, in such a way that the order of rows does not give them away."""

import hmac
import secrets
from collections.abc import Mapping

import polars as pl

_SET_COLUMNS = ("rater_a", "rater_b", "rater_c")
RATER_COLUMNS = ("rater", *_SET_COLUMNS)
_SALT = secrets.token_bytes(16)


def _former(rater: str) -> str:
    """A name for a rater whom an old run mentions and the study no longer has."""
    return "former-" + hmac.digest(_SALT, rater.encode(), "sha256").hex()[:6]


def _reoriented(frame: pl.DataFrame) -> pl.DataFrame:
    """A pair that is listed one way round only would show whose id comes first, so its members are sorted anew."""
    members = [name for name in _SET_COLUMNS if name in frame.columns]
    if members[:2] != ["rater_a", "rater_b"]:
        return frame
    pairs = frame.select("rater_a", "rater_b").filter(pl.col("rater_a") != pl.col("rater_b"))
    if pairs.join(pairs, left_on=["rater_a", "rater_b"], right_on=["rater_b", "rater_a"], how="semi").height:
        return frame
    ordered = pl.concat_list(members).list.sort(nulls_last=True)
    return frame.with_columns(ordered.list.get(index).alias(name) for index, name in enumerate(members))


def disguise(frame: pl.DataFrame, pseudonyms: Mapping[str, str]) -> pl.DataFrame:
    """`frame` under pseudonyms. Rows stay grouped by the columns left of the raters, and then follow the pseudonyms."""
    columns = [name for name in frame.columns if name in RATER_COLUMNS]
    if not columns or frame.is_empty():
        return frame
    present = pl.concat([frame[name].cast(pl.String) for name in columns]).drop_nulls().unique()
    if present.is_empty():
        return frame
    shown = {rater: pseudonyms.get(rater) or _former(rater) for rater in present}
    names = sorted(shown.values(), key=lambda name: (len(name), name))
    places = {name: place for place, name in enumerate(names)}
    as_places = pl.col(columns).cast(pl.String).replace_strict({rater: places[shown[rater]] for rater in shown})
    frame = _reoriented(frame.with_columns(as_places.cast(pl.Int32)))
    leading = [name for name in frame.columns[: frame.columns.index(columns[0])] if not frame[name].dtype.is_float()]
    groups = [pl.col("_row").min().over(leading[: count + 1]) for count in range(len(leading))]
    return (
        frame.with_row_index("_row")
        .sort(*groups, *columns, "_row")
        .drop("_row")
        .with_columns(pl.col(columns).replace_strict(dict(enumerate(names)), return_dtype=pl.String))
    )
