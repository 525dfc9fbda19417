"""In which directions the trees leave the soma, as seen in the x–y plane, and where the axon arises."""

import numpy as np
from numpy.typing import NDArray

from analytics.morphometrics.arbor import SHORTEST, Arbor, Floats, Values
from analytics.morphometrics.branching import norm
from analytics.morphometrics.declarations import HEADING_REACH
from analytics.morphometrics.samples import Samples


def polarity_measures(arbor: Arbor, samples: Samples) -> Values:
    """The values of this family, by pattern."""
    stems = np.flatnonzero(arbor.parent < 0)
    tree = np.searchsorted(arbor.first[stems], arbor.origin)
    shares = np.bincount(tree, arbor.segment_length) / arbor.total
    x, y, weight = samples.xyz[:, 0], samples.xyz[:, 1], samples.weight / arbor.total
    of_sample = tree[samples.segment]
    centres = np.array([np.bincount(of_sample, weight * axis, len(stems)) for axis in (x, y)], np.float64)
    trees = _directions(*centres)
    cable, largest = _directions(x, y), np.sort(shares)[::-1]
    distances = norm(arbor.xyz[arbor.last])
    return {
        "largest_tree_share": largest[0],
        "two_largest_trees_share": largest[:2].sum(),
        "effective_tree_count": 1 / (shares @ shares),
        "tree_{poles}": np.abs([(shares * trees).sum(), (shares * trees * trees).sum()]),
        "cable_{poles}": np.abs([(weight * cable).sum(), (weight * cable * cable).sum()]),
        "tree_verticality": shares @ trees.imag**2,
        "stem_length": shares @ arbor.segment_length[stems],
        "relative_node_distance": _median(distances[arbor.daughters > 0]) / _median(distances[arbor.daughters == 0]),
    }


def origin_measures(axon: Arbor, dendrites: Arbor, axon_samples: Samples, dendrite_samples: Samples) -> Values:
    """Where the axon's longest tree starts and heads, and how the axon lies beside the dendrites."""
    start = np.bincount(axon.origin, axon.segment_length).argmax()
    stem = slice(start, axon.last[np.searchsorted(axon.first, start)] + 1)
    ahead = [np.interp(axon.path[start] + HEADING_REACH, axon.path[stem], axon.xyz[stem, axis]) for axis in (0, 1)]
    centres = [
        samples.weight @ samples.xyz[:, :2] / samples.weight.sum() for samples in (axon_samples, dendrite_samples)
    ]
    heading, to_axon, to_dendrites = (_unit(np.array(point)) for point in (ahead, *centres))
    return {
        "axon_origin_path": axon.path[start],
        "axon_origin_distance": np.linalg.norm(axon.xyz[start]),
        "axon_heading_up": heading[1],
        "axon_heading_to_axon": heading @ to_axon,
        "axon_heading_to_dendrites": heading @ to_dendrites,
        "axon_dendrite_alignment": to_axon @ to_dendrites,
        "axon_dendrite_width_ratio": np.ptp(axon.xyz[:, 0]) / np.ptp(dendrites.xyz[:, 0]),
        "axon_dendrite_height_ratio": np.ptp(axon.xyz[:, 1]) / np.ptp(dendrites.xyz[:, 1]),
    }


def _directions(x: Floats, y: Floats) -> NDArray[np.complex128]:
    """Points on the unit circle, so that squaring doubles the angle. The centre itself gives 0."""
    scale = 1 / np.maximum(np.sqrt(x * x + y * y), SHORTEST)
    return x * scale + 1j * (y * scale)


def _unit(point: Floats) -> Floats:
    length = np.hypot(*point)
    return point / (length if length > SHORTEST else np.nan)


def _median(values: Floats) -> np.float64:
    """Quicker than NumPy's on a few values, and NaN without a warning for none."""
    ordered = np.sort(values)
    return (ordered[(len(values) - 1) // 2] + ordered[len(values) // 2]) / 2 if len(values) else np.float64(np.nan)
