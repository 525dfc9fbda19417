"""What the paper's classifiers have in common as scikit-learn estimators."""

from abc import ABC, abstractmethod
from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from analytics.classification.paper.training import Training, as_columns, prepare


class PaperClassifier(ClassifierMixin, BaseEstimator, ABC):
    """A classifier with Weka's defaults. NaN is a missing value.

    `levels` has, per column, 0 if it is numeric or else its number of categories, which are coded from 0.
    A subclass writes `_learn` and `_weigh`; the grid calls `learn` and `probabilities` on a fold that models share.
    """

    def __init__(self, levels: np.ndarray | None = None, random_state: int = 0) -> None:
        self.levels = levels
        self.random_state = random_state

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        X, y = validate_data(self, X, y, ensure_all_finite="allow-nan")
        check_classification_targets(y)
        training, self.classes_ = prepare(X, y, self.levels)
        return self.learn(training)

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        check_is_fitted(self)
        X = validate_data(self, X, ensure_all_finite="allow-nan", reset=False)
        return self.probabilities(as_columns(X, self.training_.levels))

    def predict(self, X: np.ndarray) -> np.ndarray:
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def learn(self, training: Training) -> Self:
        """Fit to a prepared fold. With one class or no column, the model is the share of each class."""
        self.training_ = training
        self.is_trivial_ = training.n_classes == 1 or len(training.values) == 0
        if not self.is_trivial_:
            self._learn(training)
        return self

    def probabilities(self, test: np.ndarray) -> np.ndarray:
        """(cells, classes) probabilities of (columns, cells) values. No cell affects another's."""
        if self.is_trivial_ or test.shape[1] == 0:
            weights = np.tile(self.training_.class_sizes, (test.shape[1], 1))
        else:
            weights = self._weigh(test)
        return weights / weights.sum(axis=1, keepdims=True)

    @abstractmethod
    def _learn(self, training: Training) -> None: ...

    @abstractmethod
    def _weigh(self, test: np.ndarray) -> np.ndarray:
        """(cells, classes) weights in proportion to the probabilities."""

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags
