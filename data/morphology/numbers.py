"""Lines of text to numbers, in one compiled pass that keeps line numbers."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

COLUMNS = 7
_LF, _HASH, _PLUS, _MINUS, _ZERO, _NINE, _LOWER_E, _UPPER_E, _POINT, _COMMA = b"\n#+-09eE.,"
_POWERS = 10.0 ** np.arange(23)  # those that a float holds exactly


def scan(text: bytes, separators: bytes, most_rows: int) -> tuple[NDArray[np.float64], NDArray[np.int32], int, int]:
    """Read the first seven fields of each line of `text`, which must end in a line feed. `#` starts a comment.

    Returns the rows (NaN for a field that is absent or no number), their line numbers, and the first lines that use a
    decimal point and a decimal comma (0 if none does). Stops after `most_rows`.
    """
    is_separator = np.zeros(256, bool)
    is_separator[list(separators)] = True
    return _scan(np.frombuffer(text, np.uint8), is_separator, most_rows)


@njit(cache=True)
def _scan(
    text: NDArray[np.uint8], is_separator: NDArray[np.bool_], most_rows: int
) -> tuple[NDArray[np.float64], NDArray[np.int32], int, int]:
    rows = np.empty((most_rows, COLUMNS))
    lines = np.empty(most_rows, np.int32)
    at = row = line = point_line = comma_line = 0
    while at < len(text) and row < most_rows:
        line += 1
        column = 0
        while column < COLUMNS:
            while is_separator[text[at]]:
                at += 1
            if text[at] == _LF or text[at] == _HASH:
                break

            sign = -1.0 if text[at] == _MINUS else 1.0
            if text[at] == _MINUS or text[at] == _PLUS:
                at += 1
            start, value, power = at, 0.0, 0
            while _ZERO <= text[at] <= _NINE:
                value = value * 10 + (text[at] - _ZERO)
                at += 1
            digits = at - start
            if (text[at] == _POINT or text[at] == _COMMA) and not is_separator[text[at]]:
                if text[at] == _POINT and point_line == 0:
                    point_line = line
                if text[at] == _COMMA and comma_line == 0:
                    comma_line = line
                at += 1
                while _ZERO <= text[at] <= _NINE:
                    value = value * 10 + (text[at] - _ZERO)
                    power -= 1
                    digits += 1
                    at += 1
            if digits and (text[at] == _LOWER_E or text[at] == _UPPER_E):
                at += 1
                direction = -1 if text[at] == _MINUS else 1
                if text[at] == _MINUS or text[at] == _PLUS:
                    at += 1
                start, exponent = at, 0
                while _ZERO <= text[at] <= _NINE:
                    exponent = min(exponent * 10 + (text[at] - _ZERO), 9999)
                    at += 1
                power += direction * exponent
                digits = at - start
            while not (is_separator[text[at]] or text[at] == _LF or text[at] == _HASH):
                digits = 0
                at += 1

            factor = _POWERS[abs(power)] if abs(power) < len(_POWERS) else 10.0 ** abs(power)
            rows[row, column] = sign * (value / factor if power < 0 else value * factor) if digits else np.nan
            column += 1
        if column:
            rows[row, column:] = np.nan
            lines[row] = line
            row += 1
        while text[at] != _LF:
            at += 1
        at += 1
    return rows[:row], lines[:row], point_line, comma_line
