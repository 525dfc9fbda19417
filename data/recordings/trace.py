"""What every recording reader returns, and the units and checks that they share."""

from typing import NamedTuple

import numpy as np

from data.errors import InputError

TO_MV = {"v": 1e3, "volt": 1e3, "volts": 1e3, "mv": 1.0, "uv": 1e-3}
TO_PA = {"a": 1e12, "amp": 1e12, "amps": 1e12, "amperes": 1e12, "ua": 1e6, "na": 1e3, "pa": 1.0}
VOLTAGE_CLAMP = "This is a voltage-clamp recording. Current-clamp steps are needed."
_LOWEST_RATE_HZ = 1000


class Trace(NamedTuple):
    """One sweep. `current_pa` is the injected current sample by sample; `step_pa` a step's size that is only named."""

    voltage_mv: np.ndarray
    rate_hz: float
    current_pa: np.ndarray | None = None
    step_pa: float | None = None


class Recording(NamedTuple):
    """`notes` say what the reader had to decide."""

    traces: list[Trace]
    notes: list[str]


def unit_key(unit: str) -> str:
    return unit.strip("\0 ").replace("µ", "u").replace("μ", "u").lower()


def even_rate(times_ms: np.ndarray) -> float:
    """Samples a second. Times may be rounded, but may not skip, repeat or run backwards."""
    if len(times_ms) < 2 or not times_ms[-1] > times_ms[0]:
        raise InputError("A sweep needs at least two samples, in order of time.")
    even, interval = np.linspace(times_ms[0], times_ms[-1], len(times_ms), retstep=True)
    off = np.abs(times_ms - even)
    if not off.max() <= 0.45 * interval:
        raise InputError(
            f"The samples are not evenly spaced near {times_ms[off.argmax()]:g} ms. "
            "Export every sample, in order and with enough decimals in the times."
        )
    return float(1000 / interval)


def check(traces: list[Trace]) -> None:
    """Refuse what cannot be a membrane potential, since every measure would be wrong."""
    if not traces:
        raise InputError("The file holds no sweeps.")
    for number, (voltage, rate, current, _) in enumerate(traces):
        if not rate >= _LOWEST_RATE_HZ * 0.999:
            raise InputError(
                f"Sweep {number} has {rate:g} samples a second, and at least {_LOWEST_RATE_HZ:,} are needed."
            )
        if len(voltage) < 2 or not np.isfinite(voltage).all() or not (current is None or np.isfinite(current).all()):
            raise InputError(f"Sweep {number} is empty or has gaps.")
    reach = max(float(np.abs(trace.voltage_mv).max()) for trace in traces)
    if not 2 < reach < 2000:
        raise InputError(f"The voltage reaches {reach:.3g} mV, which no membrane does. Its unit or scale is wrong.")


def choose(names: list[str], channel: int | None, among: list[int]) -> int:
    """The voltage channel that the user chose, or the only one that fits."""
    if channel in among or (channel is None and len(among) == 1):
        return among[0] if channel is None else channel
    options = ", ".join(f"{place} ({names[place]})" for place in among)
    problem = "Several channels hold a voltage" if channel is None else f"Channel {channel} holds no voltage"
    raise InputError(f"{problem}. Choose with --channel: {options}.")
