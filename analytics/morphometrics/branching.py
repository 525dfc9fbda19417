"""Measures of how an arbor branches: counts, thickness, segments, vertices and angles."""

import numpy as np
from numba import njit

from analytics.morphometrics.arbor import Arbor, Floats, Indices, Values
from analytics.morphometrics.declarations import LAST_ORDER, SPLINE_REACH

ORDERS = LAST_ORDER + 1
# The slope at 0 of the least-squares cubic through the origin is a fixed weighting of evenly spaced samples.
_SAMPLES = np.arange(1, 9) / 8
_TANGENT_WEIGHTS = np.ascontiguousarray(np.linalg.pinv(_SAMPLES[:, None] ** np.arange(1, 4))[0])


def branching_measures(arbor: Arbor) -> Values:
    """The values of these families, by pattern."""
    level = np.minimum(arbor.order, ORDERS) - 1
    daughters = np.flatnonzero((arbor.parent >= 0) & (arbor.daughters[arbor.parent] == 2))
    left, right = daughters[np.argsort(arbor.parent[daughters], kind="stable")].reshape(-1, 2).T.copy()
    return (
        _counts(arbor, level)
        | _thickness(arbor, left, right)
        | _segments(arbor, level)
        | _vertices(arbor, level, left, right)
        | _angles(arbor, level, left, right)
    )


def _counts(arbor: Arbor, level: Indices) -> Values:
    length = arbor.segment_length
    is_node = arbor.daughters > 0
    total, trees, nodes = arbor.total, np.count_nonzero(arbor.parent < 0), np.count_nonzero(is_node)
    return {
        "total_length": total,
        "tree_count": trees,
        "node_count": nodes,
        "ending_count": len(length) - nodes,
        "segment_count": len(length),
        "piece_count": len(arbor.xyz) - len(length),
        "mean_tree_length": total / trees,
        "node_density": nodes / total,
        "max_branch_order": arbor.order.max() - 1,
        "segment_count_order_{order}": np.bincount(level, minlength=ORDERS),
        "node_count_order_{order}": np.bincount(level, is_node, ORDERS),
        "ending_count_order_{order}": np.bincount(level, ~is_node, ORDERS),
        "length_order_{order}": np.bincount(level, length, ORDERS),
    }


def _thickness(arbor: Arbor, left: Indices, right: Indices) -> Values:
    radius, first = arbor.radius, arbor.first
    sides = radius * arbor.length
    surface = 2 * np.pi * sides.sum()
    if surface <= 0:
        return {}
    rall = (radius[first[left] + 1] ** 1.5 + radius[first[right] + 1] ** 1.5) / radius[first[left]] ** 1.5
    return {
        "total_surface": surface,
        "total_volume": np.pi * (sides * radius).sum(),
        "length_to_surface": arbor.total / surface,
        "mean_diameter": 2 * (radius.sum() - radius[first].sum()) / (len(radius) - len(first)),
        "rall_ratio": mean(rall),
    }


def _segments(arbor: Arbor, level: Indices) -> Values:
    length = arbor.segment_length
    last, is_node = arbor.last, arbor.daughters > 0
    end = arbor.xyz[last]
    chord = norm(end - arbor.xyz[arbor.first])
    node_tortuosity = (arbor.path[last] - arbor.path[arbor.origin]) / norm(end - arbor.xyz[arbor.origin])
    by_order = _statistics(length, level, ORDERS)
    return {
        "segment_length_{statistic}": by_order[:, -1],
        "segment_length_{statistic}_order_{order}": by_order[:, :-1],
        "terminal_length_{statistic}": _summary(length[~is_node]),
        "inner_length_{statistic}": _summary(length[is_node]),
        "segment_tortuosity_{statistic}": _summary(length / chord),
        "node_tortuosity_{statistic}": _summary(node_tortuosity[is_node]),
        "contraction": mean(chord / length),
        "branch_fractal_dimension": mean(_fractal_slopes(arbor.xyz, arbor.length, arbor.offset)),
    }


def _vertices(arbor: Arbor, level: Indices, left: Indices, right: Indices) -> Values:
    endings = endings_below(arbor.parent, arbor.daughters)
    a, b = endings[left], endings[right]
    vertex = np.sign(a - 1) + np.sign(b - 1)
    by_order = np.bincount(vertex * ORDERS + level[arbor.parent[left]], minlength=3 * ORDERS).reshape(3, ORDERS)
    counts = by_order.sum(axis=1)
    return {
        "{vertex}_count": counts,
        "{vertex}_count_order_{order}": by_order,
        "multifurcation_count": np.count_nonzero(arbor.daughters > 2),
        "vertex_ratio": counts[0] / counts[1],
        "partition_asymmetry": mean(np.abs(a - b) / np.maximum(a + b - 2, 1)),
    }


def _angles(arbor: Arbor, level: Indices, left: Indices, right: Indices) -> Values:
    leaving = _directions(arbor.xyz, arbor.length, arbor.first, arbor.last, float(SPLINE_REACH), _TANGENT_WEIGHTS)
    arriving = -_directions(arbor.xyz, arbor.length, arbor.last, arbor.first, float(SPLINE_REACH), _TANGENT_WEIGHTS)
    daughters = np.flatnonzero(arbor.parent >= 0)
    turns = _degrees(arriving, arbor.parent[daughters], leaving, daughters)
    between = _degrees(leaving, left, leaving, right)
    by_order = np.array([_statistics(turn, level[daughters], ORDERS) for turn in turns])
    return {
        "{angle}_angle_{statistic}": by_order[..., -1],
        "{angle}_angle_{statistic}_order_{order}": by_order[..., :-1],
        "{angle}_daughter_angle_{statistic}": np.array([_summary(angle) for angle in between]),
    }


