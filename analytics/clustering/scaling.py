"""Turn measurements with gaps and mixed units into points that distances make sense on."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from analytics.errors import AnalysisError

PCA_VARIANCE = 0.9
PCA_MAX_COMPONENTS = 50
_EXACT_PCA_SIZE = 1000


@dataclass(frozen=True)
class MeasuredCells:
    """Cells by measures, NaN where undefined. `sources` and `measures` name the columns."""

    cells: np.ndarray
    sources: np.ndarray
    measures: np.ndarray
    values: np.ndarray

    @cached_property
    def ranks(self) -> np.ndarray:
        """Each value's rank in its column, from 1, with ties averaged. NaN stays NaN."""
        return pl.DataFrame(self.values, orient="row", nan_to_null=True).select(pl.all().rank()).to_numpy()

    def keep(self, rows: np.ndarray | slice, columns: np.ndarray | slice) -> "MeasuredCells":
        return MeasuredCells(
            self.cells[rows], self.sources[columns], self.measures[columns], self.values[rows][:, columns]
        )


def usable(table: MeasuredCells) -> tuple[MeasuredCells, list[tuple[str, str, str]]]:
    """Drop the measures and cells that say too little, and list them as (kind, name, reason)."""
    is_sparse = np.isfinite(table.values).mean(axis=0) < 0.5
    left_out = _measures(table, is_sparse, "undefined in more than half of the cells")
    table = table.keep(slice(None), ~is_sparse)

    is_empty = np.zeros(len(table.cells), bool)
    for source in np.unique(table.sources):
        lacks = ~np.isfinite(table.values[:, table.sources == source]).any(axis=1) & ~is_empty
        left_out += [("cell", cell, f"no usable value in {source}") for cell in table.cells[lacks]]
        is_empty |= lacks
    table = table.keep(~is_empty, slice(None))
    if len(table.cells) < 3:
        raise AnalysisError(f"Clustering needs at least 3 cells with measurements, and there are {len(table.cells)}.")

    is_constant = ~(np.fmax.reduce(table.values) > np.fmin.reduce(table.values))
    left_out += _measures(table, is_constant, "the same in every cell")
    if is_constant.all():
        raise AnalysisError("No measure both differs between these cells and is defined in half of them.")
    return table.keep(slice(None), ~is_constant), left_out


def _measures(table: MeasuredCells, chosen: np.ndarray, reason: str) -> list[tuple[str, str, str]]:
    names = zip(table.sources[chosen], table.measures[chosen], strict=True)
    return [("measure", f"{source}: {measure}", reason) for source, measure in names]


def standard_scores(values: np.ndarray) -> np.ndarray:
    """Columns with mean 0 and deviation 1. NaN stays NaN."""
    return (values - np.nanmean(values, axis=0)) / np.nanstd(values, axis=0)


def to_points(table: MeasuredCells, scaling: str) -> np.ndarray:
    """Scale by `rank`, `standard` or `raw`, and fill gaps with the measure's median.

    Unless raw, every source weighs the same, so that a thousand shape measures do not drown twenty electrical ones.
    """
    points = table.values
    if scaling != "raw":
        _, source_of, sizes = np.unique(table.sources, return_inverse=True, return_counts=True)
        points = standard_scores(table.ranks if scaling == "rank" else points) / np.sqrt(sizes[source_of])
    return np.where(np.isnan(points), np.nanmedian(points, axis=0), points)


def principal_components(points: np.ndarray, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Scores on the leading components, and the share of variance that each explains.

    A component's largest loading is positive.
    """
    centred = points - points.mean(axis=0)
    count = min(PCA_MAX_COMPONENTS, len(points) - 1, points.shape[1])
    if min(points.shape) <= _EXACT_PCA_SIZE:
        directions = np.linalg.svd(centred, full_matrices=False).Vh[:count]
    else:
        from sklearn.utils.extmath import randomized_svd

        *_, directions = randomized_svd(centred, count, random_state=seed)
    largest = directions[np.arange(count), np.abs(directions).argmax(axis=1)]
    scores = centred @ directions.T * np.sign(largest)
    return scores, (scores**2).sum(axis=0) / np.linalg.norm(centred) ** 2


def components_needed(explained: np.ndarray) -> int:
    """The fewest components that explain 90% of the variance, or all that were computed."""
    return min(len(explained), int(np.searchsorted(np.cumsum(explained), PCA_VARIANCE)) + 1)
