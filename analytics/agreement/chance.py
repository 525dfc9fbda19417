"""The permutation test: how often random experiments agree as well as the panel did."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

import numba
import numpy as np

from analytics.agreement.coefficients import size_weights, unweighted
from analytics.agreement.poll import Poll

BATCH = 1_000
BLOCK = 16_384  # slots shuffled together: few enough to stay in the processor's cache

Conditions = Mapping[str, Mapping[str, Collection[str]]]
"""For each conditional feature, the answers to other features under which it is asked."""


class Redraw(NamedTuple):
    """The paper's random experiment, as one feature sees it."""

    slots: np.ndarray  # per cell, the raters who could have been asked
    asked: float  # the chance that random answers to earlier questions lead to this one


def redraw_of(feature: str, panel: Mapping[str, Poll], conditions: Conditions) -> Redraw:
    """Follow the feature's conditions back to the questions that everyone is asked."""
    required: dict[str, set[str]] = {}
    pending = [feature]
    while pending:
        for parent, allowed in conditions.get(pending.pop(), {}).items():
            required[parent] = required.get(parent, set(allowed)) & set(allowed)
            pending.append(parent)
    asked = 1.0
    for parent, allowed in required.items():
        votes = panel[parent].counts.sum(axis=0)
        asked *= votes[panel[parent].categories.is_in(list(allowed)).to_numpy()].sum() / max(votes.sum(), 1)
    roots = [name for name in (feature, *required) if not conditions.get(name)]
    return Redraw(np.min([panel[name].counts.sum(axis=1) for name in roots], axis=0), asked)


def p_values(
    poll: Poll, observed: np.ndarray, draws: int, rng: np.random.Generator, redraw: Redraw | None = None
) -> np.ndarray:
    """One-sided p-values of the `unweighted` coefficients.

    An experiment deals the feature's answers out again over the places where the question was asked, which makes the
    test exact. With `redraw` it draws every answer anew, and with them whether the question is asked.
    """
    if redraw is None:
        counts = poll.counts[poll.is_compared]
        slots = counts.sum(axis=1)
        totals = np.tile(np.append(counts.sum(axis=0), 0), (draws, 1))
    else:
        slots = redraw.slots
        chances = redraw.asked * poll.counts.sum(axis=0) / len(poll.code)
        totals = rng.multinomial(slots.sum(), np.append(chances, 1 - redraw.asked), size=draws)
    as_extreme, defined = np.zeros((2, len(observed)))
    for start in range(0, draws, BATCH):
        random = unweighted(_experiments(slots.astype(np.int32), totals[start : start + BATCH], rng))
        as_extreme += (random >= observed - 1e-11).sum(axis=0)
        defined += (~np.isnan(random)).sum(axis=0)
    return np.where(np.isnan(observed), np.nan, (1 + as_extreme) / (1 + defined))


def _experiments(slots: np.ndarray, totals: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The `Sums` of one experiment per row of `totals`. Each block of cells draws its answers, then shuffles them."""
    weights = size_weights(np.arange(slots.max() + 1))
    sums = np.zeros((len(totals), 6, totals.shape[1] - 1))
    for block in np.split(slots, np.flatnonzero(np.diff(slots.cumsum() // BLOCK)) + 1):
        drawn, wanted = np.empty_like(totals), np.full(len(totals), block.sum())
        later = totals.sum(axis=1, keepdims=True) - totals.cumsum(axis=1)
        for code in range(totals.shape[1]):
            drawn[:, code] = rng.hypergeometric(totals[:, code], later[:, code], wanted)
            wanted -= drawn[:, code]
        owner = np.repeat(np.arange(len(block), dtype=np.uint32), block)
        sums += _deal(owner, block, drawn, weights, rng.integers(2**64, dtype=np.uint64))
        totals = totals - drawn
    return sums


@numba.njit(cache=True, nogil=True, fastmath={"reassoc", "contract"})
def _deal(owner: np.ndarray, slots: np.ndarray, totals: np.ndarray, weights: np.ndarray, seed: np.uint64) -> np.ndarray:
    """The `Sums` of one experiment per row of `totals`, whose last column counts "not asked".

    `owner` names each slot's cell. It is shuffled only as far as needed: the commonest answer takes what is left.
    """
    draws, categories, cells = len(totals), totals.shape[1] - 1, len(slots)
    sums = np.empty((draws, 6, categories))
    counts = np.empty((categories + 1, cells), np.int32)
    factor = np.empty((6, cells))
    commonest = 0
    for code in range(categories + 1):
        if totals[0, code] > totals[0, commonest]:
            commonest = code
    rest = counts[commonest]
    for draw in range(draws):
        for cell in range(cells):
            rest[cell] = slots[cell]
        dealt = 0
        for code in range(categories + 1):
            if code != commonest:
                seed = _pick(owner[dealt:], totals[draw, code], counts[code], rest, seed)
                dealt += totals[draw, code]
        if draw == 0 or totals[draw, categories] or totals[draw - 1, categories]:
            for cell in range(cells):
                for term in range(6):
                    factor[term, cell] = weights[slots[cell] - counts[categories, cell], term]
        for code in range(categories):
            a = b = c = d = e = f = 0.0
            for cell in range(cells):
                votes = float(counts[code, cell])
                pairs = votes * (votes - 1)
                a, b, c = a + votes * factor[0, cell], b + votes * factor[1, cell], c + votes * factor[2, cell]
                d, e, f = d + pairs * factor[3, cell], e + pairs * factor[4, cell], f + pairs * factor[5, cell]
            for term, total in enumerate((a, b, c, d, e, f)):
                sums[draw, term, code] = total
    return sums


@numba.njit(cache=True, nogil=True)
def _pick(owner: np.ndarray, wanted: int, picked: np.ndarray, rest: np.ndarray, state: np.uint64) -> np.uint64:
    """Move `wanted` random slots to the front, count them by cell and take them from `rest`. Gives the next state.

    The generator is SplitMix64, in line, since a call to numpy's would cost more than the rest of the step.
    """
    for cell in range(len(picked)):
        picked[cell] = 0
    size = np.uint64(len(owner))
    for front in range(np.uint64(wanted)):
        state += np.uint64(0x9E3779B97F4A7C15)
        bits = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
        bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
        other = front + (((bits >> np.uint64(28)) * (size - front)) >> np.uint64(36))
        chosen = owner[other]
        owner[other] = owner[front]
        owner[front] = chosen
        picked[chosen] += 1
    for cell in range(len(picked)):
        rest[cell] -= picked[cell]
    return state
