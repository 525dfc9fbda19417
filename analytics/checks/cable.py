"""The few facts about a tree that checking and drawing it need."""

import numpy as np
from numpy.typing import NDArray

from analytics.morphometrics import soma
from analytics.tree import SOMA, Tree


def soma_radius(tree: Tree) -> float:
    """The radius as stated, or the mean distance of an outline from its centre. 0 without a soma."""
    is_soma = tree.kind == SOMA
    if not is_soma.any():
        return 0.0
    spread = np.linalg.norm(tree.xyz[is_soma] - soma.centre(tree), axis=1).mean()
    return float(max(spread, tree.radius[is_soma].max()))


def piece_lengths(tree: Tree) -> NDArray[np.float64]:
    """The cable from each point to its parent. Links in and from the soma are not cable."""
    step = tree.xyz - tree.xyz.take(tree.parent, axis=0)
    is_cable = (tree.parent >= 0) & (tree.kind != SOMA) & (tree.kind[tree.parent] != SOMA)
    return np.sqrt(np.einsum("ij,ij->i", step, step)) * is_cable


def is_tip(tree: Tree) -> NDArray[np.bool_]:
    """Where a neurite ends."""
    childless = np.ones(len(tree.parent) + 1, bool)  # parent -1 marks the last entry
    childless[tree.parent] = False
    return childless[:-1] & (tree.kind != SOMA) & (tree.parent >= 0)
