"""The cable sampled at even steps, and what is measured on that, so that it matters little how finely it was traced."""

from typing import NamedTuple

import numpy as np
from numba import njit

from analytics.morphometrics.arbor import Arbor, Floats, Indices

MOST_SAMPLES = 1_000_000  # of one arbor: beyond this the step grows
QUANTILE_BINS = 1023


class Samples(NamedTuple):
    """The middles of the equal stretches into which each segment is cut."""

    xyz: Floats
    weight: Floats  # the stretch's length
    segment: Indices


def resample(arbor: Arbor, step: float) -> Samples:
    """Stretches of at most `step` µm."""
    step = max(step, arbor.total / MOST_SAMPLES)
    counts = np.ceil(arbor.segment_length / step * (1 - 1e-9)).astype(np.int64)
    return Samples(*_resample(arbor.xyz, arbor.length, arbor.offset, arbor.segment_length, counts, counts.sum()))


@njit(cache=True, error_model="numpy")
def _resample(
    xyz: Floats, length: Floats, offset: Indices, segment_length: Floats, counts: Indices, n: int
) -> tuple[Floats, Floats, Indices]:
    points, weight, segment = np.empty((n, 3)), np.empty(n), np.empty(n, np.int64)
    filled = 0
    for s, count in enumerate(counts):
        stretch, i, walked = segment_length[s] / count, offset[s] + 1, 0.0
        for k in range(count):
            target = (k + 0.5) * stretch
            while walked + length[i] < target:
                walked += length[i]
                i += 1
            share = (target - walked) / length[i]
            for axis in range(3):
                points[filled, axis] = xyz[i - 1, axis] + share * (xyz[i, axis] - xyz[i - 1, axis])
            weight[filled], segment[filled] = stretch, s
            filled += 1
    return points, weight, segment


@njit(cache=True, error_model="numpy")
def boxes(xyz: Floats, corner: Floats, side: float, shape: Indices) -> int:
    """How many cubes of a grid hold a sample."""
    is_held = np.zeros(shape[0] * shape[1] * shape[2], np.bool_)
    held, scale = 0, 1 / side
    for i in range(len(xyz)):
        box = 0
        for axis in range(3):
            box = box * shape[axis] + min(max(int((xyz[i, axis] - corner[axis]) * scale), 0), shape[axis] - 1)
        held += not is_held[box]
        is_held[box] = True
    return held


@njit(cache=True, error_model="numpy")
def deposit(xyz: Floats, weight: Floats, step: float, rows: int, columns: int) -> Floats:
    """Length on a grid of height (0 in the middle row) by distance to either side, shared linearly between knots.

    Cable beyond the grid goes to its edge.
    """
    grid = np.zeros((rows, columns))
    for i, length in enumerate(weight):
        x, y = min(abs(xyz[i, 0]) / step, columns - 1), min(max(xyz[i, 1] / step + rows // 2, 0), rows - 1)
        row, column = min(int(y), rows - 2), min(int(x), columns - 2)
        up, out = y - row, x - column
        grid[row, column] += length * (1 - up) * (1 - out)
        grid[row, column + 1] += length * (1 - up) * out
        grid[row + 1, column] += length * up * (1 - out)
        grid[row + 1, column + 1] += length * up * out
    return grid


@njit(cache=True, error_model="numpy")
def sectors(xyz: Floats, weight: Floats, borders: Floats) -> Floats:
    """Length between `borders`, the falling cosines of angles from straight up. Length on a border is shared."""
    result = np.zeros(len(borders) + 1)
    for i, length in enumerate(weight):
        cosine = xyz[i, 1] / max(np.sqrt(xyz[i, 0] ** 2 + xyz[i, 1] ** 2 + xyz[i, 2] ** 2), 1e-300)
        upper = lower = 0
        for k in range(len(borders)):
            upper += cosine + 1e-9 < borders[k]
            lower += cosine - 1e-9 < borders[k]
        result[upper] += length / 2
        result[lower] += length / 2
    return result


@njit(cache=True, error_model="numpy")
def quantiles(values: Floats, weight: Floats, shares: Floats) -> Floats:
    """Weighted quantiles, from a fine histogram. One that falls in an empty stretch lies in its middle."""
    low, high, total = values[0], values[0], 0.0
    for i, value in enumerate(values):
        low, high, total = min(low, value), max(high, value), total + weight[i]
    bins, scale = np.zeros(QUANTILE_BINS), QUANTILE_BINS / max(high - low, 1e-12)
    for i, value in enumerate(values):
        bins[min(int((value - low) * scale), QUANTILE_BINS - 1)] += weight[i]
    result = np.zeros(len(shares))
    for nudge in (-1e-10, 1e-10):
        filled, b = 0.0, 0
        for k, share in enumerate(shares):
            while filled + bins[b] < (share + nudge) * total:
                filled += bins[b]
                b += 1
            result[k] += (low + (b + (share * total - filled) / bins[b]) / scale) / 2
    return result


@njit(cache=True, error_model="numpy")
def spread_beyond(xyz: Floats, weight: Floats, sign: float, level: float) -> tuple[float, float]:
    """Length whose height, times `sign`, reaches `level`; and its standard deviation along x."""
    total = first = second = 0.0
    for i, length in enumerate(weight):
        if sign * xyz[i, 1] >= level:
            total, first, second = total + length, first + length * xyz[i, 0], second + length * xyz[i, 0] ** 2
    return total, np.sqrt(max(second / total - (first / total) ** 2, 0.0)) if total > 0 else np.nan


@njit(cache=True, error_model="numpy")
def curvature(xyz: Floats, weight: Floats, segment: Indices) -> float:
    """Degrees turned per µm, over the samples that have a neighbour on either side in their segment."""
    turned = walked = 0.0
    for i in range(1, len(weight) - 1):
        if segment[i - 1] == segment[i + 1]:
            dot = before = after = 0.0
            for axis in range(3):
                a, b = xyz[i, axis] - xyz[i - 1, axis], xyz[i + 1, axis] - xyz[i, axis]
                dot, before, after = dot + a * b, before + a * a, after + b * b
            if before * after > 0:
                turned += np.arccos(min(max(dot / np.sqrt(before * after), -1.0), 1.0))
                walked += weight[i]
    return np.degrees(turned) / walked


@njit(cache=True, error_model="numpy")
def crowding(xyz: Floats, weight: Floats, side: float) -> float:
    """The mean, over the cable, of the length in its own cube, on a grid with a cube centred on the origin."""
    length = {}
    held, run = (0, 0, 0), 0.0
    length[held] = 0.0
    total = squares = 0.0
    for i in range(len(weight)):
        cube = (round(xyz[i, 0] / side), round(xyz[i, 1] / side), round(xyz[i, 2] / side))
        if cube != held:
            length[held] = length.get(held, 0.0) + run
            held, run = cube, 0.0
        run += weight[i]
    length[held] = length.get(held, 0.0) + run
    for inside in length.values():
        total, squares = total + inside, squares + inside * inside
    return squares / total
