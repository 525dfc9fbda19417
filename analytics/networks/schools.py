"""Schools of thought: raters whose networks give similar joint distributions."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import cut_tree, linkage
from scipy.spatial.distance import squareform

from analytics.clustering.quality import silhouettes
from analytics.errors import AnalysisError
from analytics.networks.network import Floats, Network
from analytics.networks.variables import Codes

MAX_STATES = 50_000
MAX_SCHOOLS = 6


class Schools(NamedTuple):
    """Each rater's school (1 is the largest), and how well the rater fits it, from -1 to 1; NaN with one school."""

    school: Codes
    silhouette: Floats


def hellinger_distances(networks: Sequence[Network], sizes: Codes, seed: int) -> Floats:
    """From 0 for equal joint distributions to 1 for disjoint ones.

    Exact up to MAX_STATES joint states. Beyond, that many are drawn from the networks and importance-weighted.
    """
    is_small = math.prod(sizes.tolist()) <= MAX_STATES
    if is_small:
        states = np.indices(tuple(sizes)).reshape(len(sizes), -1).T
    else:
        rng = np.random.default_rng(seed)
        states = np.concatenate([network.draw(-(-MAX_STATES // len(networks)), rng) for network in networks])
    joints = np.array([network.probability(states) for network in networks])
    if not is_small:
        joints /= joints.mean(axis=0)
    roots = np.sqrt(joints / joints.sum(axis=1, keepdims=True))
    squared = np.triu(1 - roots @ roots.T, 1)
    squared[squared < 1e-12] = 0.0
    return np.sqrt(squared + squared.T)


def find_schools(distances: Floats, count: int | None = None) -> Schools:
    """Ward's clustering. Without a `count`, the number from 2 to MAX_SCHOOLS with the best mean silhouette."""
    raters = len(distances)
    if count is not None and not 1 <= count <= raters:
        raise AnalysisError(f"{raters} raters with a network cannot form {count} schools.")
    if count == 1 or (count is None and (raters < 3 or not distances.any())):
        return Schools(np.ones(raters, dtype=np.int64), np.full(raters, np.nan))
    merges = linkage(squareform(distances), "ward")
    counts = [count] if count else range(2, min(MAX_SCHOOLS, raters - 1) + 1)
    cuts = [_by_size(cut_tree(merges, n).ravel()) for n in counts]
    return max((Schools(cut, silhouettes(distances, cut)) for cut in cuts), key=lambda found: found.silhouette.mean())


def _by_size(labels: Codes) -> Codes:
    return np.argsort(np.argsort(-np.bincount(labels), kind="stable"))[labels] + 1
