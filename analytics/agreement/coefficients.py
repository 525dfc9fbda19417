"""The agreement coefficients, each written once.

Every unweighted coefficient is a function of six sums over cells. The estimate, the bootstrap and the permutation test
differ only in how they come by those sums, and pass them here in batches. NaN stands for undefined.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from analytics.agreement.poll import beyond_chance, ratio


class Sums(NamedTuple):
    """Sums over cells, each shaped (…, categories). A cell has n ratings, r of them for the category."""

    votes: np.ndarray  # r
    share: np.ndarray  # r / n
    pairs: np.ndarray  # r (n − 1)
    agreeing: np.ndarray  # r (r − 1)
    agreeing_share: np.ndarray  # r (r − 1) / (n (n − 1))
    coincidences: np.ndarray  # r (r − 1) / (n − 1)

    @classmethod
    def of(cls, stacked: np.ndarray) -> "Sums":
        """Name the sums of an array shaped (…, 6, categories)."""
        return cls(*np.moveaxis(stacked, -2, 0))

    @property
    def prevalence(self) -> np.ndarray:
        return ratio(self.share, self.share.sum(axis=-1, keepdims=True))


def size_weights(sizes: np.ndarray) -> np.ndarray:
    """The factors of r (first three) and of r (r − 1) in `Sums`, as sizes × 6. Zero under two ratings."""
    n = np.maximum(sizes, 2.0)
    return np.stack([n**0, 1 / n, n - 1, n**0, 1 / (n * (n - 1)), 1 / (n - 1)], axis=-1) * (sizes >= 2)[:, None]


def cell_terms(counts: np.ndarray) -> np.ndarray:
    """What each cell adds to `Sums`, as cells × 6 × categories."""
    terms = np.stack([counts] * 3 + [counts * (counts - 1.0)] * 3, axis=1)
    terms *= size_weights(counts.sum(axis=1))[:, :, None]
    return terms


def cell_agreement(counts: np.ndarray) -> np.ndarray:
    """The share of each cell's pairs of raters who agree."""
    sizes = counts.sum(axis=1)
    return ratio((counts * (counts - 1)).sum(axis=1), sizes * (sizes - 1))


def pi_of(share: np.ndarray, agreement: np.ndarray) -> np.ndarray:
    """Fleiss' pi from two sums over cells: of each category's share, and of the cell's agreement."""
    cells = share.sum(axis=-1)
    return beyond_chance(ratio(agreement, cells), ratio((share**2).sum(axis=-1), cells**2))


def observed_agreement(sums: Sums) -> np.ndarray:
    return ratio(sums.agreeing.sum(axis=-1), sums.pairs.sum(axis=-1))


def fleiss_pi(sums: Sums) -> np.ndarray:
    return pi_of(sums.share, sums.agreeing_share.sum(axis=-1))


def krippendorff_alpha(sums: Sums) -> np.ndarray:
    total = sums.votes.sum(axis=-1)
    expected = ratio((sums.votes * (sums.votes - 1)).sum(axis=-1), total * (total - 1))
    return beyond_chance(ratio(sums.coincidences.sum(axis=-1), total), expected)


def gwet_ac1(sums: Sums) -> np.ndarray:
    observed = ratio(sums.agreeing_share.sum(axis=-1), sums.share.sum(axis=-1))
    return _gwet(observed, sums.prevalence, np.eye(sums.share.shape[-1]))


def category_agreement(sums: Sums) -> np.ndarray:
    return ratio(sums.agreeing, sums.pairs)


def category_pi(sums: Sums) -> np.ndarray:
    """The paper's: its observed term weighs pairs of raters alike, and its chance term weighs cells alike."""
    return beyond_chance(category_agreement(sums), sums.prevalence)


def pi_one_vs_rest(sums: Sums) -> np.ndarray:
    """Plain pi, once all other categories are merged."""
    return beyond_chance(ratio(sums.agreeing_share, sums.share), sums.prevalence)


def ordinal_alpha(counts: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Alpha with the ordinal metric, the squared difference of mid-ranks, for each row of weights on the cells."""
    sizes = counts.sum(axis=1)
    votes = weights @ counts
    total = votes.sum(axis=1, keepdims=True)
    rank = ratio(votes.cumsum(axis=1) - votes / 2, total) - 0.5
    within = (sizes * (rank**2 @ counts.T) - (rank @ counts.T) ** 2) / (sizes - 1)
    overall = ratio(total * votes * rank**2, total - 1)
    return 1 - ratio((weights * within).sum(axis=1), overall.sum(axis=1))


def gwet_ac2(counts: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """AC1 with quadratic credit for near misses, for each row of weights on the cells."""
    place = np.linspace(0, 1, counts.shape[1])
    credit = 1 - (place[:, None] - place) ** 2
    sizes = counts.sum(axis=1)
    agreement = (counts * (counts @ credit - 1)).sum(axis=1) / (sizes * (sizes - 1))
    cells = weights.sum(axis=1)
    return _gwet(ratio(weights @ agreement, cells), ratio(weights @ (counts / sizes[:, None]), cells[:, None]), credit)


def _gwet(observed: np.ndarray, prevalence: np.ndarray, credit: np.ndarray) -> np.ndarray:
    spread = (prevalence * (1 - prevalence)).sum(axis=-1)
    return beyond_chance(observed, ratio(credit.sum() * spread, len(credit) * (len(credit) - 1)))


OF_FEATURE: dict[str, Callable[[Sums], np.ndarray]] = {
    "observed_agreement": observed_agreement,
    "fleiss_pi": fleiss_pi,
    "krippendorff_alpha": krippendorff_alpha,
    "gwet_ac1": gwet_ac1,
}
OF_ORDERED_FEATURE = {"krippendorff_alpha_ordinal": ordinal_alpha, "gwet_ac2": gwet_ac2}
OF_CATEGORY: dict[str, Callable[[Sums], np.ndarray]] = {
    "observed_agreement": category_agreement,
    "fleiss_pi": category_pi,
    "pi_one_vs_rest": pi_one_vs_rest,
}


def unweighted(stacked: np.ndarray) -> np.ndarray:
    """For a batch of sums, a row each: the feature's coefficients, then those of each category in turn."""
    sums = Sums.of(stacked)
    by_category = np.stack([formula(sums) for formula in OF_CATEGORY.values()], axis=-1)
    return np.column_stack([*(formula(sums) for formula in OF_FEATURE.values()), by_category.reshape(len(stacked), -1)])
