"""The SWC reader. Its errors name the line; the caller names the file."""

import re

import numpy as np
from numpy.typing import NDArray

from data.errors import InputError
from data.morphology.numbers import COLUMNS, scan
from data.morphology.repair import repair
from data.morphology.tracing import MAX_POINTS, SOMA, UNDEFINED, Tracing, to_text
from data.morphology.walks import find_cycle
from data.plurals import counted

_NAMES = ("id", "type", "x", "y", "z", "radius", "parent")
_ID, _TYPE, _RADIUS, _PARENT = 0, 1, 5, 6
_BLANKS = b' \t;"\x0b\x0c\x1a\xc2\xa0'  # the last two make a no-break space
_FIRST_ROW = re.compile(rb'^[ \t"]*[0-9][^\n#]*', re.MULTILINE)
_HEADING = re.compile(rb'^[ \t"]*([a-z_.]+[ \t,;"]+){2}x[ \t,;"]+y[ \t,;"]+z\b.*', re.IGNORECASE | re.MULTILINE)
_UNKNOWN = {"na", "nan", "none", "null"}


def read_swc(content: bytes) -> Tracing:
    """Read and repair one SWC file."""
    text = _plain_lines(content)
    separators = _separators(text)
    most_rows = min(int(np.count_nonzero(np.frombuffer(text, np.uint8) == ord("\n"))), MAX_POINTS + 1)
    rows, lines, point_line, comma_line = scan(text, separators, most_rows)
    if not len(rows):
        raise InputError(f"line {most_rows}: the file is empty: it ends without a single point. Export the cell again.")
    if len(rows) > MAX_POINTS:
        raise InputError(f"line {lines[-1]}: more than the limit of {MAX_POINTS:,} points. Resample the cell.")
    _check_numbers(rows, lines, text, separators)
    if point_line and comma_line:
        raise InputError(
            f"line {comma_line} has a comma in a number and line {point_line} a decimal point, so the comma may mark "
            "decimals or thousands. Save the file with one decimal mark and no thousands separators."
        )

    repairs = ["read decimal commas as decimal points"] if comma_line else []
    kind = rows[:, _TYPE]
    if (odd := (kind < 0) | (kind > np.iinfo(np.int8).max)).any():
        repairs.append(f"made {counted(odd.sum(), 'point')} with a type outside 0 to 127 undefined")
        kind = np.where(odd, UNDEFINED, kind)
    parent = _parent_rows(rows[:, _ID], rows[:, _PARENT], lines, repairs)
    while len(cycle := find_cycle(parent)):
        if len(cycle) < 3 or (kind[cycle] != SOMA).any():
            raise InputError(
                f"line {lines[cycle.min()]}: point {rows[cycle.min(), _ID]:.0f} is its own ancestor (a cycle of "
                f"{counted(len(cycle), 'point')}). Correct its parent, or make it a root with parent -1."
            )
        parent[cycle.min()] = -1
        repairs.append("opened the closed ring of soma points")
    return repair(Tracing(rows[:, 2:5], rows[:, _RADIUS], kind.astype(np.int8), parent, repairs=tuple(repairs)))


def _plain_lines(content: bytes) -> bytes:
    """UTF-8 with every line ended by a line feed, and a row of column names blanked."""
    text = to_text(content).encode()
    first = _FIRST_ROW.search(text)
    if heading := _HEADING.search(text, 0, first.start() if first else 0):
        text = text[: heading.start()] + text[heading.end() :]
    return text if text.endswith(b"\n") else text + b"\n"


def _separators(text: bytes) -> bytes:
    """Commas separate fields unless the first row has all its fields without them."""
    first = _FIRST_ROW.search(text)
    fields = _fields(first.group(), _BLANKS) if first else []
    return _BLANKS if len(fields) >= COLUMNS and "," not in fields[0][-1] + fields[1] else _BLANKS + b","


def _fields(line: bytes, separators: bytes) -> list[str]:
    spaced = line.partition(b"#")[0].translate(bytes.maketrans(separators, b" " * len(separators)))
    return [field.decode(errors="replace") for field in spaced.split(maxsplit=COLUMNS)]


def _check_numbers(rows: NDArray[np.float64], lines: NDArray[np.int32], text: bytes, separators: bytes) -> None:
    """Refuse the first field that is not what SWC has there. A radius may be marked as unknown."""
    wrong = ~np.isfinite(rows)
    for column in (_ID, _TYPE, _PARENT):
        wrong[:, column] |= rows[:, column] != np.floor(rows[:, column])
    if not wrong.any():
        return
    written = text.split(b"\n", lines[-1])
    for row, column in np.argwhere(wrong):
        fields = _fields(written[lines[row] - 1], separators)
        if len(fields) < COLUMNS:
            raise InputError(
                f"line {lines[row]}: {counted(len(fields), 'field')} where SWC has 7 ({', '.join(_NAMES)}). "
                "Complete the line, or start it with # if it is a comment."
            )
        if column != _RADIUS or fields[column].lower() not in _UNKNOWN:
            wanted = "a whole number" if column in (_ID, _TYPE, _PARENT) else "a number"
            raise InputError(
                f"line {lines[row]}: the {_NAMES[column]} {fields[column][:30]!r} is not {wanted}. "
                "Correct it, or start the line with # if it is a comment."
            )


def _parent_rows(
    ids: NDArray[np.float64], parents: NDArray[np.float64], lines: NDArray[np.int32], repairs: list[str]
) -> NDArray[np.int32]:
    """Each point's parent as a row number."""
    by_id = np.argsort(ids, kind="stable")
    known = ids[by_id]
    if len(twice := np.flatnonzero(known[1:] == known[:-1])):
        first, second = by_id[twice[0] : twice[0] + 2]
        raise InputError(
            f"line {lines[second]}: the id {ids[second]:.0f} is already used on line {lines[first]}. "
            "Give each point its own id, and each cell its own file."
        )
    place = np.minimum(np.searchsorted(known, parents), len(known) - 1)
    is_found = known[place] == parents
    if len(orphans := np.flatnonzero(~is_found & (parents > 0))):
        row = orphans[0]
        raise InputError(
            f"line {lines[row]}: the parent {parents[row]:.0f} of point {ids[row]:.0f} is missing from the file. "
            "Restore that point, or make this one a root with parent -1."
        )
    if (~is_found & (parents == 0)).any():
        repairs.append("read parent 0 as no parent")
    return np.where(is_found, by_id[place], -1).astype(np.int32)
