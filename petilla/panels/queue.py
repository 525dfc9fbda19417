"""Each rater's own order of cells."""

import hashlib
from collections.abc import Collection, Sequence
from typing import NamedTuple


class Showing(NamedTuple):
    """One place in a queue. `token` stands for it in the browser, and tells neither the cell nor a repeat."""

    token: str
    cell: str
    is_repeat: bool


def _fraction(token: str) -> float:
    return int(token, 16) / 16 ** len(token)


def queue(cells: Sequence[str], repeated: Collection[str], secret: str) -> list[Showing]:
    """A random order that `secret` fixes. Adding cells leaves the order of the others as it was.

    A repeated cell first comes early, and again after about a quarter of the queue or more.
    """

    def showing(cell: str, is_repeat: bool) -> Showing:
        return Showing(hashlib.sha256(f"{secret}\0{is_repeat}\0{cell}".encode()).hexdigest()[:16], cell, is_repeat)

    firsts = sorted(
        (showing(cell, False) for cell in cells),
        key=lambda first: _fraction(first.token) * (0.6 if first.cell in repeated else 1),
    )
    places: dict[Showing, float] = {first: place for place, first in enumerate(firsts)}
    for place, first in enumerate(firsts):
        if first.cell in repeated:
            again, earliest = showing(first.cell, True), place + max(len(firsts) // 4, 1)
            places[again] = earliest + _fraction(again.token) * max(len(firsts) - earliest, 1)
    return sorted(places, key=places.__getitem__)
