"""Any of the paper's models with any of its selections on one fold, sharing the sorting, discretising and selecting."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from sklearn import config_context

from analytics.classification.paper import MODELS, SELECTIONS
from analytics.classification.paper.base import PaperClassifier
from analytics.classification.paper.bayes import NB, NBdis
from analytics.classification.paper.c45 import J48
from analytics.classification.paper.forest import RForest, RTree
from analytics.classification.paper.neighbours import IB1, IB3
from analytics.classification.paper.rbfn import RBFN
from analytics.classification.paper.ripper import JRip
from analytics.classification.paper.selection import select
from analytics.classification.paper.smo import SMO
from analytics.classification.paper.training import as_columns, prepare
from analytics.classification.paper.wording import Wording
from analytics.errors import AnalysisError

ESTIMATORS: dict[str, type[PaperClassifier]] = dict(
    zip(MODELS, (NB, NBdis, RBFN, SMO, IB1, IB3, JRip, J48, RForest, RTree), strict=True)
)
READABLE: dict[str, type[J48 | JRip]] = {"j48": J48, "jrip": JRip}


@dataclass(frozen=True)
class FoldResult:
    probabilities: dict[tuple[str, str], np.ndarray]  # by model and selection: (test cells, classes)
    selected: dict[str, np.ndarray]  # by selection: the columns kept

    @property
    def predictions(self) -> dict[tuple[str, str], np.ndarray]:
        """The most probable class of each test cell; of equally probable ones, the first."""
        return {pipeline: shares.argmax(axis=1) for pipeline, shares in self.probabilities.items()}


def classify_fold(
    train: np.ndarray,
    labels: np.ndarray,
    test: np.ndarray,
    *,
    n_classes: int,
    levels: np.ndarray | None = None,
    models: Sequence[str] = MODELS,
    selections: Sequence[str] = SELECTIONS,
    seed: int = 0,
) -> FoldResult:
    """Train on (cells, columns) `train`, with labels from 0 to `n_classes` − 1, and type the cells of `test`.

    `levels` marks nominal columns as for `PaperClassifier`. A class that the fold lacks has probability 0.
    A pipeline's result does not depend on which others are run with it.
    """
    _check_names("model", models, MODELS)
    _check_names("selection", selections, SELECTIONS)
    if len(labels) == 0:
        raise AnalysisError("There are no labelled cells to train on.")
    training, present = prepare(train, labels, levels)
    asked = as_columns(test, training.levels)
    result = FoldResult({}, {selection: select(training, selection) for selection in selections})
    with config_context(assume_finite=True, skip_parameter_validation=True):
        for selection, columns in result.selected.items():
            fold = training if selection == "none" else training.take(columns)
            for model in models:
                shares = result.probabilities[model, selection] = np.zeros((len(test), n_classes))
                shares[:, present] = ESTIMATORS[model](random_state=seed).learn(fold).probabilities(asked[columns])
    return result


def describe(
    train: np.ndarray,
    labels: np.ndarray,
    *,
    classes: Sequence[str],
    names: Sequence[str],
    categories: Mapping[int, Sequence[str]] | None = None,
    model: str = "j48",
    selection: str = "none",
    seed: int = 0,
) -> list[str]:
    """J48's tree or JRip's rules for these cells, as lines of plain text. `categories` names the nominal columns'."""
    _check_names("readable model", [model], list(READABLE))
    _check_names("selection", [selection], SELECTIONS)
    nominal = categories or {}
    training, present = prepare(train, labels, np.array([len(nominal.get(j, ())) for j in range(len(names))]))
    columns = select(training, selection)
    wording = Wording(
        [classes[label] for label in present],
        [names[column] for column in columns],
        {place: nominal[column] for place, column in enumerate(columns) if column in nominal},
    )
    return READABLE[model](random_state=seed).learn(training.take(columns)).describe(wording)


def _check_names(kind: str, names: Sequence[str], known: Sequence[str]) -> None:
    for name in names:
        if name not in known:
            raise AnalysisError(f"There is no {kind} called {name!r}. Choose from: {', '.join(known)}.")
