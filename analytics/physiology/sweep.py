"""One response to one current step, and the user's corrections to a series of them."""

from dataclasses import dataclass, replace

import numpy as np

from analytics.errors import AnalysisError

SHORTEST_STEP_MS = 50


@dataclass(frozen=True)
class Sweep:
    """The voltage as recorded, and the step: `current_pa` on top of `holding_pa`, from `start_ms` to `end_ms`."""

    number: int
    voltage_mv: np.ndarray
    rate_hz: float
    start_ms: float
    end_ms: float
    current_pa: float
    holding_pa: float = 0.0

    @property
    def interval_ms(self) -> float:
        return 1000 / self.rate_hz

    def sample(self, ms: float) -> int:
        """The index of the sample at a time, or the number of samples in a duration."""
        return round(ms * self.rate_hz / 1000)


@dataclass(frozen=True)
class Corrections:
    """What the user knows better than the file. `currents` is a list in pA such as `-50,0,75`, or `FIRST:INCREMENT`."""

    start_ms: float | None = None
    end_ms: float | None = None
    currents: str | None = None
    junction_mv: float | None = None
    channel: int | None = None

    def __post_init__(self) -> None:
        if not abs(self.junction_mv or 0) <= 100:
            raise AnalysisError("The junction potential must be between -100 and 100 mV.")
        if self.currents is not None:
            self._currents_pa(self.currents, 1)

    def describe(self) -> str | None:
        units = {"start_ms": "step from {:.10g} ms", "end_ms": "step until {:.10g} ms", "currents": "currents {} pA"}
        units |= {"junction_mv": "junction potential {:g} mV", "channel": "channel {}"}
        return "; ".join(units[name].format(value) for name, value in vars(self).items() if value is not None) or None

    def apply(self, sweeps: list[Sweep]) -> list[Sweep]:
        """Replace the timing and currents that were given, and check that each step lies inside its sweep."""
        if self.currents is not None:
            currents = self._currents_pa(self.currents, len(sweeps))
            if len(currents) != len(sweeps):
                raise AnalysisError(f"There are {len(sweeps)} sweeps, but currents for {len(currents)}.")
            sweeps = [replace(sweep, current_pa=current) for sweep, current in zip(sweeps, currents, strict=True)]
        timing = {name: value for name in ("start_ms", "end_ms") if (value := getattr(self, name)) is not None}
        sweeps = [replace(sweep, **timing) for sweep in sweeps]
        for sweep in sweeps:
            length = (len(sweep.voltage_mv) + 0.5) * sweep.interval_ms
            is_long = sweep.end_ms - sweep.start_ms >= SHORTEST_STEP_MS - sweep.interval_ms
            if not (is_long and sweep.interval_ms <= sweep.start_ms and sweep.end_ms <= length):
                raise AnalysisError(
                    f"A step from {sweep.start_ms:g} to {sweep.end_ms:g} ms does not fit: it must start after 0, "
                    f"last at least {SHORTEST_STEP_MS} ms, and end within sweep {sweep.number}'s {length:.0f} ms."
                )
        return sweeps

    @staticmethod
    def _currents_pa(text: str, count: int) -> list[float]:
        try:
            values = [float(value) for value in text.replace("−", "-").split(":" if ":" in text else ",")]
            if ":" in text:
                first, increment = values
                values = [round(first + increment * place, 6) for place in range(count)]
            return np.asarray_chkfinite(values).tolist()
        except ValueError:
            raise AnalysisError(f"Give currents in pA as -50,0,75 or as FIRST:INCREMENT, not '{text}'.") from None
