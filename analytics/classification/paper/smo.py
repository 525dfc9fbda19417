"""The linear support vector machine, solved by scikit-learn."""

import numpy as np
from sklearn.svm import SVC

from analytics.classification.paper.base import PaperClassifier
from analytics.classification.paper.encoding import extremes, fill, indicators, to_unit_range, typical_values
from analytics.classification.paper.training import Training


class SMO(PaperClassifier):
    """A machine per pair of classes, with C = 1 and a polynomial kernel of degree 1, on columns scaled to 0–1.

    A class's probability is its share of the pairs' votes.
    """

    def _learn(self, training: Training) -> None:
        self.typical_ = typical_values(training.values, training.levels)
        complete = self._complete(training.values)
        self.low_, self.high_ = extremes(complete)
        self.scaled_ = to_unit_range(complete, self.low_, self.high_)
        self.machine_ = SVC(kernel="precomputed", decision_function_shape="ovo")
        self.machine_.fit(self.scaled_.T @ self.scaled_, training.labels)

    def _complete(self, values: np.ndarray) -> np.ndarray:
        return indicators(fill(values, self.typical_), self.training_.levels)

    def _weigh(self, test: np.ndarray) -> np.ndarray:
        n_classes = self.training_.n_classes
        kernel = to_unit_range(self._complete(test), self.low_, self.high_).T @ self.scaled_
        margins = self.machine_.decision_function(kernel)
        for_first = margins if n_classes > 2 else -margins[:, None]  # scikit-learn flips the sign of a lone pair.
        return np.eye(n_classes)[np.where(for_first >= 0, *np.triu_indices(n_classes, 1))].sum(axis=1)
