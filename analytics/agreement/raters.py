"""Each rater against the others, and against themselves."""

import numpy as np
import polars as pl

from analytics.agreement.coefficients import Sums, cell_agreement, cell_terms, fleiss_pi, observed_agreement
from analytics.agreement.intervals import NORMAL, estimate
from analytics.agreement.poll import Poll, beyond_chance, cross_count, distinct_rows, ratio

UNUSUAL = 3.5  # robust standard deviations from the median rater


def frequency_table(poll: Poll) -> pl.DataFrame:
    """How often each category was chosen by the panel (no rater), then by each rater.

    `others_share` is the category's share among the other raters of the same cells, so that a rater who was dealt
    unusual cells does not look biased. `agreement` is the share of them who concur when this rater chooses it.
    """
    raters, categories = len(poll.raters), len(poll.categories)
    votes = cross_count(poll.rater, poll.code, (raters, categories))
    compared = poll.keep(poll.is_compared[poll.cell])
    others = poll.counts.sum(axis=1)[compared.cell] - 1
    around, concurring = np.empty((2, raters, categories))
    for code in range(categories):
        is_own = compared.code == code
        share = (poll.counts[compared.cell, code] - is_own) / others
        around[:, code] = _mean_by_rater(compared, share)
        concurring[:, code] = _mean_by_rater(compared.keep(is_own), share[is_own])
    active = np.flatnonzero(votes.any(axis=1))
    votes = np.vstack([votes.sum(axis=0), votes[active]])
    blank = np.full(categories, np.nan)
    return poll.table(
        rater=pl.concat([poll.raters.clear(categories), poll.raters.gather(active.repeat(categories))]),
        category=poll.categories.gather(np.tile(np.arange(categories), len(votes))),
        ratings=votes.ravel(),
        share=ratio(votes, votes.sum(axis=1, keepdims=True)).ravel(),
        others_share=np.append(blank, around[active]),
        agreement=np.append(blank, concurring[active]),
    )


def profile_table(poll: Poll, pi: float, pi_without: np.ndarray) -> pl.DataFrame:
    """A row per rater of the feature, in the order of `pi_without`.

    A rater is an outlier if pi rises without them, they agree with the others less than those do among themselves by
    more than luck (5% over all raters), and either effect is unusual in this panel.
    """
    active = np.unique(poll.rater)
    compared = poll.keep(poll.is_compared[poll.cell])
    cells = np.bincount(compared.rater, minlength=len(poll.raters))[active]
    others = poll.counts.sum(axis=1)[compared.cell] - 1
    allies = poll.counts[compared.cell, compared.code] - 1
    agreeing = (poll.counts * (poll.counts - 1)).sum(axis=1)[compared.cell]
    own = allies / others
    among_others = ratio(agreeing - 2 * allies, others * (others - 1))
    among_others[others == 1] = own.sum() / max(len(own), 1)  # a lone colleague: the panel's usual agreement stands in
    agreement, others_agreement = (_mean_by_rater(compared, values)[active] for values in (own, among_others))
    shortfall = others_agreement - agreement
    noise = np.sqrt(((among_others - own) ** 2).sum() / max(len(own), 1))
    is_clear = shortfall * np.sqrt(cells) > noise * NORMAL.inv_cdf(1 - 0.05 / max(len(active), 1))
    table = poll.table(
        rater=poll.raters.gather(active),
        cells=cells,
        agreement=agreement,
        others_agreement=others_agreement,
        kappa=np.where(cells >= 2, beyond_chance(agreement, _chance_agreement(compared, others)[active]), np.nan),
        pi_without=pi_without,
        pi_change=pi_without - pi,
        is_outlier=is_clear & (pi_without > pi) & (_is_unusual(pi_without) | _is_unusual(shortfall)),
    )
    return table.with_columns(
        note=pl.when(pl.col("cells") < 2)
        .then(pl.lit("The rater shares fewer than two cells with others."))
        .when(pl.col("kappa").is_null())
        .then(pl.lit("The rater and the others gave one and the same answer throughout."))
        .when(pl.col("pi_without").is_null())
        .then(pl.lit("Without the rater, fewer than two cells or categories are left."))
    )


