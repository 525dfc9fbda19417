"""Which categories the panel confuses, and what merging them would do to pi."""

from typing import NamedTuple

import numpy as np
import polars as pl

from analytics.agreement.coefficients import cell_agreement, pi_of
from analytics.agreement.intervals import estimate
from analytics.agreement.poll import JOINER, Poll, beyond_chance, ratio
from analytics.agreement.subsets import all_subsets, some_subsets

PROPOSED = 3
MOST_STEPS = 10
UNMERGED = np.zeros((1, 1), int)  # a set of one category merges nothing

Groups = list[list[int]]


class Overlap(NamedTuple):
    """How often two raters of a cell give each pair of categories, and how often they would by chance."""

    observed: np.ndarray
    expected: np.ndarray

    @classmethod
    def of(cls, poll: Poll) -> "Overlap":
        counts, frequency = poll.patterns
        sizes = counts.sum(axis=1)
        cells = frequency.sum() if frequency.sum() >= 2 else np.nan
        observed = _pair_counts(counts, frequency / (sizes * (sizes - 1))) / cells
        return cls(observed, np.outer(observed.sum(axis=1), observed.sum(axis=1)))

    def pi(self, sets: np.ndarray) -> np.ndarray:
        """Pi with each row of categories merged: their mutual confusions become agreement, observed and expected."""
        first, second = (sets[:, places] for places in np.triu_indices(sets.shape[1], 1))
        return beyond_chance(*(np.trace(matrix) + 2 * matrix[first, second].sum(axis=1) for matrix in self))

    def merged(self, kept: int, gone: int) -> "Overlap":
        into = np.eye(len(self.observed))
        into[kept, gone] = 1
        into = np.delete(into, gone, axis=0)
        return Overlap(*(into @ matrix @ into.T for matrix in self))


def confusion_table(poll: Poll) -> pl.DataFrame:
    """When one rater says `category`, the share of the cell's other raters who say `other`, and that over chance."""
    pairs = _pair_counts(*poll.patterns)
    share = ratio(pairs, pairs.sum(axis=1, keepdims=True))
    first, second = np.indices(pairs.shape).reshape(2, -1)
    return poll.table(
        category=poll.categories.gather(first),
        other=poll.categories.gather(second),
        pairs=pairs.ravel().astype(np.int64),
        share=share.ravel(),
        times_chance=ratio(share * pairs.sum(), pairs.sum(axis=0)).ravel(),
    )


def merge_table(poll: Poll, rng: np.random.Generator) -> pl.DataFrame:
    """Pi for every pair and triple of categories merged, short of merging them all."""
    overlap, categories = Overlap.of(poll), len(poll.categories)
    pi = overlap.pi(UNMERGED)
    tables = []
    for size in (2, 3):
        sets, is_sample = some_subsets(categories if categories > size else 0, size, rng)
        names = pl.select(pl.concat_str([poll.categories.gather(column) for column in sets.T], separator=JOINER))
        merged = overlap.pi(sets)
        table = poll.table(merged=names.to_series(), size=np.full(len(sets), size), fleiss_pi=merged, gain=merged - pi)
        tables.append(table.with_columns(is_sampled=pl.lit(is_sample)))
    return pl.concat(tables)


def proposal_table(poll: Poll, rng: np.random.Generator) -> pl.DataFrame:
    """The merges that raise pi most, with an interval on the gain from resamples shared by before and after.

    `kind` is `pair` or `triple` for the best single merges, and `step` for the path that keeps taking the best pair.
    """
    overlap = Overlap.of(poll)
    proposals = [
        (kind, place, [group])
        for kind, size in (("pair", 2), ("triple", 3))
        for place, group in enumerate(_best(overlap, size, poll.is_ordered, rng), 1)
    ]
    proposals += [("step", place, groups) for place, groups in enumerate(_path(overlap, poll.is_ordered, rng), 1)]
    counts, frequency = poll.patterns
    members = [_membership(groups, counts.shape[1]) for groups in ([], *(groups for *_, groups in proposals))]
    shares = counts / counts.sum(axis=1, keepdims=True)
    agreement = np.column_stack([cell_agreement(counts @ member) for member in members])

    def pis(weights: np.ndarray) -> np.ndarray:
        share, agreed = weights @ shares, weights @ agreement
        return np.column_stack([pi_of(share @ member, agreed[:, index]) for index, member in enumerate(members)])

    def gains(weights: np.ndarray) -> np.ndarray:
        values = pis(weights)
        return values[:, 1:] - values[:, :1]

    gain, low, high = estimate(gains, frequency, rng) if proposals else np.empty((3, 0))
    return poll.table(
        kind=pl.Series([kind for kind, *_ in proposals], dtype=pl.String),
        place=np.array([place for _, place, _ in proposals], int),
        merged=pl.Series(["; ".join(map(poll.name_of, groups)) for *_, groups in proposals], dtype=pl.String),
        fleiss_pi=pis(frequency[None])[0, 1:],
        gain=gain,
        low=low,
        high=high,
    )


def _pair_counts(counts: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Ordered pairs of different raters of a cell, by the two categories that they gave."""
    return (counts.T * weights) @ counts - np.diag(weights @ counts)


def _best(overlap: Overlap, size: int, is_ordered: bool, rng: np.random.Generator) -> Groups:
    """The few merges of one size that raise pi most. On an ordered scale only neighbours are merged."""
    categories = len(overlap.observed)
    if is_ordered:
        sets = all_subsets(categories - size + 1, 1) + np.arange(size)
    else:
        sets, _ = some_subsets(categories, size, rng)
        sets = sets[(overlap.observed.sum(axis=1)[sets] > 0).all(axis=1)]
    gain = overlap.pi(sets) - overlap.pi(UNMERGED)
    return [sets[index].tolist() for index in np.argsort(-gain, kind="stable")[:PROPOSED] if gain[index] > 1e-9]


def _path(overlap: Overlap, is_ordered: bool, rng: np.random.Generator) -> list[Groups]:
    groups = [[code] for code in range(len(overlap.observed))]
    path: list[Groups] = []
    while len(path) < MOST_STEPS and (best := _best(overlap, 2, is_ordered, rng)):
        kept, gone = best[0]
        groups[kept] = sorted(groups[kept] + groups.pop(gone))
        overlap = overlap.merged(kept, gone)
        path.append([group for group in groups if len(group) > 1])
    return path


def _membership(groups: Groups, categories: int) -> np.ndarray:
    label = np.arange(categories)
    for group in groups:
        label[group] = group[0]
    return np.eye(categories)[label]
