"""The reader of Neurolucida's text format. Its errors name the line; the caller names the file."""

import re

import numpy as np
from numpy.typing import NDArray

from data.morphology.asc_syntax import NO_POINT, AscFile, Block, Run
from data.morphology.repair import repair
from data.morphology.tracing import APICAL, AXON, BASAL, SOMA, UNDEFINED, Contour, Tracing, to_text
from data.plurals import counted

_KINDS = {"axon": AXON, "dendrite": BASAL, "apical": APICAL}
_SOMA_NAME = re.compile(r"cell[ _]?body|^soma\b", re.IGNORECASE)
_ROLES = {
    "pia": re.compile(r"(?<![a-z])pial?(?![a-z])", re.IGNORECASE),
    "white_matter": re.compile(r"white[ _-]?matter|(?<![a-z])wm(?![a-z])", re.IGNORECASE),
}


def read_asc(content: bytes) -> Tracing:
    """Read and repair one ASC file. Spines and markers are not cable."""
    text = to_text(content)
    file = AscFile(text)
    outlines, offsets, contours = [], [], []
    points: list[int] = []
    kinds: list[int] = []
    parents: list[int] = []
    skipped = 0
    for block in file.blocks:
        name, is_named, properties = block.head.strip('"'), block.head.startswith('"'), block.properties
        if (block.head and not is_named) or "font" in properties:
            skipped += _is_marker(block)
        elif is_named or "cellbody" in properties:
            drawn = file.table[[row for item in block.items if isinstance(item, Run) for row in file.rows(item)]]
            if len(drawn) and ("cellbody" in properties or _SOMA_NAME.search(name)):
                outlines.append(drawn)
                offsets.append(block.offset)
            elif len(drawn):
                role = next((role for role, pattern in _ROLES.items() if pattern.search(name)), "other")
                contours.append(Contour(name, role, drawn[:, :3]))
        else:
            skipped += _read_tree(file, block, points, parents)
            kind = next((kind for word, kind in _KINDS.items() if word in properties), UNDEFINED)
            kinds += [kind] * (len(points) - len(kinds))
    if not points and not outlines:
        problem = "the file is empty: it ends without a cell body or a tree. Export it again."
        raise file.error(len(text.rstrip()), problem)

    rows, parent = file.table[points], np.array(parents, np.int32)
    repairs = []
    if outlines:
        stems = rows[parent < 0, :3]
        soma = _choose_outline(outlines, stems)
        for outline, offset in zip(outlines, offsets, strict=True):
            if _is_another_cell(outline, soma, stems):
                problem = "this is a second cell body, with trees of its own. Save each cell in its own file."
                raise file.error(offset, problem)
        rows = np.concatenate([soma, rows])
        parent = np.concatenate([np.arange(-1, len(soma) - 1), np.where(parent < 0, 0, parent + len(soma))])
        kinds = [SOMA] * len(soma) + kinds
        contours += [Contour("cell body", "other", outline[:, :3]) for outline in outlines if outline is not soma]
        if len(outlines) > 1:
            repairs.append(f"made one soma of {len(outlines)} contours: the widest where the neurites start")
    notes = [f"{counted(skipped, 'spine or marker block')} not counted as cable"] if skipped else []
    arrays = rows[:, :3], rows[:, 3], np.array(kinds, np.int8), parent.astype(np.int32)
    return repair(Tracing(*arrays, tuple(contours), tuple(repairs), tuple(notes)), has_outline=True)


def _read_tree(file: AscFile, tree: Block, points: list[int], parents: list[int]) -> int:
    """Append a tree's rows of the table and their parents, and count the spines and markers on it."""
    skipped = 0
    waiting = [(tree, -1)]
    while waiting:
        block, fork = waiting.pop()
        last = fork
        for item in block.items:
            if isinstance(item, Run):
                rows = file.rows(item)
                if last == fork >= 0 and file.table[rows[0], :3].tolist() == file.table[points[fork], :3].tolist():
                    rows = rows[1:]  # a branch may repeat its fork
                if rows:
                    parents += [last, *range(len(points), len(points) + len(rows) - 1)]
                    points += rows
                    last = len(points) - 1
            elif isinstance(item, str):
                last = fork if item == "|" else last
            elif item.is_spine or _is_marker(item):
                skipped += 1
            elif _is_broken_point(item):
                raise file.error(item.offset, NO_POINT)
            elif not item.head or "|" in item.items:
                waiting.append((item, last))
    return skipped


def _is_marker(block: Block) -> bool:
    has_points = any(isinstance(item, Run) for item in block.items)
    return has_points and block.head.lower() not in ("", "color") and "|" not in block.items


def _is_broken_point(block: Block) -> bool:
    """Three or four words that are numbers, except perhaps the first."""
    is_number = [isinstance(item, str) and item[0] in "+-.0123456789" for item in block.items[:4]]
    return len(is_number) >= 3 and all(is_number[1:]) and (is_number[0] or len(block.items) == 4)


def _choose_outline(outlines: list[NDArray[np.float64]], stems: NDArray[np.float64]) -> NDArray[np.float64]:
    """A soma is often drawn once per focal plane: take the widest of the stack from which the neurites start."""
    centres = np.array([outline[:, :3].mean(axis=0) for outline in outlines])
    widths = np.array([np.ptp(outline[:, :2], axis=0).mean() for outline in outlines])
    nearest = np.linalg.norm(centres - np.median(stems if len(stems) else centres, axis=0), axis=1).argmin()
    in_stack = np.linalg.norm(centres - centres[nearest], axis=1) <= widths[nearest]
    return outlines[np.where(in_stack, widths, -1).argmax()]


def _is_another_cell(outline: NDArray[np.float64], soma: NDArray[np.float64], stems: NDArray[np.float64]) -> bool:
    """Whether an outline lies well clear of the soma in the plane of the slice, and trees start at each of them."""
    centres = np.array([outline[:, :3].mean(axis=0), soma[:, :3].mean(axis=0)])
    widths = np.array([np.ptp(outline[:, :2], axis=0).max(), np.ptp(soma[:, :2], axis=0).max()])
    has_trees = (np.linalg.norm(stems[:, None] - centres, axis=2) <= widths).any(axis=0)
    return bool(has_trees.all() and np.linalg.norm(centres[0, :2] - centres[1, :2]) > widths.sum())
