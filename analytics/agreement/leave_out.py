"""Pi with one, two and three raters left out."""

import numba
import numpy as np
import polars as pl

from analytics.agreement.coefficients import Sums, cell_terms, pi_of, size_weights
from analytics.agreement.poll import Poll
from analytics.agreement.subsets import all_subsets, some_subsets

RATER_COLUMNS = ("rater_a", "rater_b", "rater_c")
SHORTLIST = 15


def left_out_table(poll: Poll, rng: np.random.Generator) -> pl.DataFrame:
    """A row per set of the feature's raters.

    `selection` is `all` where every set of that size was tried. Otherwise it is `sampled`, or `shortlist` for the sets
    made of the raters who move pi most on their own, which a sample would miss.
    """
    active = np.unique(poll.rater)
    singles = pi_without(poll, active[:, None])
    tables = [_rows(poll, active[:, None], singles, "all")]
    for size in range(2, min(3, len(active) - 2) + 1):
        subsets, is_sample = some_subsets(len(active), size, rng)
        chosen = {"sampled" if is_sample else "all": active[subsets]}
        if is_sample:
            ranked = active[np.argsort(singles, kind="stable")]
            ends = np.sort([ranked[:SHORTLIST], ranked[-SHORTLIST:]])
            shortlist = ends[:, all_subsets(SHORTLIST, size)].reshape(-1, size)
            chosen["shortlist"] = shortlist
        tables += [_rows(poll, sets, pi_without(poll, sets), name) for name, sets in chosen.items()]
    return pl.concat(tables).unique(RATER_COLUMNS, keep="first", maintain_order=True)


def pi_without(poll: Poll, sets: np.ndarray) -> np.ndarray:
    """Pi without each row of raters. NaN where fewer than two cells, or only one category, would be left."""
    counts, frequency = poll.patterns
    sums = Sums.of(np.tensordot(frequency, cell_terms(counts), 1))
    order = np.argsort(poll.rater, kind="stable")
    starts = np.searchsorted(poll.rater[order], np.arange(len(poll.raters) + 1))
    sizes = poll.counts.sum(axis=1)
    weights = Sums(*size_weights(np.arange(sizes.max(initial=0) + 1)).T.copy())
    left = _sums_without(
        np.ascontiguousarray(sets),
        (starts, poll.cell[order], poll.code[order]),
        (poll.counts.astype(float), sizes, (poll.counts * (poll.counts - 1.0)).sum(axis=1)),
        (weights.share, weights.agreeing_share),
        np.append(sums.share, sums.agreeing_share.sum()),
    )
    share = np.where(left[:, :-1] > 1e-8, left[:, :-1], 0)
    return np.where(share.sum(axis=1) > 1.5, pi_of(share, left[:, -1]), np.nan)


def _rows(poll: Poll, sets: np.ndarray, pi: np.ndarray, selection: str) -> pl.DataFrame:
    nobody = poll.raters.clear(len(sets))
    names = [poll.raters.gather(column) for column in sets.T] + [nobody] * (3 - sets.shape[1])
    table = poll.table(
        left_out=np.full(len(sets), sets.shape[1]), **dict(zip(RATER_COLUMNS, names, strict=True)), fleiss_pi=pi
    )
    reason = pl.when(pl.col("fleiss_pi").is_null()).then(pl.lit("Fewer than two cells or categories are left."))
    return table.with_columns(selection=pl.lit(selection), note=reason)


@numba.njit(cache=True, nogil=True)
def _sums_without(sets: np.ndarray, ratings: tuple, votes: tuple, weights: tuple, whole: np.ndarray) -> np.ndarray:
    """For each set, the sums of shares and (last) of agreement, found by revisiting only the cells that it rated.

    All but the last rater of a set stay withdrawn from `votes` for as long as the following sets start the same way.
    """
    starts, cell_of, code_of = ratings
    counts, sizes, agreeing = votes
    per_vote, per_pair = weights
    last, categories = sets.shape[1] - 1, counts.shape[1]
    result = np.empty((len(sets), categories + 1))
    stack = np.empty((last + 2, categories + 1))
    for code in range(categories + 1):
        stack[0, code] = whole[code]
    withdrawn = 0
    for row in range(len(sets)):
        shared = 0
        while shared < withdrawn and sets[row, shared] == sets[row - 1, shared]:
            shared += 1
        for depth in range(shared, withdrawn):
            _recount(sets[row - 1, depth], 1, ratings, votes)
        for depth in range(shared, last + 1):
            rater, sums = sets[row, depth], stack[depth + 1]
            for code in range(categories + 1):
                sums[code] = stack[depth, code]
            for rating in range(starts[rater], starts[rater + 1]):
                cell, own = cell_of[rating], code_of[rating]
                n = sizes[cell]
                for code in range(categories):
                    sums[code] += counts[cell, code] * (per_vote[n - 1] - per_vote[n])
                sums[own] -= per_vote[n - 1]
                still_agreeing = agreeing[cell] - 2 * (counts[cell, own] - 1)
                sums[categories] += still_agreeing * per_pair[n - 1] - agreeing[cell] * per_pair[n]
            if depth < last:
                _recount(rater, -1, ratings, votes)
        withdrawn = last
        for code in range(categories + 1):
            result[row, code] = stack[last + 1, code]
    return result


@numba.njit(cache=True, nogil=True, inline="always")
def _recount(rater: int, step: int, ratings: tuple, votes: tuple) -> None:
    """Withdraw (-1) or restore (+1) a rater's votes."""
    starts, cell_of, code_of = ratings
    counts, sizes, agreeing = votes
    for rating in range(starts[rater], starts[rater + 1]):
        cell, own = cell_of[rating], code_of[rating]
        agreeing[cell] += step * (2 * counts[cell, own] + step - 1)
        counts[cell, own] += step
        sizes[cell] += step
