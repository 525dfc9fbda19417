"""Measures of what experts look at: where an arbor lies against the soma, the column, the layer and the other arbor."""

import math

import numpy as np

from analytics.morphometrics import cable
from analytics.morphometrics.arbor import Arbor, Floats, Values
from analytics.morphometrics.branching import mean, norm
from analytics.morphometrics.declarations import (
    COLUMN_WIDTH,
    CROWDING_CUBE,
    PERCENTILES,
    REACHES,
    SHORT_TERMINAL,
    VERTICAL_DEGREES,
)
from analytics.morphometrics.samples import Samples, crowding, curvature, quantiles, spread_beyond
from analytics.morphometrics.space import SPHERES

CYLINDERS, SLABS = np.array([1.0, 0.0, 1.0]), np.array([1.0, 0.0, 0.0])
DOWN_AND_UP = (-1.0, 1.0)

_LEVELS = np.array([0.0, *REACHES])
_SHARES = np.array(PERCENTILES) / 100
_UPRIGHT = math.cos(math.radians(VERTICAL_DEGREES))


def layout_measures(arbor: Arbor, samples: Samples, layer: tuple[float, float]) -> Values:
    """The values of these families, by pattern. `layer` is the heights of its bottom and top, or NaN."""
    values = _column(arbor) | _shape(arbor) | _distribution(arbor, samples) | _directions(arbor)
    if not math.isnan(layer[0]):
        shares = _shares_outside(arbor, *layer)
        values |= {"outside_layer_share": sum(shares), "{side}_layer_share": shares}
    return values


def axon_against_dendrites(axon: Arbor, dendrites: Arbor) -> Values:
    """How far the axon is displaced from the dendrites."""
    moments = np.array(cable.moments(axon.xyz, axon.length))
    centroid, heights = moments[:3], dendrites.xyz[:, 1]
    offset = centroid - cable.moments(dendrites.xyz, dendrites.length)[:3]
    return {
        "axon_dendrite_offset": math.hypot(*offset),
        "axon_dendrite_offset_height": offset[1],
        "axon_dendrite_offset_sideways": math.hypot(offset[0], offset[2]),
        "axon_dendrite_offset_relative": math.hypot(*offset) / np.sqrt((moments[3:6] - centroid**2).sum()),
        "axon_dendrite_length_ratio": axon.total / dendrites.total,
        "axon_near_dendrites_share": _inside_and_out(axon, SPHERES, norm(dendrites.xyz).max())[0],
        "axon_{side}_dendrites_share": _shares_outside(axon, heights.min(), heights.max()),
    }


def _shares_outside(arbor: Arbor, bottom: float, top: float) -> list[float]:
    """Shares of the cable under `bottom` and over `top`."""
    return [
        cable.length_beyond(arbor.xyz, arbor.length, sign, np.array([sign * height]))[0] / arbor.total
        for sign, height in zip(DOWN_AND_UP, (bottom, top), strict=True)
    ]


def _inside_and_out(arbor: Arbor, axes: Floats, radius: float) -> Floats:
    return cable.shells(arbor.xyz, arbor.length, axes, radius, 2)[0] / arbor.total


def _column(arbor: Arbor) -> Values:
    shares = np.array([cable.length_beyond(arbor.xyz, arbor.length, sign, _LEVELS) for sign in DOWN_AND_UP])
    shares /= arbor.total
    return {
        "outside_column_share": _inside_and_out(arbor, CYLINDERS, COLUMN_WIDTH / 2)[1],
        "outside_column_share_xy": _inside_and_out(arbor, SLABS, COLUMN_WIDTH / 2)[1],
        "{side}_soma_share": shares[:, 0],
        "{side}_soma_share_{reach}": shares[:, 1:],
    }


def _shape(arbor: Arbor) -> Values:
    x, y, z, xx, yy, zz, xy, yyy = cable.moments(arbor.xyz, arbor.length)
    squares = np.array([xx, yy, zz])
    variance = squares - (x * x, y * y, z * z)
    variance[variance < 1e-10 * squares] = 0  # rounding
    wide, tall, _ = variance
    middle, half_gap = (wide + tall) / 2, math.hypot((wide - tall) / 2, xy - x * y)
    return {
        "centroid_height": y,
        "centroid_distance": math.hypot(x, y, z),
        "centroid_sideways": math.hypot(x, z),
        "{extent}_spread": np.sqrt(variance),
        "vertical_spread_share": tall / (wide + tall),
        "elongation": 1 - np.sqrt(max(middle - half_gap, 0) / (middle + half_gap)),
        "axis_verticality": 0.5 + (tall - wide) / (4 * half_gap) if half_gap > 1e-9 * middle else np.nan,
        "height_skew": (yyy - 3 * y * tall - y**3) / tall**1.5,
    }


def _distribution(arbor: Arbor, samples: Samples) -> Values:
    xyz, weight = samples.xyz, samples.weight
    reach = np.array([-arbor.xyz[:, 1].min(), arbor.xyz[:, 1].max()])
    fifths = zip(DOWN_AND_UP, reach - reach.sum() / 5 - 1e-9, strict=True)
    lengths, spreads = np.array([spread_beyond(xyz, weight, sign, level) for sign, level in fifths]).T
    return {
        "reach_{side}": reach,
        "height_p{level}": quantiles(xyz[:, 1].copy(), weight, _SHARES),
        "side_p{percent}": quantiles(np.abs(xyz[:, 0]), weight, _SHARES),
        "distance_p{percent}": quantiles(norm(xyz), weight, _SHARES),
        "{end}_fifth_share": lengths / arbor.total,
        "{end}_fifth_spread": spreads,
        "crowding": crowding(xyz, weight, float(CROWDING_CUBE)),
        "curvature": curvature(*samples),
    }


def _directions(arbor: Arbor) -> Values:
    start, end, length = arbor.xyz[arbor.first], arbor.xyz[arbor.last], arbor.segment_length
    chord, is_terminal, is_stem = end - start, arbor.daughters == 0, arbor.parent < 0
    is_upright = np.abs(chord[:, 1]) > _UPRIGHT * norm(chord)
    short_vertical = np.count_nonzero(is_terminal & is_upright & (length <= SHORT_TERMINAL))
    rises, upright = cable.vertical_lengths(arbor.xyz, arbor.length, _UPRIGHT)
    return {
        "verticality": rises / arbor.total,
        "vertical_share": upright / arbor.total,
        "ascent": chord[:, 1].sum() / arbor.total,
        "ending_height": mean(end[is_terminal, 1]),
        "start_height": mean(start[is_stem, 1]),
        "start_ascent": mean(chord[is_stem, 1] / length[is_stem]),
        "stem_verticality": mean(np.abs(end[is_stem, 1]) / norm(end[is_stem])),
        "short_vertical_terminal_count": short_vertical,
        "short_vertical_terminal_share": short_vertical / np.count_nonzero(is_terminal),
        "short_vertical_terminal_density": short_vertical / arbor.total,
    }
