"""k-modes, k-means and Ward's method. Each imports its library when it is called."""

import numpy as np
from threadpoolctl import threadpool_limits

from analytics.clustering.partition import STARTS, Partition, around_centroids, nearest_members


def k_modes(answers: np.ndarray, k: int, seed: int) -> Partition:
    """The best of 25 random starts on integer codes. The cost is the summed Hamming distance to the modes."""
    from kmodes.kmodes import KModes

    # kmodes visits rows one by one in Python, and a small panel repeats the same few rows many times.
    patterns, pattern_of, weights = np.unique(answers, axis=0, return_inverse=True, return_counts=True)
    clusters = pattern_of
    if k < len(patterns):
        model = KModes(k, init="random", n_init=STARTS, random_state=seed)
        model.fit(patterns, sample_weight=weights.tolist())
        clusters = np.unique(model.labels_, return_inverse=True)[1][pattern_of]
    distances = (answers != modes(answers, clusters)[clusters]).sum(axis=1)
    return Partition(clusters, nearest_members(clusters, distances), float(distances.sum())).largest_first()


def modes(answers: np.ndarray, clusters: np.ndarray) -> np.ndarray:
    """Each cluster's most frequent code in each column."""
    members = (answers[clusters == cluster] for cluster in range(clusters.max() + 1))
    return np.array([[np.bincount(column).argmax() for column in rows.T] for rows in members])


def k_means(points: np.ndarray, k: int, seed: int) -> Partition:
    """The best of 25 starts. The cost is the sum of squared distances to the centroids."""
    from sklearn.cluster import KMeans

    # Its threads wait for each other at every step, which on a busy machine takes 20 times as long as one alone.
    with threadpool_limits(1):
        return around_centroids(points, KMeans(k, n_init=STARTS, tol=0, random_state=seed).fit_predict(points))


def ward_tree(points: np.ndarray) -> np.ndarray:
    """Ward's merges, as a SciPy linkage matrix."""
    from scipy.cluster.hierarchy import linkage

    return linkage(points, "ward")


def cut_tree(points: np.ndarray, tree: np.ndarray, k: int) -> Partition:
    """The k clusters that remain before the last k − 1 merges, even where merges tie in height."""
    from scipy.cluster.hierarchy import fcluster

    by_step = tree.copy()
    by_step[:, 2] = np.arange(len(tree))
    return around_centroids(points, fcluster(by_step, k, "maxclust"))
