"""One tracing under two names.

Copies differ in bytes, ids, rounding, soma, sampling, position, orientation, units and shrinkage correction. All of
these leave the ends of the neurites in place up to an affine map, and no affine map changes the ends' Mahalanobis
distances from their mean. The fingerprint is the number of ends, and quantiles of those distances.
"""

import numpy as np
from numpy.typing import NDArray

from analytics.checks.cable import is_tip, piece_lengths
from analytics.tree import Tree

FINGERPRINT_SIZE = 17
FEWEST_TIPS = 10
TOLERANCE = 0.005
_QUANTILES = np.linspace(0, 1, FINGERPRINT_SIZE - 1)
_FLAT = 1e-6  # an axis with a smaller share of the variance holds only rounding


def fingerprint(tree: Tree) -> NDArray[np.float64]:
    """Numbers that copies of a tracing share to within `TOLERANCE`.

    A few ends look alike under some affine map, so a tree with fewer than `FEWEST_TIPS` is known by its points'
    coordinates and its length instead: its copies may be moved, but not turned or scaled.
    """
    tips = tree.xyz[is_tip(tree)]
    if len(tips) < FEWEST_TIPS:
        centred = tree.xyz - tree.xyz.mean(axis=0)
        spread = np.quantile(centred, np.linspace(0, 1, 5), axis=0).ravel()
        return np.concatenate([[len(tips), piece_lengths(tree).sum() / 20], spread / 4])
    centred = tips - tips.mean(axis=0)
    variances, axes = np.linalg.eigh(centred.T @ centred / len(tips))
    is_real = variances > _FLAT * variances[-1]
    distances = np.sort(np.linalg.norm(centred @ axes[:, is_real] / np.sqrt(variances[is_real]), axis=1))
    return np.concatenate([[len(tips)], np.interp(_QUANTILES * (len(tips) - 1), np.arange(len(tips)), distances)])


def matching_pairs(these: NDArray[np.float64], those: NDArray[np.float64]) -> NDArray[np.intp]:
    """Every (row of `these`, row of `those`) whose fingerprints match, in order."""
    if not len(these) or not len(those):
        return np.empty((0, 2), np.intp)
    key, other_key = (prints[:, 0] * 1000 + prints[:, -1] for prints in (these, those))
    by_key = np.argsort(other_key)
    starts, ends = np.searchsorted(other_key[by_key], [key - 2 * TOLERANCE, key + 2 * TOLERANCE])
    pairs = []
    for row in np.flatnonzero(ends > starts):
        near = np.sort(by_key[starts[row] : ends[row]])
        pairs += [(row, other) for other in near[np.abs(those[near] - these[row]).max(axis=1) <= TOLERANCE]]
    return np.array(pairs, np.intp).reshape(-1, 2)


def first_copies(fingerprints: NDArray[np.float64]) -> NDArray[np.intp]:
    """For each row, the first row that holds the same tracing, directly or through other copies."""
    distinct, first, which = np.unique(fingerprints.round(6), axis=0, return_index=True, return_inverse=True)
    one, other = matching_pairs(distinct, distinct).T
    while (first[other] < first[one]).any():
        np.minimum.at(first, one, first[other])
    return first[which]
