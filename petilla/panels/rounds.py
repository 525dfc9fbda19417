"""What the organiser decides: a round's cells, what raters are shown, and when it opens and closes."""

import random
import secrets
from collections.abc import Sequence
from typing import NamedTuple

import polars as pl

from data.errors import InputError
from petilla.contents.trees import reconstructed
from petilla.names import listed
from queries.statements import Call
from queries.study import Study


class Round(NamedTuple):
    round: int
    repeat_round: int | None
    is_open: bool
    seed: str


def panel_rounds(study: Study) -> list[Round]:
    """The rounds that were started in the dashboard, oldest first."""
    return [Round(*row) for row in study.read("panels.rounds").iter_rows()]


def round_cells(study: Study, number: int) -> dict[str, bool]:
    """A round's cells, and whether each is repeated."""
    return dict(study.read("panels.cells", round=number).iter_rows())


def drawable_cells(study: Study) -> list[str]:
    """The cells that a rater can be shown: those with a reconstruction or a scanned picture."""
    drawable = {*reconstructed(study), *study.read("images.cells")["cell"]}
    return [cell for cell in study.read("cells.all")["cell"] if cell in drawable]


def showable_attributes(study: Study) -> list[str]:
    """The attributes that do not spell out a cell's name."""
    naming = set(study.read("panels.naming_attributes")["name"])
    return [name for name in study.read("cells.attribute_names")["name"] if name not in naming]


def disputed_cells(study: Study, features: Sequence[str], share: float) -> list[str]:
    """The drawable cells on which, for any of `features`, the leading answer has less than `share` of the votes."""
    is_disputed = pl.col("is_tied") | (pl.col("votes") / pl.col("raters") < share)
    disputed = {
        cell for name in features for cell in study.read("ratings.majority", feature=name).filter(is_disputed)["cell"]
    }
    return [cell for cell in drawable_cells(study) if cell in disputed]


def _set_cells(study: Study, cells: Sequence[str], repeats: int, repeated_before: Sequence[str] = ()) -> Call:
    chosen = list(dict.fromkeys(cells))
    if not chosen:
        raise InputError("Choose at least one cell.")
    if blank := set(chosen) - set(drawable_cells(study)):
        raise InputError(f"Raters would see nothing of {listed(sorted(blank))}. Import a reconstruction or a picture.")
    if repeats > len(chosen):
        raise InputError(f"There are {repeats} repeats, but only {len(chosen)} cells to repeat.")
    repeated = sorted(random.sample(chosen, len(chosen)), key=lambda cell: cell not in repeated_before)[:repeats]
    return Call("panels.set_cells", rows=pl.DataFrame({"cell": chosen, "is_repeated": [c in repeated for c in chosen]}))


def start_round(study: Study, cells: Sequence[str], repeats: int = 0, *, is_revision: bool = False) -> None:
    """Close any open round, and open one on `cells`. A revision's answers are kept apart from all earlier ones."""
    if study.read("ratings.feature_names").is_empty():
        raise InputError("The study has no scheme yet, so there is nothing to ask.")
    study.write(
        Call("panels.add_round", is_revision=is_revision, seed=secrets.token_hex(16)),
        _set_cells(study, cells, repeats),
        Call("panels.keep_scheme"),
    )


def change_cells(study: Study, cells: Sequence[str], repeats: int) -> None:
    """Change the latest round's cells. Answers stay, and so do the cells that were repeated, as far as they can."""
    before = round_cells(study, panel_rounds(study)[-1].round)
    study.write(_set_cells(study, cells, repeats, [cell for cell, is_repeated in before.items() if is_repeated]))


def set_open(study: Study, is_open: bool) -> None:
    study.write(Call("panels.set_open", is_open=is_open))


def set_shown(study: Study, attributes: Sequence[str], instructions: str) -> None:
    study.write(Call("panels.set_shown", names=list(attributes), instructions=instructions.strip()))


def set_counted(study: Study, numbers: Sequence[int]) -> None:
    """Choose the rounds that count. For each rater and cell, the latest of them with an answer gives `ratings`."""
    if not numbers:
        raise InputError("At least one round must count.")
    study.write(Call("panels.set_counted", rounds=list(numbers)))
