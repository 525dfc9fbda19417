"""The brackets, words and points of a Neurolucida text file, before any meaning is given to them."""

import re
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

import numpy as np

from data.errors import InputError
from data.morphology.numbers import scan
from data.morphology.tracing import MAX_POINTS

_POINT = re.compile(r'\([ \t]*([-+.0-9][^()<>|;"\n]*)\)\s*(?:;.*\s*)*')
_TOKEN = re.compile(
    rf"\s*+(?:(?P<points>(?:{_POINT.pattern}){{1,1000}})|;.*|(?P<open>[(<])|(?P<close>[)>])"
    r'|(?P<word>"[^"\n]*"|\||[^\s()<>|;\x1a]+)|\x1a|$)'
)
NO_POINT = "this is not a point of the form (x y z diameter). Correct it."


class Run(NamedTuple):
    """Points that follow each other: where the first stands in the text, and their rows in the file's table."""

    offset: int
    rows: range


@dataclass(slots=True)
class Block:
    """What stands between two brackets: words, runs of points and further blocks."""

    offset: int
    is_spine: bool = False
    items: list["str | Run | Block"] = field(default_factory=list)

    @property
    def head(self) -> str:
        """The word that opens a property, marker or contour. Trees and branches have none."""
        return self.items[0] if self.items and isinstance(self.items[0], str) and self.items[0] != "|" else ""

    @property
    def properties(self) -> set[str]:
        return {item.head.lower() for item in self.items if isinstance(item, Block)}


class AscFile:
    """The outermost blocks of a text, and a table of `x, y, z, radius` for all that looks like a point in it."""

    def __init__(self, text: str) -> None:
        self._text = text
        self.blocks, written = self._parse()
        numbers = "\n".join(point if " " in point or "\t" in point else point.replace(",", " ") for point in written)
        self.table = scan(numbers.replace(", ", " ").encode() + b"\n", b" \t", len(written))[0][:, :4] * [1, 1, 1, 0.5]
        self._is_sound = np.isfinite(self.table[:, :3].sum(axis=1)).tolist()

    def error(self, offset: int, problem: str) -> InputError:
        line = self._text.count("\n", 0, offset) + 1
        return InputError(f"line {line}: {problem}")

    def rows(self, run: Run) -> range:
        """The rows of a run that is to be used."""
        if not all(sound := self._is_sound[run.rows.start : run.rows.stop]):
            wrong = next(islice(_POINT.finditer(self._text, run.offset), sound.index(False), None))
            raise self.error(wrong.start(), NO_POINT)
        return run.rows

    def _parse(self) -> tuple[list[Block], list[str]]:
        blocks: list[Block] = []
        unclosed: list[Block] = []
        written: list[str] = []
        for count, match in enumerate(_TOKEN.finditer(self._text)):
            if max(count, len(written)) > MAX_POINTS:
                raise self.error(match.end(), f"more than the limit of {MAX_POINTS:,} points. Resample the cell.")
            if not (kind := match.lastgroup):
                continue
            token, offset = match[kind], match.start(kind)
            if kind == "open":
                block = Block(offset, token == "<")
                (unclosed[-1].items if unclosed else blocks).append(block)
                unclosed.append(block)
            elif not unclosed:
                advice = "Check the brackets above it, and that this is a Neurolucida text file."
                raise self.error(offset, f"{token[:30]!r} stands outside all brackets. {advice}")
            elif kind == "close":
                unclosed.pop()
            elif kind == "word":
                unclosed[-1].items.append(token)
            else:
                first = len(written)
                written += _POINT.findall(token)
                unclosed[-1].items.append(Run(offset, range(first, len(written))))
        if unclosed:
            raise self.error(unclosed[-1].offset, "this bracket is never closed. The file may be cut short.")
        return blocks, written
