from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from analytics.errors import AnalysisError
from analytics.physiology.catalogue import PHYSIOLOGY
from analytics.physiology.features import measure_cell
from analytics.physiology.spikes import find_spikes
from tests.recordings import cells
from tests.recordings.cells import END, START, add_spike, passive, sweep, sweeps, times

ON_PAPER = {
    "rheobase": 100,
    "resting_potential": -70,
    "input_resistance": 100,
    "ap1_amplitude": 80,
    "ap1_duration": 1.5,
    "ap1_half_width": 0.75,
    "ap1_rise_time": 0.5,
    "ap1_fall_time": 1,
    "ap1_rise_rate": 160,
    "ap1_fall_rate": 80,
    "ap2_amplitude": 70,
    "ap2_duration": 1.5,
    "ap2_half_width": 0.75,
    "ap2_rise_time": 0.5,
    "ap2_fall_time": 1,
    "ap2_rise_rate": 140,
    "ap2_fall_rate": 70,
    "ap_drop": 10,
    "spike_frequency_adaptation": 60 / 20,
    "accommodation_index": (10 / 50 + 30 / 90) / 2,
    "time_constant": 10,
    "sag_ratio": 0,
    "fi_slope": (14 - 2) / 200,
    "first_spike_latency": 100.2,
    "ap1_threshold": -45,
    "ap2_threshold": -45,
}


def test_every_measure_on_a_cell_worked_out_on_paper():
    cell = measure_cell(sweeps())
    assert list(ON_PAPER) == [name for name, _, _ in PHYSIOLOGY]
    assert cell.values == pytest.approx(ON_PAPER, rel=0.03, abs=1e-3)
    assert (cell.spikes, cell.shape_sweep, cell.flags, cell.reasons) == ([0, 0, 0, 0, 1, 4, 7], 5, {}, {})


def gaussian(rate, sigma, centre):
    return sweep(-45 + 80 * np.exp(-((times(rate) - centre) ** 2) / (2 * sigma**2)), rate=rate)


@given(rate=st.sampled_from([10_000, 12_500, 20_000, 50_000]), sigma=st.floats(0.13, 0.8), phase=st.floats(0, 0.1))
def test_a_gaussian_spike_has_its_width_at_any_rate_and_phase(rate, sigma, phase):
    from scipy.optimize import brentq

    lead = brentq(lambda t: 80 * t / sigma**2 * np.exp(-(t**2) / (2 * sigma**2)) - 10, sigma, 9 * sigma)
    foot = 80 * np.exp(-(lead**2) / (2 * sigma**2))
    values = measure_cell([gaussian(rate, sigma, 200 + phase)]).values
    assert values["ap1_amplitude"] == pytest.approx(80 - foot, abs=1)
    assert values["ap1_half_width"] == pytest.approx(2 * sigma * np.sqrt(2 * np.log(160 / (80 + foot))), abs=0.015)
    assert values["ap1_rise_time"] == pytest.approx(lead, abs=0.04)


def test_narrow_spikes_are_not_measured_in_steps_of_a_sample():
    widths = [measure_cell([gaussian(10_000, sigma, 200)]).values["ap1_half_width"] for sigma in (0.15, 0.16, 0.17)]
    assert np.diff(widths) == pytest.approx(0.0235, abs=0.006)


def test_spikes_before_and_after_the_step_are_not_counted_or_measured():
    trace = cells.voltage(200)
    for onset in (20, 97, 650):
        trace = add_spike(trace, 20_000, onset, amplitude=50)
    cell = measure_cell([sweep(trace)])
    assert cell.spikes == [4]
    assert cell.values["ap1_amplitude"] == pytest.approx(80, abs=0.5)
    assert cell.values["first_spike_latency"] == pytest.approx(100.2, abs=0.05)
    assert "fires_at_rest" in cell.flags


