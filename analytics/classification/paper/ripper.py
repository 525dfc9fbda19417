"""RIPPER (Cohen 1995): rules for each class from the rarest up, grown, pruned, and revised by description length."""

from collections.abc import Iterable
from math import log2

import numpy as np

from analytics.classification.paper.base import PaperClassifier
from analytics.classification.paper.conditions import Condition, ConditionSearch
from analytics.classification.paper.training import Training
from analytics.classification.paper.wording import Wording

Rule = tuple[Condition, ...]

_PARTS = 3  # Two of them grow a rule and one prunes it.
_REVISIONS = 2
_LEAST_HITS = 2
_SURPLUS_BITS = 64


def _covers(rule: Rule, values: np.ndarray, among: np.ndarray) -> np.ndarray:
    for condition in rule:
        among = among & condition.holds(values)
    return among


def _subset_bits(size: float, chosen: float, expected: float) -> float:
    """The bits that name `chosen` things out of `size`, for a reader who expects `expected` of them."""
    rate = min(expected / size, 1 - 1e-12) if size else 0
    return -chosen * log2(rate) - (size - chosen) * log2(1 - rate) if rate else 0.0


class _OneClass:
    """Learns the rules for one class from the pool of cells that rarer classes' rules left. Sets of cells are masks."""

    def __init__(
        self, search: ConditionSearch, label: int, pool: np.ndarray, share: float, random: np.random.Generator
    ) -> None:
        fold = search.training
        self.search, self.values, self.random = search, fold.values, random
        self.class_rank = (fold.class_sizes * fold.n_classes + np.arange(fold.n_classes))[fold.labels]  # rarest first
        self.pool, self.wanted = pool, fold.labels == label
        self.size, self.hits = self._count(pool)
        self.share = share  # of the errors that are expected to be false positives
        self.possible_conditions = int(np.where(fold.levels > 0, fold.levels, 2 * fold.distinct).sum())

    def learn(self) -> list[Rule]:
        rules = self._extend([])
        for _ in range(_REVISIONS):
            for place in range(len(rules)):
                rules[place] = self._revise(rules, place)
            rules = self._extend(rules)
            dropped = self._economise(rules, reversed(range(len(rules))))[1]
            rules = [rule for place, rule in enumerate(rules) if place not in dropped]
        return rules

    def _count(self, cells: np.ndarray) -> tuple[int, int]:
        """How many cells, and how many of them are of the class."""
        return int(np.count_nonzero(cells)), int(np.count_nonzero(cells & self.wanted))

    def _uncovered(self, rules: list[Rule], among: np.ndarray) -> np.ndarray:
        for rule in rules:
            among = among & ~_covers(rule, self.values, among)
        return among

    def _deal(self, among: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """A stratified random split into cells for growing and cells for pruning."""
        cells = self.random.permutation(np.flatnonzero(among))
        cells = cells[np.argsort(self.class_rank[cells], kind="stable")]
        dealt = np.concatenate([cells[part::_PARTS] for part in range(_PARTS)])
        growing = np.zeros_like(among)
        growing[dealt[: len(cells) * (_PARTS - 1) // _PARTS]] = True
        return growing, among & ~growing

    def _grow(self, rule: Rule, growing: np.ndarray) -> Rule:
        """Add conditions until the rule makes no mistake, or would cover too few cells of the class."""
        covered = _covers(rule, self.values, growing)
        while (covered & ~self.wanted).any() and (condition := self.search.best(covered, self.wanted)):
            covered = covered & condition.holds(self.values)
            if self._count(covered)[1] < _LEAST_HITS:
                break
            rule += (condition,)
        return rule

    def _prune(self, rule: Rule, pruning: np.ndarray, by_accuracy: bool) -> Rule:
        """The rule's best beginning, by precision or by accuracy, or all of it if none beats the class's share."""
        size, positives = self._count(pruning)
        best, best_worth, covered = rule, (positives + 1) / (size + 2), pruning
        for length, condition in enumerate(rule if size else (), 1):
            covered = covered & condition.holds(self.values)
            cells, hits = self._count(covered)
            worth = (size - positives - cells + 2 * hits) / size if by_accuracy else (hits + 1) / (cells + 2)
            if worth > best_worth:
                best, best_worth = rule[:length], worth
        return best

    def _extend(self, rules: list[Rule]) -> list[Rule]:
        """Add rules for the cells of the class that are left, until one is half wrong or costs too many bits."""
        left, surplus = self._uncovered(rules, self.pool), 0.0
        while (left & self.wanted).any():
            growing, pruning = self._deal(left)
            rule = self._prune(self._grow((), growing), pruning, by_accuracy=False)
            covered = _covers(rule, self.values, left)
            cells, hits = self._count(covered)
            surplus = max(0.0, surplus + self._bits_added([*rules, rule], len(rules)))
            if surplus > _SURPLUS_BITS or 2 * hits <= cells:
                break
            rules, left = [*rules, rule], left & ~covered
        return rules

    def _revise(self, rules: list[Rule], place: int) -> Rule:
        """The cheapest of a rule, the rule grown further, and a new rule in its place."""
        before, rule, after = rules[:place], rules[place], rules[place + 1 :]
        left = self._uncovered(before, self.pool)
        if not (left & self.wanted).any() or not _covers(rule, self.values, left).any():
            return rule
        growing, pruning = self._deal(left)
        pruning = self._uncovered(after, pruning)
        variants = [rule, *(self._prune(self._grow(start, growing), pruning, by_accuracy=True) for start in (rule, ()))]
        return min(dict.fromkeys(variants), key=lambda variant: self._bits_added([*before, variant, *after], place))

    def _rule_bits(self, rule: Rule) -> float:
        """Half the bits that give the number of conditions and name them: the other half is taken as redundant."""
        size = len(rule)
        if size == 0:
            return 0.0
        count_bits = log2(size) + 2 * log2(log2(size)) if size > 1 else 0.0
        return (count_bits + _subset_bits(self.possible_conditions, size, size)) / 2

    def _error_bits(self, cells: int, hits: int) -> float:
        """The bits that name the mistakes of rules that cover `cells`, of which `hits` rightly (Quinlan 1995)."""
        rest, false, missed = self.size - cells, cells - hits, self.hits - hits
        if cells > rest:
            return _subset_bits(cells, false, self.share * (false + missed)) + _subset_bits(rest, missed, missed)
        return _subset_bits(cells, false, false) + _subset_bits(rest, missed, (1 - self.share) * (false + missed))

    def _economise(self, rules: list[Rule], places: Iterable[int]) -> tuple[float, set[int]]:
        """Drop, in turn, those of some rules that are half wrong or save nothing: the bits left, and their places."""
        left, counts = self.pool, []
        for rule in rules:
            covered = _covers(rule, self.values, left)
            counts.append(self._count(covered))
            left = left & ~covered
        cells, hits = self._count(self.pool & ~left)
        rule_bits, dropped = [self._rule_bits(rule) for rule in rules], set()
        for place in places:
            own_cells, own_hits = counts[place]
            without = self._error_bits(cells - own_cells, hits - own_hits)
            if 2 * own_hits <= own_cells or without <= self._error_bits(cells, hits) + rule_bits[place]:
                cells, hits, rule_bits[place] = cells - own_cells, hits - own_hits, 0.0
                dropped.add(place)
        return self._error_bits(cells, hits) + sum(rule_bits), dropped

    def _bits_added(self, rules: list[Rule], place: int) -> float:
        """The description length with one rule less that without it, after dropping later rules that do not pay."""
        others = rules[:place] + rules[place + 1 :]
        with_rule = self._economise(rules, range(place + 1, len(rules)))[0]
        return with_rule - self._economise(others, range(place, len(others)))[0]


class JRip(PaperClassifier):
    """An ordered list of RIPPER rules, revised twice. The commonest class is the default."""

    def _learn(self, training: Training) -> None:
        search, random = ConditionSearch(training), np.random.default_rng(self.random_state)
        sizes = training.class_sizes
        ascending = np.argsort(sizes, kind="stable")
        pool = np.ones(len(training.labels), bool)
        self.rules_: list[tuple[Rule, int, np.ndarray]] = []
        for rank, label in enumerate(ascending):
            is_default = rank == len(sizes) - 1
            share = sizes[label] / sizes[ascending[rank:]].sum()
            for rule in [()] if is_default else _OneClass(search, label, pool, share, random).learn():
                covered = _covers(rule, training.values, pool)
                self.rules_.append((rule, label, np.bincount(training.labels[covered], minlength=len(sizes))))
                pool = pool & ~covered

    def _weigh(self, test: np.ndarray) -> np.ndarray:
        """The classes of the training cells that the first matching rule covered."""
        weights = np.zeros((test.shape[1], self.training_.n_classes))
        for rule, label, by_class in reversed(self.rules_):
            answer = by_class if by_class.any() else np.arange(len(by_class)) == label
            weights[_covers(rule, test, np.ones(len(weights), bool))] = answer
        return weights

    def describe(self, wording: Wording) -> list[str]:
        """The rules as lines of text. The first that matches a cell decides."""
        lines: list[str] = []
        for rule, label, by_class in [((), 0, self.training_.class_sizes)] if self.is_trivial_ else self.rules_:
            verdict = wording.verdict(int(by_class.argmax()) if by_class.any() else label, by_class)
            if not rule:
                return [*lines, f"{'otherwise' if lines else 'always'} {verdict}"]
            tests = " and ".join(wording.condition(*condition) for condition in rule)
            lines.append(f"{'else if' if lines else 'if'} {tests}: {verdict}")
        return lines
