"""Which questions a rater is asked about a cell, given their answers so far."""

from collections.abc import Mapping
from typing import NamedTuple

from data.errors import InputError
from data.schemes import Feature

LONGEST_COMMENT = 500


class Answer(NamedTuple):
    category: str
    comment: str | None = None


def text_categories(feature: Feature) -> list[str]:
    """The categories that take free text: "other", or all if the question takes text and has no such category."""
    other = [name for name in feature.category_names if name.casefold() == "other"]
    return other or (list(feature.category_names) if feature.comment_column else [])


class Questions(NamedTuple):
    """A scheme's features, in the order of asking."""

    features: list[Feature]

    def asked(self, categories: Mapping[str, str]) -> list[Feature]:
        """The questions that these answers open. An answer to a question that is not asked opens nothing."""
        asked: dict[str, Feature] = {}
        for feature in self.features:
            if all(name in asked and categories.get(name) in opening for name, opening in feature.asked_if.items()):
                asked[feature.name] = feature
        return list(asked.values())

    def is_complete(self, categories: Mapping[str, str]) -> bool:
        return all(feature.name in categories for feature in self.asked(categories))

    def settle(self, given: Mapping[str, Answer]) -> dict[str, Answer]:
        """The answers to keep: those to questions that are asked, with their text tidied."""
        kept = {}
        for feature in self.asked({name: answer.category for name, answer in given.items()}):
            if answer := given.get(feature.name):
                if answer.category not in feature.category_names:
                    raise InputError("that answer is no longer in the scheme. Choose again.")
                comment = (answer.comment or "").strip()[:LONGEST_COMMENT].encode(errors="replace").decode()
                kept[feature.name] = Answer(answer.category, comment or None)
        return kept
