import polars as pl
import pytest

from analytics.morphometrics.diagrams import dendrogram, fan_in, sholl_curve
from tests.morphometrics.cells import PAPER, line, random_cell, tree


def of(frame, arbor):
    return frame.filter(pl.col("arbor") == arbor).drop("arbor")


def test_sholl_curve_ends_at_zero():
    curve = of(sholl_curve(PAPER), "dendrite")
    assert curve.select("radius", "crossings").rows() == [(20, 2), (40, 2), (60, 2), (80, 1), (100, 0)]
    assert curve["length"].sum() == pytest.approx(150)


def test_dendrogram_gives_each_ending_a_row():
    drawn = dendrogram(PAPER)
    elbows = {(start, end) for start, end in zip(drawn.rows()[::4], drawn.rows()[2::4], strict=True)}
    assert {(start[1:], end[1:]) for start, end in elbows if start[0] == "axon"} == {
        ((0, 1), (40, 1)),
        ((40, 1), (90, 0)),
        ((40, 1), (90, 1.5)),
        ((90, 1.5), (130, 1)),
        ((90, 1.5), (290, 2)),
    }
    assert set(of(drawn, "dendrite")["y"].drop_nulls()) == {4, 5}


def test_fan_in_sweeps_points_around_the_vertical():
    assert fan_in(line((-3, 10, 4), (0, -20, 7), kind=6)).rows() == [
        ("other", 5, 10),
        ("other", 7, -20),
        ("other", None, None),
    ]


def test_thinning_keeps_every_segment():
    cell = random_cell(0, points=2000)
    whole, thinned = fan_in(cell), fan_in(cell, most_points=200)
    assert thinned.height < whole.height
    assert thinned["x"].null_count() == whole["x"].null_count()


@pytest.mark.parametrize("diagram", [sholl_curve, dendrogram, fan_in])
def test_a_bare_soma_has_empty_diagrams(diagram):
    assert diagram(tree((1, 0, 0, 0, 5, -1))).is_empty()
