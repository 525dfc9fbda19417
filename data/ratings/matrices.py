"""Telling a cell-by-rater matrix from the other tables that have a row per cell."""

import re

import polars as pl

from data.errors import InputError
from data.spelling import heading_key, spelling_key

_SUMMARIES = ("consensus", "majority", "majority vote", "final", "truth", "ground truth", "gold", "gold standard")
_ARITHMETIC = ("agreement", "total", "sum", "mean", "average", "median", "mode")
_ATTRIBUTES = ("layer", "species", "area", "region", "age", "sex", "animal", "slice", "file", "file name", "image")
NO_RATER_HEADINGS = (*_SUMMARIES, *_ARITHMETIC, *_ATTRIBUTES)

_FEWEST_ANSWERS = 3  # A column with fewer may well share none with the others.
_FEWEST_COUNTED_ROWS = 4
_MOST_SHOWN = 4


def refuse_turned(name: str, raters: list[str], cells: set[str]) -> None:
    """Refuse a matrix whose columns are cells: by their names, or because they are among the study's `cells`."""
    if len(raters) > 1 and all(r in cells or re.fullmatch(r"(cell|neuron)\d+", heading_key(r)) for r in raters):
        raise InputError(
            f"{name} seems to have a column per cell ({_some(raters)}). "
            "Transpose it, to a row per cell and a column per rater."
        )


def refuse_other_table(name: str, columns: pl.DataFrame) -> None:
    """Refuse columns that are not raters of one question. With no declared categories, nothing else would notice."""
    if _are_vote_counts(columns):
        raise InputError(
            f"{name} seems to count the votes for {_some(columns.columns)}: every row has the same sum. "
            "Petilla needs each rater's own answers. If these are such, declare their categories with --scheme."
        )
    groups = _by_vocabulary(columns)
    # Two raters who each keep to one answer merely disagree.
    if len(groups) > 1 and any(len(headings) > 1 or len(answers) > 1 for headings, answers in groups):
        lines = [f"  {_some(headings)}: {_some(sorted(answers))}" for headings, answers in groups[:20]]
        opening = f"{name} reads as a column per rater, but these groups of columns have no answer in common."
        remedy = (
            "Leave out columns that are no raters with --ignore, or name the column of raters with --rater. "
            "If they all are raters of one question, declare its categories with --scheme."
        )
        raise InputError("\n".join([opening, *lines, remedy]))


def _some(names: list[str]) -> str:
    return ", ".join(names[:_MOST_SHOWN]) + ", …" * (len(names) > _MOST_SHOWN)


def _are_vote_counts(columns: pl.DataFrame) -> bool:
    counts = columns.fill_null("0").cast(pl.UInt16, strict=False).cast(pl.Int64)
    if any(column.has_nulls() for column in counts) or counts.n_unique() < _FEWEST_COUNTED_ROWS:
        return False
    values = counts.to_numpy()
    return bool(values.min() == 0 and values.max() > 1 and len(set(values.sum(axis=1))) == 1)


def _by_vocabulary(columns: pl.DataFrame) -> list[tuple[list[str], set[str]]]:
    """The headings and answers of each group of columns that shared answers link."""
    groups: list[tuple[list[str], set[str]]] = []
    for column in columns:
        if column.count() >= _FEWEST_ANSWERS:
            answers = set(map(spelling_key, column.drop_nulls().unique()))
            linked = [group for group in groups if group[1] & answers]
            groups = [group for group in groups if not group[1] & answers]
            headings = [heading for group in linked for heading in group[0]]
            groups.append(([*headings, column.name], answers.union(*(group[1] for group in linked))))
    return groups