def repeat_table(readings: Poll, rng: np.random.Generator) -> pl.DataFrame:
    """Each rater's agreement with themselves. `readings` holds every round, so a rater may answer a cell many times."""
    visits, visit = np.unique(readings.rater * len(readings.cells) + readings.cell, return_inverse=True)
    counts = cross_count(visit, readings.code, (len(visits), len(readings.categories)))
    is_repeated = counts.sum(axis=1) >= 2
    counts, reader = counts[is_repeated], visits[is_repeated] // max(len(readings.cells), 1)
    raters, cells = np.unique(reader, return_counts=True)
    found = np.array([_self_agreement(counts[reader == rater], rng) for rater in raters]).reshape(-1, 3, 2)
    table = readings.table(
        rater=readings.raters.gather(raters),
        cells=cells,
        observed_agreement=found[:, 0, 0],
        fleiss_pi=np.where(cells >= 2, found[:, 0, 1], np.nan),
        low=found[:, 1, 1],
        high=found[:, 2, 1],
    )
    return table.with_columns(
        note=pl.when(pl.col("cells") < 2)
        .then(pl.lit("Only 1 cell was read twice."))
        .when(pl.col("fleiss_pi").is_null())
        .then(pl.lit("Every reading is the same category."))
    )


def dispute_table(poll: Poll) -> pl.DataFrame:
    """A row per cell with two ratings or more: its agreement, and its two leading categories."""
    cells = np.flatnonzero(poll.is_compared)
    counts = np.pad(poll.counts[cells], ((0, 0), (0, 1)))
    leading = np.argsort(-counts, axis=1, kind="stable")[:, :2]
    votes = np.take_along_axis(counts, leading, axis=1)
    return poll.table(
        cell=poll.cells.gather(cells),
        raters=counts.sum(axis=1),
        agreement=cell_agreement(counts),
        category=poll.categories.gather(leading[:, 0]),
        votes=votes[:, 0],
        rival=poll.categories.gather(pl.Series(leading[:, 1]).scatter(np.flatnonzero(votes[:, 1] == 0), None)),
        rival_votes=votes[:, 1],
    )


def _mean_by_rater(poll: Poll, values: np.ndarray) -> np.ndarray:
    raters = len(poll.raters)
    return ratio(np.bincount(poll.rater, values, raters), np.bincount(poll.rater, minlength=raters))


def _chance_agreement(compared: Poll, others: np.ndarray) -> np.ndarray:
    """Cohen's chance term for each rater, with the other raters of their cells as the second party."""
    chance = np.zeros(len(compared.raters))
    for code in range(len(compared.categories)):
        is_own = compared.code == code
        share = (compared.counts[compared.cell, code] - is_own) / others
        chance += _mean_by_rater(compared, is_own) * _mean_by_rater(compared, share)
    return chance


def _is_unusual(values: np.ndarray) -> np.ndarray:
    known = values[~np.isnan(values)]
    if len(known) < 3:
        return np.zeros(len(values), bool)
    middle = np.median(known)
    return values > middle + UNUSUAL * 1.4826 * np.median(np.abs(known - middle)) + 1e-12


def _self_agreement(counts: np.ndarray, rng: np.random.Generator) -> tuple[np.ndarray, ...]:
    patterns, frequency = distinct_rows(counts)
    terms = cell_terms(patterns)

    def statistic(weights: np.ndarray) -> np.ndarray:
        sums = Sums.of(np.tensordot(weights, terms, 1))
        return np.column_stack([observed_agreement(sums), fleiss_pi(sums)])

    return estimate(statistic, frequency, rng)
