"""What all the raters of a panel share. It is read once, and again only when the organiser or an import changes it."""

from dataclasses import dataclass
from functools import lru_cache

from analytics.tree import Tree
from petilla.contents.ratings import load_scheme
from petilla.contents.trees import load_tree, transform_of
from petilla.panels.questions import Questions
from petilla.panels.rounds import Round, panel_rounds, round_cells
from petilla.studies import revisions
from queries.study import Study


@lru_cache(maxsize=512)
def _tree(study: Study, cell: str, _tracing: tuple[object, ...]) -> Tree:
    return load_tree(study, cell)


@lru_cache(maxsize=64)
def _picture(study: Study, cell: str, _sha256: str) -> bytes | None:
    return next(iter(study.read("images.of_cells", cells=[cell])["content"]), None)


@dataclass(frozen=True)
class Room:
    """The latest round. An answer is saved only while `revision` is still that of the panel and its scheme.

    `tracings` and `pictures` say what each drawing depends on, so that an import of other cells changes nothing here.
    """

    study: Study
    revision: int
    round: Round
    cells: dict[str, bool]
    questions: Questions
    attributes: dict[str, list[tuple[str, str]]]
    tracings: dict[str, tuple[object, ...]]
    pictures: dict[str, str]

    def drawing(self, cell: str) -> Tree | bytes | None:
        """A cell's reconstruction, or else its scanned picture."""
        if cell in self.tracings:
            return _tree(self.study, cell, self.tracings[cell])
        return _picture(self.study, cell, self.pictures[cell]) if cell in self.pictures else None


@lru_cache(maxsize=8)
def _room(study: Study, revision: int, *_other_revisions: int) -> Room | None:
    rounds, scheme = panel_rounds(study), load_scheme(study)
    if not rounds or scheme is None:
        return None
    cells = round_cells(study, rounds[-1].round)
    attributes = study.read("panels.shown_values").rows_by_key("cell")
    tracings = study.read("morphologies.of_cells", cells=list(cells)).iter_rows(named=True)
    pictures = study.read("images.stored").select("cell", "sha256").iter_rows()
    return Room(
        study,
        revision,
        rounds[-1],
        cells,
        Questions(scheme.asking_order()),
        {cell: attributes.get(cell, []) for cell in cells},
        {row["cell"]: (row["sha256"], transform_of(row)) for row in tracings},
        {cell: sha256 for cell, sha256 in pictures if cell in cells},
    )


def current_room(study: Study) -> Room | None:
    """The room as it is now, or None before the first round."""
    now = revisions(study)
    others = (now.get(kind, 0) for kind in ("attributes", "morphologies", "images"))
    return _room(study, now.get("panel", 0) + now.get("scheme", 0), *others)
