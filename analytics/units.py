"""Finding a measure that was written in two units, such as GΩ and MΩ, from its values alone."""

from typing import NamedTuple

import numpy as np

_DECADES = 3
_LEAST_VALUES = 5


class MixedUnits(NamedTuple):
    """`rows` are the rarer group. Its median size is `odd`, and that of the other values is `usual`."""

    rows: np.ndarray
    odd: float
    usual: float


def mixed_units(values: np.ndarray) -> MixedUnits | None:
    """The values that are about 1,000 times larger or smaller than the rest, with clearly fewer between.

    Zeros and NaN have no size and are ignored. A measure that spreads over several decades anyway cannot be judged.
    """
    rows = np.flatnonzero(np.isfinite(values) & (values != 0))
    sizes = np.log10(np.abs(values[rows]))
    if len(rows) < _LEAST_VALUES or np.ptp(sizes) < _DECADES - 1:
        return None
    for side in (-1, 1):
        is_large = sizes > np.median(sizes) + side * _DECADES / 2
        for _ in range(2):
            if is_large.any() and not is_large.all():
                middle = (np.median(sizes[is_large]) + np.median(sizes[~is_large])) / 2
                is_large = sizes > middle
        is_odd = is_large if is_large.mean() <= 0.5 else ~is_large
        if is_odd.any() and _stands_apart(sizes, is_odd, values):
            return MixedUnits(rows[is_odd], 10 ** np.median(sizes[is_odd]), 10 ** np.median(sizes[~is_odd]))
    return None


def _stands_apart(sizes: np.ndarray, is_odd: np.ndarray, values: np.ndarray) -> bool:
    odd, usual, count = np.median(sizes[is_odd]), np.median(sizes[~is_odd]), is_odd.sum()
    nears_zero = np.nanmin(values) <= 0 <= np.nanmax(values) or (sizes[~is_odd] < usual - 1).mean() > 0.01
    if odd < usual and count < 3 and nears_zero:
        return False  # Such a measure has a tiny value now and then by itself.
    is_a_thousandfold = abs(abs(odd - usual) - _DECADES) < 0.7
    peak, valley = (np.count_nonzero(np.abs(sizes - centre) < 0.4) for centre in (odd, (odd + usual) / 2))
    return bool(is_a_thousandfold and (valley <= count / 5 or peak - valley > 2 * np.sqrt(peak + valley)))
