"""Li et al.'s test of a metric: is one of a cell's k nearest neighbours of its own type?"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from analytics.errors import AnalysisError
from analytics.topology import comparison
from analytics.topology.catalogue import ARBORS, FUNCTIONS, HAVING
from petilla.contents.labels import load_labels, targets
from petilla.contents.measurements import sources
from petilla.contents.metrics import (
    DIAGRAM_METRICS,
    MAX_DIAGRAM_CELLS,
    PAPER_K,
    PERSISTENCE_METRICS,
    VECTOR_METRICS,
    Metric,
    load_columns,
    load_reach,
    metric_names,
)
from petilla.contents.ratings import load_features
from petilla.names import match
from petilla.runs import Parameters
from petilla.work import progress
from petilla.work.parallel import map_tasks
from queries.study import Study

if TYPE_CHECKING:
    from analytics.topology.nearest import Nearest

Search = Callable[[NDArray[np.intp], int], "Nearest"]

_BATCHES = 24
_TYPE_WORDS = ("type", "class", "family", "label")


def parameters(
    study: Study,
    target: str,
    metrics: Sequence[str] = (),
    *,
    arbor: str = "cell",
    function: str = "euclidean",
    registered: bool = False,
    classes: Sequence[str] = (),
    k: int = PAPER_K,
) -> Parameters:
    """Choices that the named metrics ignore are reset, so that equal runs have equal parameters."""
    labels, arbor = load_labels(study, target, classes), match(arbor, ARBORS, "arbor")
    names, function = metric_names(metrics or ["shape"], arbor), match(function, FUNCTIONS, "function")
    return {
        "target": labels.target,
        "classes": list(labels.classes) if classes else [],
        "metrics": names,
        "arbor": arbor,
        "function": function if set(names) & set(PERSISTENCE_METRICS) else "euclidean",
        "registered": registered and "shape" in names,
        "k": k,
    }


def likely_targets(study: Study) -> list[str]:
    """The targets that label any cell. Those come first that seem to hold its type, by their answers or their name."""
    sizes = {feature.name: len(feature.categories) for feature in load_features(study)}
    answered = set(study.read("ratings.included")["feature"].unique())
    labelling = [name for name in targets(study) if name in answered or name not in sizes]
    return sorted(labelling, key=lambda name: (-sizes.get(name, 0), not any(w in name.lower() for w in _TYPE_WORDS)))


def defaults(study: Study) -> list[Parameters]:
    """Matching diagrams takes minutes on large cells, so it waits to be asked for."""
    likely = likely_targets(study) if "shape" in sources(study) else []
    return [parameters(study, target, [*VECTOR_METRICS, "lmeasure:all"]) for target in likely[:1]]


def compute(
    study: Study,
    *,
    seed: int,
    jobs: int,
    target: str,
    classes: list[str],
    metrics: list[str],
    arbor: str,
    function: str,
    registered: bool,
    k: int,
) -> dict[str, pl.DataFrame]:
    chosen = [Metric(name, arbor, function, registered) for name in metrics]
    names, reach = load_reach(study, chosen[0])
    cells = comparison.with_reasons(
        pl.DataFrame({"cell": names, "has_arbor": np.isfinite(reach)})
        .join(load_labels(study, target, classes).frame, "cell", "left", maintain_order="left")
        .join(study.read("similarity.copies"), "cell", "left", maintain_order="left")
    )
    # Ties go to the earlier row, and names often follow types: so the rows are shuffled.
    rows = np.random.default_rng(seed).permutation(np.flatnonzero(cells["reason"].is_null()))
    compared = cells[rows]
    _check(compared, target, metrics, arbor)
    k = min(k, compared.height - 1)
    codes = compared["label"].rank("dense").to_numpy().astype(np.intp)
    searches = _Searches(study, compared["cell"].to_list(), rows, reach)

    found, scores = [], []
    for metric in progress.track(chosen, "Metrics"):
        index, distance = _in_batches(searches.of(metric), compared.height, k, jobs, metric.name)
        is_same = comparison.same_class(index, codes)
        own, rank = np.nonzero(index >= 0)
        pairs = {"metric": metric.name, "cell": compared["cell"].gather(own), "rank": rank + 1}
        pairs |= {"neighbour": compared["cell"].gather(index[own, rank]), "distance": distance[own, rank]}
        found.append(pl.DataFrame(pairs | {"is_same_class": is_same[own, rank]})[np.argsort(rows[own], kind="stable")])
        score = {"metric": metric.name, "k": range(1, k + 1), "hits": comparison.hits(is_same), "cells": len(codes)}
        score |= {"undefined_cells": (index[:, 0] < 0).sum(), "chance": comparison.chance_hits(codes, k)}
        scores.append(pl.DataFrame(score))
    return {"neighbour_cells": cells, "neighbours": pl.concat(found), "neighbour_hits": pl.concat(scores)}


def _check(compared: pl.DataFrame, target: str, metrics: list[str], arbor: str) -> None:
    if (found := compared["label"].n_unique()) < 2:
        raise AnalysisError(
            f"Neighbours need two classes of {target} that each have two reconstructed cells with {HAVING[arbor]}; "
            f"the study has {found}."
        )
    if set(metrics) & set(DIAGRAM_METRICS) and compared.height > MAX_DIAGRAM_CELLS:
        raise AnalysisError(
            f"Matching diagrams is limited to {MAX_DIAGRAM_CELLS:,} cells, and there are {compared.height:,}. "
            f"Use {', '.join(VECTOR_METRICS)}, or fewer classes."
        )


def _in_batches(search: Search, cells: int, k: int, jobs: int, name: str) -> list[NDArray]:
    tasks = [(batch, k) for batch in np.array_split(np.arange(cells), min(_BATCHES, cells))]
    results = map_tasks(search, tasks, jobs=jobs, description=f"Neighbours by {name}, in batches")
    return [np.concatenate(parts) for parts in zip(*results, strict=True)]


class _Searches:
    """A search among `cells` for each metric. They are `rows` of the study, whose whole range sets the scales."""

    def __init__(self, study: Study, cells: list[str], rows: NDArray[np.intp], reach: NDArray[np.float64]) -> None:
        self.study, self.cells, self.rows, self.reach = study, cells, rows, reach

    def of(self, metric: Metric) -> Search:
        from analytics.topology import matching
        from analytics.topology.nearest import VectorIndex, nearest_by_bound
        from analytics.topology.vectors import paper_grid, persistence_vector

        if metric.name in DIAGRAM_METRICS:
            distance, floor = matching.DISTANCES[metric.name]
            sides = self._from_diagrams(metric, matching.sides)
            return partial(nearest_by_bound, sides, distance=distance, floor=floor)
        if metric.name == "persistence-vector":
            grid = paper_grid(np.nanmax(self.reach))
            vectors = np.array(self._from_diagrams(metric, partial(persistence_vector, grid=grid)))
        else:
            _, values = load_columns(self.study, *metric.measures())
            if len(values) != len(self.reach):
                raise AnalysisError("Reconstructions were added or removed meanwhile. Run this again.")
            vectors = metric.vectors(values[self.rows], values[np.isfinite(self.reach)])
        return VectorIndex(vectors, metric.norm).nearest

    def _from_diagrams(self, metric: Metric, convert: Callable[[NDArray[np.float64]], Any]) -> list[Any]:
        """Trees are read in the study's order, in which they lie close together in the file."""
        from analytics.topology.diagrams import diagram
        from petilla.contents.trees import load_trees

        trees = load_trees(self.study, [self.cells[place] for place in np.argsort(self.rows)])
        converted = {
            cell: convert(diagram(tree, metric.arbor, metric.function))
            for cell, tree in progress.track(trees, "Diagrams", len(self.cells))
        }
        return [converted[cell] for cell in self.cells]
