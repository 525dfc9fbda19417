"""Networks as rows of tables, and back."""

from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl

from analytics.networks.inference import posteriors
from analytics.networks.network import Network
from analytics.networks.variables import Variables


def state_rows(variables: Variables) -> pl.DataFrame:
    pairs = zip(variables.features, variables.states, strict=True)
    rows = [(feature, state) for feature, states in pairs for state in states]
    return pl.DataFrame(rows, ["feature", "category"], orient="row")


def table_rows(networks: Sequence[Network], variables: Variables) -> pl.DataFrame:
    """The entries that some cell has. Networks are numbered from 1."""
    rows = []
    for number, network in enumerate(networks, 1):
        for child, (parents, counts) in enumerate(zip(network.parents, network.counts, strict=True)):
            for entry in map(tuple, np.argwhere(counts).tolist()):
                *given, state = (variables.states[n][state] for n, state in zip((*parents, child), entry, strict=True))
                rows.append(
                    (number, variables.features[child], given, state, counts[entry], network.tables[child][entry])
                )
    schema = {"network": int, "feature": str, "given": list[str], "category": str, "cells": int, "probability": float}
    return pl.DataFrame(rows, schema, orient="row")


def read_variables(states: pl.DataFrame) -> Variables:
    """Features and states as they were when the run was made. Conditions are not stored."""
    grouped = states.group_by("feature", maintain_order=True).agg("category")
    return Variables(tuple(grouped["feature"]), tuple(map(tuple, grouped["category"])), ({},) * grouped.height)


def read_networks(variables: Variables, arcs: pl.DataFrame, tables: pl.DataFrame) -> dict[int, Network]:
    """The networks by their numbers."""
    place, sizes = {feature: n for n, feature in enumerate(variables.features)}, variables.sizes
    parents: dict[int, list[list[int]]] = {number: [[] for _ in place] for number in tables["network"].unique()}
    for number, parent, child in arcs.select("network", "parent", "child").iter_rows():
        parents[number][place[child]].append(place[parent])
    empty = np.empty((0, len(sizes)), dtype=np.int64)
    networks = {
        number: Network.fit([sorted(above) for above in graph], empty, sizes) for number, graph in parents.items()
    }
    for number, feature, given, state, cells in tables.drop("probability").iter_rows():
        network, child = networks[number], place[feature]
        family = zip((*network.parents[child], child), (*given, state), strict=True)
        network.counts[child][tuple(variables.states[n].index(name) for n, name in family)] = cells
    return networks


def conditional_table(network: Network, variables: Variables, child: int) -> pl.DataFrame:
    """A row per configuration of the parents that some cell had, and a column of probabilities per state."""
    cells = network.counts[child].sum(axis=-1).ravel()
    seen, shape = np.flatnonzero(cells), network.counts[child].shape
    indices = np.unravel_index(seen * shape[-1], shape)
    given = {
        f"given {variables.features[parent]}": pl.Series(variables.states[parent]).gather(index)
        for parent, index in zip(network.parents[child], indices, strict=False)
    }
    shares = network.tables[child].reshape(-1, shape[-1])[seen].T
    states = {f"P({state})": share for state, share in zip(variables.states[child], shares, strict=True)}
    return pl.DataFrame(given | {"cells": cells[seen]} | states)


def posterior_rows(networks: Mapping[str, Network], variables: Variables, evidence: Mapping[int, int]) -> pl.DataFrame:
    """Each rater's posterior of each state. It is null where the rater's network gives the evidence no chance."""
    states = state_rows(variables)
    chances, found = zip(*(posteriors(network, evidence) for network in networks.values()), strict=True)
    values = [np.concatenate(one) if one else np.full(states.height, np.nan) for one in found]
    raters = pl.DataFrame({"rater": list(networks), "evidence_probability": chances})
    return raters.join(states, how="cross", maintain_order="left_right").select(
        "rater",
        "feature",
        "category",
        pl.Series("probability", np.concatenate(values), nan_to_null=True),
        "evidence_probability",
    )
