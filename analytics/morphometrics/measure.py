"""Every measure of one reconstruction."""

from itertools import accumulate
from math import prod

import numpy as np

from analytics.errors import AnalysisError
from analytics.morphometrics import soma
from analytics.morphometrics.arbor import Arbor, Floats, Values, arbors, parts
from analytics.morphometrics.branching import branching_measures
from analytics.morphometrics.catalogue import MEASURES, blocks, fields
from analytics.morphometrics.collaterals import collateral_measures, longest_paths
from analytics.morphometrics.context import Context, depths, layer_bounds
from analytics.morphometrics.course import course_measures
from analytics.morphometrics.declarations import AXES, NEURITES, SAMPLE_STEP
from analytics.morphometrics.density import density_measures
from analytics.morphometrics.hulls import hull_measures
from analytics.morphometrics.layout import axon_against_dendrites, layout_measures
from analytics.morphometrics.polarity import origin_measures, polarity_measures
from analytics.morphometrics.samples import Samples, resample
from analytics.morphometrics.space import space_measures
from analytics.tree import Tree

FARTHEST = 1e12  # µm: beyond this a coordinate is a fault, and its powers could overflow


def _places(source: str) -> dict[tuple[str, str], tuple[str, slice]]:
    """Where each part's values of each pattern go. A pattern that starts with `{neurite}` is split between the two."""
    keys = [(block.part, block.declaration.pattern) for block in blocks(source)]
    sizes = [prod(len(AXES[field].labels) for field in fields(pattern)) for _, pattern in keys]
    stretches = zip(keys, sizes, accumulate(sizes), strict=True)
    places = {}
    for (part, pattern), size, stop in stretches:
        own = pattern.removeprefix("{neurite}_")
        sharing = [part] if own == pattern else list(NEURITES)
        each = size // len(sharing)
        for name, start in zip(sharing, range(stop - size, stop, each), strict=True):
            places[name, own] = source, slice(start, start + each)
    return places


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
    sampled = {part: resample(arbor, SAMPLE_STEP) for part, arbor in found.items()}
    if "axon" in found and "dendrite" in found:
        values[""] |= axon_against_dendrites(found["axon"], found["dendrite"])
        values[""] |= origin_measures(found["axon"], found["dendrite"], sampled["axon"], sampled["dendrite"])
    for part, arbor in found.items():
        samples = sampled[part]
        values[part] = branching_measures(arbor) | hull_measures(arbor) | space_measures(arbor, samples)
        values[part] |= layout_measures(arbor, samples, layer) | density_measures(samples)
        if part in NEURITES:
            values[part] |= _of_neurite(arbor, samples)
    return values


def _of_neurite(arbor: Arbor, samples: Samples) -> Values:
    """What would mean little for axon and dendrites together."""
    longest, lengths = longest_paths(arbor.parent, arbor.segment_length)
    return (
        collateral_measures(arbor, lengths)
        | course_measures(arbor, samples, longest)
        | polarity_measures(arbor, samples)
    )
