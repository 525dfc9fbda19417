"""A reconstruction, as every analysis sees it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

SOMA, AXON, BASAL, APICAL = 1, 2, 3, 4


class Tree(NamedTuple):
    """Points in µm with +y towards the pia. A parent comes before its children; a root's parent is -1."""

    xyz: NDArray[np.float64]
    radius: NDArray[np.float64]
    kind: NDArray[np.int8]
    parent: NDArray[np.int32]
