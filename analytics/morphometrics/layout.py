"""Measures of what experts look at: where an arbor lies against the soma, the column, the layer and the other arbor."""

import numpy as np

from analytics.morphometrics import cable
from analytics.morphometrics.arbor import Arbor, Floats
from analytics.morphometrics.branching import Values, mean, norm
from analytics.morphometrics.declarations import COLUMN_WIDTH, REACHES, SHORT_TERMINAL, VERTICAL_DEGREES

CYLINDERS, SLABS = np.array([1.0, 0.0, 1.0]), np.array([1.0, 0.0, 0.0])


def layout_measures(arbor: Arbor, layer: tuple[float, float]) -> Values:
    """The values of these families, by pattern. `layer` is the heights of its bottom and top, or NaN."""
    return _column_and_layer(arbor, *layer) | _shape(arbor) | _directions(arbor)


def _shares_beyond(arbor: Arbor, below: list[float], above: list[float]) -> Floats:
    """Shares of the cable deeper than each of `below` µm (first row), and higher than each of `above` µm."""
    lengths = [
        cable.length_beyond(arbor.xyz, arbor.length, sign, np.array(levels, dtype=np.float64))
        for sign, levels in ((-1.0, below), (1.0, above))
    ]
    return np.array(lengths) / arbor.length.sum()


def _column_and_layer(arbor: Arbor, bottom: float, top: float) -> Values:
    def outside(axes: Floats) -> float:
        lengths, _ = cable.shells(arbor.xyz, arbor.length, axes, COLUMN_WIDTH / 2, 2)
        return lengths[1] / lengths.sum()

    shares = _shares_beyond(arbor, [-bottom, 0, *REACHES], [top, 0, *REACHES])
    values: Values = {
        "outside_column_share": outside(CYLINDERS),
        "outside_column_share_xy": outside(SLABS),
        "{side}_soma_share": shares[:, 1],
        "{side}_soma_share_{reach}": shares[:, 2:],
        "reach_{side}": _reach(arbor),
    }
    if np.isnan(top):
        return values
    return values | {"outside_layer_share": shares[:, 0].sum(), "{side}_layer_share": shares[:, 0]}


def _reach(arbor: Arbor) -> tuple[float, float]:
    return -arbor.xyz[:, 1].min(), arbor.xyz[:, 1].max()


def _shape(arbor: Arbor) -> Values:
    centroid, covariance = cable.moments(arbor.xyz, arbor.length)
    variance = np.maximum(covariance.diagonal(), 0)
    middle, half_gap = variance[:2].mean(), np.hypot((variance[0] - variance[1]) / 2, covariance[0, 1])
    return {
        "centroid_height": centroid[1],
        "centroid_distance": np.sqrt(centroid @ centroid),
        "centroid_sideways": np.hypot(centroid[0], centroid[2]),
        "{extent}_spread": np.sqrt(variance),
        "vertical_spread_share": variance[1] / (2 * middle),
        "elongation": 1 - np.sqrt(max(middle - half_gap, 0) / (middle + half_gap)),
    }


def _directions(arbor: Arbor) -> Values:
    total, height = arbor.length.sum(), arbor.xyz[:, 1]
    length = np.add.reduceat(arbor.length, arbor.first)
    chord = arbor.xyz[arbor.last] - arbor.xyz[arbor.first]
    is_terminal, is_stem = arbor.daughters == 0, arbor.parent < 0
    is_upright = np.abs(chord[:, 1]) > np.cos(np.radians(VERTICAL_DEGREES)) * norm(chord)
    short_vertical = np.count_nonzero(is_terminal & is_upright & (length <= SHORT_TERMINAL))
    return {
        "verticality": np.abs(np.diff(height))[arbor.length[1:] > 0].sum() / total,
        "ascent": chord[:, 1].sum() / total,
        "ending_height": mean(height[arbor.last[is_terminal]]),
        "start_height": mean(height[arbor.first[is_stem]]),
        "start_ascent": mean(chord[is_stem, 1] / length[is_stem]),
        "short_vertical_terminal_count": short_vertical,
        "short_vertical_terminal_share": short_vertical / np.count_nonzero(is_terminal),
        "short_vertical_terminal_density": short_vertical / total,
    }


def axon_against_dendrites(axon: Arbor, dendrites: Arbor) -> Values:
    """How far the axon is displaced from the dendrites."""
    centroid, covariance = cable.moments(axon.xyz, axon.length)
    offset = centroid - cable.moments(dendrites.xyz, dendrites.length)[0]
    distance = np.sqrt(offset @ offset)
    below, above = _reach(dendrites)
    return {
        "axon_dendrite_offset": distance,
        "axon_dendrite_offset_height": offset[1],
        "axon_dendrite_offset_sideways": np.hypot(offset[0], offset[2]),
        "axon_dendrite_offset_relative": distance / np.sqrt(covariance.trace()),
        "axon_dendrite_length_ratio": axon.length.sum() / dendrites.length.sum(),
        "axon_{side}_dendrites_share": _shares_beyond(axon, [below], [above]),
    }
