"""Background jobs: a `petilla` command in a child process, with progress, that can be cancelled."""

import json
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from petilla.work import progress


def command_line(arguments: Sequence[str]) -> list[str]:
    """How to start `petilla` from this same copy of it, installed or not, whatever the working folder holds."""
    start = f"import sys; sys.path.append({str(Path(__file__).parents[2])!r}); from petilla.cli import main; main()"
    return [sys.executable, "-P", "-c", start, *arguments]


class Job:
    def __init__(self, arguments: Sequence[str]) -> None:
        self._scratch = TemporaryDirectory(prefix="petilla-job-")
        self._folder = Path(self._scratch.name)
        self.is_cancelled = False
        settings = {progress.FILE_VARIABLE: str(self._folder / "progress"), "TMPDIR": self._scratch.name}
        with (self._folder / "output").open("wb") as output, (self._folder / "messages").open("wb") as messages:
            self._process = subprocess.Popen(
                command_line(arguments),
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=messages,
                env=os.environ | settings | {"PYTHONUTF8": "1"},
                process_group=0,  # Linux would give a new session an equal share, whatever its priority.
            )
        # Raters' clicks come before analyses.
        with suppress(ProcessLookupError):
            os.setpriority(os.PRIO_PGRP, self._process.pid, 19)

    @property
    def is_running(self) -> bool:
        return self._process.poll() is None

    @property
    def is_done(self) -> bool:
        return self._process.poll() == 0

    @property
    def has_failed(self) -> bool:
        return bool(self._process.poll()) and not self.is_cancelled

    @property
    def output(self) -> str:
        return (self._folder / "output").read_text(encoding="utf-8")

    @property
    def messages(self) -> str:
        return (self._folder / "messages").read_text(encoding="utf-8").strip()

    @property
    def refusal(self) -> str:
        """Why a job that has failed did so."""
        return self.messages.rpartition("Error: ")[2] or "The work stopped before its end."

    def progress(self) -> tuple[float, str]:
        """The fraction done, and what is being done now."""
        path = self._folder / "progress"
        fraction, text = json.loads(path.read_text()) if path.exists() else (0.0, "Starting")
        return fraction, text

    def cancel(self) -> None:
        """Stop the command and its workers. A write is a transaction, so the study stays sound."""
        if self.is_running:
            self.is_cancelled = True
            os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()

    def discard(self) -> None:
        """Stop the command, and remove its output and scratch files."""
        self.cancel()
        self._scratch.cleanup()


_jobs: dict[tuple[str, ...], Job] = {}
_starting = threading.Lock()


def find(arguments: Sequence[str]) -> Job | None:
    """The latest job with these arguments, whoever started it."""
    return _jobs.get(tuple(arguments))


def start(arguments: Sequence[str]) -> Job:
    """Start `petilla ARGUMENTS`, unless that is running already."""
    with _starting:
        job = find(arguments)
        if job is None or not job.is_running:
            job = _jobs[tuple(arguments)] = Job(arguments)
        return job


def cancel_all() -> None:
    while _jobs:
        _jobs.popitem()[1].discard()
