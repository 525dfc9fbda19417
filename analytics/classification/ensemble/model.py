"""The ensemble: four regressions of the panel's vote shares, averaged and calibrated."""

import numpy as np
from numpy.typing import NDArray

from analytics.classification.ensemble.calibration import Calibration
from analytics.classification.ensemble.forest import Forest
from analytics.classification.ensemble.process import TUNING_CELLS, Process, ProcessPerClass, squared_distances, tune
from analytics.classification.ensemble.view import View
from analytics.classification.predictors import Predictors
from analytics.classification.targets import Target
from analytics.errors import AnalysisError

MOST_CELLS, MOST_CLASSES = 6000, 150


def check_size(target: str, cells: int, classes: int = 0) -> None:
    for count, most, noun in ((cells, MOST_CELLS, "cells"), (classes, MOST_CLASSES, "classes")):
        if count > most:
            raise AnalysisError(
                f"The ensemble learns from at most {most:,} {noun}, and {target} has {count:,}. "
                "Keep fewer classes, or test another model."
            )


class Ensemble:
    """Everything here is learned from the training cells alone.

    A broad process weighs whole families of measures, and a forest finds thresholds and interactions. A focused
    process weighs single measures by their importance in the forest, and one for each class by their correlation with
    that class. Columns are numeric.
    """

    def __init__(
        self, training: Predictors, target: Target, groups: NDArray[np.intp], seed: int, *, either_way_up: bool = False
    ) -> None:
        check_size(target.name, len(target.cells), len(target.classes))
        voters = target.votes.sum(axis=1)
        shares = target.votes / voters[:, None]
        self.groups = np.unique(groups, return_inverse=True)[1]
        self.view = View(training, either_way_up=either_way_up)
        ranks, sample = self.view.ranks, np.sort(np.random.default_rng(seed).permutation(len(shares))[:TUNING_CELLS])
        weights, noise = tune(ranks, self.view.families, shares, voters, sample)
        trust, variances = noise.min() / noise, ranks.var(axis=0, dtype=np.float64) + 1e-9

        def refocused(relevance: NDArray) -> NDArray[np.float64]:
            """As much weight in all as the broad process has, shared out in proportion to `relevance`."""
            focus = relevance / variances + 1e-30
            return focus * (weights @ variances) / (focus @ variances)[..., None]

        broad = Process(ranks, shares, weights, noise, self.groups)
        forest = Forest(ranks, shares, trust, np.sqrt(weights) * variances, self.groups, seed)
        self.focused = Process(ranks, shares, refocused(forest.importance() ** 2), noise, self.groups)
        covariances = ((shares - np.average(shares, axis=0, weights=trust)).T * trust) @ ranks
        per_class = ProcessPerClass(ranks, shares, refocused(weights * covariances**2), noise, self.groups)
        self.members: list[Process | ProcessPerClass | Forest] = [broad, forest, self.focused, per_class]

        # Focused weights have seen every training label, so only the first two members show how often the ensemble is
        # right. The whole ensemble is bolder than they are, which stretching them to its spread allows for.
        mean = shares.mean(axis=0)
        honest = (broad.held_out + forest.held_out) / 2 - mean
        whole = np.mean([member.held_out for member in self.members], axis=0) - mean
        stretch = np.linalg.norm(whole) / (np.linalg.norm(honest) + 1e-12)
        self.calibration = Calibration(mean + stretch * honest, target.labels)

    def ranks(self, cells: Predictors) -> NDArray[np.float32]:
        return self.view.scale(self.view.values_of(cells))

    def probabilities(self, ranks: NDArray) -> NDArray[np.float64]:
        return self.calibration(np.mean([member.predict(ranks) for member in self.members], axis=0))

    def contributions(self, ranks: NDArray, contrast: NDArray) -> NDArray[np.float64]:
        """Cells by measures: what each measure adds to the log odds of each cell's `contrast` between classes."""
        each = [member.contributions(ranks, contrast) for member in self.members]
        return self.calibration.sharpness * np.mean(each, axis=0)

    def distances(self, ranks: NDArray) -> NDArray[np.float64]:
        """From each cell to each training cell, over the measures that tell the classes apart."""
        return np.sqrt(squared_distances(ranks, self.view.ranks, self.focused.weights))
