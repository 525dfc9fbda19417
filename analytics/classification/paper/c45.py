"""C4.5 (Quinlan 1993): splits by gain ratio, pessimistic pruning and subtree raising."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from statistics import NormalDist

import numpy as np

from analytics.classification.paper.base import PaperClassifier
from analytics.classification.paper.splits import LEAST_LEAF, TOLERANCE, c45_candidates, follow_branch, keep_cells
from analytics.classification.paper.training import Training
from analytics.classification.paper.wording import Wording

_CONFIDENCE = 0.25
_Z = NormalDist().inv_cdf(1 - _CONFIDENCE)
_SIMPLER_IS_WORTH = 0.1 + TOLERANCE  # in errors
_SLACK = 1e-3


@dataclass
class Node:
    """A leaf, or a test of one column: against a threshold, or by category if the threshold is NaN."""

    by_class: np.ndarray
    column: int = -1
    threshold: float = np.nan
    children: list["Node"] = field(default_factory=list)

    def leaves(self) -> list["Node"]:
        return [leaf for child in self.children for leaf in child.leaves()] or [self]

    def follow(self, values: np.ndarray, branch: int, share: float, weights: np.ndarray) -> np.ndarray:
        return follow_branch(values[self.column], self.threshold + TOLERANCE, branch, share, weights)


def _mistakes(node: Node) -> float:
    return node.by_class.sum() - node.by_class.max()


def pessimistic_errors(cells: float, mistakes: float) -> float:
    """The errors expected of a leaf: its cells times the upper 25% confidence limit of its error rate."""
    if cells < TOLERANCE:
        return 0.0
    if mistakes < 1:
        flawless = cells * (1 - _CONFIDENCE ** (1 / cells))
        return flawless + mistakes * (pessimistic_errors(cells, 1) - flawless)
    if mistakes + 0.5 >= cells:
        return max(cells, mistakes)
    rate = (mistakes + 0.5) / cells
    margin = _Z * (rate * (1 - rate) / cells + (_Z / (2 * cells)) ** 2) ** 0.5
    return cells * (rate + _Z**2 / (2 * cells) + margin) / (1 + _Z**2 / cells)


def _expected_errors(node: Node) -> float:
    return sum(pessimistic_errors(leaf.by_class.sum(), _mistakes(leaf)) for leaf in node.leaves())


class J48(PaperClassifier):
    """A C4.5 tree with at least 2 cells a leaf, pruned at confidence 0.25."""

    def _learn(self, training: Training) -> None:
        weights = np.ones(len(training.labels))
        self.tree_ = self._prune(self._grow(training.order, weights), weights)

    def _leaf(self, weights: np.ndarray) -> Node:
        return Node(np.bincount(self.training_.labels, weights, self.training_.n_classes))

    def _divide(self, node: Node, weights: np.ndarray) -> list[np.ndarray]:
        """The training weights that go down each branch."""
        values = self.training_.values
        branches = range(self.training_.levels[node.column] or 2)
        known = np.array([node.follow(values, branch, 0.0, weights).sum() for branch in branches])
        shares = known / known.sum() if known.any() else np.full(len(known), 1 / len(known))
        return [node.follow(values, branch, shares[branch], weights) for branch in branches]

    def _choose(self, order: np.ndarray, weights: np.ndarray) -> tuple[int, float]:
        """Among columns of at least average gain, that of the best gain ratio (or −1), and its threshold."""
        fold = self.training_
        gains, ratios, thresholds = c45_candidates(
            fold.values, order, fold.levels, fold.labels, fold.n_classes, weights
        )
        is_fine_grained = fold.levels >= 0.3 * len(weights)  # Such a column gains by its many categories alone.
        typical = gains[~np.isnan(gains) & (~is_fine_grained | is_fine_grained.all())]
        best, best_ratio = -1, 0.0
        for column in np.flatnonzero(gains >= typical.mean() - _SLACK) if len(typical) else ():
            if ratios[column] > best_ratio + TOLERANCE:
                best, best_ratio = int(column), ratios[column]
        if best < 0 or fold.levels[best]:
            return best, np.nan
        seen = fold.values[best]
        return best, seen[seen <= thresholds[best] + TOLERANCE].max()

    def _grow(self, order: np.ndarray, weights: np.ndarray) -> Node:
        node = self._leaf(weights)
        if weights.sum() < 2 * LEAST_LEAF - TOLERANCE or _mistakes(node) < TOLERANCE:
            return node
        order = keep_cells(order, weights)
        node.column, node.threshold = self._choose(order, weights)
        if node.column >= 0:
            node.children = [self._grow(order, below) for below in self._divide(node, weights)]
        is_useful = sum(map(_mistakes, node.leaves())) < _mistakes(node) - _SLACK
        return node if is_useful else Node(node.by_class)

    def _recount(self, node: Node, weights: np.ndarray) -> Node:
        """The same tests with other cells sent through them."""
        children = map(self._recount, node.children, self._divide(node, weights) if node.children else [])
        return Node(self._leaf(weights).by_class, node.column, node.threshold, list(children))

    def _prune(self, node: Node, weights: np.ndarray) -> Node:
        """From the leaves up, put a leaf or the largest branch in place of a subtree that promises no better."""
        if not node.children:
            return node
        node.children = list(map(self._prune, node.children, self._divide(node, weights)))
        largest = max(reversed(node.children), key=lambda child: round(child.by_class.sum(), 6))
        leaf, raised = Node(node.by_class), self._recount(largest, weights)
        as_leaf, as_raised, as_is = map(_expected_errors, (leaf, raised, node))
        if as_leaf <= min(as_is, as_raised) + _SIMPLER_IS_WORTH:
            return leaf
        return self._prune(raised, weights) if as_raised <= as_is + _SIMPLER_IS_WORTH else node

    def _weigh(self, test: np.ndarray) -> np.ndarray:
        return _shares(self.tree_, self.tree_, test, np.ones(test.shape[1]))

    def describe(self, wording: Wording) -> list[str]:
        """The tree as indented lines of text."""
        tree = Node(self.training_.class_sizes) if self.is_trivial_ else self.tree_
        return list(_lines(tree, wording)) or [f"always {wording.verdict(int(tree.by_class.argmax()), tree.by_class)}"]


def _shares(node: Node, parent: Node, test: np.ndarray, arriving: np.ndarray) -> np.ndarray:
    """The class shares of the leaves that the test cells reach. An empty leaf answers as its parent."""
    if not node.children or not arriving.any():
        by_class = node.by_class if node.by_class.any() else parent.by_class
        return np.outer(arriving, by_class / by_class.sum())
    entering = (
        node.follow(test, branch, child.by_class.sum() / node.by_class.sum(), arriving)
        for branch, child in enumerate(node.children)
    )
    return np.sum([_shares(child, node, test, own) for child, own in zip(node.children, entering, strict=True)], axis=0)


def _lines(node: Node, wording: Wording) -> Iterator[str]:
    for branch, child in enumerate(node.children):
        sign, value = ("=", branch) if np.isnan(node.threshold) else ("≤>"[branch], node.threshold)
        condition = wording.condition(node.column, sign, value)
        if child.children:
            yield condition
            yield from (f"|   {line}" for line in _lines(child, wording))
        else:
            label = int((child if child.by_class.any() else node).by_class.argmax())
            yield f"{condition}: {wording.verdict(label, child.by_class)}"
