"""Sweeps in a plain table: a column per sweep beside a time column, or a row per sweep and time."""

import re
import unicodedata

import numpy as np
import polars as pl

from data.errors import InputError
from data.numbers import read_numbers
from data.recordings.trace import TO_MV, TO_PA, VOLTAGE_CLAMP, Recording, Trace, even_rate, unit_key
from data.spelling import heading_key
from data.tables.reading import Table, read_table, refuse

_TO_MS = {"s": 1e3, "sec": 1e3, "secs": 1e3, "seconds": 1e3, "ms": 1.0, "msec": 1.0, "us": 1e-3}
_UNITS = _TO_MS | TO_MV | TO_PA
_TIME = ("time", "t", "times")
_SWEEP = ("sweep", "sweepnumber", "sweepid", "sweepindex", "trace", "episode", "trial")
_VOLTAGE = ("voltage", "v", "vm", "potential", "membranepotential", "response")
_CURRENT = ("current", "i", "im", "iinj", "icmd", "stimulus", "command", "injectedcurrent")
_UNIT = re.compile(r"(.+?)[\s_.,/(\[]+([a-zµμ]+)[)\]]?", re.IGNORECASE)
_NAMED_STEP = re.compile(r"(?<![\d.,])([+-]?\d+(?:[.,]\d+)?) ?([pn]a)(?![a-z])", re.IGNORECASE)


def read_trace_table(name: str, content: bytes) -> Recording:
    """Units come from the headings, as in `time (ms)` or `voltage_mV`, or else from sizes that only one unit fits."""
    table = read_table(name, content, expect=[f"{stem} {unit}" for stem in _TIME for unit in ("", "ms", "(ms)", "(s)")])
    table = _with_unit_row(table)
    stems = {heading: _split(heading)[0] for heading in table.frame.columns}
    time = next((heading for heading, stem in stems.items() if stem in _TIME), None)
    if time is None:
        raise InputError(f"It has no column 'time'. Its columns are: {', '.join(table.frame.columns[:12])}.")
    sweep = next((heading for heading, stem in stems.items() if stem in _SWEEP and not _split(heading)[1]), None)
    others = [heading for heading in stems if heading not in (time, sweep)]
    unnamed = [heading for heading in others if _named_step(heading) is None]
    currents = [heading for heading in unnamed if stems[heading] in _CURRENT or _split(heading)[1] in TO_PA]
    voltages = [heading for heading in others if heading not in currents and heading != "(first column)"]
    if sweep or len(currents) == 1:
        voltages = [each for each in voltages if stems[each] in _VOLTAGE or _split(each)[1] in TO_MV] or voltages
    if not voltages:
        raise InputError(VOLTAGE_CLAMP if currents else "It has no column of voltages.")
    if (sweep and len(voltages) > 1) or (currents and len(currents) != len(voltages)):
        raise InputError(
            f"It is not clear which voltage ({', '.join(voltages[:6])}) goes with which sweep and current. "
            "Give the columns sweep, time, voltage and current, or one voltage column for each sweep."
        )

    numbers = _Numbers(table, time)
    times = numbers.read(time)
    groups = _sweep_rows(table, sweep, times)
    times = times * _time_scale(time, times[groups[0]])
    traces = []
    for place, heading in enumerate(voltages):
        voltage = numbers.read(heading, may_end_early=len(voltages) > 1)
        voltage = (voltage * _voltage_scale(heading, voltage)).astype(np.float32)
        current = _currents(numbers, currents[place], len(voltage)) if currents else None
        for rows in groups:
            rows = rows[rows < len(voltage)]
            injected, step = None if current is None else current[rows], _named_step(heading)
            traces.append(Trace(voltage[rows], even_rate(times[rows]), injected, step))
    return Recording(_as_steps(traces), [])


def _with_unit_row(table: Table) -> Table:
    """Plotting programs put the units in a row under the headings. They are moved into the headings."""
    units = {heading: value.strip("()[]") for heading, value in table.frame.row(0, named=True).items() if value}
    if table.frame.height == 1 or not all(unit_key(unit) in _UNITS for unit in units.values()):
        return table
    named = {heading: f"{heading} ({unit})" for heading, unit in units.items() if not _split(heading)[1]}
    return Table(table.name, table.frame[1:].rename(named), table.rows[1:])


