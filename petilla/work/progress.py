"""Progress of long work: on standard error, and in a file when the dashboard started the work as a job."""

import json
import os
import sys
import time
from collections.abc import Iterable, Iterator, Sized
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")

FILE_VARIABLE = "PETILLA_PROGRESS"
_SECONDS_BETWEEN_REPORTS = 0.2 if sys.stderr.isatty() or FILE_VARIABLE in os.environ else 5.0
_CLEAR_LINE = "\r\x1b[K" if sys.stderr.isatty() else ""

_loops: list[tuple[int, int]] = []  # Done and total of each tracked loop under way, outermost first.


def note(text: str) -> None:
    """Tell the user something, apart from the table on standard output."""
    print(_CLEAR_LINE + text, file=sys.stderr, flush=True)


def report(text: str) -> None:
    """Say what is being done now."""
    fraction = 0.0
    for done, total in reversed(_loops):
        fraction = min((done + fraction) / total, 1.0)
    if path := os.environ.get(FILE_VARIABLE):
        draft = Path(f"{path}.new")
        draft.write_text(json.dumps([fraction, text]))
        draft.replace(path)
    elif _CLEAR_LINE:
        print(f"{_CLEAR_LINE}{fraction:4.0%} {text}\r", end="", file=sys.stderr, flush=True)
    else:
        note(f"{text}…")


def clear() -> None:
    print(_CLEAR_LINE, end="", file=sys.stderr, flush=True)


def track(items: Iterable[T], description: str, total: int | None = None) -> Iterator[T]:
    """Yield `items`, reporting how far the loop is. Loops may nest."""
    count = max(len(items) if isinstance(items, Sized) else total or 0, 1)
    depth, reported = len(_loops), time.monotonic()
    _loops.append((0, count))
    try:
        for done, item in enumerate(items):
            _loops[depth:] = [(done if count > 1 else 0, count)]
            if done and time.monotonic() - reported > _SECONDS_BETWEEN_REPORTS:
                report(f"{description}: {done:,}" + f" of {count:,}" * (count > 1))
                reported = time.monotonic()
            yield item
    finally:
        del _loops[depth:]
