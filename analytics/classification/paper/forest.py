"""Random trees and forests (Breiman 2001), with a branch per category and fractional cells for missing values."""

import numpy as np

from analytics.classification.paper.base import PaperClassifier
from analytics.classification.paper.splits import random_tree_votes
from analytics.classification.paper.training import Training

TREES = 100


class RTree(PaperClassifier):
    """One unpruned tree that splits by information gain among log2(p) + 1 random columns at each node."""

    def _learn(self, training: Training) -> None:
        random = np.random.default_rng(self.random_state)
        self.samples_ = self._samples(len(training.labels), random)
        self.seeds_ = random.integers(2**64, size=len(self.samples_), dtype=np.uint64)

    def _samples(self, n: int, random: np.random.Generator) -> np.ndarray:
        """How often each tree sees each cell."""
        return np.ones((1, n))

    def _weigh(self, test: np.ndarray) -> np.ndarray:
        fold = self.training_
        return random_tree_votes(
            fold.values, fold.order, fold.levels, fold.labels, fold.n_classes, self.samples_, self.seeds_, test
        )


class RForest(RTree):
    """The mean of 100 random trees, each on a bootstrap sample."""

    def _samples(self, n: int, random: np.random.Generator) -> np.ndarray:
        return np.array([np.bincount(drawn, minlength=n) for drawn in random.integers(n, size=(TREES, n))], float)
