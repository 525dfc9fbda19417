"""Prediction: typing a study's cells with the ensemble, trained on another study."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import polars as pl

from petilla.analyses.classification import learning_choices
from petilla.names import match
from petilla.runs import Run
from petilla.studies import open_study
from queries.errors import StudyError
from queries.study import Study


def parameters(
    study: Study,
    trained_on: Path,
    target: str,
    *,
    classes: Sequence[str] = (),
    merges: Sequence[Sequence[str]] = (),
    using: Sequence[str] = (),
    attributes: Sequence[str] = (),
    either_way_up: bool | None = None,
) -> dict[str, Any]:
    """The user's choices. The other study's state is among them, so that a change there asks for a new run."""
    other = open_study(trained_on)
    for name in attributes:
        match(name, study.read("cells.attribute_names")["name"], f"attribute of {study.name}")
    return learning_choices(other, target, classes, merges, using, attributes) | {
        "trained_on": os.path.relpath(other.path, study.path.parent),
        "training_state": other.read("classification.state").item(),
        "either_way_up": either_way_up,
    }


def neighbouring_studies(study: Study) -> dict[str, Path]:
    """The other studies in this one's folder, by name."""
    paths = sorted(study.path.parent.glob("*.duckdb"))
    return {path.stem: path for path in paths if path != study.path and not path.stem.endswith(".readonly")}


def training_study(run: Run) -> Study | None:
    """The study that a run learned from, unless it has gone or changed since."""
    try:
        other = open_study(run.study.path.parent / run.parameters["trained_on"])
    except StudyError:
        return None
    return other if other.read("classification.state").item() == run.parameters["training_state"] else None


def defaults(study: Study) -> list[dict[str, Any]]:
    """None: a prediction needs a second study."""
    return []


def compute(study: Study, *, seed: int, jobs: int, **chosen: Any) -> dict[str, pl.DataFrame]:
    from petilla.learning.typing_cells import predict

    return predict(study, open_study(study.path.parent / chosen["trained_on"]), chosen, seed, jobs)
