"""How the cable runs over stretches of a set length, wherever it branches and however finely it was traced."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from analytics.morphometrics.arbor import Arbor, Floats, Indices, Values
from analytics.morphometrics.declarations import BANDS, FAR, LOCAL_SPAN, NEAR, SPANS, TRUNK, TWIG
from analytics.morphometrics.samples import Samples

# What is added up over stretches, each times the length of its sample. "Flat" is in the x–y plane.
COUNTED, CHORD, FLAT_PATH, FLAT_CHORD, RISE, OUTWARD, IS_INWARD = range(7)

_BANDS = np.array(BANDS, np.float64)[:, None]
_SPANS = np.array(SPANS, np.float64)


def course_measures(arbor: Arbor, samples: Samples, longest: Floats) -> Values:
    """The families of course and plexus, by pattern. `longest` is the longest path from each segment's start."""
    flat_path = _flat_path(arbor.xyz, arbor.offset, arbor.parent)
    by_span, local = _stretches(arbor.xyz, arbor.path, flat_path, arbor.offset, arbor.parent, *samples, _SPANS)
    ahead, distance = longest[samples.segment], np.hypot(samples.xyz[:, 0], samples.xyz[:, 1])
    by_rank = (np.array([ahead < TWIG, ahead >= TRUNK]) @ local).T
    zones = [distance < NEAR, (distance >= NEAR) & (distance < FAR), distance >= FAR, distance >= 0]
    by_zone = (np.array(zones) @ local).T
    return _plexus(arbor, samples, local) | {
        "straightness_{span}": by_span[CHORD] / by_span[COUNTED] / _SPANS,
        "flat_straightness_{span}": by_span[FLAT_CHORD] / by_span[FLAT_PATH],
        "steepness_{span}": by_span[RISE] / by_span[FLAT_CHORD],
        "{rank}_straightness": by_rank[FLAT_CHORD] / by_rank[FLAT_PATH],
        "{rank}_steepness": by_rank[RISE] / by_rank[FLAT_CHORD],
        "{zone}_steepness": by_zone[RISE] / by_zone[FLAT_CHORD],
        "{zone}_outwardness": by_zone[OUTWARD] / by_zone[FLAT_CHORD],
        "{zone}_inward_share": by_zone[IS_INWARD] / by_zone[COUNTED],
    }


def _plexus(arbor: Arbor, samples: Samples, local: Floats) -> Values:
    bottom, top = arbor.xyz[:, 1].min(), arbor.xyz[:, 1].max()

    def in_bands(heights: Floats) -> NDArray[np.bool_]:
        return np.vstack([heights < bottom + _BANDS, heights > top - _BANDS])

    is_inside, x = in_bands(samples.xyz[:, 1]), samples.xyz[:, 0].copy()
    length, sums = is_inside @ samples.weight, (is_inside @ local).T
    return {
        "{end}_{band}_length": length,
        "{end}_{band}_share": length / arbor.total,
        "{end}_{band}_node_count": in_bands(arbor.xyz[arbor.last[arbor.daughters > 0], 1]).sum(axis=1),
        "{end}_{band}_width": np.array([np.ptp(x[band]) if band.any() else np.nan for band in is_inside]),
        "{end}_{band}_steepness": sums[RISE] / sums[FLAT_CHORD],
    }


@njit(cache=True)
def _flat_path(xyz: Floats, offset: Indices, parent: Indices) -> Floats:
    """From the start of each point's tree along the cable, as seen in the x–y plane."""
    path = np.zeros(len(xyz))
    for s, above in enumerate(parent):
        if above >= 0:
            path[offset[s]] = path[offset[above + 1] - 1]
        for i in range(offset[s] + 1, offset[s + 1]):
            path[i] = path[i - 1] + np.sqrt((xyz[i, 0] - xyz[i - 1, 0]) ** 2 + (xyz[i, 1] - xyz[i - 1, 1]) ** 2)
    return path


@njit(cache=True, error_model="numpy")
def _stretches(
    xyz: Floats,
    path: Floats,
    flat_path: Floats,
    offset: Indices,
    parent: Indices,
    ends: Floats,
    weight: Floats,
    segment: Indices,
    spans: Floats,
) -> tuple[Floats, Floats]:
    """The terms by spans, summed over the stretches that end at the samples; and samples by terms, for `LOCAL_SPAN`.

    Samples are taken last to first, so that each stretch's start only ever moves towards the soma.
    """
    sums, local = np.zeros((len(spans), 7)), np.zeros((len(weight), 7))
    flat_end = np.empty(len(weight))
    for k in range(-1, len(spans)):  # a first pass with no span finds the samples' own flat paths
        span = spans[k] if k >= 0 else 0.0
        own, s, j, target = -1, 0, 0, 0.0
        for i in range(len(weight) - 1, -1, -1):
            if segment[i] != own:
                own = s = segment[i]
                j = offset[s + 1] - 1
                target = path[j] + weight[i] / 2 - span
            target -= weight[i]
            while s >= 0 and path[offset[s]] > target:
                s = parent[s]
                j = offset[s + 1] - 1
            if s < 0:
                continue
            while path[j - 1] > target:
                j -= 1
            back = (path[j] - target) / max(path[j] - path[j - 1], 1e-300)
            flat_start = flat_path[j] - back * (flat_path[j] - flat_path[j - 1])
            if k < 0:
                flat_end[i] = flat_start
                continue
            x = ends[i, 0] - xyz[j, 0] + back * (xyz[j, 0] - xyz[j - 1, 0])
            y = ends[i, 1] - xyz[j, 1] + back * (xyz[j, 1] - xyz[j - 1, 1])
            z = ends[i, 2] - xyz[j, 2] + back * (xyz[j, 2] - xyz[j - 1, 2])
            terms = (1.0, np.sqrt(x * x + y * y + z * z), flat_end[i] - flat_start, np.sqrt(x * x + y * y), abs(y))
            for term in range(len(terms)):
                sums[k, term] += weight[i] * terms[term]
            if span == LOCAL_SPAN:
                for term in range(len(terms)):
                    local[i, term] = weight[i] * terms[term]
                outward = (x * ends[i, 0] + y * ends[i, 1]) / max(np.sqrt(ends[i, 0] ** 2 + ends[i, 1] ** 2), 1e-9)
                local[i, OUTWARD], local[i, IS_INWARD] = weight[i] * outward, weight[i] * (outward < -1e-9)
    return sums.T, local
