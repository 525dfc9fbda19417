"""The normalised Gaussian radial basis function network, from scikit-learn's k-means and logistic regression."""

import warnings

import numpy as np
from scipy.special import softmax
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

from analytics.classification.paper.base import PaperClassifier
from analytics.classification.paper.encoding import (
    category_counts,
    extremes,
    fill,
    indicators,
    known_mean,
    to_unit_range,
    typical_values,
)
from analytics.classification.paper.training import Training

_LEAST_DEVIATION = 0.1
_RIDGE = 1e-8


class _Scaler:
    """Standardises the numeric ones of (columns, cells) values. A constant column is only centred."""

    def __init__(self, values: np.ndarray, levels: np.ndarray) -> None:
        self.means = np.where(levels == 0, typical_values(values, levels), 0)[:, None]
        known = (~np.isnan(values)).sum(axis=1)
        deviations = np.sqrt(known_mean((values - self.means) ** 2) * known / (known - 1).clip(1))
        self.deviations = np.where((levels == 0) & (deviations > 1e-12), deviations, 1)[:, None]

    def __call__(self, values: np.ndarray) -> np.ndarray:
        return (values - self.means) / self.deviations


class _ClassBases:
    """Two clusters of one class's cells, each an axis-aligned Gaussian with frequencies for the nominal columns."""

    def __init__(self, values: np.ndarray, levels: np.ndarray, random: np.random.Generator) -> None:
        self.typical, self.nominal = typical_values(values, levels), np.flatnonzero(levels)
        values = fill(values, self.typical)
        clusters = [values[:, members] for members in _two_means(values, levels, random)]
        n, sizes = values.shape[1], np.array([own.shape[1] for own in clusters])
        self.means = np.array([own.mean(axis=1) for own in clusters])
        deviations = np.array([own.std(axis=1) for own in clusters])
        of_class = values.std(axis=1, ddof=min(1, n - 1)).clip(_LEAST_DEVIATION)
        deviations = np.where(deviations > _LEAST_DEVIATION, deviations, of_class)
        self.weights = (levels == 0) / deviations**2
        self.offsets = np.log(n * (sizes + 1) / (sizes + 1).sum()) - np.log(deviations) @ (levels == 0)
        self.log_shares = [
            np.log([(category_counts(own[j], levels[j]) + 1) / (own.shape[1] + levels[j]) for own in clusters])
            for j in self.nominal
        ]

    def log_joint(self, values: np.ndarray) -> np.ndarray:
        """(clusters, cells) log densities, weighted by the size of the class and of the cluster."""
        values = fill(values, self.typical)
        squares = self.weights @ values**2 - 2 * (self.weights * self.means) @ values
        result = (self.offsets - (self.weights * self.means**2).sum(axis=1) / 2)[:, None] - squares / 2
        for j, log_shares in zip(self.nominal, self.log_shares, strict=True):
            result += log_shares[:, values[j].astype(int)]
        return result


def _two_means(values: np.ndarray, levels: np.ndarray, random: np.random.Generator) -> list[np.ndarray]:
    """The members of two k-means clusters, started from two different cells; one cluster if all cells are alike."""
    points = indicators(values, levels)
    points = to_unit_range(points, *extremes(points)).T
    points[:, (levels <= 2).sum() :] /= np.sqrt(2)  # Different categories are 1 apart.
    first = random.integers(len(points))
    others = np.flatnonzero((points != points[first]).any(axis=1))
    if not len(others):
        return [np.ones(len(points), bool)]
    cluster = KMeans(2, init=points[[first, random.choice(others)]], n_init=1, tol=0).fit(points).labels_
    return [cluster == number for number in np.unique(cluster)]


class RBFN(PaperClassifier):
    """A logistic regression on each cell's membership of two Gaussian bases per class."""

    def _learn(self, training: Training) -> None:
        random = np.random.default_rng(self.random_state)
        self.scale_ = _Scaler(training.values, training.levels)
        values = self.scale_(training.values)
        self.bases_ = [
            _ClassBases(values[:, training.labels == label], training.levels, random)
            for label in range(training.n_classes)
        ]
        memberships = self._memberships(values)
        self.scale_memberships_ = _Scaler(memberships, np.zeros(len(memberships), int))
        self.regression_ = LogisticRegression(C=1 / (2 * _RIDGE), max_iter=500)
        with warnings.catch_warnings():
            # With almost no ridge, separable classes have no finite optimum to converge to.
            warnings.simplefilter("ignore", ConvergenceWarning)
            self.regression_.fit(self.scale_memberships_(memberships).T, training.labels)

    def _memberships(self, values: np.ndarray) -> np.ndarray:
        return softmax(np.vstack([bases.log_joint(values) for bases in self.bases_]), axis=0)

    def _weigh(self, test: np.ndarray) -> np.ndarray:
        return self.regression_.predict_proba(self.scale_memberships_(self._memberships(self.scale_(test))).T)