@pytest.mark.parametrize("overshoot", [0, 70], ids=["bridge", "with a transient"])
def test_a_jump_at_the_start_of_the_step_is_not_an_onset(overshoot):
    t = times(20_000)
    jump = np.interp(t, [START, START + 0.05, START + 3], [-70, -52, -45])
    trace = np.where(t < START + 3, jump, add_spike(np.full(len(t), -50.0), 20_000, START + 3))
    trace += overshoot * (t > START) * np.exp(-np.clip(t - START - 0.05, 0, None) / 0.2)
    cell = measure_cell([sweep(trace)])
    assert cell.spikes == [1]
    assert cell.values["ap1_threshold"] == pytest.approx(-45, abs=0.3)
    assert cell.values["ap1_rise_time"] == pytest.approx(0.5, abs=0.04)


def test_noise_and_glitches_add_no_spikes():
    trace = cells.voltage(200) + np.random.default_rng(0).normal(0, 1.5, 15_000)
    trace[9000] = 40
    assert find_spikes(sweep(trace)).count == 4


def test_a_clipped_spike_counts_once():
    trace = np.minimum(cells.voltage(100), 10)
    trace[np.flatnonzero(trace == 10)[3]] = 9.9
    assert find_spikes(sweep(trace)).count == 1


def test_an_offset_baseline_is_flagged_and_changes_no_shape():
    cell = measure_cell([replace(each, voltage_mv=each.voltage_mv + 55) for each in sweeps()])
    plain = measure_cell(sweeps())
    assert cell.spikes == plain.spikes
    assert list(cell.flags) == ["rest_out_of_range"]
    for name in ("ap1_amplitude", "ap2_half_width", "input_resistance", "spike_frequency_adaptation"):
        assert cell.values[name] == pytest.approx(plain.values[name], rel=0.01)


def test_a_junction_potential_moves_only_the_absolute_voltages():
    plain, shifted = measure_cell(sweeps()).values, measure_cell(sweeps(), junction_mv=14).values
    moved = {name: shifted[name] - plain[name] for name in plain if shifted[name] != pytest.approx(plain[name])}
    assert moved == pytest.approx(dict.fromkeys(["resting_potential", "ap1_threshold", "ap2_threshold"], -14))


def test_noise_does_not_pass_for_sag():
    trace = passive(-100) + np.random.default_rng(0).normal(0, 1, len(times(20_000)))
    assert measure_cell([sweep(trace, -100)]).values["sag_ratio"] < 0.04


def test_sag_is_the_share_of_the_dip_that_recovers():
    trace = np.interp(times(20_000), [START, 130, 160, 300, END, 620], [-70, -100, -100, -94, -94, -70])
    values = measure_cell([sweep(trace, -200)]).values
    assert (values["sag_ratio"], values["input_resistance"]) == pytest.approx((0.2, 120), rel=1e-3)


def test_the_time_constant_ignores_an_electrode_jump():
    trace = passive(-100) + cells.command(-100) * 0.03
    assert measure_cell([sweep(trace, -100)]).values["time_constant"] == pytest.approx(10, rel=0.01)


def test_a_step_that_was_not_delivered_is_passed_over():
    cell = measure_cell([sweep(passive(0), -200), *sweeps()])
    assert cell.values["input_resistance"] == pytest.approx(100, rel=0.01)
    assert "steps_without_response" in cell.flags


@pytest.mark.parametrize(
    ("currents", "flag", "defined", "undefined"),
    [
        ((-50, 50, 100), "below_twice_rheobase", "ap1_half_width", "ap2_amplitude"),
        ((-50, 0, 50), "never_fires", "input_resistance", "rheobase"),
        ((50, 100, 200), "no_hyperpolarising_step", "time_constant", "sag_ratio"),
        ((200, 300), "rheobase_is_upper_bound", "ap2_amplitude", "input_resistance"),
    ],
)
def test_an_incomplete_series_is_flagged_and_measured_as_far_as_it_goes(currents, flag, defined, undefined):
    cell = measure_cell(sweeps(currents))
    assert flag in cell.flags
    assert cell.values[defined] == pytest.approx(ON_PAPER[defined], rel=0.02)
    assert cell.reasons[undefined]
    assert sorted([*cell.values, *cell.reasons]) == sorted(ON_PAPER)


def test_a_square_voltage_is_refused_as_voltage_clamp():
    with pytest.raises(AnalysisError, match="voltage clamp"):
        measure_cell([sweep(-70 + cells.command(step), step) for step in (-20, 30, 80)])
