"""What all the raters of a panel share. It is read once, and again only when the organiser or an import changes it."""

from dataclasses import dataclass, field
from functools import lru_cache

from analytics.tree import Tree
from petilla.panels.questions import Questions
from petilla.panels.rounds import Round, panel_rounds, round_cells
from petilla.ratings import load_scheme
from petilla.studies import settings
from petilla.trees import load_tree, reconstructed
from queries.study import Study


@dataclass(frozen=True, eq=False)
class Room:
    """The latest round. An answer is saved only while `revision` is still that of the panel and its scheme."""

    study: Study
    revision: int
    round: Round
    cells: dict[str, bool]
    questions: Questions
    instructions: str
    attributes: dict[str, list[tuple[str, str]]] = field(repr=False)


@lru_cache(maxsize=8)
def _room(study: Study, revision: int, _attributes: int) -> Room | None:
    rounds, scheme = panel_rounds(study), load_scheme(study)
    if not rounds or scheme is None:
        return None
    return Room(
        study,
        revision,
        rounds[-1],
        round_cells(study, rounds[-1].round),
        Questions(scheme),
        settings(study).get("instructions", ""),
        dict(study.read("panels.shown_values").rows_by_key("cell")),
    )


def current_room(study: Study, now: dict[str, int]) -> Room | None:
    """The room at the revisions `now`, or None before the first round."""
    return _room(study, now.get("panel", 0) + now.get("scheme", 0), now.get("attributes", 0))


def load_drawing(study: Study, cell: str) -> Tree | bytes | None:
    """A cell's reconstruction, or else its scanned picture."""
    if cell in reconstructed(study):
        return load_tree(study, cell)
    return next(iter(study.read("images.of_cells", cells=[cell])["content"]), None)
