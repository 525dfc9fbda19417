"""From a file's frame to Petilla's: µm, +y towards the pia, z through the slice."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from analytics.errors import AnalysisError
from analytics.morphometrics import soma
from analytics.tree import Tree

MOST_SHRINKAGE = 0.95
# Rotations, never mirror images, that take the named axis to +y.
UPWARD = {
    "y": ((1, 0, 0), (0, 1, 0), (0, 0, 1)),
    "-y": ((-1, 0, 0), (0, -1, 0), (0, 0, 1)),
    "x": ((0, -1, 0), (1, 0, 0), (0, 0, 1)),
    "-x": ((0, 1, 0), (-1, 0, 0), (0, 0, 1)),
    "z": ((1, 0, 0), (0, 0, 1), (0, -1, 0)),
    "-z": ((1, 0, 0), (0, 0, -1), (0, 1, 0)),
}


@dataclass(frozen=True)
class Transform:
    """How one cell is set upright.

    `up` is the file's axis that points to the pia, `scale` µm per unit of the file, `shrinkage` the share of its
    thickness (the file's z) that the slice lost, and `turn` degrees anticlockwise about the soma, applied last.
    """

    up: str = "y"
    scale: float = 1.0
    shrinkage: float = 0.0
    turn: float = 0.0

    def __post_init__(self) -> None:
        if self.up not in UPWARD:
            raise AnalysisError(f"The upward axis is one of {', '.join(UPWARD)}, not {self.up!r}.")
        if not 1e-9 <= self.scale <= 1e9:
            raise AnalysisError(f"The scale is µm per unit of the file, from 1e-9 to 1e9, not {self.scale:g}.")
        if not 0 <= self.shrinkage <= MOST_SHRINKAGE:
            raise AnalysisError(
                f"The shrinkage is the share of thickness that the slice lost, from 0 to {MOST_SHRINKAGE}, "
                f"not {self.shrinkage:g}. A slice cut at 300 µm and mounted at 225 µm has 0.25."
            )
        if not math.isfinite(self.turn):
            raise AnalysisError(f"The turn is a number of degrees, not {self.turn:g}.")

    def apply(self, tree: Tree) -> Tree:
        """The tree in Petilla's frame. Radii are scaled, but not stretched for shrinkage."""
        return tree._replace(xyz=self.move(tree.xyz, tree), radius=tree.radius * self.scale)

    def move(self, xyz: NDArray[np.float64], tree: Tree) -> NDArray[np.float64]:
        """Points that were drawn in the same frame as the untransformed `tree`, such as a contour's."""
        upright = np.array(UPWARD[self.up]) * [1, 1, 1 / (1 - self.shrinkage)] * self.scale
        moved = xyz @ upright.T
        if self.turn % 360 == 0:
            return moved
        cos, sin = (round(function(math.radians(self.turn)), 15) for function in (math.cos, math.sin))
        pivot = upright @ soma.centre(tree)
        return (moved - pivot) @ np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]]) + pivot
