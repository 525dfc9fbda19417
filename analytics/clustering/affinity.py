"""Affinity propagation (Frey and Dueck 2007) on negative squared Euclidean distances.

One pass over three single-precision matrices makes an iteration, so n cells take 12 n² bytes.
"""

import numpy as np
from numba import njit

from analytics.clustering.partition import Partition

# (damping, iterations for which the exemplars must not change). The second is tried if the first oscillates.
ATTEMPTS = ((0.9, 100), (0.97, 300))
MAX_ITERATIONS = 2000
_TIE_BREAK = 1e-4
_BLOCK_ROWS = 256


def similarities(points: np.ndarray) -> np.ndarray:
    """−‖xᵢ − xₖ‖² for every pair of rows."""
    centred = points - points.mean(axis=0)
    norms = (centred**2).sum(axis=1)
    result = np.empty((len(points), len(points)), np.float32)
    for start in range(0, len(points), _BLOCK_ROWS):
        rows = slice(start, start + _BLOCK_ROWS)
        result[rows] = np.minimum(2 * centred[rows] @ centred.T - norms[rows, None] - norms, 0)
    np.fill_diagonal(result, 0)
    return result


def preference_range(points: np.ndarray) -> tuple[float, float]:
    """The smallest and the median similarity between different points."""
    pairs = similarities(np.unique(points, axis=0))
    pairs = pairs[np.tri(len(pairs), k=-1, dtype=bool)]
    return float(pairs.min()), float(np.median(pairs))


def affinity_propagation(
    points: np.ndarray, preference: float, seed: int, max_iterations: int = MAX_ITERATIONS
) -> Partition | None:
    """Cluster the rows, or return None if the exemplars do not settle. The cost is the squared distance to them."""
    # Identical rows would pass the same messages for ever, so they enter as one row that counts several times.
    distinct, first, row_of, weights = np.unique(
        points, axis=0, return_index=True, return_inverse=True, return_counts=True
    )
    if len(distinct) == 1:
        return Partition(row_of, first, 0.0, preference, 0)
    similarity = similarities(distinct)
    similarity *= weights[:, None].astype(np.float32)
    np.fill_diagonal(similarity, preference * (1 + _TIE_BREAK * np.random.default_rng(seed).random(len(distinct))))
    for damping, steady_iterations in ATTEMPTS:
        is_exemplar, iterations = _pass_messages(similarity, np.float32(damping), max_iterations, steady_iterations)
        if iterations >= 0:
            break
    else:
        return None
    np.fill_diagonal(similarity, 0)
    clusters = _join(similarity, np.flatnonzero(is_exemplar))
    exemplars = np.array([_medoid(similarity, np.flatnonzero(clusters == c)) for c in range(clusters.max() + 1)])
    clusters, exemplars = _join(similarity, exemplars)[row_of], first[exemplars]
    cost = float(((points - points[exemplars[clusters]]) ** 2).sum())
    return Partition(clusters, exemplars, cost, preference, iterations).largest_first()


def _join(similarity: np.ndarray, exemplars: np.ndarray) -> np.ndarray:
    clusters = similarity[:, exemplars].argmax(axis=1)
    clusters[exemplars] = np.arange(len(exemplars))
    return clusters


def _medoid(similarity: np.ndarray, members: np.ndarray) -> int:
    return members[similarity[np.ix_(members, members)].sum(axis=0, dtype=np.float64).argmax()]


@njit(cache=True, nogil=True)
def _pass_messages(
    similarity: np.ndarray, damping: np.float32, max_iterations: int, steady_iterations: int
) -> tuple[np.ndarray, int]:
    """Which rows are exemplars, and the iterations taken (−1 without convergence)."""
    n = len(similarity)
    zero, fresh = np.float32(0), np.float32(1) - damping
    responsibility, availability = np.zeros((n, n), np.float32), np.zeros((n, n), np.float32)
    # support[k] is r(k, k) plus the positive responsibilities that k received in the last iteration.
    support, next_support = np.zeros(n, np.float32), np.zeros(n, np.float32)
    is_exemplar = np.zeros(n, np.bool_)
    steady = 0
    for iteration in range(max_iterations):
        steady += 1
        for i in range(n):
            s, r, a = similarity[i], responsibility[i], availability[i]
            own = damping * a[i] + fresh * (support[i] - r[i])
            for k in range(n):
                a[k] = damping * a[k] + fresh * min(zero, support[k] - max(zero, r[k]))
            a[i] = own
            if (own + r[i] > 0) != is_exemplar[i]:
                is_exemplar[i] = not is_exemplar[i]
                steady = 0

            best, second, favourite = np.float32(-np.inf), np.float32(-np.inf), 0
            for k in range(n):
                value = a[k] + s[k]
                if value > second:
                    if value > best:
                        best, second, favourite = value, best, k
                    else:
                        second = value
            for_favourite = damping * r[favourite] + fresh * (s[favourite] - second)
            for k in range(n):
                r[k] = damping * r[k] + fresh * (s[k] - best)
            r[favourite] = for_favourite

            for k in range(n):
                next_support[k] += max(zero, r[k])
            next_support[i] += min(zero, r[i])
        if steady >= steady_iterations and is_exemplar.any():
            return is_exemplar, iteration
        support, next_support = next_support, np.zeros(n, np.float32)
    return is_exemplar, -1
