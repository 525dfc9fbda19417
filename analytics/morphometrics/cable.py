"""Compiled passes over an arbor's pieces. Piece i runs from point i − 1 to point i, and counts if it has length."""

import numpy as np
from numba import njit

from analytics.morphometrics.arbor import Floats, Indices

MOST_SAMPLES = 1024  # of one piece, however long


@njit(cache=True)
def shells(xyz: Floats, length: Floats, axes: Floats, step: float, count: int) -> tuple[Floats, Floats]:
    """Length in each of `count` shells around the origin, the last one open, and crossings of their outer spheres.

    Distance counts the `axes` that are 1, so (1, 0, 1) makes cylinders and (1, 0, 0) slabs.
    """
    inside, crossings = np.zeros(count), np.zeros(count)
    for i in range(1, len(length)):
        if length[i] == 0:
            continue
        # The squared distance at share t of the piece is a t² + 2 b t + near.
        a = b = near = far = 0.0
        for axis in range(3):
            start, end = xyz[i - 1, axis] * axes[axis], xyz[i, axis] * axes[axis]
            a, b, near, far = a + (end - start) ** 2, b + start * (end - start), near + start * start, far + end * end
        inner = int(min(np.sqrt(min(near, far)) / step, count - 1))
        outer = int(min(np.sqrt(max(near, far)) / step, count - 1))
        for shell in range(inner, outer):
            crossings[shell] += 1
        if 0 < -b < a:
            inner = int(min(np.sqrt(max(near - b * b / a, 0.0)) / step, outer))
        counted = 0.0
        for shell in range(inner, outer):
            root = np.sqrt(max(b * b - a * (near - ((shell + 1) * step) ** 2), 0.0))
            within = max(min((root - b) / a, 1.0) - max((-root - b) / a, 0.0), counted) if a > 0 else counted
            inside[shell] += (within - counted) * length[i]
            counted = within
        inside[outer] += (1 - counted) * length[i]
    return inside, crossings


@njit(cache=True)
def length_beyond(xyz: Floats, length: Floats, sign: float, levels: Floats) -> Floats:
    """Length of cable whose height, times `sign`, exceeds each level."""
    result = np.zeros(len(levels))
    for i in range(1, len(length)):
        low, high = min(sign * xyz[i - 1, 1], sign * xyz[i, 1]), max(sign * xyz[i - 1, 1], sign * xyz[i, 1])
        for k, level in enumerate(levels):
            if low > level:
                result[k] += length[i]
            elif high > level:
                result[k] += length[i] * (high - level) / (high - low)
    return result


@njit(cache=True)
def moments(xyz: Floats, length: Floats) -> tuple[Floats, Floats]:
    """Centre of mass and covariance of the cable, as a uniform wire."""
    total, first, second = 0.0, np.zeros(3), np.zeros((3, 3))
    for i in range(1, len(length)):
        total += length[i]
        for j in range(3):
            middle, step = (xyz[i, j] + xyz[i - 1, j]) / 2, xyz[i, j] - xyz[i - 1, j]
            first[j] += length[i] * middle
            for k in range(3):
                product = middle * (xyz[i, k] + xyz[i - 1, k]) / 2 + step * (xyz[i, k] - xyz[i - 1, k]) / 12
                second[j, k] += length[i] * product
    for j in range(3):
        first[j] /= total
        for k in range(j + 1):
            second[j, k] = second[k, j] = second[j, k] / total - first[j] * first[k]
    return first, second


@njit(cache=True)
def boxes(xyz: Floats, length: Floats, corner: Floats, side: float, shape: Indices) -> int:
    """How many cubes of a grid hold cable, which is sampled at most a quarter of a cube apart."""
    is_held = np.zeros(shape[0] * shape[1] * shape[2], np.bool_)
    held, scale = 0, 1 / side
    for i in range(1, len(length)):
        samples = int(np.ceil(4 * length[i] * scale))
        for k in range(samples):
            share, box = (k + 0.5) / samples, 0
            for axis in range(3):
                place = xyz[i - 1, axis] + share * (xyz[i, axis] - xyz[i - 1, axis])
                box = box * shape[axis] + min(max(int((place - corner[axis]) * scale), 0), shape[axis] - 1)
            held += not is_held[box]
            is_held[box] = True
    return held


@njit(cache=True)
def deposit(xyz: Floats, length: Floats, step: float, rows: int, columns: int) -> Floats:
    """Length on a grid of height (0 in the middle row) by distance to either side, shared linearly between knots.

    Cable beyond the grid goes to its edge.
    """
    grid = np.zeros((rows, columns))
    for i in range(1, len(length)):
        samples = int(min(np.ceil(5 * length[i] / step), MOST_SAMPLES))
        for k in range(samples):
            share, weight = (k + 0.5) / samples, length[i] / samples
            x = min(abs(xyz[i - 1, 0] + share * (xyz[i, 0] - xyz[i - 1, 0])) / step, columns - 1)
            y = min(max((xyz[i - 1, 1] + share * (xyz[i, 1] - xyz[i - 1, 1])) / step + rows // 2, 0), rows - 1)
            row, column = min(int(y), rows - 2), min(int(x), columns - 2)
            up, out = y - row, x - column
            grid[row, column] += weight * (1 - up) * (1 - out)
            grid[row, column + 1] += weight * (1 - up) * out
            grid[row + 1, column] += weight * up * (1 - out)
            grid[row + 1, column + 1] += weight * up * out
    return grid


@njit(cache=True)
def sectors(xyz: Floats, length: Floats, count: int) -> Floats:
    """Length by the angle from straight up at which each piece's middle is seen. One on a border is shared."""
    borders = np.cos(np.arange(count + 1) * np.pi / count)
    result = np.zeros(count)
    for i in range(1, len(length)):
        x, y, z = xyz[i, 0] + xyz[i - 1, 0], xyz[i, 1] + xyz[i - 1, 1], xyz[i, 2] + xyz[i - 1, 2]
        cosine = y / max(np.sqrt(x * x + y * y + z * z), 1e-300)
        upper = lower = 0
        for k in range(1, count):
            upper += cosine < borders[k] - 1e-9
            lower += cosine < borders[k] + 1e-9
        result[upper] += length[i] / 2
        result[lower] += length[i] / 2
    return result
