"""All the measures of one cell, with the reason for each that is undefined and the flags that qualify the rest."""

from dataclasses import dataclass, field

import numpy as np

from analytics.errors import AnalysisError
from analytics.physiology import passive
from analytics.physiology.catalogue import HEALTHY_REST_MV, ONSET_MV_PER_MS, PHYSIOLOGY, SPIKE_MEASURES
from analytics.physiology.spikes import Spikes, find_spikes, landmarks, shape
from analytics.physiology.sweep import Sweep

_HELD_PA = 5
_CURRENT_TOLERANCE = 0.02
_TRAIN_MEASURES = ("spike_frequency_adaptation", "accommodation_index")


@dataclass
class Physiology:
    """Every measure is a key of `values` or of `reasons`. `landmarks` are (spike, landmark, ms, mV)."""

    spikes: list[int]
    values: dict[str, float] = field(default_factory=dict)
    reasons: dict[str, str] = field(default_factory=dict)
    flags: dict[str, str] = field(default_factory=dict)
    shape_sweep: int | None = None
    landmarks: list[tuple[int, str, float, float]] = field(default_factory=list)

    def record(self, measure: str, value: float | None, reason: str) -> None:
        if value is None:
            self.reasons[measure] = reason
        else:
            self.values[measure] = float(value)


def measure_cell(sweeps: list[Sweep], junction_mv: float = 0.0) -> Physiology:
    """Measure a cell. The junction potential is subtracted from reported voltages, and changes no spike count."""
    trains = [(sweep, find_spikes(sweep)) for sweep in sweeps]
    cell = Physiology([spikes.count for _, spikes in trains])
    if not any(cell.spikes):
        _refuse_voltage_clamp(sweeps)
    _rest(cell, trains, junction_mv)
    _passive(cell, trains)
    firing = [(sweep, spikes) for sweep, spikes in trains if spikes.count and sweep.current_pa >= 0]
    if firing:
        _excitability(cell, trains, min(sweep.current_pa for sweep, _ in firing))
        target = 2 * cell.values["rheobase"]
        nearest = min(firing, key=lambda train: (round(abs(train[0].current_pa - target), 3), -train[0].current_pa))
        _spike_shapes(cell, *nearest, junction_mv)
        _spike_train(cell, *nearest)
    else:
        cell.flags["never_fires"] = "No depolarising step makes the cell fire."
        for measure, _, _ in PHYSIOLOGY:
            if measure not in cell.values:
                cell.reasons.setdefault(measure, "no depolarising step makes the cell fire")
    return cell


def _refuse_voltage_clamp(sweeps: list[Sweep]) -> None:
    """A membrane takes milliseconds to charge. A voltage that is at its final level at once was imposed."""
    settled = []
    for sweep in sweeps:
        start, voltage = sweep.sample(sweep.start_ms), sweep.voltage_mv
        during = voltage[start : sweep.sample(sweep.end_ms)]
        change = np.median(during) - np.median(voltage[:start])
        if abs(change) > 5:
            early = np.median(during[sweep.sample(0.5) : sweep.sample(1.5) + 1])
            settled.append(abs(early - np.median(during)) < 0.03 * abs(change))
    if settled and all(settled):
        raise AnalysisError("This looks like voltage clamp: the voltage is a square step. Current clamp is needed.")


def _rest(cell: Physiology, trains: list[tuple[Sweep, Spikes]], junction_mv: float) -> None:
    levels = [passive.baseline_mv(sweep) for sweep, spikes in trains if passive.has_quiet_baseline(sweep, spikes)]
    known = [level for level in levels if level is not None]
    rest = float(np.median(known)) - junction_mv if known else None
    cell.record("resting_potential", rest, "no sweep has a stretch without spikes before its step")
    low, high = HEALTHY_REST_MV
    if rest is not None and not low <= rest <= high:
        cell.flags["rest_out_of_range"] = f"Rests at {rest:.1f} mV, outside {low} to {high} mV."
    if any(
        (spikes.times_ms < sweep.start_ms).any() or (sweep.current_pa == 0 and spikes.count) for sweep, spikes in trains
    ):
        cell.flags["fires_at_rest"] = "Fires at rest, so its resting potential and passive properties are approximate."
    holding = float(np.median([sweep.holding_pa for sweep, _ in trains]))
    if abs(holding) > _HELD_PA:
        cell.flags["held"] = f"Held with {holding:.0f} pA: steps and resting potential are taken from that state."


