"""A study's ratings feature by feature, as they are or under a what-if."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import polars as pl

from analytics.agreement.poll import Poll, polls_of
from analytics.errors import AnalysisError
from petilla.contents.ratings import load_ratings
from petilla.names import listed, match
from queries.study import Study

MOST_VOTE_COUNTS = 10_000_000


class Scenario(NamedTuple):
    """Groups of categories to merge, raters to leave out, and the values that each named attribute must have."""

    merges: tuple[tuple[str, ...], ...] = ()
    without: tuple[str, ...] = ()
    where: tuple[tuple[str, tuple[str, ...]], ...] = ()


def has_panel(study: Study) -> bool:
    """Whether two or more included raters have given answers."""
    return study.read("agreement.active_raters").item() >= 2


def load_polls(study: Study) -> dict[str, Poll]:
    polls = polls_of(load_ratings(study))
    for poll in polls.values():
        if len(poll.cells) * len(poll.categories) > MOST_VOTE_COUNTS:
            raise AnalysisError(
                f"{poll.feature} has {len(poll.categories)} categories for {len(poll.cells):,} cells. "
                f"Agreement and consensus take up to {MOST_VOTE_COUNTS:,} cells times categories."
            )
    return polls


def cells_where(study: Study, name: str, values: Sequence[str]) -> pl.Series:
    """The cells whose attribute has one of these values."""
    name = match(name, study.read("cells.attribute_names")["name"], "attribute")
    given = study.read("cells.attribute", name=name)
    known = given["value"].unique().sort()
    wanted = [match(value, known, f"value of {name}") for value in _rejoined(values, known)]
    return given.filter(pl.col("value").is_in(wanted))["cell"]


def under(study: Study, polls: Sequence[Poll], scenario: Scenario) -> list[Poll]:
    """The polls as they would be. A merge applies to each feature that has all of its categories."""
    categories = [category for poll in polls for category in poll.categories]
    merges = [_rejoined(group, categories) for group in scenario.merges]
    for group in merges:
        if not any(_has_all(poll, group) for poll in polls):
            known = "; ".join(f"{poll.feature}: {listed(poll.categories)}" for poll in polls)
            raise AnalysisError(f"No feature has all of the categories {listed(group)}. Choose from {known}.")
    without = [
        match(rater, polls[0].raters, "included rater") for rater in _rejoined(scenario.without, polls[0].raters)
    ]
    changed = [
        poll.merged(group for group in merges if _has_all(poll, group)).without_raters(without) for poll in polls
    ]
    for name, values in scenario.where:
        cells = cells_where(study, name, values)
        changed = [poll.only_cells(cells) for poll in changed]
    return changed


def _rejoined(pieces: Sequence[str], known: Iterable[str]) -> tuple[str, ...]:
    """`pieces`, with a known name such as 'Cajal, S.' whole again where a command's list was cut at its comma."""
    names, every = list(pieces), set(known)
    for name in sorted((name for name in every if "," in name), key=lambda name: (-len(name), name)):
        parts = [part.strip() for part in name.split(",")]
        for start in range(len(names)):
            if names[start : start + len(parts)] == parts and not every.issuperset(parts):
                names[start : start + len(parts)] = [name]
    return tuple(names)


def _has_all(poll: Poll, categories: Sequence[str]) -> bool:
    return set(categories) <= set(poll.categories)


def of_feature(study: Study, feature: str | None) -> pl.Expr:
    """A filter for the rows of the feature that a user named, or for all rows."""
    if feature is None:
        return pl.lit(True)
    return pl.col("feature") == match(feature, study.read("ratings.feature_names")["feature"], "feature")
