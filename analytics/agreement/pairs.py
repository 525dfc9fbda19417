"""Cohen's kappa and its two variants, for every pair of raters and every category against the rest."""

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


def kappas(both: np.ndarray, first: np.ndarray, second: np.ndarray, cells: np.ndarray) -> dict[str, np.ndarray]:
    """The three indices, from how many shared cells both raters, and each of them, put in the category."""
    cells = np.where(cells >= 2, cells, np.nan)
    observed = 1 - (first + second - 2 * both) / cells
    expected = (first * second + (cells - first) * (cells - second)) / cells**2
    best = 1 - np.abs(first - second) / cells
    return {
        "cohen_kappa": beyond_chance(observed, expected),
        "paba_kappa": 2 * observed - 1,
        "kappa_over_max": ratio(observed - expected, best - expected),
    }


def paired_raters(poll: Poll) -> np.ndarray:
    """The raters whose pairs are listed: all, or the busiest where the table would pass `MOST_ROWS`."""
    ratings = np.bincount(poll.rater, minlength=len(poll.raters))
    busiest = np.argsort(-ratings, kind="stable")[: isqrt(2 * MOST_ROWS // len(_contrasts(poll)))]
    return np.sort(busiest[ratings[busiest] > 0])


def pair_table(poll: Poll) -> pl.DataFrame:
    """A row per category and pair of raters who share a cell. A binary feature has one row a pair, with no category."""
    raters = paired_raters(poll)

    def indicator(ratings: Poll) -> sparse.csc_array:
        shape = len(poll.cells), len(poll.raters)
        return sparse.csc_array((np.ones(len(ratings.code)), (ratings.cell, ratings.rater)), shape)[:, raters]

    rated = indicator(poll)
    shared = (rated.T @ rated).toarray()
    a, b = np.nonzero(np.triu(shared, 1))
    cells = shared[a, b]
    names = {"rater_a": poll.raters.gather(raters[a]), "rater_b": poll.raters.gather(raters[b])}
    tables = []
    for code, category in enumerate(_contrasts(poll)):
        chose = indicator(poll.keep(poll.code == code))
        margin = (chose.T @ rated).toarray()
        found = kappas((chose.T @ chose).toarray()[a, b], margin[a, b], margin[b, a], cells)
        undefined = sum(np.isnan(values).astype(int) for values in found.values())
        tables.append(
            poll.table(
                category=pl.repeat(category, len(a), dtype=pl.String, eager=True),
                **names,
                cells=cells.astype(np.int32),
                **found,
                note=NOTES.gather((4 - undefined) % 4),
            )
        )
    return pl.concat(tables)


def _contrasts(poll: Poll) -> list[str | None]:
    return poll.categories.to_list() if len(poll.categories) > 2 else [None]
