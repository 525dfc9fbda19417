"""Every measure of one reconstruction."""

from itertools import accumulate
from math import prod

import numpy as np

from analytics.errors import AnalysisError
from analytics.morphometrics import soma
from analytics.morphometrics.arbor import Floats, Values, arbors, parts
from analytics.morphometrics.branching import branching_measures
from analytics.morphometrics.catalogue import MEASURES, blocks, fields
from analytics.morphometrics.context import Context, depths, layer_bounds
from analytics.morphometrics.declarations import AXES, SAMPLE_STEP
from analytics.morphometrics.density import density_measures
from analytics.morphometrics.hulls import hull_measures
from analytics.morphometrics.layout import axon_against_dendrites, layout_measures
from analytics.morphometrics.samples import resample
from analytics.morphometrics.space import space_measures
from analytics.tree import Tree

FARTHEST = 1e12  # µm: beyond this a coordinate is a fault, and its powers could overflow


def _places(source: str) -> dict[tuple[str, str], tuple[str, slice]]:
    keys = [(block.part, block.declaration.pattern) for block in blocks(source)]
    sizes = [prod(len(AXES[field].labels) for field in fields(pattern)) for _, pattern in keys]
    stretches = zip(keys, sizes, accumulate(sizes), strict=True)
    return {key: (source, slice(stop - size, stop)) for key, size, stop in stretches}


_PLACES = {key: place for source in MEASURES for key, place in _places(source).items()}


def measure(tree: Tree, context: Context = Context()) -> dict[str, Floats]:  # noqa: B008 (it is immutable)
    """One vector per source, in the order of `catalogue.MEASURES`. An undefined value is NaN."""
    if not (len(tree.xyz) and np.abs(tree.xyz).max() < FARTHEST):
        raise AnalysisError(f"A reconstruction needs points whose coordinates are numbers below {FARTHEST:g} µm.")
    with np.errstate(divide="ignore", invalid="ignore"):
        values_by_part = _values(tree, context)
    vectors = {source: np.full(len(measures), np.nan) for source, measures in MEASURES.items()}
    for part, values in values_by_part.items():
        for pattern, value in values.items():
            source, stretch = _PLACES[part, pattern]
            vectors[source][stretch] = value.ravel() if isinstance(value, np.ndarray) else value
    for vector in vectors.values():
        vector[np.isinf(vector)] = np.nan
    return vectors


def _values(tree: Tree, context: Context) -> dict[str, Values]:
    centre = soma.centre(tree)
    depth, relative_depth = depths(context, centre)
    layer = layer_bounds(context.placement, depth)
    found = arbors(tree, centre, parts(tree.kind))
    values: dict[str, Values] = {
        "": {**soma.soma_measures(tree), "soma_depth": depth, "soma_relative_depth": relative_depth}
    }
    if "axon" in found and "dendrite" in found:
        values[""] |= axon_against_dendrites(found["axon"], found["dendrite"])
    for part, arbor in found.items():
        samples = resample(arbor, SAMPLE_STEP)
        values[part] = branching_measures(arbor) | hull_measures(arbor) | space_measures(arbor, samples)
        values[part] |= layout_measures(arbor, samples, layer) | density_measures(samples)
    return values
