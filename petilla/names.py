"""Names that a user typed, matched to those that a study has."""

from collections.abc import Iterable

from analytics.errors import AnalysisError

_MOST_LISTED = 30


def listed(names: Iterable[str], most: int = _MOST_LISTED) -> str:
    """The names with commas between them, cut short when there are many."""
    every = list(names)
    return ", ".join(every[:most]) + (f" and {len(every) - most:,} more" if len(every) > most else "")


def match(name: str, known: Iterable[str], what: str) -> str:
    """The known name that `name` spells, in any letter case. An unknown one is answered with the known ones."""
    choices = list(known)
    if name in choices:
        return name
    alike = [choice for choice in choices if choice.casefold() == name.strip().casefold()]
    if len(alike) == 1:
        return alike[0]
    offer = f"Choose from: {listed(choices)}." if choices else "The study has none yet."
    raise AnalysisError(f"There is no {what} called '{name}'. {offer}")
