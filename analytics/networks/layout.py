"""Where nodes are drawn."""

import numpy as np
from numpy.typing import NDArray


def positions(count: int) -> NDArray[np.float64]:
    """Clockwise on the unit circle, ending at the top. One layout for all graphs lets the eye compare them."""
    angles = 2 * np.pi * np.arange(1, count + 1) / count + (np.pi / 2 if count == 2 else 0.0)
    return np.column_stack([np.sin(angles), np.cos(angles)])