def _passive(cell: Physiology, trains: list[tuple[Sweep, Spikes]]) -> None:
    quiet = [sweep for sweep, spikes in trains if not spikes.count and passive.has_quiet_baseline(sweep, spikes)]
    chosen = [sweep for sweep in quiet if sweep.current_pa < 0] or [sweep for sweep in quiet if sweep.current_pa > 0]
    responses = [each for each in map(passive.response, chosen) if each]
    if not responses:
        for measure in ("input_resistance", "time_constant", "sag_ratio"):
            cell.reasons[measure] = "no step is free of spikes"
        return
    delivered = [each for each in responses if not passive.undelivered(each, responses)]
    if ignored := len(responses) - len(delivered):
        cell.flags["steps_without_response"] = (
            f"Passed over {ignored} of {len(responses)} steps without spikes, which left the voltage unmoved."
        )
    small = passive.small_responses(delivered)
    resistance = passive.input_resistance(small)
    cell.record("input_resistance", resistance if resistance > 0 else None, "the voltage does not follow the current")
    fits = [tau for tau in map(passive.time_constant, small) if tau]
    cell.record("time_constant", np.median(fits) if fits else None, "no charging curve fits an exponential")
    if responses[0].current_pa > 0:
        cell.flags["no_hyperpolarising_step"] = "Input resistance and time constant come from depolarising steps."
        cell.reasons["sag_ratio"] = "there is no hyperpolarising step"
    else:
        deepest = min(delivered, key=lambda each: abs(each.lowest_mv - passive.SAG_DEFLECTION_MV))
        cell.record("sag_ratio", deepest.sag_ratio, "the step does not hyperpolarise the cell")


def _excitability(cell: Physiology, trains: list[tuple[Sweep, Spikes]], rheobase: float) -> None:
    cell.values["rheobase"] = rheobase
    currents = np.array([sweep.current_pa for sweep, _ in trains])
    rates = np.array([1000 * spikes.count / (sweep.end_ms - sweep.start_ms) for sweep, spikes in trains])
    if currents.max() < 2 * rheobase * (1 - _CURRENT_TOLERANCE):
        cell.flags["below_twice_rheobase"] = (
            f"Never reaches twice rheobase: the strongest step is {currents.max():g} pA, not {2 * rheobase:g} pA."
        )
    stronger = currents[currents > rheobase]
    spacing = stronger.min() - rheobase if len(stronger) else 0
    if rheobase > 1.5 * spacing and not ((currents > 0) & (currents < rheobase)).any():
        cell.flags["rheobase_is_upper_bound"] = "Fires at the weakest depolarising step, so rheobase may be lower."

    fastest = currents[(currents >= rheobase) & (rates == rates[currents >= rheobase].max())].max()
    rising = (currents >= rheobase) & (currents <= fastest)
    slope = np.polyfit(currents[rising], rates[rising], 1)[0] if fastest > rheobase else None
    cell.record("fi_slope", slope, "no step above rheobase fires as fast")


def _spike_shapes(cell: Physiology, sweep: Sweep, spikes: Spikes, junction_mv: float) -> None:
    cell.shape_sweep = sweep.number
    in_step = np.flatnonzero(spikes.in_step)
    for number in (1, 2):
        values, reason = {}, "the step nearest twice rheobase has only one spike"
        if number <= len(in_step):
            marks = landmarks(sweep, spikes, in_step[number - 1])
            marks = {name: (ms, mv - junction_mv) for name, (ms, mv) in marks.items()}
            cell.landmarks += [(number, name, ms, mv) for name, (ms, mv) in marks.items()]
            values = shape(marks)
            reason = (
                "the voltage does not fall back that far before the next spike or the end of the step"
                if values
                else f"the spike has no onset: dV/dt does not rise through {ONSET_MV_PER_MS} mV/ms inside the step"
            )
        for name in SPIKE_MEASURES:
            cell.record(f"ap{number}_{name}", values.get(name), reason)
    first, second = cell.values.get("ap1_amplitude"), cell.values.get("ap2_amplitude")
    cell.record("ap_drop", first - second if first and second else None, "it needs the amplitudes of two spikes")


def _spike_train(cell: Physiology, sweep: Sweep, spikes: Spikes) -> None:
    times = spikes.times_ms[spikes.in_step]
    cell.values["first_spike_latency"] = float(times[0] - sweep.start_ms)
    intervals = np.diff(times)
    if len(intervals) < 2:
        cell.reasons |= dict.fromkeys(_TRAIN_MEASURES, "the step nearest twice rheobase has fewer than three spikes")
        return
    cell.values["spike_frequency_adaptation"] = float(intervals[-1] / intervals[0])
    cell.values["accommodation_index"] = float(np.mean(np.diff(intervals) / (intervals[1:] + intervals[:-1])))
