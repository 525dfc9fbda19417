"""Axon Binary Format 1 and 2, through pyABF.

pyABF ignores user lists, takes an ABF 1 file's first epoch for its holding level, and pairs outputs with inputs by
position, so those parts of the header are read here.
"""

import struct
import tempfile
import warnings
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyabf
from pyabf.waveform import EpochTable

from data.errors import InputError
from data.recordings.trace import TO_MV, TO_PA, VOLTAGE_CLAMP, Recording, Trace, choose, unit_key

_EPISODIC = 5
_FROM_EPOCHS = 1
# A user list names what it varies by a code, which depends on whether the software had room for 10 epochs or 50.
_FIRST_LEVEL_CODES = (21, 61)
_LISTED_EPOCHS = 10
_FEWEST_SWEEP_BYTES = 100


class _Output(NamedTuple):
    number: int
    unit: str
    is_from_epochs: bool


class _UserList(NamedTuple):
    code: int
    repeats: bool
    text: str


def read_abf(content: bytes, channel: int | None = None) -> Recording:
    """The currents come from the command if it is a current, and else from a recorded current channel."""
    with warnings.catch_warnings(action="ignore"):
        try:
            return _recording(_open(content), content, channel)
        except (IndexError, struct.error) as error:
            raise InputError("Its header is damaged: it refers to parts that the file does not hold.") from error


def _recording(abf: pyabf.ABF, content: bytes, channel: int | None) -> Recording:
    units = [unit_key(unit) for unit in abf.adcUnits]
    voltages = [place for place, unit in enumerate(units) if unit in TO_MV]
    currents = [place for place, unit in enumerate(units) if unit in TO_PA]
    if not voltages:
        raise InputError(VOLTAGE_CLAMP if currents else f"No channel is in volts, only in {', '.join(abf.adcUnits)}.")
    if abf.abfVersion["major"] == 2 and len(set(abf._synchArraySection.lLength)) > 1:
        raise InputError("The sweeps differ in length, as in event-driven recording. Episodic sweeps are needed.")
    sweeps = abf.data[:, : abf.sweepCount * abf.sweepPointCount].reshape(abf.channelCount, abf.sweepCount, -1)

    # Unused inputs and an amplifier's second output are often in volts too, but do not sit at a resting potential.
    cells = [place for place in voltages if -130 < np.median(sweeps[place, :, :50]) * TO_MV[units[place]] < -20]
    chosen = choose(abf.adcNames, channel, voltages if channel is not None else cells or voltages)
    voltage = sweeps[chosen] * np.float32(TO_MV[units[chosen]])

    outputs, notes = _outputs(abf), []
    for output in outputs:
        if output.unit in TO_MV and _follows(voltage, _command(abf, content, output), TO_MV[output.unit]):
            raise InputError(VOLTAGE_CLAMP)
    injecting = [output for output in outputs if output.unit in TO_PA]
    if len(cells) > 1 and chosen in cells:
        # In a paired recording, the nth amplifier has the nth voltage, and the output or current channel to match.
        injecting = [output for output in injecting if output.number == cells.index(chosen)]
        currents = [currents[cells.index(chosen)]] if len(currents) == len(cells) else []
    current = _command(abf, content, injecting[0]) if len(injecting) == 1 else None
    if current is not None:
        current = current * TO_PA[injecting[0].unit]
    elif len(currents) == 1:
        current = sweeps[currents[0]].astype(np.float64) * TO_PA[units[currents[0]]]
        notes.append(f"the command does not give the currents, so they were read from {abf.adcNames[currents[0]]}")
    rate = 1e6 / _sample_interval_us(abf)
    return Recording(
        [Trace(row, rate, None if current is None else current[n]) for n, row in enumerate(voltage)], notes
    )


def _check_counts(content: bytes) -> None:
    """pyABF makes room for whatever the header counts, which in a damaged file could be all the memory there is."""
    if content.startswith(b"ABF2"):
        (sweeps,) = struct.unpack_from("<I", content, 12)
        sections = struct.iter_unpack("<4xIQ", content[76:364])
        needed = max(max(size, 1) * count for size, count in sections)
    else:
        samples, sweeps, tags = struct.unpack_from("<I2xI28xI", content, 10)
        needed = max(2 * samples, 64 * tags)
    if max(needed, _FEWEST_SWEEP_BYTES * sweeps) > len(content):
        raise ValueError("its header counts more than the file holds")


