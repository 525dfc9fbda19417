"""Every rater's network, the schools that they form, and the tables that record both."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from analytics.errors import AnalysisError
from analytics.networks.network import Floats, Network, parents_of
from analytics.networks.records import state_rows, table_rows
from analytics.networks.schools import find_schools, hellinger_distances
from analytics.networks.search import Sample, arc_confidence, learn
from analytics.networks.variables import MAX_EXACT_FEATURES, Codes, Variables
from analytics.ratings import Ratings

# A network from far fewer cells than the others' is far from them all, whatever its rater thinks.
LEAST_SHARE_OF_MEDIAN = 0.25


class Learned(NamedTuple):
    """`confidence` is by parent and then child. It is NaN without resamples, as is a best score out of reach."""

    network: Network
    log_k2: float
    best_log_k2: float
    confidence: Floats


def learn_network(variables: Variables, rows: Codes, search: str, resamples: int, seed: int) -> Learned:
    sample, n = Sample.of(variables, rows), len(variables.features)
    graph, score = learn(sample, search)
    best = learn(sample, "exact")[1] if n <= MAX_EXACT_FEATURES else np.nan
    confidence = arc_confidence(sample, search, resamples, seed) if resamples else np.full((n, n), np.nan)
    return Learned(Network.fit(parents_of(graph), rows, variables.sizes), score, best, confidence)


def learn_panel(
    ratings: Ratings,
    *,
    search: str,
    resamples: int,
    schools: int | None,
    seed: int,
    run_tasks: Callable[[Callable[..., Learned], list[tuple[Any, ...]]], Iterable[Learned]],
) -> dict[str, pl.DataFrame]:
    """The result tables. `run_tasks` maps a function over tuples of arguments, as `itertools.starmap` does."""
    variables = Variables.of(ratings.features)

    def learn_all(samples: Iterable[Codes], resamples: int) -> list[Learned]:
        return list(run_tasks(learn_network, [(variables, rows, search, resamples, seed) for rows in samples]))

    rows, raters = _usable_rows(ratings, variables)
    learned = dict(zip(rows, learn_all(rows.values(), resamples), strict=True))
    least = LEAST_SHARE_OF_MEDIAN * np.median([len(given) for given in rows.values()])
    members = [rater for rater, given in rows.items() if len(given) >= least]
    distances = hellinger_distances([learned[rater].network for rater in members], variables.sizes, seed)
    found = find_schools(distances, schools)
    pools = [
        np.concatenate([rows[rater] for rater, own in zip(members, found.school, strict=True) if own == school])
        for school in np.unique(found.school)
    ]

    # Numbered by structure and score, since the order of ids would give pseudonyms away.
    common = Counter(one.network.parents for one in learned.values())
    structures = {parents: n for n, parents in enumerate(sorted(common, key=lambda key: (-common[key], key)), 1)}
    order = sorted(learned, key=lambda rater: (structures[learned[rater].network.parents], learned[rater].log_k2))
    owners: list[str | None] = [*order, *[None] * len(pools)]
    # A pool has each cell many times, so resampling its rows would overstate confidence.
    networks = [learned[rater] for rater in order] + learn_all(pools, 0)

    scores = pl.DataFrame(
        {
            "network": range(1, len(networks) + 1),
            "rater": owners,
            "structure": [structures[learned[rater].network.parents] for rater in order] + [None] * len(pools),
            "log_k2": [one.log_k2 for one in networks],
            "best_log_k2": [one.best_log_k2 for one in networks],
        }
    )
    own = scores.join(raters, "rater", "right").join(
        pl.DataFrame({"rater": members, **found._asdict()}), "rater", "left"
    )
    reason = (
        pl.when(pl.col("network").is_null())
        .then(pl.lit("no network: no cell has an answer to every question that was asked"))
        .when(pl.col("school").is_null())
        .then(pl.lit("no school: too few cells beside the other raters'"))
    )
    pooled = scores.tail(len(pools)).with_columns(
        school=pl.int_range(1, len(pools) + 1), cells=pl.Series(map(len, pools)), cells_left_out=0
    )
    first, second = np.triu_indices(len(members), 1)
    names = pl.Series(members)
    return {
        "network_states": state_rows(variables),
        "networks": pl.concat([own.with_columns(reason=reason), pooled], how="diagonal_relaxed").sort(
            "network", nulls_last=True, maintain_order=True
        ),
        "network_arcs": _arc_rows(networks, owners, variables.features),
        "network_edges": _edge_rows({rater: learned[rater] for rater in order}, variables.features),
        "network_tables": table_rows([one.network for one in networks], variables),
        "network_schools": _school_rows([rows[rater] for rater in members], found.school, variables),
        "network_distances": pl.DataFrame(
            {"rater_a": names.gather(first), "rater_b": names.gather(second), "hellinger": distances[first, second]}
        ),
    }


def _usable_rows(ratings: Ratings, variables: Variables) -> tuple[dict[str, Codes], pl.DataFrame]:
    """The fully answered cells of each rater who has any, and every rater's counts of cells."""
    rows, counts = {}, []
    for rater, codes in zip(ratings.raters, ratings.codes.swapaxes(0, 1), strict=True):
        rated = codes[(codes >= 0).any(axis=1)]
        complete = variables.complete_rows(rated)
        counts.append((rater, len(complete), len(rated) - len(complete)))
        if len(complete):
            rows[rater] = complete
    if not rows:
        raise AnalysisError(
            "No rater has answered every question on any one cell. If some questions are asked only after certain "
            "answers, declare that in the scheme with asked_if."
        )
    return rows, pl.DataFrame(counts, ["rater", "cells", "cells_left_out"], orient="row")


def _arc_rows(networks: Sequence[Learned], owners: Sequence[str | None], features: Sequence[str]) -> pl.DataFrame:
    rows = [
        (number, rater, features[a], features[b], one.confidence[a, b] + one.confidence[b, a], one.confidence[a, b])
        for number, (rater, one) in enumerate(zip(owners, networks, strict=True), 1)
        for a, b in one.network.arcs
    ]
    return pl.DataFrame(
        rows, ["network", "rater", "parent", "child", "edge_confidence", "arc_confidence"], orient="row"
    )


def _edge_rows(learned: dict[str, Learned], features: Sequence[str]) -> pl.DataFrame:
    rows = [
        (rater, features[a], features[b], a in parents[b] or b in parents[a], confidence[a, b] + confidence[b, a])
        for rater, parents, confidence in ((r, one.network.parents, one.confidence) for r, one in learned.items())
        for a, b in combinations(range(len(features)), 2)
    ]
    return pl.DataFrame(rows, ["rater", "feature_a", "feature_b", "is_present", "confidence"], orient="row")


def _school_rows(samples: Sequence[Codes], school: Codes, variables: Variables) -> pl.DataFrame:
    if school.max() == 1:
        return pl.DataFrame()
    starts, total = variables.sizes.cumsum() - variables.sizes, variables.sizes.sum()
    shares = np.array([np.bincount((rows + starts).ravel(), minlength=total) / len(rows) for rows in samples])
    return pl.concat(
        state_rows(variables).with_columns(
            school=int(n), share=shares[school == n].mean(axis=0), others_share=shares[school != n].mean(axis=0)
        )
        for n in np.unique(school)
    )
