"""A rating scheme as the variables of a network."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from analytics.ratings import Feature

Codes = NDArray[np.int64]

MISSING = "Missing"
MAX_FEATURES = 40
MAX_EXACT_FEATURES = 12


@dataclass(frozen=True)
class Variables:
    """Features, their states, and for each the states that other features must have for it to be asked.

    A feature that is not always asked has one state more than it has categories: its last, Missing.
    """

    features: tuple[str, ...]
    states: tuple[tuple[str, ...], ...]
    conditions: tuple[Mapping[int, Collection[int]], ...]

    @classmethod
    def of(cls, features: Sequence[Feature]) -> "Variables":
        """States come from the scheme, not from what raters happened to answer."""
        place = {feature.name: n for n, feature in enumerate(features)}
        conditions = tuple(
            {
                place[other]: [features[place[other]].categories.index(answer) for answer in answers]
                for other, answers in feature.asked_if.items()
            }
            for feature in features
        )
        states = tuple(
            (*feature.categories, _missing_name(feature.categories)) if feature.asked_if else feature.categories
            for feature in features
        )
        return cls(tuple(place), states, conditions)

    @property
    def sizes(self) -> Codes:
        return np.array([len(states) for states in self.states])

    def allowed_parents(self) -> Codes:
        """A bit mask per feature. A question that is always asked is no child of the questions that it unlocks."""
        allowed = np.array([(1 << len(self.features)) - 1 - (1 << child) for child in range(len(self.features))])
        for feature in range(len(self.features)):
            for gate in self._prerequisites(feature):
                if not self.conditions[gate]:
                    allowed[gate] &= ~(1 << feature)
        return allowed

    def complete_rows(self, codes: NDArray[np.integer]) -> Codes:
        """States of the cells on which every question that was asked has an answer. No answer is -1 in `codes`."""
        asked = np.ones(codes.shape, dtype=bool)
        for feature, condition in enumerate(self.conditions):
            for other, answers in condition.items():
                asked[:, feature] &= np.isin(codes[:, other], list(answers))
        rows = np.where(codes < 0, self.sizes - 1, codes)
        return rows[~(asked & (codes < 0)).any(axis=1)]

    def contradiction(self, evidence: Mapping[int, int]) -> str | None:
        """Why the scheme rules the evidence out, if it does so whatever the rater."""
        possible = [{evidence[n]} if n in evidence else set(range(size)) for n, size in enumerate(self.sizes)]
        skipped = [n for n, state in evidence.items() if self.conditions[n] and state == self.sizes[n] - 1]
        for answered in sorted(evidence.keys() - skipped):
            for feature in {answered} | self._prerequisites(answered):
                for other, answers in self.conditions[feature].items():
                    possible[other] &= set(answers)
                    if not possible[other]:
                        return f"{self.features[answered]} is not asked with that answer to {self.features[other]}."
        for feature in skipped:
            if all(possible[other] <= set(answers) for other, answers in self.conditions[feature].items()):
                return f"{self.features[feature]} is always asked with those other answers."
        return None

    def _prerequisites(self, feature: int) -> set[int]:
        direct = set(self.conditions[feature])
        return direct.union(*(self._prerequisites(other) for other in direct))


def _missing_name(categories: Sequence[str]) -> str:
    name = MISSING
    while name in categories:
        name += " (not asked)"
    return name
