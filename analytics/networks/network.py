"""A graph with its maximum-likelihood tables."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from graphlib import TopologicalSorter

import numpy as np
from numpy.typing import NDArray

from analytics.networks.variables import Codes

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Network:
    """Each feature's parents, and its counts of cells with an axis per parent and a last axis for itself."""

    parents: tuple[tuple[int, ...], ...]
    counts: tuple[Codes, ...]

    @classmethod
    def fit(cls, parents: Sequence[Sequence[int]], rows: Codes, sizes: Codes) -> "Network":
        counts = []
        for child, above in enumerate(parents):
            family = [*above, child]
            table = np.zeros(sizes[family], dtype=np.int64)
            np.add.at(table, tuple(rows[:, family].T), 1)
            counts.append(table)
        return cls(tuple(map(tuple, parents)), tuple(counts))

    @cached_property
    def tables(self) -> list[Floats]:
        """Conditional probabilities. A configuration of parents that no cell had is given equal ones."""
        filled = [counts + (counts.sum(axis=-1, keepdims=True) == 0) for counts in self.counts]
        return [counts / counts.sum(axis=-1, keepdims=True) for counts in filled]

    @property
    def arcs(self) -> list[tuple[int, int]]:
        return sorted((parent, child) for child, above in enumerate(self.parents) for parent in above)

    @property
    def order(self) -> list[int]:
        """The features, parents first."""
        return list(TopologicalSorter(dict(enumerate(self.parents))).static_order())

    def probability(self, rows: Codes) -> Floats:
        """The joint probability of each row of states."""
        joint = np.ones(len(rows))
        for child, table in enumerate(self.tables):
            joint *= table[tuple(rows[:, [*self.parents[child], child]].T)]
        return joint

    def draw(self, size: int, rng: np.random.Generator) -> Codes:
        """Rows of states drawn from the joint distribution."""
        rows = np.zeros((size, len(self.parents)), dtype=np.int64)
        for child in self.order:
            running = self.tables[child].cumsum(axis=-1)[tuple(rows[:, list(self.parents[child])].T)]
            rows[:, child] = (rng.random((size, 1)) >= running[..., :-1]).sum(axis=1)
        return rows


def parents_of(graph: Codes) -> list[list[int]]:
    """Bit masks as lists of features."""
    return [[parent for parent in range(len(graph)) if mask >> parent & 1] for mask in graph.tolist()]
