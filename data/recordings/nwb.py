"""Neurodata Without Borders 2, through PyNWB."""

import io
import warnings
from typing import Any

import h5py
import numpy as np
from pynwb import NWBHDF5IO, NWBFile
from pynwb.base import TimeSeriesReference
from pynwb.icephys import CurrentClampSeries, CurrentClampStimulusSeries, IZeroClampSeries, VoltageClampSeries

from data.errors import InputError
from data.recordings.trace import TO_MV, TO_PA, VOLTAGE_CLAMP, Recording, Trace, choose, even_rate
from data.spelling import natural_key

MAX_SAMPLES = 200_000_000

_Pair = tuple[TimeSeriesReference, TimeSeriesReference | None]


def read_nwb(content: bytes, channel: int | None = None) -> Recording:
    """The current-clamp series of one electrode, each with its stimulus. A bias current counts as holding current."""
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            h5py.File(io.BytesIO(content)) as file,
            NWBHDF5IO(file=file, mode="r") as reader,
        ):
            return _recording(reader.read(), channel)
    except InputError:
        raise
    except Exception as error:  # h5py, HDMF and PyNWB share no kind of error.
        raise InputError(f"It is not a whole NWB 2 file that can be read ({str(error)[:120]}).") from error


def _recording(nwb: NWBFile, channel: int | None) -> Recording:
    pairs = [pair for pair in _tabled(nwb) or _matched(nwb) if _is_response(pair[0].timeseries)]
    if not pairs:
        is_clamped = any(isinstance(series, VoltageClampSeries) for series in nwb.objects.values())
        raise InputError(VOLTAGE_CLAMP if is_clamped else "The file holds no current-clamp series.")
    electrodes = sorted({response.timeseries.electrode.name for response, _ in pairs}, key=natural_key)
    electrode = electrodes[choose(electrodes, channel, list(range(len(electrodes))))]
    pairs = [pair for pair in pairs if pair[0].timeseries.electrode.name == electrode]
    if sum(int(part.count) for pair in pairs for part in pair if part) > MAX_SAMPLES:
        raise InputError(f"The file holds more than {MAX_SAMPLES:,} samples, the limit for one cell.")
    return Recording([_trace(*pair) for pair in pairs], [])


def _is_response(series: Any) -> bool:
    return isinstance(series, CurrentClampSeries) and not isinstance(series, IZeroClampSeries)


def _tabled(nwb: NWBFile) -> list[_Pair]:
    """Responses and stimuli as the table of intracellular recordings pairs them."""
    table = nwb.intracellular_recordings
    if table is None:
        return []
    responses, stimuli = table.category_tables["responses"]["response"], table.category_tables["stimuli"]["stimulus"]
    pairs = [(responses[row], stimuli[row]) for row in range(len(table))]
    return [
        (response, stimulus if isinstance(stimulus.timeseries, CurrentClampStimulusSeries) else None)
        for response, stimulus in pairs
        if response.timeseries is not None
    ]


def _matched(nwb: NWBFile) -> list[_Pair]:
    """Paired by electrode and sweep number, or in order of name where sweeps are not numbered."""
    sides = []
    for group, kind in ((nwb.acquisition, CurrentClampSeries), (nwb.stimulus, CurrentClampStimulusSeries)):
        by_sweep: dict[tuple[int, str], list[TimeSeriesReference]] = {}
        for name in sorted(group, key=natural_key):
            if isinstance(series := group[name], kind):
                key = (-1 if series.sweep_number is None else int(series.sweep_number), series.electrode.name)
                by_sweep.setdefault(key, []).append(TimeSeriesReference(0, len(series.data), series))
        sides.append(by_sweep)
    pairs: list[_Pair] = []
    for key, responses in sorted(sides[0].items()):
        stimuli = sides[1].get(key, [])
        pairs += zip(responses, stimuli if len(stimuli) == len(responses) else [None] * len(responses), strict=True)
    return pairs


def _samples(part: TimeSeriesReference, scale: float) -> tuple[np.ndarray, float]:
    """Values and their rate, without the NaN that pads a sweep that was stopped early."""
    series = part.timeseries
    values = (np.asarray(part.data, np.float64) * series.conversion + (series.offset or 0)) * scale
    known = np.flatnonzero(np.isfinite(values))
    rate = float(series.rate) if series.rate else even_rate(np.asarray(part.timestamps) * 1000)
    return values[: known[-1] + 1 if len(known) else 0], rate


def _trace(response: TimeSeriesReference, stimulus: TimeSeriesReference | None) -> Trace:
    voltage, rate = _samples(response, TO_MV["volts"])
    current = None
    if stimulus:
        current, current_rate = _samples(stimulus, TO_PA["amperes"])
        current = np.interp(np.arange(len(voltage)) * (current_rate / rate), np.arange(len(current)), current)
        bias = np.nan_to_num(response.timeseries.bias_current or 0) * TO_PA["amperes"]
        # A recorded stimulus already holds the bias, and a commanded one starts from zero.
        if abs(np.median(current[:100])) < abs(bias) / 2:
            current += bias
    return Trace(voltage.astype(np.float32), rate, current)
