"""Cohen's kappa and its two variants for every pair of raters: on a feature, and on each category against the rest."""

from math import isqrt

import numpy as np
import polars as pl
from scipy import sparse

from analytics.agreement.poll import Poll, beyond_chance, ratio

MOST_ROWS = 1_500_000
NOTES = pl.Series(
    [
        None,
        "The two raters share only 1 cell.",
        "Both raters gave one and the same answer throughout.",
        "The raters' frequencies allow no agreement beyond chance.",
    ]
)


def category_terms(both: np.ndarray, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """What a category adds to observed, expected and best agreement, from the shared cells that raters put in it."""
    return np.array([both, first * second, np.minimum(first, second)])


def kappas(terms: np.ndarray, cells: np.ndarray, categories: int) -> dict[str, np.ndarray]:
    """The three indices, from the sum of the categories' terms."""
    cells = np.where(cells >= 2, cells, np.nan)
    observed, expected, best = terms / [cells, cells**2, cells]
    return {
        "cohen_kappa": beyond_chance(observed, expected),
        "paba_kappa": (categories * observed - 1) / (categories - 1),
        "kappa_over_max": ratio(observed - expected, best - expected),
    }


def paired_raters(poll: Poll) -> np.ndarray:
    """The raters whose pairs are listed: all, or the busiest where the table would pass `MOST_ROWS`."""
    ratings = np.bincount(poll.rater, minlength=len(poll.raters))
    rows_per_pair = len(poll.categories) + 1 if len(poll.categories) > 2 else 1
    busiest = np.argsort(-ratings, kind="stable")[: isqrt(2 * MOST_ROWS // rows_per_pair)]
    return np.sort(busiest[ratings[busiest] > 0])


def pair_table(poll: Poll) -> pl.DataFrame:
    """For each pair of raters who share a cell, a row with no category, and one per category if there are over two."""
    raters = paired_raters(poll)

    def indicator(ratings: Poll) -> sparse.csc_array:
        shape = len(poll.cells), len(poll.raters)
        return sparse.csc_array((np.ones(len(ratings.code)), (ratings.cell, ratings.rater)), shape)[:, raters]

    rated = indicator(poll)
    shared = (rated.T @ rated).toarray()
    a, b = np.nonzero(np.triu(shared, 1))
    cells = shared[a, b]
    names = {"rater_a": poll.raters.gather(raters[a]), "rater_b": poll.raters.gather(raters[b])}

    def table(category: str | None, found: dict[str, np.ndarray]) -> pl.DataFrame:
        undefined = sum(np.isnan(values).astype(int) for values in found.values())
        return poll.table(
            category=pl.repeat(category, len(a), dtype=pl.String, eager=True),
            **names,
            cells=cells.astype(np.int32),
            **found,
            note=NOTES.gather((4 - undefined) % 4),
        )

    tables, whole = [], np.zeros((3, len(a)))
    for code, category in enumerate(poll.categories):
        chose = indicator(poll.keep(poll.code == code))
        margin = (chose.T @ rated).toarray()
        both, first, second = (chose.T @ chose).toarray()[a, b], margin[a, b], margin[b, a]
        own = category_terms(both, first, second)
        whole += own
        if len(poll.categories) > 2:
            rest = category_terms(cells - first - second + both, cells - first, cells - second)
            tables.append(table(category, kappas(own + rest, cells, 2)))
    return pl.concat([table(None, kappas(whole, cells, max(len(poll.categories), 2))), *tables])
