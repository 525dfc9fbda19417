"""Exact posteriors, by variable elimination."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from analytics.errors import AnalysisError
from analytics.networks.network import Floats, Network

Factor = tuple[Floats, tuple[int, ...]]

MAX_FACTOR_ENTRIES = 10_000_000


def posteriors(network: Network, evidence: Mapping[int, int]) -> tuple[float, list[Floats] | None]:
    """The probability of the evidence, and each feature's distribution given it: None if it is impossible."""
    sizes = [table.shape[-1] for table in network.tables]
    factors = []
    for child, table in enumerate(network.tables):
        kept = np.arange(sizes[child]) == evidence[child] if child in evidence else 1.0
        factors.append((table * kept, (*network.parents[child], child)))
    joints = []
    for target in range(len(sizes)):
        relevant = _with_ancestors(network, {target, *evidence})
        joints.append(_eliminate([factors[feature] for feature in sorted(relevant)], target, sizes))
        if not joints[0].any():
            return 0.0, None
    return min(float(joints[0].sum()), 1.0), [joint / joint.sum() for joint in joints]


def _with_ancestors(network: Network, features: set[int]) -> set[int]:
    """The other features sum to 1, and can be left out."""
    wider = features.union(*(network.parents[feature] for feature in features))
    return features if wider == features else _with_ancestors(network, wider)


def _eliminate(factors: list[Factor], target: int, sizes: list[int]) -> Floats:
    """Sum out every feature but the target, always the one that needs the smallest table."""
    hidden = {feature for _, axes in factors for feature in axes} - {target}
    while hidden:
        scopes = {feature: {n for _, axes in factors if feature in axes for n in axes} for feature in hidden}
        entries, feature = min((math.prod(sizes[n] for n in scope), feature) for feature, scope in scopes.items())
        if entries > MAX_FACTOR_ENTRIES:
            raise AnalysisError(
                f"This network is too tangled for exact inference: it needs a table of {entries:,} entries, "
                f"and the limit is {MAX_FACTOR_ENTRIES:,}."
            )
        kept = tuple(sorted(scopes[feature] - {feature}))
        merged = _product([factor for factor in factors if feature in factor[1]], kept)
        factors = [factor for factor in factors if feature not in factor[1]] + [(merged, kept)]
        hidden.remove(feature)
    return _product(factors, (target,))


def _product(factors: list[Factor], kept: tuple[int, ...]) -> Floats:
    operands: list[Any] = [part for factor in factors for part in factor]
    return np.einsum(*operands, list(kept))
