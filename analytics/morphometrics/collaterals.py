"""An arbor taken apart into collaterals, which a side twig does not cut in two as it does a segment."""

import numpy as np
from numba import njit

from analytics.morphometrics.arbor import Arbor, Floats, Indices, Values
from analytics.morphometrics.declarations import COLLATERAL_SIZES

_SIZES = np.array(COLLATERAL_SIZES, np.float64)


def collateral_measures(arbor: Arbor, lengths: Floats) -> Values:
    """The values of this family, by pattern, from the lengths of the arbor's collaterals."""
    is_short = lengths < _SIZES[:, None]
    short = is_short.sum(axis=1)
    return {
        "short_collateral_share_{size}": short / len(lengths),
        "short_collateral_length_share_{size}": is_short @ lengths / arbor.total,
        "long_collateral_count_{size}": len(lengths) - short,
        "long_collateral_density_{size}": (len(lengths) - short) / arbor.total,
    }


@njit(cache=True)
def longest_paths(parent: Indices, length: Floats) -> tuple[Floats, Floats]:
    """The longest path from each segment's start to an ending; and the collaterals' lengths.

    At a node, a collateral goes on into the daughter with the longest path, and each other daughter starts a new one.
    """
    beyond, heir = np.zeros(len(parent)), np.full(len(parent), -1)
    for s in range(len(parent) - 1, -1, -1):
        p = parent[s]
        if p >= 0 and length[s] + beyond[s] >= beyond[p]:
            beyond[p], heir[p] = length[s] + beyond[s], s
    longest = length + beyond
    starts_one = np.ones(len(parent), np.bool_)
    starts_one[heir[heir >= 0]] = False
    return longest, longest[starts_one]
