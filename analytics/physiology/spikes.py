"""Find spikes, and the landmarks that their shape is measured from."""

import warnings
from dataclasses import dataclass

import numpy as np
from scipy.signal import find_peaks

from analytics.physiology.catalogue import ONSET_MV_PER_MS
from analytics.physiology.sweep import Sweep

DETECTION_MV = -10
PROMINENCE_MV = 15
NARROWEST_MS = 0.14  # At half height. Anything narrower is an electrical glitch.
_FLANK_MS = 25
_UPSTROKE_MS = 5
_SLOPE_SPAN_MS = 0.05
_ARTEFACT_MS = 0.25


@dataclass(frozen=True)
class Spikes:
    """A sweep's spikes: the sample of each peak, when each rose through −10 mV, and which did so inside the step."""

    peaks: np.ndarray
    times_ms: np.ndarray
    in_step: np.ndarray

    @property
    def count(self) -> int:
        return int(self.in_step.sum())


def find_spikes(sweep: Sweep) -> Spikes:
    """Peaks above −10 mV that stand 15 mV clear on both sides, which holds up under noise and an offset baseline."""
    voltage = sweep.voltage_mv
    peaks = np.empty(0, np.intp)
    if voltage.max() > DETECTION_MV:
        window, width = 2 * sweep.sample(_FLANK_MS) + 1, NARROWEST_MS / sweep.interval_ms
        with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # SciPy remarks on flat plateaus.
            peaks, _ = find_peaks(voltage, height=DETECTION_MV, prominence=PROMINENCE_MV, wlen=window, width=width)
    if len(peaks) == 0:
        return Spikes(peaks, np.empty(0), np.empty(0, bool))
    # Two equal samples on one crest are both prominent.
    dips = np.minimum.reduceat(voltage, peaks)[:-1]
    peaks = peaks[np.concatenate([[True], voltage[peaks[1:]] - dips >= PROMINENCE_MV])]

    earliest = np.maximum(peaks - sweep.sample(_UPSTROKE_MS), np.concatenate([[0], peaks[:-1]]))
    rises = [_rise(voltage, first, peak, DETECTION_MV) for first, peak in zip(earliest, peaks, strict=True)]
    times = np.array([peak if rise is None else rise for rise, peak in zip(rises, peaks, strict=True)])
    times = times * sweep.interval_ms
    # A peak that is over within a quarter of a millisecond of the step's edge is the electrode, not the cell.
    after_start = peaks * sweep.interval_ms - sweep.start_ms
    is_real = ~((after_start >= 0) & (after_start <= _ARTEFACT_MS) & (times >= sweep.start_ms - sweep.interval_ms))
    peaks, times = peaks[is_real], times[is_real]
    return Spikes(peaks, times, (times >= sweep.start_ms) & (times < sweep.end_ms))


def landmarks(sweep: Sweep, spikes: Spikes, spike: int) -> dict[str, tuple[float, float]]:
    """(ms, mV) of a spike's peak, onset, half_rise, half_fall and offset, as far as it has them.

    The onset is sought backwards from the upstroke, so a jump at the start of the step is never taken for it.
    """
    voltage, peak = sweep.voltage_mv, spikes.peaks[spike]
    first = max(spikes.peaks[spike - 1] if spike else 0, peak - sweep.sample(_FLANK_MS), sweep.sample(sweep.start_ms))
    last = spikes.peaks[spike + 1] if spike + 1 < len(spikes.peaks) else len(voltage)
    last = min(last, max(sweep.sample(sweep.end_ms), peak + sweep.sample(_UPSTROKE_MS)))
    first = min(first, peak - 1)
    trace, top = voltage[first:last].astype(np.float64), peak - first

    before, crest, after = trace[top - 1 : top + 2]
    shift = (before - after) / (2 * (before - 2 * crest + after)) if before + after < 2 * crest else 0.0
    found: dict[str, tuple[float | None, float]] = {"peak": (top + shift, crest - (before - after) * shift / 4)}

    span = max(1, sweep.sample(_SLOPE_SPAN_MS))
    slope = (trace[span : top + 1] - trace[: max(0, top + 1 - span)]) / (span * sweep.interval_ms)
    if len(slope):
        # Only the climb into this peak can be its upstroke, however steep an earlier jump was.
        climb = int(_rise(trace, 0, top, crest - PROMINENCE_MV) or top)
        onset = _onset(slope, min(climb, len(slope) - 1))
        if onset is not None:
            onset += span / 2
            threshold = float(np.interp(onset, np.arange(len(trace)), trace))
            half = (threshold + found["peak"][1]) / 2
            found["onset"] = (onset, threshold)
            found["half_rise"] = (_rise(trace, 0, top, half), half)
            found["half_fall"] = (_fall(trace, top, half), half)
            found["offset"] = (_fall(trace, top, threshold), threshold)
    return {name: ((first + at) * sweep.interval_ms, mv) for name, (at, mv) in found.items() if at is not None}


def _onset(slope: np.ndarray, climb: int) -> float | None:
    steep = np.flatnonzero(slope[: climb + 1] >= ONSET_MV_PER_MS)
    if len(steep) == 0 or steep[-1] < climb / 2:
        return None
    # The slope grows about exponentially at onset, so the crossing is interpolated on its logarithm.
    return _rise(np.log(np.maximum(slope, 1)), 0, steep[-1], np.log(ONSET_MV_PER_MS))


def _rise(values: np.ndarray, first: int, top: int, level: float) -> float | None:
    """Where the values last rise through a level between two samples, interpolated."""
    below = np.flatnonzero(values[first:top] < level)
    return _between(values, first + below[-1], level) if len(below) else None


def _fall(values: np.ndarray, top: int, level: float) -> float | None:
    """Where the values first fall to a level after a sample, interpolated."""
    reached = np.flatnonzero(values[top + 1 :] <= level)
    return _between(values, top + reached[0], level) if len(reached) else None


def _between(values: np.ndarray, sample: int, level: float) -> float:
    return sample + float((level - values[sample]) / (values[sample + 1] - values[sample]))


def shape(marks: dict[str, tuple[float, float]]) -> dict[str, float]:
    """The measures of Ghani and Yuste's Appendix 1 that a spike's landmarks allow."""
    if "onset" not in marks:
        return {}
    (onset, threshold), (peak, top) = marks["onset"], marks["peak"]
    amplitude = top - threshold
    values = {
        "threshold": threshold,
        "amplitude": amplitude,
        "rise_time": peak - onset,
        "rise_rate": amplitude / (peak - onset),
    }
    if "half_rise" in marks and "half_fall" in marks:
        values["half_width"] = marks["half_fall"][0] - marks["half_rise"][0]
    if "offset" in marks:
        offset = marks["offset"][0]
        values |= {"duration": offset - onset, "fall_time": offset - peak, "fall_rate": amplitude / (offset - peak)}
    return values
