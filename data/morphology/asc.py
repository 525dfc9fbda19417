"""The reader of Neurolucida's text format. Its errors name the line; the caller names the file."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from data.errors import InputError
from data.morphology.repair import repair
from data.morphology.tracing import (
    APICAL,
    AXON,
    BASAL,
    MAX_POINTS,
    SOMA,
    UNDEFINED,
    Contour,
    Tracing,
    count_of,
    to_text,
)

_TOKEN = re.compile(
    r'(?P<point>\([ \t]*[-+.0-9][^()<>|;"\n]*\))|(?P<comment>;.*)|(?P<open>[(<])|(?P<close>[)>])|(?P<end>\n)'
    r'|(?P<word>"[^"\n]*"|\||[^\s()<>|;]+)'
)
_KINDS = {"axon": AXON, "dendrite": BASAL, "apical": APICAL}
_SOMA_NAME = re.compile(r"cell[ _]?body|^soma\b", re.IGNORECASE)
_ROLES = {
    "pia": re.compile(r"(?<![a-z])pial?(?![a-z])", re.IGNORECASE),
    "white_matter": re.compile(r"white[ _-]?matter|(?<![a-z])wm(?![a-z])", re.IGNORECASE),
}

_Point = tuple[float, ...]  # x, y, z, radius


@dataclass(slots=True)
class _Block:
    """What stands between two brackets: words, further blocks, and what may be points as (text, line)."""

    line: int
    is_spine: bool = False
    items: list["str | tuple[str, int] | _Block"] = field(default_factory=list)

    @property
    def head(self) -> str:
        """The word that opens a property, marker or contour. Trees and branches have none."""
        return self.items[0] if self.items and isinstance(self.items[0], str) and self.items[0] != "|" else ""

    @property
    def properties(self) -> set[str]:
        return {item.head.lower() for item in self.items if isinstance(item, _Block)}


def read_asc(content: bytes) -> Tracing:
    """Read and repair one ASC file. Spines and markers are not cable."""
    text = to_text(content)
    outlines, contours = [], []
    points: list[_Point] = []
    kinds: list[int] = []
    parents: list[int] = []
    skipped = 0
    for block in _parse(text):
        is_named = block.head.startswith('"')
        name = block.head.strip('"')
        if (block.head and not is_named) or "font" in block.properties:
            skipped += _is_marker(block)
        elif is_named or "cellbody" in block.properties:
            drawn = np.array([_point(*item) for item in block.items if isinstance(item, tuple)])
            if len(drawn) and ("cellbody" in block.properties or _SOMA_NAME.search(name)):
                outlines.append(drawn)
            elif len(drawn):
                role = next((role for role, pattern in _ROLES.items() if pattern.search(name)), "other")
                contours.append(Contour(name, role, drawn[:, :3]))
        else:
            skipped += _read_tree(block, points, parents)
            kind = next((kind for word, kind in _KINDS.items() if word in block.properties), UNDEFINED)
            kinds += [kind] * (len(points) - len(kinds))
    if not points and not outlines:
        last = text.rstrip("\n").count("\n") + 1
        raise InputError(f"line {last}: the file is empty: it ends without a cell body or a tree. Export it again.")

    rows, parent = np.array(points).reshape(-1, 4), np.array(parents, np.int32)
    repairs = []
    if outlines:
        soma = _choose_outline(outlines, rows[parent < 0, :3])
        rows = np.concatenate([soma, rows])
        parent = np.concatenate([np.arange(-1, len(soma) - 1), np.where(parent < 0, 0, parent + len(soma))])
        kinds = [SOMA] * len(soma) + kinds
        contours += [Contour("cell body", "other", outline[:, :3]) for outline in outlines if outline is not soma]
        if len(outlines) > 1:
            repairs.append(f"made one soma of {len(outlines)} contours: the widest where the neurites start")
    notes = [f"{count_of(skipped, 'spine or marker block')} not counted as cable"] if skipped else []
    arrays = rows[:, :3], rows[:, 3], np.array(kinds, np.int8), parent.astype(np.int32)
    return repair(Tracing(*arrays, tuple(contours), tuple(repairs), tuple(notes)), has_outline=True)


def _parse(text: str) -> Iterator[_Block]:
    """The outermost blocks."""
    unclosed = [_Block(1)]
    line, size = 1, 0
    for match in _TOKEN.finditer(text):
        token = match.lastgroup
        if token == "end":
            line += 1
        elif token != "comment":
            size += 1
            if size > MAX_POINTS:
                raise InputError(f"line {line}: more than the limit of {MAX_POINTS:,} points and words. Resample it.")
            if token == "open":
                unclosed.append(_Block(line, match.group() == "<"))
            elif len(unclosed) == 1:
                if match.group() != "\x1a":
                    raise InputError(
                        f"line {line}: {match.group()[:30]!r} stands outside all brackets. "
                        "Check the brackets above it, and that this is a Neurolucida text file."
                    )
            elif token == "close":
                block = unclosed.pop()
                if len(unclosed) == 1:
                    yield block
                else:
                    unclosed[-1].items.append(block)
            else:
                unclosed[-1].items.append((match.group(), line) if token == "point" else match.group())
    if len(unclosed) > 1:
        raise InputError(f"line {unclosed[-1].line}: this bracket is never closed. The file may be cut short.")


def _point(written: str, line: int) -> _Point:
    """`(x y z diameter)`, perhaps followed by the name of a serial section."""
    fields = written[1:-1].replace(", ", " ").split()
    fields = fields[0].split(",") if len(fields) == 1 else [text.replace(",", ".") for text in fields]
    try:
        x, y, z, diameter = map(float, [*fields, "0"][:4])
    except ValueError:
        x = y = z = diameter = math.nan
    if not math.isfinite(x + y + z + diameter):
        raise InputError(f"line {line}: {written[:60]!r} is not a point of the form (x y z diameter). Correct it.")
    return x, y, z, diameter / 2


def _read_tree(tree: _Block, points: list[_Point], parents: list[int]) -> int:
    """Append a tree's points and their parents, and count the spines and markers on it."""
    skipped = 0
    waiting = [(tree, -1)]
    while waiting:
        block, fork = waiting.pop()
        last = fork
        for item in block.items:
            if isinstance(item, tuple):
                point = _point(*item)
                if last != fork or fork < 0 or point[:3] != points[fork][:3]:  # a branch may repeat its fork
                    points.append(point)
                    parents.append(last)
                    last = len(points) - 1
            elif isinstance(item, str):
                last = fork if item == "|" else last
            elif item.is_spine or _is_marker(item):
                skipped += 1
            elif _is_broken_point(item):
                raise InputError(f"line {item.line}: this is not a point of the form (x y z diameter). Correct it.")
            elif not item.head or "|" in item.items:
                waiting.append((item, last))
    return skipped


def _is_marker(block: _Block) -> bool:
    has_points = any(isinstance(item, tuple) for item in block.items)
    return has_points and block.head.lower() not in ("", "color") and "|" not in block.items


def _is_broken_point(block: _Block) -> bool:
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
