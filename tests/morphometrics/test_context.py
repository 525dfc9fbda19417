from math import nan

import numpy as np
import pytest

from analytics.morphometrics.context import Context, Placement, depths, layer_bounds, placement

ORIGIN = np.zeros(3)
PIA = np.array([[-400.0, 200, 30], [400, 200, 30]])
WHITE_MATTER = np.array([[-400.0, -600, 0], [-10, -600, 0], [400, -600, 0]])


@pytest.mark.parametrize(
    ("attributes", "expected"),
    [
        ({"Soma depth (4x)": "27", "Soma depth (µm)": "73.5"}, Placement(soma_depth=73.5)),
        (
            {"cortical_thickness_mm": "1.5", "normalized depth": "0"},
            Placement(cortical_thickness=1500, relative_depth=0),
        ),
        ({"LayerTop": "100", "layer.bottom [μm]": " 250 "}, Placement(layer_top=100, layer_bottom=250)),
        (
            {"soma depth": "736,700", "cortical thickness": "1,478"},
            Placement(soma_depth=736.7, cortical_thickness=1478),
        ),
        ({"layer top mm": "1,250", "layer bottom": "1.478,5"}, Placement(layer_top=1250, layer_bottom=1478.5)),
        ({"depth": "50", "layer": "4", "relative depth (%)": "0.5"}, Placement()),
        ({"soma depth": "not reported", "layer thickness": "nan", "layer top": None}, Placement()),
    ],
)
def test_attributes(attributes, expected):
    assert placement(attributes) == expected


@pytest.mark.parametrize(
    ("context", "expected"),
    [
        (Context(), (nan, nan)),
        (Context(pia=PIA, white_matter=WHITE_MATTER, placement=Placement(soma_depth=1)), (200, 0.25)),
        (Context(pia=PIA), (200, nan)),
        (Context(pia=np.array([[150.0, -400, 0], [150, 400, 30]])), (150, nan)),
        (Context(pia=np.array([[0, 150.0, -400], [0, 150, 400]])), (150, nan)),
        (Context(pia=PIA, placement=Placement(cortical_thickness=1000)), (200, 0.2)),
        (Context(placement=Placement(soma_depth=300, cortical_thickness=1200)), (300, 0.25)),
        (Context(placement=Placement(relative_depth=0.5, cortical_thickness=1200)), (600, 0.5)),
        (Context(placement=Placement(relative_depth=0.4)), (nan, 0.4)),
        (Context(placement=Placement(relative_depth=40)), (nan, nan)),
    ],
)
def test_depth(context, expected):
    assert depths(context, ORIGIN) == pytest.approx(expected, nan_ok=True)


@pytest.mark.parametrize(
    ("given", "depth", "expected"),
    [
        (Placement(), 500, (nan, nan)),
        (Placement(layer_top=400), 500, (nan, nan)),
        (Placement(layer_top=400, layer_bottom=700), 500, (-200, 100)),
        (Placement(layer_top=400, layer_thickness=300), 500, (-200, 100)),
        (Placement(layer_bottom=700, layer_thickness=300), 500, (-200, 100)),
        (Placement(layer_top=400, layer_bottom=700), nan, (-150, 150)),
        (Placement(layer_thickness=300), 500, (-150, 150)),
    ],
)
def test_layer_bounds(given, depth, expected):
    assert layer_bounds(given, depth) == pytest.approx(expected, nan_ok=True)
