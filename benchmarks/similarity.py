"""Diagrams against navis, their distances against gudhi, and neighbours among 50,000 cells against scikit-learn."""

import tempfile
import zipfile
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path

import numpy as np
from sklearn.neighbors import NearestNeighbors
from threadpoolctl import threadpool_limits

from analytics.topology import matching
from analytics.topology.diagrams import diagram
from analytics.topology.nearest import VectorIndex
from analytics.topology.profiles import shape_measures
from analytics.topology.shape import shape_vectors
from analytics.tree import Tree
from benchmarks.harness import Comparison, best_of, peer, real_data
from data.morphology.swc import read_swc

SAMPLED_CELLS, MATCHED_CELLS, MANY_CELLS, SAMPLED_QUERIES = 40, 20, 50_000, 1_000


def compare() -> Iterator[Comparison]:
    with zipfile.ZipFile(real_data() / "medulla" / "reconstructions.zip") as archive:
        files = [archive.read(name) for name in archive.namelist() if name.endswith(".swc")]
    trees = [Tree(*read_swc(content)[:4]) for content in files]
    sample = np.random.default_rng(0).choice(len(files), SAMPLED_CELLS, replace=False)
    diagrams = [diagram(trees[cell]) for cell in sample[:MATCHED_CELLS]]
    with tempfile.TemporaryDirectory() as folder:
        for cell in sample:
            Path(folder, f"{cell}.swc").write_bytes(files[cell])
        np.savez(Path(folder, "diagrams.npz"), *diagrams)
        theirs = peer("similarity", folder)

    seconds = best_of(lambda: [diagram(trees[cell], "cell", "geodesic") for cell in sample])
    yield Comparison(
        f"Diagrams of {SAMPLED_CELLS} medulla cells", "navis persistence_points", seconds, theirs["navis"], 20
    )

    for name, target in (("wasserstein", 10), ("bottleneck", None)):
        distance, _ = matching.DISTANCES[name]
        seconds = best_of(lambda d=distance: [d(*pair) for pair in combinations(map(matching.sides, diagrams), 2)])
        route, peer_seconds = min(theirs[name].items(), key=lambda timed: timed[1])
        yield Comparison(
            f"{name.capitalize()} distances among {MATCHED_CELLS} cells", route, seconds, peer_seconds, target
        )

    yield _many_cells(shape_vectors(np.array([shape_measures(tree) for tree in trees]), registered=False))


def _many_cells(real: np.ndarray) -> Comparison:
    """Each simulated cell mixes the cable of three real ones. Both searches are exact, and are scaled from a sample."""
    rng = np.random.default_rng(0)
    shares = rng.dirichlet([0.5] * 3, MANY_CELLS).T
    vectors = np.sqrt(sum(share[:, None] * rng.choice(real, MANY_CELLS) ** 2 for share in shares))
    queries, scale = np.arange(SAMPLED_QUERIES), MANY_CELLS / SAMPLED_QUERIES
    index, brute = VectorIndex(vectors, 1), NearestNeighbors(metric="manhattan").fit(vectors)
    with threadpool_limits(1):
        theirs = best_of(lambda: brute.kneighbors(vectors[queries], 6), 1) * scale
    ours = best_of(lambda: VectorIndex(vectors, 1)) + best_of(lambda: index.nearest(queries, 5)) * scale
    return Comparison(
        f"5 neighbours of 50,000 simulated cells (from {SAMPLED_QUERIES:,})", "scikit-learn", ours, theirs
    )
