"""From predicted vote shares to the probability that a class is the cell's label."""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

USUAL_SHARPNESS = 5.0


class Calibration:
    """A softmax with one sharpness and an offset for each class, both held near their usual values by priors."""

    def __init__(self, held_out: NDArray[np.float64], labels: NDArray[np.intp]) -> None:
        truth = np.eye(held_out.shape[1])[labels]

        def cost(settings: NDArray) -> tuple[float, NDArray]:
            sharpness = USUAL_SHARPNESS * np.exp(settings[0])
            logs = log_softmax(sharpness * held_out + settings[1:], axis=1)
            errors = np.exp(logs) - truth
            gradient = np.r_[sharpness * np.vdot(errors, held_out), errors.sum(axis=0)]
            return settings @ settings / 2 - np.vdot(truth, logs), gradient + settings

        settings = minimize(cost, np.zeros(1 + truth.shape[1]), jac=True, method="L-BFGS-B").x
        self.sharpness, self.offsets = USUAL_SHARPNESS * np.exp(settings[0]), settings[1:]

    def __call__(self, shares: NDArray[np.float64]) -> NDArray[np.float64]:
        return softmax(self.sharpness * shares + self.offsets, axis=1)
