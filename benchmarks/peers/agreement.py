"""The paper's battery on the gardener study, looped over statsmodels and scikit-learn.

Each loop is timed on one case in `STRIDE`, and scaled up. statsmodels' pi refuses cells with different numbers of
ratings, so a missing answer is given a category of its own. That changes its values, not its work.
"""

import json
import sys
import time
import warnings
from itertools import combinations

import numpy as np
import pandas as pd
from sklearn.metrics import cohen_kappa_score, confusion_matrix
from statsmodels.stats.inter_rater import aggregate_raters, cohens_kappa, fleiss_kappa

FEATURES = ["F1", "F2", "F3", "F4", "F5", "F6"]
RATERS = 42
DRAWS = 10_000
STRIDE = 10

warnings.simplefilter("ignore")  # Both libraries warn of each undefined kappa.
table = pd.read_csv(sys.argv[1], keep_default_na=False).query(f"annotator <= {RATERS}")
names = {feature: sorted(set(table[feature]) - {"None"}) for feature in FEATURES}
missing = {feature: len(names[feature]) for feature in FEATURES}
codes = {
    feature: table.assign(code=table[feature].map({name: code for code, name in enumerate([*names[feature], "None"])}))
    .pivot(index="neuron", columns="annotator", values="code")
    .to_numpy()
    for feature in FEATURES
}
shares = {feature: np.bincount(given[given < missing[feature]]) for feature, given in codes.items()}
shares = {feature: counts / counts.sum() for feature, counts in shares.items()}
rng = np.random.default_rng(0)


def votes(feature: str, given: np.ndarray) -> np.ndarray:
    return aggregate_raters(given, n_cat=missing[feature] + 1)[0]


def leave_out(feature: str, raters: tuple[int, ...]) -> float:
    return fleiss_kappa(votes(feature, np.delete(codes[feature], raters, axis=1)))


def merge(feature: str, categories: tuple[int, ...]) -> float:
    return fleiss_kappa(votes(feature, np.where(np.isin(codes[feature], categories), categories[0], codes[feature])))


def pair(feature: str, category: int, raters: tuple[int, int]) -> tuple[float, float, float]:
    both = codes[feature][:, raters]
    first, second = (both[(both < missing[feature]).all(axis=1)] == category).T
    if not len(first):
        return np.nan, np.nan, np.nan
    kappa, counts = cohen_kappa_score(first, second), confusion_matrix(first, second, labels=[False, True])
    return kappa, 2 * np.trace(counts) / counts.sum() - 1, kappa / cohens_kappa(counts).kappa_max


def experiment() -> list[float]:
    drawn = {feature: rng.choice(missing[feature], codes[feature].shape, p=shares[feature]) for feature in FEATURES}
    is_seen = drawn["F6"] == names["F6"].index("characterized")
    is_shifted = (drawn["F1"] == names["F1"].index("translaminar")) & (drawn["F3"] == names["F3"].index("displaced"))
    found = []
    for feature, given in drawn.items():
        is_asked = {"F6": True, "F4": is_seen & is_shifted}.get(feature, is_seen)
        counts = votes(feature, np.where(is_asked, given, missing[feature]))
        found += [fleiss_kappa(counts), (counts * (counts - 1)).sum() / (len(counts) * RATERS * (RATERS - 1))]
        found += [fleiss_kappa(np.column_stack([column, RATERS - column])) for column in counts.T[:-1]]
    return found


CASES = {
    leave_out: [(name, few) for name in FEATURES for size in (1, 2, 3) for few in combinations(range(RATERS), size)],
    merge: [(name, few) for name in FEATURES for size in (2, 3) for few in combinations(range(missing[name]), size)],
    pair: [
        (name, category, raters)
        for name in FEATURES
        for category in range(missing[name] if missing[name] > 2 else 1)
        for raters in combinations(range(RATERS), 2)
    ],
    experiment: [()] * DRAWS,
}
seconds = {}
for work, cases in CASES.items():
    sample, start = cases[::STRIDE], time.process_time()
    for case in sample:
        work(*case)
    seconds[work.__name__] = (time.process_time() - start) * len(cases) / len(sample)
print(json.dumps(seconds))