def norm(vectors: Floats) -> Floats:
    """The length of each row."""
    return np.sqrt(np.einsum("ij,ij->i", vectors, vectors))


def mean(values: Floats) -> float:
    """The mean of the finite values; NaN if there is none."""
    finite = values[np.isfinite(values)]
    return finite.sum() / len(finite) if len(finite) else np.nan


def _summary(values: Floats) -> Floats:
    return _statistics(values, np.zeros(len(values), np.int64), 0)[:, 0]


def _statistics(values: Floats, group: Indices, groups: int) -> Floats:
    """Mean, median and sample deviation (rows) of the finite values of each group, and then of all (columns)."""
    return _sorted_statistics(values, values.argsort(), group, groups)


@njit(cache=True)
def _sorted_statistics(values: Floats, ascending: Indices, group: Indices, groups: int) -> Floats:
    result, chosen = np.full((3, groups + 1), np.nan), np.empty(len(values))
    is_held = np.zeros(groups + 1, np.bool_)
    for g in group:
        is_held[g] = is_held[groups] = True
    for g in range(groups + 1):
        if not is_held[g]:
            continue
        n, total, squares = 0, 0.0, 0.0
        for i in ascending:
            if (group[i] == g or g == groups) and np.isfinite(values[i]):
                chosen[n] = values[i]
                total += values[i]
                n += 1
        for i in range(n):
            squares += (chosen[i] - total / n) ** 2
        if n > 0:
            result[0, g], result[1, g] = total / n, (chosen[(n - 1) // 2] + chosen[n // 2]) / 2
        if n > 1:
            result[2, g] = np.sqrt(squares / (n - 1))
    return result


@njit(cache=True)
def endings_below(parent: Indices, daughters: Indices) -> Indices:
    """How many endings each segment leads to."""
    endings = np.zeros(len(parent), np.int64)
    for s in range(len(parent) - 1, -1, -1):
        if daughters[s] == 0:
            endings[s] = 1
        if parent[s] >= 0:
            endings[parent[s]] += endings[s]
    return endings


@njit(cache=True)
def _fractal_slopes(xyz: Floats, length: Floats, offset: Indices) -> Floats:
    slopes = np.full(len(offset) - 1, np.nan)
    for s in range(len(slopes)):
        start = offset[s]
        n = path = sum_x = sum_y = sum_xx = sum_xy = 0.0
        for i in range(start + 1, offset[s + 1]):
            path += length[i]
            square = (xyz[i, 0] - xyz[start, 0]) ** 2 + (xyz[i, 1] - xyz[start, 1]) ** 2
            square += (xyz[i, 2] - xyz[start, 2]) ** 2
            if length[i] > 0 and square > 0:
                x, y = np.log(square) / 2, np.log(path)
                n, sum_x, sum_y, sum_xx, sum_xy = n + 1, sum_x + x, sum_y + y, sum_xx + x * x, sum_xy + x * y
        spread = n * sum_xx - sum_x * sum_x
        if n >= 3 and spread > 1e-9:
            slopes[s] = (n * sum_xy - sum_x * sum_y) / spread
    return slopes


@njit(cache=True)
def _directions(xyz: Floats, length: Floats, start: Indices, stop: Indices, most: float, weights: Floats) -> Floats:
    """Each segment's chord, first piece and smoothed tangent, walking from `start` to `stop`: (3, segments, 3)."""
    result = np.zeros((3, len(start), 3))
    for s, a in enumerate(start):
        b = stop[s]
        step = 1 if b > a else -1
        reach, neighbour = 0.0, a
        for i in range(a, b, step):
            if reach == 0:
                neighbour = i + step
            reach += length[max(i, i + step)]
            if reach >= most:
                reach = most
                break
        if reach == 0:
            continue
        for axis in range(3):
            result[0, s, axis] = xyz[b, axis] - xyz[a, axis]
            result[1, s, axis] = xyz[neighbour, axis] - xyz[a, axis]
        i, walked = a, 0.0
        for k, weight in enumerate(weights):
            target = reach * (k + 1) / len(weights)
            while i + step != b and walked + length[max(i, i + step)] < target:
                walked += length[max(i, i + step)]
                i += step
            piece = length[max(i, i + step)]
            share = (target - walked) / piece if piece > 0 else 0.0
            for axis in range(3):
                sample = xyz[i, axis] + share * (xyz[i + step, axis] - xyz[i, axis])
                result[2, s, axis] += weight * (sample - xyz[a, axis])
    return result


@njit(cache=True)
def _degrees(these: Floats, rows: Indices, those: Floats, partners: Indices) -> Floats:
    """Angles between the three directions of paired segments; NaN where one has no length."""
    result = np.full((3, len(rows)), np.nan)
    for kind in range(3):
        for k, i in enumerate(rows):
            j = partners[k]
            ax, ay, az = these[kind, i, 0], these[kind, i, 1], these[kind, i, 2]
            bx, by, bz = those[kind, j, 0], those[kind, j, 1], those[kind, j, 2]
            sine = np.sqrt((ay * bz - az * by) ** 2 + (az * bx - ax * bz) ** 2 + (ax * by - ay * bx) ** 2)
            cosine = ax * bx + ay * by + az * bz
            if sine != 0 or cosine != 0:
                result[kind, k] = np.degrees(np.arctan2(sine, cosine))
    return result
