"""The reader of MorphIO's HDF5 format: a table of points, and a table of sections that divides it."""

from io import BytesIO

import h5py
import numpy as np
from numpy.typing import NDArray

from data.errors import InputError
from data.morphology.repair import repair
from data.morphology.tracing import MAX_POINTS, SOMA, Tracing
from data.morphology.walks import find_cycle


def read_h5(content: bytes) -> Tracing:
    """Read and repair one H5 file. Errors name the row of `points` or `structure`, counted from 0."""
    try:
        with h5py.File(BytesIO(content), "r") as file:
            points, structure = _table(file, "points", 4), _table(file, "structure", 3)
    except InputError:
        raise
    except (OSError, KeyError, RuntimeError, OverflowError, ValueError, TypeError) as error:
        raise InputError(f"not a readable HDF5 file ({error}). Export the cell again.") from error
    start, section_kind, section_parent = structure.astype(np.int64).T
    end = np.append(start[1:], len(points))
    for is_wrong, problem in (
        ((end <= start) | (start < 0) | (start[0] != 0), "has no points of its own"),
        ((section_kind < 0) | (section_kind > np.iinfo(np.int8).max), "has an unknown type"),
        ((section_parent < -1) | (section_parent >= len(start)), "names a parent that is missing"),
    ):
        if is_wrong.any():
            raise InputError(f"structure, row {is_wrong.argmax()}: the section {problem}. Export the cell again.")
    if len(cycle := find_cycle(section_parent.astype(np.int32))):
        raise InputError(
            f"structure, row {cycle.min()}: the section is its own ancestor (a cycle). Correct its parent."
        )

    kind = np.repeat(section_kind, end - start).astype(np.int8)
    parent = np.arange(-1, len(points) - 1, dtype=np.int32)
    joint = np.where(section_kind == SOMA, start, end - 1)
    parent[start] = np.where(section_parent < 0, -1, joint[section_parent])

    # A section repeats the last point of its parent.
    is_repeat = (section_parent >= 0) & (section_kind[section_parent] != SOMA) & (end - start > 1)
    repeats = start[is_repeat & (points[start, :3] == points[parent[start], :3]).all(axis=1)]
    parent[repeats + 1] = parent[repeats]
    kept = np.delete(np.arange(len(points)), repeats)
    parent = np.where(parent[kept] < 0, -1, np.searchsorted(kept, parent[kept])).astype(np.int32)
    return repair(Tracing(points[kept, :3], points[kept, 3] / 2, kind[kept], parent), has_outline=True)


def _table(file: h5py.File, name: str, columns: int) -> NDArray[np.float64]:
    table = file[name] if isinstance(file.get(name, getlink=True), h5py.HardLink) else None
    if not isinstance(table, h5py.Dataset) or table.external or table.is_virtual:
        raise InputError(f"it holds no table {name!r}, so it is not a morphology in MorphIO's H5 format, version 1.")
    if table.ndim != 2 or table.shape[1] != columns or table.dtype.kind not in "iuf" or not len(table):
        raise InputError(f"the table {name!r} is empty, or is not {columns} columns of numbers. Export the cell again.")
    if len(table) > MAX_POINTS:
        raise InputError(f"{name}: more than the limit of {MAX_POINTS:,} points. Resample the cell.")
    values = table[()].astype(np.float64)
    if (is_wrong := ~np.isfinite(values).all(axis=1)).any():
        raise InputError(f"{name}, row {is_wrong.argmax()}: a value is not a number. Correct it.")
    return values
