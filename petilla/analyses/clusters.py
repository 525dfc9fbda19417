"""Clusters of cells, by their ratings or by their measurements."""

import os
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import polars as pl

from analytics.clustering.tables import Mapper, Tables
from analytics.errors import AnalysisError
from petilla.contents import measurements
from petilla.contents.labels import load_labels
from petilla.names import listed, match
from petilla.runs import Parameters
from petilla.work.parallel import map_tasks
from queries.study import Study

METHODS = {"kmodes": "k-modes", "kmeans": "k-means", "ward": "Ward's method", "affinity": "Affinity propagation"}
SCALINGS = {"rank": "ranks", "standard": "standard scores", "raw": "raw values"}
RESAMPLES = 20
_MAPS = ("density", "persistence")  # Pictures of an arbor that `morphometrics` already describes.
_CELLS_BY_DEFAULT = range(10, 2001)
_ANSWERS_BY_DEFAULT = 200_000
_MEMORY_BYTES = 1.5e9
_WORKER_BYTES = 2.5e8


def rated_features(study: Study) -> list[str]:
    return study.read("clusters.rated_features")["feature"].to_list()


def default_using(study: Study) -> list[str]:
    """Morphology, physiology and imported tables."""
    sources = measurements.default_sources(study)
    return [source for source in sources if source not in _MAPS] or sources


def parameters(
    study: Study,
    method: str,
    *,
    feature: str | None = None,
    using: Sequence[str] = (),
    k: int | None = None,
    target: str | None = None,
    classes: Sequence[str] = (),
    scaling: str = "rank",
    preference: float | None = None,
    resamples: int = RESAMPLES,
) -> Parameters:
    """The user's choices, checked and with defaults left out. `using` is absent when ratings are clustered."""
    method, scaling = match(method, METHODS, "method"), match(scaling, SCALINGS, "scaling")
    features = rated_features(study)
    if classes and not target:
        raise AnalysisError("--classes needs --target, to say what they are classes of.")
    if preference is not None and (method != "affinity" or k is not None or not -1e30 < preference < 0):
        raise AnalysisError("--preference is a negative number for affinity propagation, given instead of -k.")
    if (method == "kmodes" and using) or (feature and (using or method in ("ward", "affinity"))):
        raise AnalysisError(
            "kmodes clusters ratings (--feature), ward and affinity measurements (--using), kmeans either."
        )

    chosen: Parameters = {"method": method, "k": k}
    if method == "kmodes" or feature or (method == "kmeans" and features and not using):
        if not features:
            raise AnalysisError("The study has no ratings by included raters. Import ratings, or run a panel.")
        if method == "kmodes" and not feature and len(features) > 1:
            raise AnalysisError(f"k-modes clusters one feature. Choose it with --feature: {listed(features)}.")
        if feature or method == "kmodes":
            chosen["feature"] = match(feature or features[0], features, "rated feature")
        chosen["scaling"] = "raw" if (method, scaling) == ("kmeans", "raw") else None
    else:
        known = measurements.choices(study)
        if not known:
            raise AnalysisError("The study has no measurements. Import reconstructions, recordings or a feature table.")
        names = {match(name, known, "source or set of measures") for name in using} or default_using(study)
        chosen |= {
            "using": sorted(names),
            "preference": preference,
            "scaling": None if scaling == "rank" else scaling,
            "resamples": None if resamples == RESAMPLES else resamples,
        }
    if target:
        labels = load_labels(study, target, classes)
        chosen |= {"target": labels.target, "classes": list(labels.classes) if classes else None}
    return {name: value for name, value in chosen.items() if value is not None}


def defaults(study: Study) -> list[Parameters]:
    """k-means on the votes; and k-modes per feature and affinity propagation, where they take seconds."""
    features = study.read("clusters.rated_features")
    using, cells = default_using(study), measurements.sources(study)
    quick = features.filter(pl.col("answers") <= _ANSWERS_BY_DEFAULT)["feature"]
    chosen = [parameters(study, "kmodes", feature=feature) for feature in quick]
    if features.height:
        chosen.append(parameters(study, "kmeans"))
    sizeable = [source for source in using if cells[source] in _CELLS_BY_DEFAULT]
    return chosen + [parameters(study, "affinity", using=[source]) for source in sizeable]


def compute(
    study: Study,
    *,
    seed: int,
    jobs: int,
    method: str,
    using: Sequence[str] = (),
    target: str | None = None,
    classes: Sequence[str] = (),
    **options: Any,
) -> Tables:
    labels = dict(load_labels(study, target, classes).frame.iter_rows()) if target else None
    kept = list(labels) if labels and classes else None
    options |= {"seed": seed, "labels": labels}
    if using:
        return _of_measurements(study, method, using, kept, jobs, options)
    return _of_ratings(study, method, kept, jobs, **options)


def _mapper(jobs: int) -> Mapper:
    def spread(function: Callable[[Any], Any], items: Sequence[Any]) -> Iterator[Any]:
        return map_tasks(function, [(item,) for item in items], jobs=jobs, description="Clustering")

    return spread


def _of_ratings(
    study: Study,
    method: str,
    kept: list[str] | None,
    jobs: int,
    feature: str | None = None,
    scaling: str | None = None,
    **options: Any,
) -> Tables:
    from analytics.clustering.of_ratings import cluster_answers, cluster_votes

    ratings, categories = study.read("clusters.ratings"), study.read("clusters.categories")
    if kept:
        ratings = ratings.filter(pl.col("cell").is_in(kept))
    if feature:
        categories = categories.filter(feature=feature)
    if method == "kmodes":
        return cluster_answers(ratings, categories, mapper=_mapper(jobs), **options)
    return cluster_votes(ratings, categories, raw=scaling == "raw", mapper=_mapper(jobs), **options)


def _of_measurements(
    study: Study, method: str, using: Sequence[str], kept: list[str] | None, jobs: int, options: dict[str, Any]
) -> Tables:
    from analytics.clustering.of_measurements import cluster_measurements
    from analytics.clustering.scaling import MeasuredCells

    loaded = measurements.load_measurements(study, using)
    sources, names = (loaded.measures[column].to_numpy() for column in ("source", "measure"))
    table = MeasuredCells(np.array(loaded.cells), sources, names, loaded.values)
    missing = loaded.left_out
    if kept:
        table = table.keep(np.isin(table.cells, kept), slice(None))
        missing = pl.Series(kept).filter(~pl.Series(kept).is_in(loaded.cells)).to_list()
    # Each worker holds its own matrices, so large studies get fewer workers.
    needed = 12 * len(table.cells) ** 2 * (method != "kmeans") + 8 * table.values.nbytes
    if needed > _WORKER_BYTES / 2:
        jobs = max(1, min(jobs or os.cpu_count() or 1, int(_MEMORY_BYTES // (needed + _WORKER_BYTES))))
    tables = cluster_measurements(table, method, mapper=_mapper(jobs), **options)
    lacking = pl.DataFrame({"name": missing}, {"name": pl.String}).select(
        pl.lit("cell").alias("kind"), "name", reason=pl.lit(f"not measured in all of {listed(using)}")
    )
    return tables | {"cluster_exclusions": pl.concat([lacking, tables["cluster_exclusions"]])}
