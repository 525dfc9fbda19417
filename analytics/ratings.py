"""A panel's answers, as every analysis of ratings sees them."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Feature(NamedTuple):
    """A question. It is asked when each earlier feature in `asked_if` was given one of the categories listed."""

    name: str
    categories: tuple[str, ...]
    is_ordered: bool
    asked_if: dict[str, tuple[str, ...]]


class Answers(NamedTuple):
    """One entry per answer to a feature: positions in the cells, the raters and the feature's categories."""

    cell: NDArray[np.int32]
    rater: NDArray[np.int32]
    code: NDArray[np.int32]


@dataclass(frozen=True)
class Ratings:
    """The included raters' current answers. `answers[i]` belongs to `features[i]`, sorted by cell and then rater."""

    cells: tuple[str, ...]
    raters: tuple[str, ...]
    features: tuple[Feature, ...]
    answers: tuple[Answers, ...]

    @cached_property
    def codes(self) -> NDArray[np.int16]:
        """Cells × raters × features, with -1 where a question was not asked or not answered."""
        codes = np.full((len(self.cells), len(self.raters), len(self.features)), -1, np.int16)
        for index, given in enumerate(self.answers):
            codes[given.cell, given.rater, index] = given.code
        return codes
