"""Simulated current-clamp steps: an adapting integrate-and-fire cell with a drawn spike."""

import numpy as np
import polars as pl

from data.demo.cell_types import Membrane

_INTERVAL_MS = 0.1
_STEP_MS, _SWEEP_MS = (100, 600), 700
_THRESHOLD_MV, _PEAK_MV, _TROUGH_MV = -42.0, 28.0, -56.0


def _spike(width_ms: float) -> list[float]:
    rise, fall = (np.linspace(0, np.pi, round(share * width_ms / _INTERVAL_MS) + 2)[1:] for share in (0.7, 1.5))
    up = _THRESHOLD_MV + (_PEAK_MV - _THRESHOLD_MV) * (1 - np.cos(rise)) / 2
    return [*up, *(_TROUGH_MV + (_PEAK_MV - _TROUGH_MV) * (1 + np.cos(fall)) / 2)]


def _response(membrane: Membrane, rest: float, currents: list[float]) -> list[float]:
    spike, trace, adaptation, slow = _spike(membrane.spike_width_ms), [rest], 0.0, 0.0
    while len(trace) < len(currents):
        voltage = trace[-1]
        slow += (voltage - rest - slow) * _INTERVAL_MS / 60
        adaptation *= 1 - _INTERVAL_MS / 150
        drive = currents[len(trace) - 1] * membrane.resistance_megaohms / 1000 - adaptation - membrane.sag * slow
        trace.append(voltage + (rest + drive - voltage) * _INTERVAL_MS / membrane.time_constant_ms)
        if trace[-1] >= _THRESHOLD_MV:
            trace += spike
            adaptation += membrane.adaptation_mv
    return trace[: len(currents)]


def record(typical: Membrane, random: np.random.Generator) -> pl.DataFrame:
    """A table of time, and of each sweep's voltage and current, from below rest to over twice rheobase."""
    membrane, rest = Membrane(*(typical * random.lognormal(0, 0.15, len(typical))).tolist()), random.normal(-66, 2)
    times = np.arange(round(_SWEEP_MS / _INTERVAL_MS)) * _INTERVAL_MS
    is_on = (times >= _STEP_MS[0]) & (times < _STEP_MS[1])
    increment = 10 * round(100 * (_THRESHOLD_MV - rest) / membrane.resistance_megaohms / 2.5)
    columns = {"time (ms)": times}
    for sweep, level in enumerate(range(-2, 9)):
        current = is_on * float(level * increment)
        columns[f"voltage {sweep} (mV)"] = _response(membrane, rest, current.tolist()) + random.normal(
            0, 0.08, len(times)
        )
        columns[f"current {sweep} (pA)"] = current
    return pl.DataFrame(columns)
