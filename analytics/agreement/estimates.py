"""The table of a feature's coefficients, with intervals, and a note wherever a number is missing or fragile."""

from collections.abc import Callable

import numpy as np
import polars as pl

from analytics.agreement.coefficients import OF_CATEGORY, OF_FEATURE, OF_ORDERED_FEATURE, cell_terms, unweighted
from analytics.agreement.intervals import Estimate, estimate
from analytics.agreement.poll import Poll, ratio

FEWEST_CELLS = 20
FEWEST_CARRIERS = 10


def coefficient_table(
    poll: Poll, seed: int | np.random.Generator, test: Callable[[np.ndarray], np.ndarray] | None = None
) -> pl.DataFrame:
    """A row per coefficient, the whole feature's first. `test` gives p-values for the unweighted ones."""
    counts, frequency = poll.patterns
    cells = int(frequency.sum())
    weighted = OF_ORDERED_FEATURE if poll.is_ordered else {}
    rows: list[tuple[int | None, str]] = [(None, name) for name in OF_FEATURE]
    rows += [(code, name) for code in range(len(poll.categories)) for name in OF_CATEGORY]
    tested = len(rows)
    rows += [(None, name) for name in weighted]
    codes, names = zip(*rows, strict=True)
    terms = cell_terms(counts)

    def statistic(weights: np.ndarray) -> np.ndarray:
        plain = unweighted(np.tensordot(weights, terms, 1))
        return np.column_stack([plain, *(formula(counts, weights) for formula in weighted.values())])

    found = estimate(statistic, frequency, np.random.default_rng(seed))
    p_value = np.full(len(rows), np.nan)
    if cells < 2:
        found.value[np.array(names) != "observed_agreement"] = np.nan
    elif test:
        p_value[:tested] = test(found.value[:tested])
    notes = _notes(counts, frequency, codes, found)
    table = poll.table(
        category=poll.categories.gather(pl.Series(codes, dtype=pl.UInt32)),
        statistic=pl.Series(names),
        **found._asdict(),
        p_value=p_value,
        cells=np.full(len(rows), cells),
        is_reliable=pl.Series([note is None for note in notes]),
        note=pl.Series(notes, dtype=pl.String),
    )
    return table.sort(pl.col("category").is_not_null(), maintain_order=True)


def carriers(counts: np.ndarray, frequency: np.ndarray) -> np.ndarray:
    """Per category, the effective number of cells (Kish's) in which raters agree on it."""
    sizes = counts.sum(axis=1, keepdims=True)
    agreeing = counts * (counts - 1) / (sizes * (sizes - 1))
    return np.nan_to_num(ratio((frequency @ agreeing) ** 2, frequency @ agreeing**2))


def _notes(
    counts: np.ndarray, frequency: np.ndarray, codes: tuple[int | None, ...], found: Estimate
) -> list[str | None]:
    cells, votes, carried = int(frequency.sum()), frequency @ counts, carriers(counts, frequency)
    sizes = counts.sum(axis=1, keepdims=True)
    is_split = (counts > 0) & (counts < sizes)

    def note(code: int | None, value: float, low: float, high: float) -> str | None:
        if cells < 2:
            return f"{'Only 1 cell' if cells else 'No cell'} has two or more ratings."
        if np.isnan(value):
            if code is not None and not votes[code]:
                return "Nobody chose this category for a cell with two or more ratings."
            return "Every rating is the same category, so chance alone explains the agreement."
        if high - low < 1e-12:
            return "Every resample of the cells gives this value, so the interval understates the doubt."
        if cells < FEWEST_CELLS:
            return "Too few cells for a reliable interval."
        if code is not None and carried[code] < FEWEST_CARRIERS:
            return "Raters agree on it in too few cells for a reliable interval."
        if carried.sum() - (carried.max() if code is None else carried[code]) < FEWEST_CARRIERS:
            return "Beyond one category, raters agree in too few cells for a reliable interval."
        if frequency @ (is_split.any(axis=1) if code is None else is_split[:, code]) < FEWEST_CARRIERS:
            return "Too few disagreements for a reliable interval."
        return None

    return [note(*row) for row in zip(codes, *found, strict=True)]
