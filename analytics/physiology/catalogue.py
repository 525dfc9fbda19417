"""The measures of the `physiology` source, as (measure, unit, definition). The first 20 are Ghani and Yuste's."""

VERSION = 1  # Raise it when a formula or a flag changes, so that studies are measured again.
ONSET_MV_PER_MS = 10
HEALTHY_REST_MV = (-80, -55)

_SPIKE_SHAPE = (
    ("amplitude", "mV", "Voltage from onset to peak"),
    ("duration", "ms", "Time from onset to the return to the onset voltage"),
    ("half_width", "ms", "Time spent above half the amplitude"),
    ("rise_time", "ms", "Time from onset to peak"),
    ("fall_time", "ms", "Time from peak to the return to the onset voltage"),
    ("rise_rate", "mV/ms", "Amplitude over rise time"),
    ("fall_rate", "mV/ms", "Amplitude over fall time"),
)
_THRESHOLD = (("threshold", "mV", f"Voltage at onset, where dV/dt passes {ONSET_MV_PER_MS} mV/ms"),)
SPIKE_MEASURES = tuple(name for name, _, _ in _SPIKE_SHAPE + _THRESHOLD)


def _of_both_spikes(measures: tuple[tuple[str, str, str], ...]) -> list[tuple[str, str, str]]:
    return [
        (f"ap{number}_{name}", unit, f"{definition}, for the {ordinal} spike of the step nearest twice rheobase.")
        for number, ordinal in ((1, "first"), (2, "second"))
        for name, unit, definition in measures
    ]


PHYSIOLOGY = (
    ("rheobase", "pA", "The weakest step from 0 up, on top of any holding current, during which the cell fires."),
    ("resting_potential", "mV", "Mean voltage in the 50 ms before the step; the median of the quiet sweeps."),
    ("input_resistance", "MΩ", "Slope of steady voltage change against current, over the small hyperpolarising steps."),
    *_of_both_spikes(_SPIKE_SHAPE),
    ("ap_drop", "mV", "Amplitude of the first spike minus that of the second."),
    ("spike_frequency_adaptation", "", "Last interval between spikes over the first, nearest twice rheobase."),
    ("accommodation_index", "", "Mean of (next − this) / (next + this) over consecutive intervals between spikes."),
    ("time_constant", "ms", "Of one exponential fitted to the charging curve; the median of the small steps."),
    ("sag_ratio", "", "Share of the dip that is gone by the end of the step whose dip is nearest 30 mV."),
    ("fi_slope", "Hz/pA", "Slope of firing rate against current, from rheobase to the highest rate."),
    ("first_spike_latency", "ms", "Time from the start of the step nearest twice rheobase to its first spike."),
    *_of_both_spikes(_THRESHOLD),
)  # fmt: skip
