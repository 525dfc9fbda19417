"""Find the square pulses in one sweep's current, whether it is a clean command or a noisy recording."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.ndimage import median_filter

from analytics.physiology.sweep import SHORTEST_STEP_MS

_SMOOTHING_MS = 20
_SLOWEST_EDGE_MS = 50
_RESOLUTION_PA = 0.4


@dataclass(frozen=True)
class Pulse:
    start_ms: float
    end_ms: float
    current_pa: float


class Stimulus:
    """A current trace, with its `pulses` of at least 50 ms and whether any part of it slopes or waves."""

    def __init__(self, current_pa: np.ndarray, rate_hz: float) -> None:
        self._current, self._per_ms = current_pa, rate_hz / 1000
        self._reach = max(1, self._sample(_SMOOTHING_MS / 2))
        self._is_clean = np.count_nonzero(np.diff(current_pa)) < len(current_pa) / 100
        self._smooth = current_pa if self._is_clean else median_filter(current_pa, 2 * self._reach + 1, mode="reflect")
        noise = 0.0 if self._is_clean else float(np.quantile(np.abs(current_pa - self._smooth), 0.84))
        self._noise, self._tolerance = noise, max(noise, _RESOLUTION_PA)

        bounds = [0, *self._edges(), len(current_pa)]
        stretches = [(start, end, self._level(start, end)) for start, end in pairwise(bounds)]
        is_flat = [self._is_flat(start, end, abs(level - stretches[0][2])) for start, end, level in stretches]
        self.has_waveform = not all(is_flat)
        self.pulses = [
            Pulse(start / self._per_ms, end / self._per_ms, level - stretches[place - 1][2])
            for place, (start, end, level) in enumerate(stretches)
            if place
            and is_flat[place - 1]
            and is_flat[place]
            and end - start >= self._sample(SHORTEST_STEP_MS)
            and abs(level - stretches[0][2]) > self._tolerance
        ]
        self._bounds = np.array(bounds)

    def step(self, start_ms: float, end_ms: float) -> tuple[float, float]:
        """The step's current and the holding current before it, to 0.1 pA. A step lost in the noise is 0."""
        start = self._sample(start_ms)
        earlier = self._bounds[self._bounds < start - self._reach]
        holding = self._level(earlier[-1] if len(earlier) else 0, start)
        current = self._level(start, self._sample(end_ms)) - holding
        return (round(current, 1) + 0.0 if abs(current) > self._noise / 5 else 0.0), round(holding, 1) + 0.0

    def is_still(self, start_ms: float, end_ms: float) -> bool:
        """Whether nothing, not even a brief pulse, is injected during a stretch of time or across its ends."""
        part = self._current[max(0, self._sample(start_ms) - self._reach) : self._sample(end_ms) + self._reach]
        brief = part if self._is_clean else median_filter(part, self._sample(4) | 1, mode="reflect")
        return bool(np.ptp(brief) <= 4 * self._tolerance)

    def _sample(self, ms: float) -> int:
        return round(ms * self._per_ms)

    def _level(self, start: int, end: int) -> float:
        return float(np.median(self._current[start:end]))

    def _is_flat(self, start: int, end: int, size: float) -> bool:
        inner = self._smooth[start + self._reach : end - self._reach]
        if len(inner) == 0:
            return True
        low, high = np.quantile(inner[:: max(1, len(inner) // 500)], [0.05, 0.95])
        return bool(high - low <= max(self._tolerance, 0.05 * size))

    def _edges(self) -> list[int]:
        """The samples at which the current moves abruptly to another level."""
        reach, last = self._reach, len(self._smooth) - 1
        padded = np.pad(self._smooth, reach, mode="edge")
        is_moving = np.abs(padded[2 * reach :] - padded[: -2 * reach]) > self._tolerance
        runs = np.flatnonzero(np.diff(is_moving, prepend=False, append=False)).reshape(-1, 2)
        edges = set()
        for first, stop in runs[np.diff(runs)[:, 0] <= self._sample(_SLOWEST_EDGE_MS)]:
            first, stop = max(0, first - reach // 2), min(last, stop + reach // 2)
            before, after = self._smooth[first], self._smooth[stop]
            if abs(after - before) > self._tolerance:
                is_past = np.sign(self._current[first : stop + 1] - (before + after) / 2) * np.sign(after - before)
                edges.add(int(first + np.argmin(np.cumsum(is_past)) + 1))
        found = sorted(edges - {last + 1})
        levels = [self._level(start, end) for start, end in pairwise([0, *found, last + 1])]
        return [edge for edge, jump in zip(found, np.diff(levels), strict=True) if abs(jump) > self._tolerance]
