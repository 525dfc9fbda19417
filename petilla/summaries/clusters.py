"""A clustering in words and pictures."""

from typing import TYPE_CHECKING, Any

import polars as pl

from analytics.clustering.partition import STARTS
from data.citations import DEFELIPE
from data.plurals import counted
from petilla.analyses.clusters import METHODS, RESAMPLES, SCALINGS
from petilla.names import listed
from petilla.runs import Parameters, Run

if TYPE_CHECKING:
    from petilla.charts.figure import Figure

STABLE = 0.75
_CLEAR_LEAD = 0.1
_GHANI = "Ghani N, Yuste R (2014) Classification of neocortical neurons using affinity propagation."
_OF_METHOD = {
    "kmodes": "Huang Z (1998) Extensions to the k-means algorithm for clustering large data sets with categorical "
    "values. Data Mining and Knowledge Discovery 2:283–304.",
    "affinity": "Frey BJ, Dueck D (2007) Clustering by passing messages between data points. Science 315:972–976.",
}
_COSTS = {
    "kmodes": "the number of answers that differ from the rater's usual one in the cluster",
    "kmeans": "the sum of squared distances in votes from the clusters' centres",
}


def _subject(parameters: Parameters) -> str:
    if "using" in parameters:
        return " and ".join(parameters["using"])
    if parameters["method"] == "kmodes":
        return f"the answers to {parameters['feature']}"
    return f"the votes for {parameters['feature']}" if "feature" in parameters else "the vote counts"


def title(parameters: Parameters) -> str:
    """A name that tells this clustering from any other."""
    details = [f"{name} {parameters[name]:g}" for name in ("k", "preference", "resamples") if name in parameters]
    if "scaling" in parameters:
        details.append(SCALINGS[parameters["scaling"]])
    if "target" in parameters:
        details.append(f"{parameters['target']}: {listed(parameters.get('classes', ['all']), 6)}")
    return f"{METHODS[parameters['method']]} on {_subject(parameters)}" + (f" ({'; '.join(details)})" * bool(details))


def chosen_trial(run: Run) -> dict[str, Any]:
    return run.table("cluster_trials").filter("is_chosen").row(0, named=True)


def scores_in_words(target: str, clusters: int, accuracy: float | None, rand: float | None) -> str:
    scores = [] if accuracy is None else [f"exemplar accuracy is {accuracy:.2f} with {counted(clusters, 'cluster')}"]
    scores += [] if rand is None else [f"the adjusted Rand index is {rand:.2f}"]
    return f"Against {target}, {', and '.join(scores) or 'too few of these cells have labels to score'}."


def _by_their_votes(run: Run) -> str:
    """Each cluster by its commonest answer or, among several features, by the two that most set it apart."""
    votes = run.table("cluster_votes").join(run.table("clusters"), on="cluster", maintain_order="left")
    several = votes["feature"].n_unique() > 1
    usual = ((pl.col("share") * pl.col("cells")).sum() / pl.col("cells").sum()).over("feature", "category")
    name = pl.format("{} {}", "feature", "category") if several else pl.col("category")
    votes = votes.with_columns(name=name, lead=pl.col("share") - (usual if several else 0))
    is_worth_naming = (pl.int_range(pl.len()) == 0) | (pl.col("lead") >= _CLEAR_LEAD)
    parts = []
    for rows in votes.partition_by("cluster"):
        leading = rows.sort("lead", descending=True, maintain_order=True).head(2 if several else 1)
        is_unanswered = not several and 1 - float(rows["share"].sum()) > leading["share"][0]
        names = "no answer" if is_unanswered else " and ".join(leading.filter(is_worth_naming)["name"])
        parts.append(f"{names} ({counted(rows['cells'][0], 'cell')})")
    opening = "They stand out by votes for" if several else "By cluster, the commonest answers are"
    return f"{opening} {listed(parts, 8)}."


