"""The three layouts of a ratings file, each turned into one row per answer."""

from typing import NamedTuple

import polars as pl

from data.errors import InputError
from data.ratings.matrices import NO_RATER_HEADINGS, refuse_other_table
from data.schemes import Scheme
from data.spelling import heading_key, one_case, truth, whole_ids
from data.tables.reading import CELL_HEADINGS, Table, read_table, refuse

_RATERS = ("rater", "annotator", "expert", "scorer", "judge", "observer", "coder", "reader", "reviewer", "worker")
_ON_FORMS = ("your name", "respondent", "rated by", "scored by", "grader", "evaluator", "assessor")
RATER_HEADINGS = (*(f"{word}{suffix}" for word in _RATERS for suffix in ("", " id", " name")), *_ON_FORMS)
_FEATURE_HEADINGS = ("feature", "question")
_ANSWER_HEADINGS = ("value", "category", "answer", "rating", "label", "response", "score")
_ROUND_HEADINGS = ("round", "reading")
_COMMENT_HEADINGS = ("comment", "comments", "note", "notes", "remark", "remarks")
_BOOKKEEPING = ("(first column)", "date", "time", "timestamp", "answered at", "email", "email address")
_DEFAULT_FEATURE = "type"
_TYPE_HEADINGS = ("type", "cell type", "neuron type", "class", "classification")
_SOLE_RATER = "(rater)"
MATRIX = "a cell-by-rater matrix"


class Hints(NamedTuple):
    """What the user says about a file, where a guess would be wrong."""

    cell: str | None = None
    rater: str | None = None
    feature: str | None = None
    ignore: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()
    rounds: bool = False
    sheet: str | None = None


class Answers(NamedTuple):
    """`frame` has `row, cell, rater, feature, round, category, comment` as the file spells them, blanks included.

    `included` and `counted` are what an export says of its raters and its rounds.
    """

    frame: pl.DataFrame
    layout: str
    ignored: list[str]
    included: dict[str, bool]
    counted: list[int]
    is_simulated: bool


def _only_feature(scheme: Scheme | None) -> str | None:
    return scheme.features[0].name if scheme and len(scheme.features) == 1 else None


def _with_sole_rater(table: Table, hints: Hints) -> tuple[Table, Hints]:
    """In one rater's own file, `hints.rater` names no column but the rater. Give that file its column of raters."""
    if not hints.rater or table.find([hints.rater, *RATER_HEADINGS]):
        return table, hints
    keys = {table.id_column(hints.cell), table.find(_FEATURE_HEADINGS), table.find(_ROUND_HEADINGS)}
    if not hints.rounds and table.frame.select(filter(None, keys)).is_duplicated().any():
        return table, hints  # Several raters, then, under a heading that was mistyped.
    frame = table.frame.with_columns(pl.lit(hints.rater).alias(_SOLE_RATER))
    return table._replace(frame=frame), hints._replace(cell=table.id_column(hints.cell), rater=_SOLE_RATER)


def _key_columns(table: Table, hints: Hints) -> tuple[str, str | None]:
    """The columns of cells and of raters. A matrix has none of raters."""
    rater = table.column(hints.rater) if hints.rater else table.find(RATER_HEADINGS)
    if rater is None or hints.cell:
        return table.id_column(hints.cell), rater
    if cell := table.find(CELL_HEADINGS):
        return cell, rater
    raise InputError(f"{table.name}: name the column of cells with --cell. It has: {', '.join(table.frame.columns)}.")


def _features_by_column(table: Table, rest: list[str], scheme: Scheme | None, hints: Hints) -> dict[str, str]:
    """Which feature each column answers, in a file with a row per rater and cell."""
    known = {heading_key(feature.name): feature.name for feature in scheme.features} if scheme else {}
    named = {column: known[heading_key(column)] for column in rest if heading_key(column) in known}
    if len(rest) == 1 and not named:
        is_generic = table.find(_ANSWER_HEADINGS) == rest[0]
        return {rest[0]: hints.feature or (is_generic and _only_feature(scheme)) or rest[0]}
    if scheme and scheme.name:
        # A column that the scheme does not know may be a feature misspelled, unless every feature is there.
        is_whole = len(named) == len(known)
        return named if is_whole else {column: named.get(column, column) for column in rest}
    return {column: named.get(column, column) for column in rest}