def _open(content: bytes) -> pyabf.ABF:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "recording.abf")
        path.write_bytes(content)
        try:
            _check_counts(content)
            return pyabf.ABF(path)
        except Exception as error:  # pyABF raises whatever its parsing runs into.
            raise InputError(f"It is not a whole ABF file that can be read ({error}).") from error


def _sample_interval_us(abf: pyabf.ABF) -> float:
    if abf.abfVersion["major"] == 1:
        return abf._headerV1.fADCSampleInterval * abf.channelCount
    return abf._protocolSection.fADCSequenceInterval


def _outputs(abf: pyabf.ABF) -> list[_Output]:
    """The analogue outputs that played a waveform."""
    if abf.abfVersion["major"] == 1:
        header, units = abf._headerV1, abf._headerV1.sDACChannelUnit
        if header.fFileVersionNumber < 1.59:  # Older headers end before the epochs that pyABF reads.
            return []
    else:
        header = abf._dacSection
        units = [abf._stringsSection._indexedStrings[index] for index in header.lDACChannelUnitsIndex]
    return [
        _Output(number, unit_key(units[number]), source == _FROM_EPOCHS)
        for number, (is_on, source) in enumerate(zip(header.nWaveformEnable, header.nWaveformSource, strict=True))
        if is_on and source and abf.nOperationMode == _EPISODIC
    ]


def _user_list(abf: pyabf.ABF, content: bytes, output: int) -> _UserList | None:
    if abf.abfVersion["major"] == 1:
        is_on, code, repeats = (struct.unpack_from("<4h", content, at)[output] for at in (3360, 3368, 4400))
        text = struct.unpack_from("256s", content, 3376 + 256 * output)[0]
        return _UserList(code, repeats, text.decode("latin-1").partition("\0")[0]) if is_on else None
    block, size, count = struct.unpack_from("<IIq", content, 172)
    strings = dict(enumerate(abf._stringsSection._indexedStrings))
    for entry in range(count):
        number, _, code, repeats, text = struct.unpack_from("<4hi", content, 512 * block + size * entry)
        if number == output:
            return _UserList(code, repeats, strings.get(text, ""))
    return None


def _command(abf: pyabf.ABF, content: bytes, output: _Output) -> np.ndarray | None:
    """Sweeps by samples in the output's unit, or None if the file does not tell for certain."""
    if abf.abfVersion["major"] == 1:
        abf.holdingCommand = list(struct.unpack_from("<4f", content, 1394))
    if not output.is_from_epochs or (abf.abfVersion["major"] == 2 and abf._protocolSection.nAlternateDACOutputState):
        return None
    table, listed = EpochTable(abf, output.number), _user_list(abf, content, output.number)
    if any(waveform.p1s[-1] > abf.sweepPointCount for waveform in table.epochWaveformsBySweep):
        return None
    try:
        if listed and listed.code >= _FIRST_LEVEL_CODES[0]:
            epoch = next(listed.code - code for code in _FIRST_LEVEL_CODES if 0 <= listed.code - code < _LISTED_EPOCHS)
            place = 1 + [each.epochNumber for each in table.epochs].index(epoch)
            levels = [float(value) for value in listed.text.split(",") if value.strip()]
            for number, waveform in enumerate(table.epochWaveformsBySweep):
                waveform.levels[place] = levels[number % len(levels) if listed.repeats else number]
        command = np.array([waveform.getWaveform() for waveform in table.epochWaveformsBySweep])
    except (StopIteration, ValueError, IndexError, ZeroDivisionError):
        return None
    return command if np.isfinite(command).all() else None


def _follows(voltage: np.ndarray, command: np.ndarray | None, to_mv: float) -> bool:
    """Whether the voltage is a copy of the command. A command that is merely labelled mV does not pass."""
    if command is None or not np.ptp(command):
        return False
    error = voltage - command * to_mv
    return bool(np.quantile(np.abs(error - np.median(error)), 0.98) < 0.05 * np.ptp(command) * to_mv)