def _split(heading: str) -> tuple[str, str]:
    """What a heading names, and its unit or nothing."""
    parts = _UNIT.fullmatch(unicodedata.normalize("NFKC", heading))
    if parts and (unit := unit_key(parts[2])) in _UNITS:
        return heading_key(parts[1]), unit
    return heading_key(heading), ""


def _named_step(heading: str) -> float | None:
    """The current in a heading such as `-50 pA`."""
    found = _NAMED_STEP.search(heading.replace("−", "-"))
    return float(found[1].replace(",", ".")) * TO_PA[found[2].lower()] if found else None


class _Numbers:
    """A table's columns as numbers. The times, which start with small fractions, show which decimal mark it uses."""

    def __init__(self, table: Table, time: str) -> None:
        self.table = table
        times = read_numbers(table.frame.select(text=time).head(100))
        self._mark = "comma" if times["comma"].count() > times["point"].count() else "point"

    def read(self, heading: str, *, may_end_early: bool = False) -> np.ndarray:
        text = self.table.frame[heading]
        if may_end_early and text.count():
            text = text[: text.is_not_null().arg_true()[-1] + 1]
        values = text.cast(pl.Float64, strict=False)
        if values.has_nulls() or self._mark == "comma":
            read = read_numbers(text.unique().to_frame("text")).filter(pl.col("unit").is_null())
            values = text.replace_strict(read["text"], read[self._mark], default=None, return_dtype=pl.Float64)
        is_bad = ~values.is_finite().fill_null(False)
        bad = zip(self.table.rows[: len(text)].filter(is_bad)[:5], text.filter(is_bad)[:5], strict=True)
        refuse(self.table.name, [(row, f"{heading} is '{value or ''}', not a number") for row, value in bad])
        return values.to_numpy()


def _sweep_rows(table: Table, sweep: str | None, times: np.ndarray) -> list[np.ndarray]:
    """Each sweep's rows. Without a sweep column, a sweep begins wherever the time returns to its start."""
    if sweep is None:
        return np.split(np.arange(len(times)), np.flatnonzero(times == times[0])[1:])
    names = table.frame[sweep].forward_fill().alias("sweep").to_frame().with_row_index("row")
    groups = names.group_by("sweep", maintain_order=True).agg("row")
    numbers = groups["sweep"].cast(pl.Float64, strict=False)
    ordered = groups["row"] if numbers.has_nulls() else groups["row"].gather(numbers.arg_sort())
    return [rows[np.argsort(times[rows], kind="stable")] for rows in (each.to_numpy() for each in ordered)]


def _time_scale(heading: str, times: np.ndarray) -> float:
    if (unit := _split(heading)[1]) in _TO_MS:
        return _TO_MS[unit]
    interval = np.ptp(times) / max(len(times) - 1, 1)
    if not 0 < interval < 0.999:
        raise InputError(f"The unit of '{heading}' is not clear. Call the column 'time (ms)' or 'time (s)'.")
    return _TO_MS["s" if interval < 0.0011 else "ms"]


def _voltage_scale(heading: str, voltage: np.ndarray) -> float:
    return TO_MV.get(_split(heading)[1]) or TO_MV["v" if np.abs(voltage).max() < 1 else "mv"]


def _currents(numbers: _Numbers, heading: str, length: int) -> np.ndarray:
    values, unit = numbers.read(heading, may_end_early=length < numbers.table.frame.height), _split(heading)[1]
    if len(values) < length:
        raise InputError(f"The column '{heading}' ends before its voltage does.")
    largest = np.abs(values).max()
    if unit not in TO_PA and 1e-7 <= largest < 20:
        raise InputError(f"'{heading}' could be in pA or nA. Call the column 'current (pA)' or 'current (nA)'.")
    return values * (TO_PA.get(unit) or TO_PA["a" if largest < 1e-7 else "pa"])


def _as_steps(traces: list[Trace]) -> list[Trace]:
    """A current that never changes within a sweep names the step, and is not the current at each moment."""
    if any(trace.current_pa is None or np.ptp(trace.current_pa) for trace in traces):
        return traces
    levels = [trace.step_pa if trace.current_pa is None else float(trace.current_pa[0]) for trace in traces]
    return [trace._replace(current_pa=None, step_pa=level) for trace, level in zip(traces, levels, strict=True)]
