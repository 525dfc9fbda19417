"""One rater at work: their queue, their answers and their place in it."""

from collections.abc import Mapping

from data.errors import InputError
from petilla.panels.questions import Answer
from petilla.panels.queue import Showing, queue
from petilla.panels.room import Room
from queries.statements import Call


class Desk:
    """`place` is the index of the cell on screen, or the queue's length once all is done.

    Without a `rater` it is a preview, which saves nothing.
    """

    def __init__(self, room: Room, rater: str | None) -> None:
        self.room, self.rater = room, rater
        pseudonym = dict(room.study.read("study.pseudonyms").iter_rows()).get(rater)
        if rater is not None and pseudonym is None:
            raise InputError("You are no longer one of this study's raters. Ask the organiser for a new link.")
        repeated = {cell for cell, is_repeated in room.cells.items() if is_repeated}
        self.queue = queue(list(room.cells), repeated, f"{room.round.seed} {pseudonym}")
        self._places = {showing.token: place for place, showing in enumerate(self.queue)}
        self._trail: list[int] = []
        self.answers: list[dict[str, Answer]] = [{} for _ in self.queue]
        keyed = {(self._round_of(showing), showing.cell): place for place, showing in enumerate(self.queue)}
        own = {"rater": rater, "rounds": [room.round.round, room.round.repeat_round]}
        for number, cell, feature, *answer in room.study.read("panels.answers_of", **own).iter_rows():
            if (number, cell) in keyed:
                self.answers[keyed[number, cell]][feature] = Answer(*answer)
        self.finished = {place for place in range(len(self.queue)) if self._is_complete(place)}
        last = room.study.read("panels.last_answered", **own).rows()
        self.place = self._first_unfinished(keyed.get(last[0], 0) if last else 0)

    def _round_of(self, showing: Showing) -> int | None:
        return self.room.round.repeat_round if showing.is_repeat else self.room.round.round

    def _is_complete(self, place: int) -> bool:
        return self.room.questions.is_complete({name: given.category for name, given in self.answers[place].items()})

    def _first_unfinished(self, start: int) -> int:
        """From `start` on and round again, so that skipped cells come back at the end."""
        places = (*range(start, len(self.queue)), *range(start))
        return next((place for place in places if place not in self.finished), len(self.queue))

    @property
    def showing(self) -> Showing | None:
        return self.queue[self.place] if self.place < len(self.queue) else None

    @property
    def can_go_back(self) -> bool:
        return bool(self._trail or self.place)

    def go_to(self, token: str | None) -> bool:
        """Turn to the showing that a browser has on screen, if the queue still has it."""
        self.place = self._places.get(token or "", self.place)
        return token in self._places

    def save(self, given: Mapping[str, Answer]) -> None:
        """Make these the answers for the cell on screen, and clear all others. They are on disk when this returns."""
        if self.rater is not None and not self.room.round.is_open:
            raise InputError("the panel has been closed.")
        showing, kept = self.queue[self.place], self.room.questions.settle(given)
        names = [feature.name for feature in self.room.questions.features]
        if self.rater is not None:
            call = Call(
                "panels.answer",
                cell=showing.cell,
                rater=self.rater,
                round=self._round_of(showing),
                features=names,
                categories=[kept[name].category if name in kept else None for name in names],
                comments=[kept[name].comment if name in kept else None for name in names],
                revision=self.room.revision,
            )
            self.room.study.write(call)
        self.answers[self.place] = kept
        self.finished.discard(self.place)
        if self._is_complete(self.place):
            self.finished.add(self.place)

    def go_back(self) -> None:
        self.place = self._trail.pop() if self._trail else max(self.place - 1, 0)

    def go_on(self, *, is_reviewing: bool = False) -> None:
        """To the next cell that is not finished or, for a rater who is looking over their work, to the very next."""
        left, following = self.place, self.place + 1
        self.place = following if is_reviewing and following < len(self.queue) else self._first_unfinished(following)
        if self.place != left:
            self._trail.append(left)
