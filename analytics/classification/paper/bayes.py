"""Naive Bayes, with Gaussian or with discretised columns."""

import numpy as np
from scipy.special import ndtr, softmax

from analytics.classification.paper.base import PaperClassifier
from analytics.classification.paper.discretise import MISSING, Bins
from analytics.classification.paper.encoding import extremes, known_mean
from analytics.classification.paper.training import Training

_LEAST_LIKELIHOOD = 1e-75
_CONSTANT_PRECISION = 0.01


class _Frequencies:
    """Laplace-smoothed frequencies, by class, of the columns that have several intervals or categories."""

    def __init__(self, training: Training, bins: Bins) -> None:
        self.columns = np.flatnonzero(bins.sizes > 1)
        self.bins = bins.take(self.columns)
        sizes = self.bins.sizes
        self.starts = (np.cumsum(sizes) - sizes)[:, None]
        codes = self.bins.encode(training.values[self.columns])
        slots = ((self.starts + codes) * training.n_classes + training.labels)[codes != MISSING]
        counts = np.bincount(slots, minlength=sizes.sum() * training.n_classes).reshape(-1, training.n_classes) + 1
        self.log_shares = np.log(counts / np.repeat(np.add.reduceat(counts, self.starts[:, 0]), sizes, axis=0))
        self.log_prior = np.log(training.class_sizes + 1)

    def log_joint(self, test: np.ndarray) -> np.ndarray:
        codes = self.bins.encode(test[self.columns])
        slots = (self.starts + codes).T
        return self.log_prior + np.array(
            [self.log_shares[own[known]].sum(axis=0) for own, known in zip(slots, codes.T != MISSING, strict=True)]
        )


class NBdis(PaperClassifier):
    """Naive Bayes on Fayyad–Irani intervals."""

    def _learn(self, training: Training) -> None:
        self.frequencies_ = _Frequencies(training, training.bins[0])

    def _weigh(self, test: np.ndarray) -> np.ndarray:
        return softmax(self.frequencies_.log_joint(test), axis=1)


class NB(PaperClassifier):
    """Gaussian naive Bayes on values rounded to each column's precision, the mean gap between its distinct values.

    A likelihood is the Gaussian's mass over one step of precision, and a deviation is at least a sixth of a step.
    That, and not `GaussianNB`'s variance floor, decides among measures that are constant within a class.
    """

    def _learn(self, training: Training) -> None:
        self.frequencies_ = _Frequencies(training, Bins(np.empty((len(training.levels), 0)), training.levels))
        self.numeric_ = (training.levels == 0) & (training.distinct > 0)
        values, gaps = training.values[self.numeric_], training.distinct[self.numeric_] - 1
        low, high = extremes(values)
        self.precision_ = np.where(gaps > 0, (high - low) / gaps.clip(1), _CONSTANT_PRECISION)
        steps = np.rint(values / self.precision_[:, None])
        by_class = [steps[:, training.labels == label] for label in range(training.n_classes)]
        self.means_ = np.array([known_mean(own) for own in by_class])
        variances = [known_mean((own - mean[:, None]) ** 2) for own, mean in zip(by_class, self.means_, strict=True)]
        self.deviations_ = np.sqrt(variances).clip(1 / 6)

    def _weigh(self, test: np.ndarray) -> np.ndarray:
        log_joint = self.frequencies_.log_joint(test)
        for cell, steps in enumerate(np.rint(test[self.numeric_].T / self.precision_)):
            offset = steps - self.means_
            mass = ndtr((offset + 0.5) / self.deviations_) - ndtr((offset - 0.5) / self.deviations_)
            log_joint[cell] += np.nansum(np.log(mass.clip(_LEAST_LIKELIHOOD)), axis=1)
        return softmax(log_joint, axis=1)
