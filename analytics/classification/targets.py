"""What is to be predicted, in the paper's three settings: as it is, merged, and one type against the rest."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from numpy.typing import NDArray

from analytics.errors import AnalysisError

RARE_BELOW = 5
"""A class with fewer cells is rare. The paper fitted no classifier of its own to types of 3 and 4 cells."""


@dataclass(frozen=True)
class Target:
    """A label for each cell, and the votes behind it. An attribute counts as one vote."""

    name: str
    cells: NDArray[np.str_]
    classes: tuple[str, ...]
    labels: NDArray[np.intp]
    votes: NDArray[np.float64]
    """Cells by classes."""
    class_of: Mapping[str, str]
    """The class that each original category counts as."""

    @property
    def sizes(self) -> NDArray[np.intp]:
        return np.bincount(self.labels, minlength=len(self.classes))

    @property
    def rare(self) -> dict[str, int]:
        """The rare classes, with their sizes."""
        return {name: int(size) for name, size in zip(self.classes, self.sizes, strict=True) if 0 < size < RARE_BELOW}

    def take(self, rows: NDArray) -> "Target":
        return replace(self, cells=self.cells[rows], labels=self.labels[rows], votes=self.votes[rows])


def from_votes(name: str, cells: Sequence[str], votes: pl.DataFrame, categories: Sequence[str]) -> Target:
    """The majority labels of `cells`, from rows of `cell, category, votes`. A tie goes to the category listed first."""
    rows = pl.DataFrame({"cell": cells}, {"cell": pl.String}).with_row_index("row")
    given = votes.join(rows, on="cell").with_columns(pl.col("category").cast(pl.Enum(categories)).to_physical())
    counts = np.zeros((len(cells), len(categories)))
    counts[given["row"].to_numpy(), given["category"].to_numpy()] = given["votes"].to_numpy()
    unchanged = dict(zip(categories, categories, strict=True))
    return Target(name, np.array(cells, str), tuple(categories), counts.argmax(axis=1), counts, unchanged)


def merge(target: Target, groups: Sequence[Sequence[str]]) -> Target:
    """Each group of classes as one class. As in the paper, labels are merged after the vote."""
    renamed: dict[str, str] = {}
    for group in groups:
        members = [name for name in target.classes if name in group]
        if len(members) < 2:
            raise AnalysisError(f"A merge needs two classes or more, separated by commas, not {', '.join(group)!r}.")
        if twice := renamed.keys() & members:
            raise AnalysisError(f"{min(twice)!r} is in two merges. Name each class once.")
        renamed |= dict.fromkeys(members, " + ".join(members))
    return _regroup(target, target.name, [renamed.get(name, name) for name in target.classes])


def one_vs_rest(target: Target) -> list[Target]:
    """A two-class target for each class that is not rare."""
    common = [name for name, size in zip(target.classes, target.sizes, strict=True) if size >= RARE_BELOW]
    if not common:
        raise AnalysisError(f"One against the rest needs a class of {target.name} with at least {RARE_BELOW} cells.")
    return [
        _regroup(target, f"{target.name}: {one}", [one if name == one else f"not {one}" for name in target.classes])
        for one in common
    ]


def without_empty_classes(target: Target) -> Target:
    """Drops the classes that label no cell, and refuses a target that leaves nothing to tell apart."""
    present = np.flatnonzero(target.sizes)
    if len(present) < 2:
        found = f"all {len(target.cells)} are {target.classes[present[0]]!r}" if len(present) else "there are none"
        raise AnalysisError(f"{target.name} needs measured cells of two classes or more: {found}.")
    if len(present) > len(target.cells) / 2:
        raise AnalysisError(
            f"{target.name} has {len(present)} classes among {len(target.cells)} measured cells, too few cells a class "
            "to learn from. Label more cells, merge classes, or keep only the larger ones."
        )
    return replace(
        target,
        classes=tuple(target.classes[position] for position in present),
        labels=np.searchsorted(present, target.labels),
        votes=target.votes[:, present],
    )


def _regroup(target: Target, name: str, new_names: list[str]) -> Target:
    classes = tuple(dict.fromkeys(new_names))
    position = np.array([classes.index(new) for new in new_names])
    class_of = {category: new_names[target.classes.index(old)] for category, old in target.class_of.items()}
    votes = target.votes @ np.eye(len(classes))[position]
    return Target(name, target.cells, classes, position[target.labels], votes, class_of)
