import numpy as np
import pytest

from analytics.errors import AnalysisError
from analytics.physiology.protocol import to_sweeps
from analytics.physiology.sweep import Corrections
from tests.recordings.cells import command, passive, times

STEPS = [-50, 0, 50, 100]
T = times(20_000)


def found(injected, **corrections):
    sweeps, notes = to_sweeps([(passive(0), 20_000, each, None) for each in injected], Corrections(**corrections))
    return np.array([(each.start_ms, each.end_ms, each.current_pa, each.holding_pa) for each in sweeps]), notes


def pulse(start, end, size):
    return size * ((start <= T) & (end > T))


@pytest.mark.parametrize(
    "extra",
    [lambda step: 0, lambda step: pulse(10, 70, -20), lambda step: pulse(660, 740, step + 10)],
    ids=["plain", "test pulse first", "second step after"],
)
def test_the_first_step_that_varies_is_the_step(extra):
    steps, notes = found([command(step) + extra(step) for step in STEPS])
    assert steps.tolist() == [[100, 600, step, 0] for step in STEPS]
    assert notes == []


@pytest.mark.parametrize("seed", range(4))
def test_a_noisy_recorded_current_gives_steps_from_the_holding_level(seed):
    noise = np.random.default_rng(seed).normal(0, 10, (4, len(T))) + 3 * np.sin(T * 2 * np.pi / 20)
    steps, _ = found([command(step) - 30 + each for step, each in zip(STEPS, noise, strict=True)])
    assert steps == pytest.approx(np.array([[100, 600, step, -30] for step in STEPS]), abs=1)
    assert steps[1, 2] == 0


def test_other_protocols_in_the_file_are_left_out_with_a_note():
    ramp, brief = np.interp(T, [100, 600, 600.05], [0, 300, 0]), pulse(200, 203, 900)
    steps, notes = found([command(50), ramp, brief, command(100)])
    assert steps[:, 2].tolist() == [50, 100]
    assert notes == ["left out sweeps that are not steps of the series: 1, 2"]


@pytest.mark.parametrize(
    "wave", [np.interp(T, [100, 600, 600.05], [0, 300, 0]), T / 100, 50 * np.sin(T / 10)], ids=["ramp", "slow", "sine"]
)
def test_a_waveform_is_refused_even_if_called_a_step(wave):
    with pytest.raises(AnalysisError, match="ramp or another waveform"):
        found([wave], start_ms=100, end_ms=600, currents="50")


@pytest.mark.parametrize("currents", ["10, 20,30,40", "10:10"])
def test_corrections_replace_what_the_file_says(currents):
    steps, _ = found([command(step) for step in STEPS], start_ms=150, currents=currents)
    assert steps[:, :3].tolist() == [[150, 600, current] for current in (10, 20, 30, 40)]


@pytest.mark.parametrize(
    ("corrections", "message"),
    [
        ({}, "--step-start.*--currents"),
        ({"start_ms": 100, "end_ms": 600}, "2 sweeps.*--currents"),
        ({"start_ms": 100, "end_ms": 600, "currents": "1,2,3"}, "2 sweeps, but currents for 3"),
        ({"start_ms": 100, "end_ms": 900, "currents": "1,2"}, "750 ms"),
        ({"start_ms": 0.1, "end_ms": 0.6, "currents": "1,2"}, "does not fit"),
        ({"currents": "1,nan"}, "Give currents in pA"),
        ({"junction_mv": float("nan")}, "junction potential"),
    ],
)
def test_what_is_unknown_or_impossible_is_asked_for(corrections, message):
    with pytest.raises(AnalysisError, match=message):
        found([None, None], **corrections)
