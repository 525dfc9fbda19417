"""Which cells take part in Li et al.'s test, how it is scored, and a map of cells."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

Floats = NDArray[np.float64]


def with_reasons(cells: pl.DataFrame) -> pl.DataFrame:
    """`cell, label, reason` from `cell, label, has_arbor, copy_group`. A cell with a reason is left out.

    A copy would find itself under another name, and a cell that is alone in its class can never succeed.
    """
    is_usable = pl.col("label").is_not_null() & pl.col("has_arbor")
    is_copy = pl.col("copy_group").is_not_null() & ~pl.struct("copy_group", is_usable).is_first_distinct()
    cells = cells.with_columns(
        reason=pl.when(pl.col("label").is_null())
        .then(pl.lit("no label"))
        .when(~pl.col("has_arbor"))
        .then(pl.lit("no such arbor"))
        .when(is_copy)
        .then(pl.lit("a copy of another cell's tracing"))
    )
    is_alone = pl.col("reason").is_null().sum().over("label") < 2
    return cells.select("cell", "label", pl.coalesce("reason", pl.when(is_alone).then(pl.lit("alone in its class"))))


def same_class(neighbours: NDArray[np.intp], classes: NDArray[np.integer]) -> NDArray[np.bool_]:
    """Whether each neighbour, by cell and rank, has the cell's class. An absent one (-1) has not."""
    return (neighbours >= 0) & (classes[neighbours] == classes[:, None])


def hits(is_same: NDArray[np.bool_]) -> NDArray[np.int64]:
    """For each k, the cells of whose k nearest neighbours any has their class. It is not a vote, and cannot fall."""
    return np.logical_or.accumulate(is_same, axis=1).sum(axis=0)


def chance_hits(classes: NDArray[np.integer], k: int) -> Floats:
    """The same for neighbours drawn at random, without replacement, in expectation."""
    sizes, drawn = np.bincount(classes), np.arange(k)
    strangers, others = len(classes) - sizes[:, None] - drawn, len(classes) - 1 - drawn
    return sizes @ (1 - np.cumprod(np.maximum(strangers, 0) / others, axis=1))


def standardised(values: Floats, study: Floats) -> Floats:
    """Scaled by the study's population deviation. An undefined value sits at the mean; a constant column counts 0."""
    known = np.ma.masked_invalid(study)
    mean, deviation = known.mean(axis=0).filled(0), known.std(axis=0).filled(0)
    return np.nan_to_num((values - mean) / np.where(deviation > 1e-9 * np.abs(mean), deviation, np.inf))


def principal_plane(vectors: Floats) -> tuple[Floats, Floats, float]:
    """The mean, the two directions of most variance as columns, and the share of the variance that they hold."""
    mean = vectors.mean(axis=0)
    centred = vectors - mean
    variances, directions = np.linalg.eigh(centred.T @ centred)
    plane = directions[:, [-1, -2]]
    plane *= np.sign(plane[np.abs(plane).argmax(axis=0), [0, 1]])
    return mean, plane, float(variances[-2:].sum() / variances.sum()) if variances.sum() > 0 else 1.0
