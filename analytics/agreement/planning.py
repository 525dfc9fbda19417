"""How wide pi's interval would be in a panel of another size.

To first order, pi is the mean over cells of a score averaged over the cell's pairs of raters. The variance of such an
average depends on the number of raters only through three moments: of a pair with itself, of two pairs that share a
rater, and of two that share none. They are estimated without bias from the votes, so nothing is simulated.
"""

import numpy as np
import polars as pl

from analytics.agreement.intervals import Z
from analytics.agreement.merges import Overlap
from analytics.agreement.poll import Poll, beyond_chance, ratio

RATERS = (2, 3, 5, 10, 20, 50)
CELLS = (25, 50, 100, 200, 400, 800, 1600)
FEWEST_CELLS = 10


def planning_table(poll: Poll) -> pl.DataFrame:
    """The expected half-width of pi's 95% interval, by ratings per cell and number of cells.

    Foreseeing three raters takes cells that have three ratings, and any more takes cells that have four.
    """
    raters, cells = (grid.ravel() for grid in np.meshgrid(RATERS, CELLS, indexing="ij"))
    same, touching, apart = _moments(poll)
    variance = 2 * same + np.where(raters > 2, 4 * (raters - 2) * touching, 0)
    variance += np.where(raters > 3, (raters - 2) * (raters - 3) * apart, 0)
    half_width = Z * np.sqrt(variance / (raters * (raters - 1)) / cells)
    return poll.table(raters=raters, cells=cells, half_width=half_width).filter(pl.col("half_width") > 1e-9)


def _moments(poll: Poll) -> list[float]:
    counts, frequency = poll.patterns
    overlap = Overlap.of(poll)
    prevalence, expected = overlap.observed.sum(axis=1), np.trace(overlap.expected)
    pi = beyond_chance(np.trace(overlap.observed), expected)
    score = ratio(np.eye(len(prevalence)) - (1 - pi) * (prevalence[:, None] + prevalence), 1 - expected)
    score -= (score * overlap.observed).sum()

    by_vote = counts @ score - np.diag(score)
    same = (counts * (counts @ score**2 - np.diag(score) ** 2)).sum(axis=1)
    touching = (counts * by_vote**2).sum(axis=1) - same
    apart = (counts * by_vote).sum(axis=1) ** 2 - 4 * touching - 2 * same

    sizes = counts.sum(axis=1)
    ways, moments = sizes, []
    for taken, total in enumerate((same, touching, apart), 1):
        ways = ways * (sizes - taken)
        has = ways > 0
        is_known = frequency[has].sum() >= FEWEST_CELLS
        moments.append(
            np.maximum(np.average(total[has] / ways[has], weights=frequency[has]), 0) if is_known else np.nan
        )
    return moments
