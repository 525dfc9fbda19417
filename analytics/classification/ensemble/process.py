"""Gaussian-process regression of vote shares, with a length scale for each family of measures."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import lapack
from scipy.optimize import minimize
from threadpoolctl import threadpool_limits

TUNING_CELLS = 400
"""The few settings are estimated on at most this many cells; the fit itself uses all."""
PRIOR_SPREAD = 1.0
"""Standard deviation of each setting's logarithm around its starting value."""


class Settings(NamedTuple):
    """The kernel is exp(-Σ weight × difference²). Noise is relative to its amplitude."""

    weights: NDArray[np.float32]
    noise: NDArray[np.float64]


class Process:
    """A fitted process. `held_out` is what each training cell would be given if its group were left out."""

    def __init__(self, ranks: NDArray, shares: NDArray, weights: NDArray, noise: NDArray, groups: NDArray) -> None:
        self.ranks, self.weights = ranks, weights.astype(np.float32)
        self.mean = shares.mean(axis=0)
        inverse = _inverse(np.linalg.cholesky(self._kernel(ranks) + np.diag(noise)))
        self.dual = inverse @ (shares - self.mean)
        residuals = self.dual / np.diag(inverse)[:, None]
        for group in np.flatnonzero(np.bincount(groups) > 1):
            rows = np.flatnonzero(groups == group)
            residuals[rows] = np.linalg.solve(inverse[np.ix_(rows, rows)], self.dual[rows])
        self.held_out = shares - residuals

    def predict(self, ranks: NDArray) -> NDArray[np.float64]:
        return self.mean + self._kernel(ranks) @ self.dual

    def contributions(self, ranks: NDArray, contrast: NDArray) -> NDArray[np.float64]:
        """Cells by measures: to first order, what `contrast` · prediction would lose if the measure were typical."""
        pull = self._kernel(ranks) * (contrast @ self.dual.T)
        return self.weights * ranks * (2 * pull @ self.ranks - ranks * pull.sum(axis=1, keepdims=True))

    def _kernel(self, ranks: NDArray) -> NDArray[np.float64]:
        return np.exp(-squared_distances(ranks, self.ranks, self.weights))


class ProcessPerClass:
    """A process for each class, each with its own row of `weights`."""

    def __init__(self, ranks: NDArray, shares: NDArray, weights: NDArray, noise: NDArray, groups: NDArray) -> None:
        self.each = [Process(ranks, shares[:, [label]], own, noise, groups) for label, own in enumerate(weights)]
        self.held_out = np.hstack([process.held_out for process in self.each])

    def predict(self, ranks: NDArray) -> NDArray[np.float64]:
        return np.hstack([process.predict(ranks) for process in self.each])

    def contributions(self, ranks: NDArray, contrast: NDArray) -> NDArray[np.float64]:
        total = np.zeros(ranks.shape)
        for label, process in enumerate(self.each):
            total += process.contributions(ranks, contrast[:, [label]])
        return total


def one_thread() -> threadpool_limits:
    """Sums come out the same however many cores there are, and matrices this small are quicker on one."""
    return threadpool_limits(1)


def squared_distances(a: NDArray, b: NDArray, weights: NDArray | np.float32) -> NDArray[np.float64]:
    scaled_a = a * np.sqrt(weights)
    scaled_b = scaled_a if b is a else b * np.sqrt(weights)
    lengths_a, lengths_b = (np.einsum("ij,ij->i", rows, rows).astype(np.float64) for rows in (scaled_a, scaled_b))
    return np.maximum(lengths_a[:, None] + lengths_b - 2 * (scaled_a @ scaled_b.T), 0)


def tune(ranks: NDArray, families: NDArray[np.intp], shares: NDArray, voters: NDArray, rows: NDArray) -> Settings:
    """The most probable settings given the cells in `rows`. A cell's noise has a part that falls with its voters."""
    count = families.max() + 1
    unit = 1 / np.maximum(2 * np.bincount(families, ranks.var(axis=0)), 1e-3)
    sample = ranks[rows]
    distances = np.empty((count, len(rows) ** 2), np.float32)
    for family in range(count):
        block = sample[:, families == family]
        distances[family] = squared_distances(block, block, np.float32(unit[family])).ravel()
    centred = shares[rows] - shares[rows].mean(axis=0)
    noise_parts = np.stack([np.ones(len(voters)), 1 / voters])
    start = np.log([*[0.5 / count] * count, 0.1, 0.1])
    found = minimize(
        _cost,
        start,
        args=(start, distances, noise_parts[:, rows], centred),
        jac=True,
        method="L-BFGS-B",
        bounds=[(value - 5, value + 5) for value in start],
        options={"maxiter": 25, "ftol": 1e-4},
    )
    scales = np.exp(found.x)
    return Settings((scales[:count] * unit)[families].astype(np.float32), scales[count:] @ noise_parts)


def _cost(
    logs: NDArray, start: NDArray, distances: NDArray, noise_parts: NDArray, centred: NDArray
) -> tuple[float, NDArray]:
    """Negative log posterior and its gradient, with the amplitude at its best value."""
    cells, classes = centred.shape
    outputs = max(classes - 1, 1)  # shares sum to one
    scales, noises = np.split(np.exp(logs), [len(distances)])
    kernel = np.exp(-(scales.astype(np.float32) @ distances)).reshape(cells, cells)
    factor = np.linalg.cholesky(kernel + np.diag(noises @ noise_parts))
    inverse = _inverse(factor)
    dual = inverse @ centred
    misfit = np.vdot(dual, centred) + 1e-12
    slope = outputs / 2 * (inverse - cells / misfit * (dual @ dual.T))
    by_scale = -scales * (distances @ (slope * kernel).astype(np.float32).ravel())
    by_noise = noises * (noise_parts @ np.diag(slope))
    away = (logs - start) / PRIOR_SPREAD
    cost = outputs * (cells / 2 * np.log(misfit / (centred**2).sum().clip(1e-12)) + np.log(np.diag(factor)).sum())
    return cost + away @ away / 2, np.concatenate([by_scale, by_noise]) + away / PRIOR_SPREAD


def _inverse(factor: NDArray) -> NDArray[np.float64]:
    lower = lapack.dpotri(factor, lower=True)[0]
    return lower + np.tril(lower, -1).T
