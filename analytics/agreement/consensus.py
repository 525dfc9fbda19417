"""Dawid and Skene's consensus: each cell has one true category, and each rater their own way of mistaking it."""

from typing import NamedTuple

import numpy as np
import polars as pl
from scipy import sparse

from analytics.agreement.poll import Poll

PRIOR_RATINGS = 10.0  # each row of a rater's confusion matrix starts as this many ratings by the average rater
FLOOR = 0.1  # and no mistake is impossible
TOLERANCE = 1e-5
MOST_ITERATIONS = 5_000
MOST_CONFUSIONS = 5_000_000


class Consensus(NamedTuple):
    probability: np.ndarray  # cells × categories; a row of zeros for a cell with no rating
    evidence: np.ndarray  # raters × answer × truth: expected numbers of ratings
    confusion: np.ndarray  # the same shape: the chance of each answer, given the truth
    iterations: int
    is_converged: bool


def dawid_skene(poll: Poll) -> Consensus:
    """Fit by expectation-maximisation, starting from the majority, so that a category keeps its meaning."""
    raters, categories = len(poll.raters), len(poll.categories)
    is_rated = poll.counts.any(axis=1, keepdims=True)
    said = poll.rater * categories + poll.code
    design = sparse.csr_array((np.ones(len(said)), (poll.cell, said)), (len(poll.cells), raters * categories))
    is_chosen = poll.counts.any(axis=0)

    def posterior(log_likelihood: np.ndarray, cells_by_truth: np.ndarray) -> np.ndarray:
        score = np.where(is_chosen, log_likelihood + np.log(cells_by_truth + 1), -np.inf)
        return _normalised(np.exp(score - score.max(axis=1, keepdims=True))) * is_rated

    probability = _normalised(poll.counts == poll.counts.max(axis=1, keepdims=True)) * is_rated
    iterations, change = 0, np.inf
    while change > TOLERANCE and iterations < MOST_ITERATIONS:
        evidence = (design.T @ probability).reshape(raters, categories, categories)
        smoothed = evidence + PRIOR_RATINGS * _normalised(evidence.sum(axis=0) + FLOOR, axis=0) + FLOOR
        confusion = _normalised(smoothed)
        fitted = probability
        probability = posterior(design @ np.log(confusion).reshape(-1, categories), fitted.sum(axis=0))
        iterations, change = iterations + 1, np.abs(probability - fitted).max()

    # Judge each cell by what the other cells say of its raters. Its own ratings would vouch for themselves.
    held_out = np.empty_like(fitted)
    for truth in range(categories):
        own, counts = fitted[poll.cell, truth], smoothed[:, :, truth]
        chance = (counts[poll.rater, poll.code] - own) / (counts.sum(axis=1)[poll.rater] - own)
        held_out[:, truth] = np.bincount(poll.cell, np.log(chance), len(fitted))
    probability = posterior(held_out, fitted.sum(axis=0) - fitted)
    return Consensus(probability, evidence, confusion, iterations, bool(change <= TOLERANCE))


def consensus_tables(poll: Poll) -> dict[str, pl.DataFrame]:
    """The tables that a run stores for one feature: only `fits`, with the reason, if it has no consensus."""

    def fits(iterations: int, note: str | None) -> dict[str, pl.DataFrame]:
        return {"fits": poll.table(iterations=np.array([iterations]), note=pl.Series([note], dtype=pl.String))}

    if not poll.is_compared.any():
        return fits(0, "No cell has two or more ratings.")
    if len(poll.raters) * len(poll.categories) ** 2 > MOST_CONFUSIONS:
        return fits(0, f"The raters' confusion matrices would have more than {MOST_CONFUSIONS:,} entries.")
    consensus = dawid_skene(poll)
    if not consensus.is_converged:
        return fits(consensus.iterations, "The fit did not converge.")
    return fits(consensus.iterations, None) | {
        "probabilities": probability_table(poll, consensus),
        "labels": label_table(poll, consensus),
        "confusion": rater_confusion_table(poll, consensus),
    }


def probability_table(poll: Poll, consensus: Consensus) -> pl.DataFrame:
    """A row per rated cell and category."""
    cells, categories = np.flatnonzero(poll.counts.any(axis=1)), len(poll.categories)
    return poll.table(
        cell=poll.cells.gather(cells.repeat(categories)),
        category=poll.categories.gather(np.tile(np.arange(categories), len(cells))),
        probability=consensus.probability[cells].ravel(),
    )


def label_table(poll: Poll, consensus: Consensus) -> pl.DataFrame:
    """A row per rated cell: the likeliest category beside the majority's, which on a tie is the first in the scheme."""
    cells = np.flatnonzero(poll.counts.any(axis=1))
    counts, probability = poll.counts[cells], consensus.probability[cells]
    likeliest, majority = probability.argmax(axis=1), counts.argmax(axis=1)
    return poll.table(
        cell=poll.cells.gather(cells),
        category=poll.categories.gather(likeliest),
        probability=probability.max(axis=1),
        votes=counts[np.arange(len(cells)), likeliest],
        majority=poll.categories.gather(majority),
        majority_votes=counts.max(axis=1),
        raters=counts.sum(axis=1),
        is_departure=likeliest != majority,
    )


def rater_confusion_table(poll: Poll, consensus: Consensus) -> pl.DataFrame:
    """A row per rater, true category and answer."""
    active = np.unique(poll.rater)
    place, truth, answer = np.indices(consensus.confusion[active].shape).reshape(3, -1)
    return poll.table(
        rater=poll.raters.gather(active[place]),
        category=poll.categories.gather(truth),
        answer=poll.categories.gather(answer),
        ratings=consensus.evidence[active[place], answer, truth],
        probability=consensus.confusion[active[place], answer, truth],
    )


def _normalised(values: np.ndarray, axis: int = 1) -> np.ndarray:
    return values / values.sum(axis=axis, keepdims=True)
