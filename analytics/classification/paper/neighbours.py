"""Instance-based classifiers (Aha, Kibler and Albert 1991)."""

import numpy as np
from numba import njit

from analytics.classification.paper.base import PaperClassifier
from analytics.classification.paper.encoding import extremes
from analytics.classification.paper.training import Training


class IB1(PaperClassifier):
    """The class of the nearest cell; of equally near ones, the first.

    Each column is scaled to the range of the training cells and the one cell being typed. Different categories
    are 1 apart, and a missing value is as far away as the range allows.
    """

    def _learn(self, training: Training) -> None:
        self.low_, self.high_ = extremes(training.values)

    def _weigh(self, test: np.ndarray) -> np.ndarray:
        training = self.training_
        distances = _squared_distances(training.values, training.levels, self.low_, self.high_, test)
        return self._votes(distances, np.eye(training.n_classes)[training.labels])

    def _votes(self, distances: np.ndarray, classes: np.ndarray) -> np.ndarray:
        return classes[distances.argmin(axis=1)]


class IB3(IB1):
    """A vote of the three nearest cells and any that tie with the third, each class starting at 1/n."""

    def _votes(self, distances: np.ndarray, classes: np.ndarray) -> np.ndarray:
        last = min(3, len(classes)) - 1
        return (distances <= np.partition(distances, last, axis=1)[:, [last]]) @ classes + 1 / len(classes)


@njit(cache=True)
def _squared_distances(
    values: np.ndarray, levels: np.ndarray, lows: np.ndarray, highs: np.ndarray, test: np.ndarray
) -> np.ndarray:
    distances = np.zeros((test.shape[1], values.shape[1]))
    for cell in range(test.shape[1]):
        total = distances[cell]
        for j in range(len(values)):
            value, column = test[j, cell], values[j]
            if levels[j]:
                for other in range(len(column)):
                    total[other] += column[other] != value
                continue
            low, high = np.fmin(lows[j], value), np.fmax(highs[j], value)
            scale = 1 / (high - low) if high > low else 0.0
            here = (value - low) * scale
            for other in range(len(column)):
                there = (column[other] - low) * scale
                known = there if np.isnan(here) else here
                farthest = 1.0 if np.isnan(known) else max(known, 1 - known)
                total[other] += (farthest if np.isnan(here - there) else here - there) ** 2
    return distances
