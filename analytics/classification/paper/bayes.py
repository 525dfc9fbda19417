"""Naive Bayes, with Gaussian or with discretised columns."""

import numpy as np
from numba import njit
from scipy.special import ndtr

from analytics.classification.paper.base import PaperClassifier
from analytics.classification.paper.discretise import MISSING, Bins
from analytics.classification.paper.encoding import extremes, known_mean
from analytics.classification.paper.training import Training

_LEAST_LIKELIHOOD = 1e-75
_CONSTANT_PRECISION = 0.01


class NBdis(PaperClassifier):
    """Naive Bayes on Fayyad–Irani intervals, with Laplace's smoothing."""

    def _learn(self, training: Training) -> None:
        self._count(training, training.bins[0])

    def _count(self, training: Training, bins: Bins) -> None:
        """Learn the frequencies, by class, of the columns that have several intervals or categories."""
        self.divided_ = np.flatnonzero(bins.sizes > 1)
        self.bins_ = bins.take(self.divided_)
        sizes = self.bins_.sizes
        self.starts_ = np.cumsum(sizes) - sizes
        codes = self.bins_.encode(training.values[self.divided_])
        slots = ((self.starts_[:, None] + codes) * training.n_classes + training.labels)[codes != MISSING]
        counts = np.bincount(slots, minlength=sizes.sum() * training.n_classes).reshape(-1, training.n_classes) + 1
        self.shares_ = counts / np.repeat(np.add.reduceat(counts, self.starts_), sizes, axis=0)

    def _likelihoods(self, cell: np.ndarray) -> np.ndarray:
        """(columns, classes) likelihoods of one cell's values, and NaN where a column says nothing."""
        likelihoods = np.full((len(cell), self.training_.n_classes), np.nan)
        codes = self.bins_.encode(cell[self.divided_, None])[:, 0]
        likelihoods[self.divided_[codes != MISSING]] = self.shares_[(self.starts_ + codes)[codes != MISSING]]
        return likelihoods

    def _weigh(self, test: np.ndarray) -> np.ndarray:
        prior = self.training_.class_sizes + 1
        return np.array([_multiply(prior / prior.sum(), self._likelihoods(cell)) for cell in test.T])


class NB(NBdis):
    """Gaussian naive Bayes on values rounded to each column's precision, the mean gap between its distinct values.

    A likelihood is the Gaussian's mass over one step of precision, and a deviation is at least a sixth of a step.
    That, and not `GaussianNB`'s variance floor, decides among measures that are constant within a class.
    """

    def _learn(self, training: Training) -> None:
        self._count(training, Bins(np.empty((len(training.levels), 0)), training.levels))
        self.numeric_ = (training.levels == 0) & (training.distinct > 0)
        values, gaps = training.values[self.numeric_], training.distinct[self.numeric_] - 1
        low, high = extremes(values)
        self.precision_ = np.where(gaps > 0, (high - low) / gaps.clip(1), _CONSTANT_PRECISION)
        steps = np.rint(values / self.precision_[:, None])
        by_class = [steps[:, training.labels == label] for label in range(training.n_classes)]
        self.means_ = np.array([known_mean(own) for own in by_class])
        variances = [known_mean((own - mean[:, None]) ** 2) for own, mean in zip(by_class, self.means_, strict=True)]
        self.deviations_ = np.sqrt(variances).clip(1 / 6)

    def _likelihoods(self, cell: np.ndarray) -> np.ndarray:
        likelihoods = super()._likelihoods(cell)
        offset = np.rint(cell[self.numeric_] / self.precision_) - self.means_
        mass = ndtr((offset + 0.5) / self.deviations_) - ndtr((offset - 0.5) / self.deviations_)
        likelihoods[self.numeric_] = mass.T
        return likelihoods


@njit(cache=True)
def _multiply(weights: np.ndarray, likelihoods: np.ndarray) -> np.ndarray:
    """Multiply the prior weights by each column's likelihoods in turn, rescaling so that the largest stays positive.

    A class that falls hopelessly behind underflows to 0 for good. On thousands of columns that decides some cells
    in Weka, and so in the paper: a sum of logarithms would give other answers.
    """
    for column in likelihoods:
        if not np.isnan(column[0]):
            for label in range(len(weights)):
                weights[label] *= max(column[label], _LEAST_LIKELIHOOD)
            if weights.max() < _LEAST_LIKELIHOOD:
                weights *= 1 / _LEAST_LIKELIHOOD
    return weights
