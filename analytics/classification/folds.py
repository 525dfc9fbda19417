"""Which cells are held out together."""

from collections.abc import Hashable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from analytics.errors import AnalysisError


def linked_groups(count: int, *keys: Sequence[Hashable | None]) -> NDArray[np.intp]:
    """Numbers the groups of cells that share any key (a tracing, an animal), directly or through other cells."""
    links = [(cell, cell) for cell in range(count)]
    for values in keys:
        first: dict[Hashable, int] = {}
        links += [(cell, first.setdefault(value, cell)) for cell, value in enumerate(values) if value is not None]
    graph = coo_array((np.ones(len(links)), tuple(np.transpose(links))), shape=(count, count))
    return connected_components(graph, directed=False)[1].astype(np.intp)


def assign_folds(labels: NDArray[np.intp], groups: NDArray[np.intp], folds: int | None, seed: int) -> NDArray[np.intp]:
    """The fold of each cell: one a group if `folds` is None, else stratified as far as whole groups allow."""
    count = int(groups.max()) + 1
    if count < (folds or 2):
        raise AnalysisError(
            f"{folds or 2} folds need as many independent cells or groups of cells, and there are {count}."
        )
    if folds is None:
        return groups
    members = np.zeros((count, labels.max() + 1))
    np.add.at(members, (groups, labels), 1)
    shares = members / np.maximum(members.sum(axis=0), 1)
    shuffled = np.random.default_rng(seed).permutation(count)
    held = np.zeros((folds, members.shape[1]))
    fold_of = np.empty(count, np.intp)
    # Largest groups first, each to the fold that has least of its classes, and then to the smallest fold.
    for group in shuffled[np.argsort(-members.sum(axis=1)[shuffled], kind="stable")]:
        fold_of[group] = np.lexsort((held.sum(axis=1), held @ shares[group]))[0]
        held[fold_of[group]] += members[group]
    return fold_of[groups]