def read_answers(name: str, content: bytes, scheme: Scheme | None, hints: Hints) -> Answers:
    expect = [*CELL_HEADINGS, *RATER_HEADINGS, *filter(None, [hints.cell, hints.rater])]
    table = read_table(name, content, expect=expect, sheet=hints.sheet)
    everything = table.frame.columns
    table = table._replace(frame=table.frame.drop(table.column(heading) for heading in hints.ignore))
    table, hints = _with_sole_rater(table, hints)
    cell, rater = _key_columns(table, hints)
    refuse(name, table.total_row(cell))
    declared = {heading_key(feature.name) for feature in scheme.features} if scheme else set()

    def spare(headings: tuple[str, ...]) -> str | None:
        return table.find(heading for heading in headings if heading_key(heading) not in declared)

    question, reading, comment = spare(_FEATURE_HEADINGS), spare(_ROUND_HEADINGS), spare(_COMMENT_HEADINGS)
    texts = {f.name: table.find([f.comment_column]) for f in (scheme.features if scheme else ()) if f.comment_column}
    inclusion, counting = spare(("is included",)), spare(("is counted",))
    taken = {
        cell,
        rater,
        question,
        reading,
        comment,
        inclusion,
        counting,
        *texts.values(),
        *(spare((word,)) for word in (*_BOOKKEEPING, *(() if rater else NO_RATER_HEADINGS))),
    }
    rest = [column for column in table.frame.columns if column not in taken]
    if not rest:
        raise InputError(f"{name} has no column of answers. Its columns are: {', '.join(everything)}.")

    # Each block is one column of answers: its raters, its features, its categories and its free text.
    blocks: list[tuple[pl.Series | str, pl.Series | str, str, str | None]]
    if rater and question:
        answer = rest[0] if len(rest) == 1 else table.find(_ANSWER_HEADINGS)
        if answer is None:
            raise InputError(f"{name}: the answers could be in {', '.join(rest)}. Leave the others out with --ignore.")
        layout, blocks = "a row per answer", [(table.frame[rater], table.frame[question], answer, comment)]
    elif rater:
        features = _features_by_column(table, rest, scheme, hints)
        lone = comment if len(features) == 1 else None
        layout = "a row per rater and cell"
        blocks = [
            (table.frame[rater], feature, column, texts.get(feature) or lone) for column, feature in features.items()
        ]
    else:
        questions = declared | set(map(heading_key, (*_TYPE_HEADINGS, *_ANSWER_HEADINGS)))
        asked = [column for column in rest if heading_key(column) in questions]
        if asked or (question and len(rest) == 1):
            raise InputError(
                f"{name} does not say whose answers are in {', '.join(asked or rest)}. Name the column of raters with "
                "--rater, or the rater if all are one person's. If the other columns are raters, leave this out with "
                f"--ignore. Its columns are: {', '.join(everything[:60])}."
            )
        feature = hints.feature or _only_feature(scheme) or (None if scheme else _DEFAULT_FEATURE)
        if not (question or feature):
            raise InputError(f"{name} reads as a cell-by-rater matrix. Say which feature it answers with --feature.")
        if not (scheme and scheme.name):
            refuse_other_table(name, table.frame.select(rest))
        layout = MATRIX
        blocks = [(column, table.frame[question] if question else str(feature), column, None) for column in rest]

    frame = pl.concat(
        pl.select(
            row=table.rows,
            cell=table.frame[cell],
            rater=pl.lit(who),
            feature=pl.lit(what),
            round=table.frame[reading] if reading else pl.lit("1"),
            category=table.frame[column],
            comment=table.frame[text] if text else pl.lit(None, pl.String),
        )
        for who, what, column, text in blocks
    )
    frame = frame.with_columns(one_case(whole_ids(frame[column])) for column in ("cell", "rater", "feature"))
    if hints.rounds and not reading:
        frame = frame.with_columns(round=pl.col("row").rank("ordinal").over("cell", "rater", "feature"))
    marks = table.frame.with_columns(truth(table.frame[column]) for column in (inclusion, counting) if column)
    included = dict(marks.select(rater, inclusion).drop_nulls().unique().rows()) if rater and inclusion else {}
    counted = marks.filter(counting)[reading].cast(int, strict=False).unique().to_list() if reading and counting else []
    used = {cell, rater, question, reading, inclusion, counting, *(column for block in blocks for column in block[2:])}
    return Answers(
        frame, layout, [column for column in everything if column not in used], included, counted, table.is_simulated
    )
