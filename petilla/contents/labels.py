"""What `--target` names: a rated feature's majority label, or a cell attribute."""

from collections.abc import Sequence
from typing import NamedTuple

import polars as pl

from analytics.errors import AnalysisError
from petilla.names import match
from queries.study import Study, in_one_opening

_MOST_CLASSES = 100


class Labels(NamedTuple):
    """`frame` has `cell` and `label`. `classes` are those of `categories` that occur in it.

    `categories` are all that the target has, in the scheme's order or else sorted: colours go by them.
    """

    target: str
    frame: pl.DataFrame
    classes: tuple[str, ...]
    categories: tuple[str, ...]
    is_rated: bool


@in_one_opening
def targets(study: Study) -> list[str]:
    """What is worth offering as a target: the rated features, then the attributes that sort cells into classes."""
    classes = pl.col("distinct_values")
    attributes = study.read("cells.attribute_names").filter(
        classes.is_between(2, _MOST_CLASSES), classes < pl.col("cells")
    )
    return list(dict.fromkeys([*study.read("ratings.feature_names")["feature"], *attributes["name"]]))


@in_one_opening
def load_labels(study: Study, target: str, classes: Sequence[str] = ()) -> Labels:
    """Each labelled cell's label, keeping only `classes` if any are given."""
    features = study.read("ratings.feature_names")["feature"].to_list()
    attributes = study.read("cells.attribute_names")["name"]
    target = match(target, dict.fromkeys([*features, *attributes]), "feature or attribute")
    if target in features:
        frame = study.read("ratings.majority", feature=target).select("cell", label="category")
        order = study.read("ratings.categories", feature=target)["category"].to_list()
    else:
        frame = study.read("cells.attribute", name=target).select("cell", label="value")
        order = frame["label"].unique().sort().to_list()
    if classes:
        frame = frame.filter(pl.col("label").is_in([match(name, order, f"class of {target}") for name in classes]))
    if frame.is_empty():
        raise AnalysisError(f"No cell has a label for {target}.")
    present = set(frame["label"])
    return Labels(target, frame, tuple(name for name in order if name in present), tuple(order), target in features)
