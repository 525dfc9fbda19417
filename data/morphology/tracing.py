"""What the readers share."""

import json
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

UNDEFINED, SOMA, AXON, BASAL, APICAL = 0, 1, 2, 3, 4
MAX_POINTS = 2_000_000


class Contour(NamedTuple):
    """A line drawn beside the cell. Its role is `pia`, `white_matter` or `other`."""

    name: str
    role: str
    xyz: NDArray[np.float64]


class Tracing(NamedTuple):
    """Points in the file's own frame and units, depth first from the soma. A root's parent is -1.

    `repairs` say what was changed, `notes` what is unusual but was left alone.
    """

    xyz: NDArray[np.float64]
    radius: NDArray[np.float64]
    kind: NDArray[np.int8]
    parent: NDArray[np.int32]
    contours: tuple[Contour, ...] = ()
    repairs: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()


def to_text(content: bytes) -> str:
    """The file with line feeds. Only names and comments can be other than ASCII, so a wrong letter moves no point."""
    text = content.decode(json.detect_encoding(content), errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
