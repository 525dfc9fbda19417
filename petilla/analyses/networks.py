"""One Bayesian network per rater, and the schools of thought among them."""

from functools import partial

import polars as pl

from analytics.errors import AnalysisError
from analytics.networks.variables import MAX_EXACT_FEATURES, MAX_FEATURES
from data.plurals import counted
from petilla.contents.ratings import load_features, load_ratings
from petilla.names import match
from petilla.runs import Parameters
from petilla.work.parallel import map_tasks
from queries.study import Study

SEARCHES = ("greedy", "exact")
RESAMPLES = 200
# Beyond this, exact search of every resample takes too long to be started unasked.
_QUICK_EXACT_FEATURES = 8


def parameters(search: str = "greedy", resamples: int = RESAMPLES, schools: int | None = None) -> Parameters:
    return {"search": match(search, SEARCHES, "search"), "resamples": resamples, "schools": schools}


def defaults(study: Study) -> list[Parameters]:
    features = len(load_features(study))
    if not 2 <= features <= MAX_FEATURES or study.read("ratings.included").is_empty():
        return []
    return [parameters(search) for search in SEARCHES if search == "greedy" or features <= _QUICK_EXACT_FEATURES]


def check_scheme(features: int, search: str) -> None:
    """Refuse a scheme of a size that `search` cannot handle."""
    size = f"this scheme has {counted(features, 'feature')}"
    if features < 2:
        raise AnalysisError(f"A network shows how answers to several questions hang together, but {size}.")
    if features > MAX_FEATURES:
        raise AnalysisError(f"Networks are limited to {MAX_FEATURES} features, and {size}.")
    if search == "exact" and features > MAX_EXACT_FEATURES:
        raise AnalysisError(f"Exact search is limited to {MAX_EXACT_FEATURES} features, and {size}. Use greedy search.")


def compute(
    study: Study, *, seed: int, jobs: int, search: str, resamples: int, schools: int | None
) -> dict[str, pl.DataFrame]:
    ratings = load_ratings(study)
    check_scheme(len(ratings.features), search)

    from analytics.networks.panel import learn_panel

    run_tasks = partial(map_tasks, jobs=jobs, description="Learning networks")
    return learn_panel(ratings, search=search, resamples=resamples, schools=schools, seed=seed, run_tasks=run_tasks)
