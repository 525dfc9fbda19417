"""A guess at what a table holds, for the user to confirm."""

import re
from enum import StrEnum

import polars as pl

from data.ratings.layouts import RATER_HEADINGS
from data.tables.reading import Table

_FEWEST_SAMPLES = 200


class TableKind(StrEnum):
    """In the order in which tables are imported: cell tables first, since they give the aliases."""

    cells = "Cell attributes"
    ratings = "Ratings"
    measurements = "Measurements"
    recording = "A recording"


def _is_numeric(values: pl.Series) -> bool:
    given = values.drop_nulls()
    return 2 * given.str.contains(r"^[-−+]?[\d.,]+([eE][-+]?\d+)?$").sum() > len(given)


def _share_answers(columns: list[pl.Series]) -> bool:
    """Whether the columns draw on one short list of values, as raters do."""
    answers = [set(column.drop_nulls().str.to_lowercase()) for column in columns]
    every = set().union(*answers)
    overlaps = all(sum(bool(given & other) for other in answers) > len(answers) / 2 for given in answers)
    return len(columns) > 1 and overlaps and len(every) <= min(30, sum(column.count() for column in columns) / 2)


def guess_kind(table: Table) -> TableKind:
    sample = table.frame.head(2000)
    has_time = any(re.match(r"(?i)(t|times?)($|[\W_])", heading) for heading in sample.columns)
    if has_time and sample.height >= _FEWEST_SAMPLES and all(map(_is_numeric, sample)):
        return TableKind.recording
    others = [column for column in sample.drop(table.id_column(None)) if column.count()]
    if table.find(RATER_HEADINGS) or _share_answers(others):
        return TableKind.ratings
    numeric = sum(map(_is_numeric, others))
    return TableKind.measurements if numeric >= max(2, 0.75 * len(others)) else TableKind.cells
