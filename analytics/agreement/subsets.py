"""Every way to choose a few raters or categories, or a fair sample where there are too many."""

from itertools import chain, combinations
from math import comb

import numpy as np

MOST_SUBSETS = 200_000
SAMPLED_SUBSETS = 20_000


def all_subsets(items: int, size: int) -> np.ndarray:
    """One sorted row per subset of `range(items)`, in lexical order."""
    return np.fromiter(chain.from_iterable(combinations(range(items), size)), np.int64).reshape(-1, size)


def some_subsets(items: int, size: int, rng: np.random.Generator) -> tuple[np.ndarray, bool]:
    """Subsets in lexical order, and whether they are only a sample."""
    if comb(items, size) <= MOST_SUBSETS:
        return all_subsets(items, size), False
    drawn = np.sort(rng.integers(items, size=(2 * SAMPLED_SUBSETS, size)), axis=1)
    drawn = np.unique(drawn[(np.diff(drawn, axis=1) > 0).all(axis=1)], axis=0)
    return drawn[np.sort(rng.choice(len(drawn), SAMPLED_SUBSETS, replace=False))], True
