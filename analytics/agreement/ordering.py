"""The order of raters in a heat map."""

import numpy as np
import polars as pl


def alike_together(raters: pl.Series, pairs: pl.DataFrame) -> list[str]:
    """The leaves of an average-linkage tree. `pairs` has two columns of raters, both ways round, and their agreement.

    Pairs without a value count as average.
    """
    from scipy.cluster.hierarchy import leaves_list, linkage

    if len(raters) < 3:
        return raters.to_list()
    first, second, value = pairs.drop_nulls()
    agreement = np.full((len(raters), len(raters)), value.mean() or 0.0)
    places = (column.cast(pl.Enum(raters)).to_physical().to_numpy() for column in (first, second))
    agreement[tuple(places)] = value.to_numpy()
    distance = (1 - agreement[np.triu_indices(len(raters), 1)]).clip(0, 2)
    return raters.gather(leaves_list(linkage(distance, "average", optimal_ordering=True))).to_list()
