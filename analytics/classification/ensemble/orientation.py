"""Which way up cells lie. No label is used here."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import bdtr

from analytics.classification.ensemble.scaling import RankScale
from analytics.classification.predictors import Predictors

MOST_EXAMINED = 1000
"""Training cells enough to learn a direction from."""


class CommonWayUp:
    """Turns cells so that all lean the same way along the main axis on which they differ from their mirror images.

    A cell comes out the same whichever way up it went in.
    """

    def __init__(self, training: Predictors) -> None:
        same = (training.values == training.flipped) | (np.isnan(training.values) & np.isnan(training.flipped))
        self.signed = np.flatnonzero(~same.all(axis=0))
        if len(same) >= MOST_EXAMINED:
            training = training.take(np.arange(0, len(same), 1 + len(same) // MOST_EXAMINED))
        self.scale = RankScale(np.vstack([training.values[:, self.signed], training.flipped[:, self.signed]]))
        self.examined, self.leans = training, self._lean(training)
        axis = self.leans.T @ np.linalg.eigh(self.leans @ self.leans.T)[1][:, -1]
        self.axis = axis * np.sign(axis[np.abs(axis).round(6).argmax()])

    def __call__(self, cells: Predictors) -> NDArray[np.float64]:
        leans = self.leans if cells is self.examined else self._lean(cells)
        return np.where((leans @ self.axis >= 0)[:, None], cells.values, cells.flipped)

    def finds_upside_down(self, cells: Predictors) -> bool:
        """Whether clearly fewer of `cells` than of the training cells look the training cells' way up.

        A ridge regression tells training cells from their mirror images, and its held-out success is the yardstick.
        """
        gram = self.leans @ self.leans.T
        inverse = np.linalg.inv(gram + np.eye(len(gram)) * (np.diag(gram).mean() + 1e-9))
        dual = inverse.sum(axis=1)
        usual = np.mean(dual < np.diag(inverse))
        upright = self._lean(cells) @ (self.leans.T @ dual) > 0
        return bool(bdtr(upright.sum(), len(upright), max(usual - 0.1, 0)) < 0.01)

    def _lean(self, cells: Predictors) -> NDArray[np.float64]:
        drawn, flipped = (self.scale(values[:, self.signed]) for values in (cells.values, cells.flipped))
        return (drawn - flipped).astype(np.float64)
