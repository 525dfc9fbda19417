"""Compiled passes over an arbor's pieces. Piece i runs from point i − 1 to point i, and counts if it has length."""

import numpy as np
from numba import njit

from analytics.morphometrics.arbor import Floats


@njit(cache=True, error_model="numpy")
def shells(xyz: Floats, length: Floats, axes: Floats, step: float, count: int) -> tuple[Floats, Floats]:
    """Length in each of `count` shells around the origin, the last one open, and crossings of their outer spheres.

    Distance counts the `axes` that are 1, so (1, 0, 1) makes cylinders and (1, 0, 0) slabs.
    """
    inside, crossings = np.zeros(count), np.zeros(count)
    far, far_shell = 0.0, 0
    for i in range(len(length)):
        x, y, z = xyz[i, 0] * axes[0], xyz[i, 1] * axes[1], xyz[i, 2] * axes[2]
        near, near_shell, far = far, far_shell, x * x + y * y + z * z
        far_shell = int(min(np.sqrt(far) / step, count - 1))
        if length[i] == 0:
            continue
        # The squared distance at share t of the piece is a t² + 2 b t + near.
        a = (x - xyz[i - 1, 0] * axes[0]) ** 2 + (y - xyz[i - 1, 1] * axes[1]) ** 2 + (z - xyz[i - 1, 2] * axes[2]) ** 2
        b = (far - near - a) / 2
        inner, outer = min(near_shell, far_shell), max(near_shell, far_shell)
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


@njit(cache=True, error_model="numpy")
def length_beyond(xyz: Floats, length: Floats, sign: float, levels: Floats) -> Floats:
    """Length of cable whose height, times `sign`, exceeds each of the rising `levels`."""
    result = np.zeros(len(levels))
    for i in range(1, len(length)):
        low, high = min(sign * xyz[i - 1, 1], sign * xyz[i, 1]), max(sign * xyz[i - 1, 1], sign * xyz[i, 1])
        for k in range(len(levels)):
            if high <= levels[k]:
                break
            result[k] += length[i] if low >= levels[k] else length[i] * (high - levels[k]) / (high - low)
    return result


@njit(cache=True, error_model="numpy")
def moments(xyz: Floats, length: Floats) -> tuple[float, ...]:
    """Means over the cable, as a uniform wire, of x, y, z, x², y², z², xy and y³."""
    total = sx = sy = sz = sxx = syy = szz = sxy = syyy = 0.0
    for i in range(1, len(length)):
        dx, dy, dz = xyz[i, 0] - xyz[i - 1, 0], xyz[i, 1] - xyz[i - 1, 1], xyz[i, 2] - xyz[i - 1, 2]
        x, y, z, w = xyz[i, 0] - dx / 2, xyz[i, 1] - dy / 2, xyz[i, 2] - dz / 2, length[i]
        total, sx, sy, sz = total + w, sx + w * x, sy + w * y, sz + w * z
        sxx, syy = sxx + w * (x * x + dx * dx * (1 / 12)), syy + w * (y * y + dy * dy * (1 / 12))
        szz, sxy = szz + w * (z * z + dz * dz * (1 / 12)), sxy + w * (x * y + dx * dy * (1 / 12))
        syyy += w * y * (y * y + dy * dy / 4)
    return sx / total, sy / total, sz / total, sxx / total, syy / total, szz / total, sxy / total, syyy / total


@njit(cache=True, error_model="numpy")
def fan_in_length(xyz: Floats, length: Floats) -> float:
    """Length once each point is mapped to its distance from the vertical axis, and its height."""
    total = out = 0.0
    for i, piece in enumerate(length):
        before, out = out, np.sqrt(xyz[i, 0] ** 2 + xyz[i, 2] ** 2)
        if piece > 0:
            total += np.sqrt((out - before) ** 2 + (xyz[i, 1] - xyz[i - 1, 1]) ** 2)
    return total


@njit(cache=True)
def vertical_lengths(xyz: Floats, length: Floats, steep: float) -> tuple[float, float]:
    """The vertical distance covered, and the length of the pieces that rise or fall over `steep` times their length."""
    rises = upright = 0.0
    for i, piece in enumerate(length):
        if piece > 0:
            rise = abs(xyz[i, 1] - xyz[i - 1, 1])
            rises, upright = rises + rise, upright + piece * (rise > steep * piece)
    return rises, upright
