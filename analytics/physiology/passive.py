"""Resting potential, input resistance, time constant and sag. eFEL supplies the levels that they rest on."""

from dataclasses import dataclass

import efel
import numpy as np
from scipy.ndimage import uniform_filter1d
from scipy.optimize import minimize_scalar

from analytics.physiology.spikes import Spikes
from analytics.physiology.sweep import Sweep

BASELINE_MS = 50
SMALL_DEFLECTION_MV = 20
SAG_DEFLECTION_MV = -30
_BLOCK_MS = 0.5
_SMOOTHED_MS = 5
_SKIPPED_MS = 1
_AFTER_SPIKE_MS = 10
_LEAST_FIT = 0.8
_FEATURES = ["voltage_base", "steady_state_voltage_stimend", "minimum_voltage", "sag_ratio1"]


@dataclass(frozen=True)
class Response:
    """A step without spikes: the change from baseline at its end and at its lowest, and the charging curve."""

    current_pa: float
    steady_mv: float
    lowest_mv: float
    sag_ratio: float | None
    times_ms: np.ndarray
    change_mv: np.ndarray


def _baseline(sweep: Sweep) -> slice:
    """The 50 ms before the step, or the later half of the time before it if that is less."""
    return slice(sweep.sample(sweep.start_ms - min(BASELINE_MS, sweep.start_ms / 2)), sweep.sample(sweep.start_ms))


def has_quiet_baseline(sweep: Sweep, spikes: Spikes) -> bool:
    window = _baseline(sweep)
    is_near = (spikes.times_ms > window.start * sweep.interval_ms - _AFTER_SPIKE_MS) & (
        spikes.times_ms < sweep.start_ms
    )
    return window.stop - window.start >= 2 * _block(sweep) and not is_near.any()


def _block(sweep: Sweep) -> int:
    return max(1, sweep.sample(_BLOCK_MS))


def _efel(sweep: Sweep, until_ms: float, features: list[str]) -> tuple[list[float | None], np.ndarray, np.ndarray]:
    """eFEL's features on a running mean of the step, which keeps noise from passing for a dip.

    Also returns the step's half-millisecond means and their times from the start of the step.
    """
    window, block = _baseline(sweep), _block(sweep)
    before, during = (window.stop - window.start) // block, (sweep.sample(until_ms) - window.stop) // block
    samples = sweep.voltage_mv[window.stop - before * block : window.stop + during * block]
    means = samples.reshape(-1, block).mean(axis=1, dtype=np.float64)
    step = block * sweep.interval_ms
    times = (np.arange(len(means)) + 0.5) * step
    efel.set_setting("interp_step", step)
    efel.set_setting("voltage_base_start_perc", 0.0)
    smooth = np.concatenate([means[:before], uniform_filter1d(means[before:], round(_SMOOTHED_MS / step))])
    trace = {"T": times.tolist(), "V": smooth.tolist(), "stim_start": [before * step], "stim_end": [times[-1]]}
    found = efel.get_feature_values([trace], features, raise_warnings=False)[0]
    values = [None if found[name] is None else float(found[name][0]) for name in features]
    return values, times[before:] - before * step, means[before:]


def baseline_mv(sweep: Sweep) -> float | None:
    return _efel(sweep, sweep.start_ms + 2 * _block(sweep) * sweep.interval_ms, _FEATURES[:1])[0][0]


def response(sweep: Sweep) -> Response | None:
    (base, steady, lowest, sag), times, means = _efel(sweep, sweep.end_ms, _FEATURES)
    if base is None or steady is None or lowest is None:
        return None
    return Response(sweep.current_pa, steady - base, lowest - base, sag, times, means - base)


def undelivered(each: Response, responses: list[Response]) -> bool:
    """Whether a step that should have moved the voltage by 5 mV or more moved it by less than a tenth of that."""
    largest = max(responses, key=lambda other: abs(other.steady_mv))
    expected = abs(largest.steady_mv * each.current_pa / largest.current_pa)
    return expected >= 5 and abs(each.steady_mv) < expected / 10


def small_responses(responses: list[Response]) -> list[Response]:
    """Those within 20 mV of rest, where the membrane is nearly linear, or else the weakest."""
    small = [each for each in responses if abs(each.steady_mv) <= SMALL_DEFLECTION_MV]
    return small or sorted(responses, key=lambda each: abs(each.current_pa))[:1]


def input_resistance(responses: list[Response]) -> float:
    """The least-squares slope through the origin, in MΩ."""
    currents, changes = np.array([(each.current_pa, each.steady_mv) for each in responses]).T
    return float(1000 * currents @ changes / (currents @ currents))


def time_constant(each: Response) -> float | None:
    """Fit a + b·exp(−t/τ) from 1 ms into the step until 95% of the peak change. A free b absorbs an electrode jump."""
    settled = each.times_ms >= _SKIPPED_MS
    times, change = each.times_ms[settled], each.change_mv[settled] * np.sign(each.current_pa)
    reached = int(np.argmax(change - change[0] >= 0.95 * (np.quantile(change, 0.99) - change[0])))
    if reached < 4:
        return None
    times, change = times[: reached + 1], change[: reached + 1] - change[: reached + 1].mean()

    def unexplained(log_tau: float) -> float:
        decay = np.exp(-(times - times[0]) / np.exp(log_tau))
        decay -= decay.mean()
        return 1 - (decay @ change) ** 2 / ((decay @ decay) * (change @ change))

    bounds = np.log([_BLOCK_MS, 2 * times[-1]])
    fit = minimize_scalar(unexplained, bounds=bounds, method="bounded")
    is_inside = bounds[0] + 0.01 < fit.x < bounds[1] - 0.01
    return float(np.exp(fit.x)) if is_inside and 1 - fit.fun >= _LEAST_FIT else None