def finding(run: Run) -> str:
    clusters, trial = run.table("clusters"), chosen_trial(run)
    sentences = [
        f"{METHODS[run.parameters['method']]} on {_subject(run.parameters)} puts "
        f"{counted(int(clusters['cells'].sum()), 'cell')} into {counted(clusters.height, 'cluster')}."
    ]
    if "using" not in run.parameters:
        sentences += [_by_their_votes(run), f"The cost, {_COSTS[run.parameters['method']]}, is {trial['cost']:,.0f}."]
    elif clusters.height > 1:
        size, description = clusters.select("cells", "description").row(0)
        sentences.append(f"The largest ({counted(size, 'cell')}): {description[0].lower()}{description[1:]}")
    if trial["iterations"]:
        sentences.append(f"It converged in {trial['iterations']:,} iterations.")
    if clusters["stability"].count() and clusters.height > 1:
        stable = (clusters["stability"] >= STABLE).sum()
        sentences.append(
            f"Under resampling, {stable} of the {clusters.height} {'is' if stable == 1 else 'are'} stable."
        )
    if target := run.parameters.get("target"):
        sentences.append(scores_in_words(target, clusters.height, trial["exemplar_accuracy"], trial["adjusted_rand"]))
    if left_out := run.table("cluster_exclusions").filter(kind="cell").height:
        sentences.append(f"Left out for lack of measurements: {counted(left_out, 'cell')}.")
    return " ".join(sentences)


def methods(run: Run) -> str:
    parameters, trial = run.parameters, chosen_trial(run)
    cells = counted(run.table("cluster_cells").height, "cell")
    if "classes" in parameters:
        cells += f" ({parameters['target']}: {listed(parameters['classes'])})"
    if "using" in parameters:
        return f"{cells} were clustered on {_subject(parameters)}. {_measured_methods(run, trial)} Seed {run.seed}."
    how = "k-modes with the Hamming distance, a missing answer being a category of its own"
    if parameters["method"] == "kmeans":
        how = "k-means" + ("" if "scaling" in parameters else ", each cell's votes scaled to the fullest panel")
    settings = f"k = {trial['clusters']}, best of {STARTS} starts, seed {run.seed}"
    return f"{cells} were clustered on {_subject(parameters)} by {how} ({settings})."


def _measured_methods(run: Run, trial: dict[str, Any]) -> str:
    parameters = run.parameters
    scaling = parameters.get("scaling", "rank")
    scaled = {"rank": "standardised ranks", "standard": "standard scores", "raw": "unscaled values"}[scaling]
    sentences = [
        "Measures that were constant or mostly undefined were left out, and other gaps took the measure's median.",
        f"Distances were Euclidean, on {scaled}{'' if scaling == 'raw' else ', with equal weight for each source'}.",
    ]
    k = f"k = {trial['clusters']}" + ("" if "k" in parameters else ", the best silhouette from 2 to 10")
    if parameters["method"] == "affinity":
        source = "" if {"k", "preference"} & set(parameters) else ", the smallest similarity"
        sentences.append(
            f"Affinity propagation on negative squared distances (preference {trial['preference']:.4g}{source}) "
            f"converged on {counted(trial['clusters'], 'cluster')}."
        )
    elif parameters["method"] == "ward":
        sentences.append(f"Ward's tree was cut at {k}.")
    else:
        used = run.table("cluster_components").filter("is_clustered")
        sentences.append(
            f"k-means ({k}; best of {STARTS} starts) ran on {counted(used.height, 'principal component')} "
            f"with {used['explained'].sum():.0%} of the variance."
        )
    if resamples := parameters.get("resamples", RESAMPLES):
        sentences.append(
            f"Stability is a cluster's mean Jaccard index with its best match in {resamples} samples of 80% of the "
            f"cells, and is called stable from {STABLE}."
        )
    return " ".join(sentences)


def citations(run: Run) -> list[str]:
    source = _GHANI if "using" in run.parameters else DEFELIPE
    return [source, *filter(None, [_OF_METHOD.get(run.parameters["method"])])]


def figures(run: Run) -> list["Figure"]:
    from petilla.charts import measured_clusters, rated_clusters

    if "using" in run.parameters:
        return [measured_clusters.component_map(run), measured_clusters.heat_map(run)]
    return [
        (rated_clusters.checkerboard if run.parameters["method"] == "kmodes" else rated_clusters.parallel_votes)(run)
    ]


def table(run: Run) -> pl.DataFrame:
    return run.table("cluster_cells").select("cell", "cluster", "is_exemplar")
