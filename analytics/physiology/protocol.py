"""Work out each sweep's step from the currents in a file, and apply the user's corrections."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from analytics.errors import AnalysisError
from analytics.physiology.stimulus import Pulse, Stimulus
from analytics.physiology.sweep import SHORTEST_STEP_MS, Corrections, Sweep

# A sweep as read: voltage in mV, samples a second, the injected current in pA if known, and a step current if named.
Trace = tuple[np.ndarray, float, np.ndarray | None, float | None]
_SAME_TIME_MS = 2
_SAME_CURRENT_PA = 2
_ASK_TIMING = "give the step's start and end (--step-start, --step-end)"
_ASK_CURRENTS = "give the step currents (--currents)"


def to_sweeps(traces: Sequence[Trace], corrections: Corrections) -> tuple[list[Sweep], list[str]]:
    """The sweeps that are responses to a step, numbered by their place in the file, and notes on the others."""
    stimuli = [None if current is None else Stimulus(current, rate) for _, rate, current, _ in traces]
    windows = _find_windows(stimuli, [len(voltage) / rate for voltage, rate, _, _ in traces])
    if not any(windows):
        if any(stimulus and stimulus.has_waveform for stimulus in stimuli):
            raise AnalysisError("The current is a ramp or another waveform. Square current steps are needed.")
        if corrections.start_ms is None or corrections.end_ms is None:
            is_named = corrections.currents is not None or all(named is not None for *_, named in traces)
            raise AnalysisError(
                f"The file shows no current step of at least {SHORTEST_STEP_MS} ms. "
                f"If there was one, {_ASK_TIMING}{'' if is_named else f' and {_ASK_CURRENTS}'}."
            )
        windows = [(corrections.start_ms, corrections.end_ms)] * len(traces)

    found = [Sweep(n, traces[n][0], traces[n][1], *window, np.nan) for n, window in enumerate(windows) if window]
    sweeps = []
    # Where the file shows a step its size is read there, even if the user moves the times.
    for sweep, corrected in zip(found, corrections.apply(found), strict=True):
        stimulus, named = stimuli[sweep.number], traces[sweep.number][3]
        current, holding = stimulus.step(sweep.start_ms, sweep.end_ms) if stimulus else (named, 0.0)
        if corrections.currents is not None or current is None:
            current = corrected.current_pa
        sweeps.append(replace(corrected, current_pa=current, holding_pa=holding))
    currents = np.array([sweep.current_pa for sweep in sweeps])
    if np.isnan(currents).any() or not currents.any():
        raise AnalysisError(f"The file does not say what was injected in its {len(sweeps)} sweeps: {_ASK_CURRENTS}.")

    notes = []
    if others := [str(number) for number in range(len(traces)) if not windows[number]]:
        notes.append(f"left out sweeps that are not steps of the series: {', '.join(others)}")
    if np.ptp([sweep.end_ms - sweep.start_ms for sweep in sweeps]) > _SAME_TIME_MS:
        notes.append("the steps differ in length")
    return sweeps, notes


def _find_windows(stimuli: list[Stimulus | None], lengths: list[float]) -> list[tuple[float, float] | None]:
    """Each sweep's step: the first pulse whose current varies between sweeps, which passes over any test pulse."""
    families: list[dict[int, Pulse]] = []
    for number, stimulus in enumerate(stimuli):
        for pulse in stimulus.pulses if stimulus else []:
            family = next((each for each in families if _coincide(next(iter(each.values())), pulse)), None)
            if family is None:
                families.append({number: pulse})
            else:
                family[number] = pulse
    varying = [each for each in families if np.ptp([pulse.current_pa for pulse in each.values()]) > _SAME_CURRENT_PA]
    order = sorted(varying, key=_window) or sorted(families, key=lambda each: -np.ptp(_window(each)))

    windows: list[tuple[float, float] | None] = [None] * len(stimuli)
    series = []
    for family in order:
        if not any(windows[number] for number in family):
            series.append(family)
            for number in family:
                windows[number] = _window(family)
    # A step of 0 pA leaves no trace in the current, so such a sweep takes the timing of its series.
    for family in series:
        window, length = _window(family), lengths[next(iter(family))]
        for number, stimulus in enumerate(stimuli):
            if not windows[number] and stimulus and np.isclose(lengths[number], length) and stimulus.is_still(*window):
                windows[number] = window
    return windows


def _coincide(one: Pulse, other: Pulse) -> bool:
    return max(abs(one.start_ms - other.start_ms), abs(one.end_ms - other.end_ms)) <= _SAME_TIME_MS


def _window(family: dict[int, Pulse]) -> tuple[float, float]:
    times = np.quantile([(pulse.start_ms, pulse.end_ms) for pulse in family.values()], 0.5, axis=0, method="lower")
    return float(times[0]), float(times[1])
