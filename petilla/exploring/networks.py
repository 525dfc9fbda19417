"""A stored run's networks, to question and to export."""

import zipfile
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from io import BytesIO
from typing import NamedTuple

import polars as pl

from analytics.errors import AnalysisError
from analytics.networks.network import Network
from analytics.networks.records import posterior_rows, read_networks, read_variables
from analytics.networks.variables import Variables
from petilla.contents.ratings import load_features
from petilla.names import match
from petilla.runs import Run


class Panel(NamedTuple):
    """`raters` are in natural order. `schools` holds the pooled networks."""

    variables: Variables
    raters: dict[str, Network]
    schools: dict[int, Network]


def by_rater(frame: pl.DataFrame) -> pl.DataFrame:
    """The rows that have a rater, with 2 before 10."""
    padded = pl.col("rater").str.replace_all(r"(\d+)", "000000000000${1}").str.replace_all(r"0*(\d{12})", "${1}")
    return frame.drop_nulls("rater").sort(padded, "rater", maintain_order=True)


@lru_cache(maxsize=8)
def load_panel(run: Run) -> Panel:
    variables, owners = read_variables(run.table("network_states")), run.table("networks").drop_nulls("network")
    scheme = Variables.of(load_features(run.study))
    if (scheme.features, scheme.states) == (variables.features, variables.states):
        variables = scheme  # It also knows when each question is asked.
    networks = read_networks(variables, run.table("network_arcs"), run.table("network_tables"))
    pooled = owners.filter(pl.col("rater").is_null())
    return Panel(
        variables,
        {rater: networks[number] for rater, number in by_rater(owners).select("rater", "network").iter_rows()},
        {school: networks[number] for school, number in pooled.select("school", "network").iter_rows()},
    )


def what_if(run: Run, evidence: Mapping[str, str]) -> pl.DataFrame:
    """Every rater's posteriors of the other features. Evidence that no rater could give is refused, with the reason."""
    variables, raters, _ = load_panel(run)
    states = {}
    for name, category in evidence.items():
        feature = variables.features.index(match(name, variables.features, "feature"))
        known = variables.states[feature]
        states[feature] = known.index(match(category, known, f"category of {name}"))
    # A sparse graph can give some probability to answers that the form never allows together.
    if reason := variables.contradiction(states):
        raise AnalysisError(f"This evidence is impossible: {reason}")
    rows = posterior_rows(raters, variables, states)
    if not rows["probability"].count():
        raise AnalysisError("This evidence is impossible in every rater's network.")
    return rows.filter(~pl.col("feature").is_in([variables.features[feature] for feature in states]))


def exported_files(run: Run) -> Iterator[tuple[str, str]]:
    """The name and text of a BIF and an XDSL file for each rater and school."""
    from analytics.networks.export import identifiers, to_bif, to_xdsl

    variables, raters, schools = load_panel(run)
    names = identifiers([f"rater {rater}" for rater in raters] + [f"school {school}" for school in schools])
    for name, network in zip(names, [*raters.values(), *schools.values()], strict=True):
        yield f"{name}.bif", to_bif(network, variables)
        yield f"{name}.xdsl", to_xdsl(network, variables)


def zipped(files: Iterable[tuple[str, str]]) -> bytes:
    content = BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files:
            archive.writestr(name, text)
    return content.getvalue()
