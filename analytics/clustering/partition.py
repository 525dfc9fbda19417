"""What every clustering method returns."""

from dataclasses import dataclass, replace

import numpy as np

STARTS = 25


@dataclass(frozen=True)
class Partition:
    """Rows split into clusters 0, 1, …, each with one row that stands for it."""

    clusters: np.ndarray
    exemplars: np.ndarray
    cost: float
    preference: float | None = None
    iterations: int | None = None

    @property
    def count(self) -> int:
        return len(self.exemplars)

    def largest_first(self) -> "Partition":
        """Renumber by falling size, then by first row, so that numbers do not depend on the start that won."""
        _, first, sizes = np.unique(self.clusters, return_index=True, return_counts=True)
        order = np.lexsort((first, -sizes))
        return replace(self, clusters=np.argsort(order)[self.clusters], exemplars=self.exemplars[order])


def nearest_members(clusters: np.ndarray, distances: np.ndarray) -> np.ndarray:
    """For each cluster, the first of its rows with the smallest distance."""
    order = np.lexsort((distances, clusters))
    return order[np.unique(clusters[order], return_index=True)[1]]


def around_centroids(points: np.ndarray, clusters: np.ndarray) -> Partition:
    """Complete an assignment with its sum of squares and the row nearest each centroid."""
    clusters = np.unique(clusters, return_inverse=True)[1]
    centroids = np.array([points[clusters == cluster].mean(axis=0) for cluster in range(clusters.max() + 1)])
    squares = ((points - centroids[clusters]) ** 2).sum(axis=1)
    return Partition(clusters, nearest_members(clusters, squares), float(squares.sum())).largest_first()
