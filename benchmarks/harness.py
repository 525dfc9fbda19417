"""What the benchmarks share. Each is a module with `compare()`, which yields a `Comparison` per piece of work."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from petilla import ROOT
from petilla.work.jobs import command_line

PEERS_PYTHON = ROOT / ".venv-peers" / "bin" / "python"
# A child starts with its parent's peak memory, so a small process stands between this one and the command.
_TIMER = """
import os, subprocess, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL).pid, 0)
print(status, time.perf_counter() - start, usage.ru_maxrss)
"""


class Comparison(NamedTuple):
    """Seconds for the same work. `target` is the least ratio of the peer's time to Petilla's that is aimed for."""

    work: str
    peer: str
    seconds: float
    peer_seconds: float
    target: float | None = None
    megabytes: float | None = None


class Usage(NamedTuple):
    seconds: float
    megabytes: float


def real_data() -> Path:
    folder = os.environ.get("PETILLA_REFERENCE_DATA")
    if not folder:
        sys.exit("Set PETILLA_REFERENCE_DATA to the folder of real data.")
    return Path(folder).resolve()


def best_of(work: Callable[[], object], repeats: int = 3) -> float:
    """The shortest of some runs, in seconds."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def run_process(command: Sequence[str]) -> Usage:
    """The wall time of a command, and the peak memory of its largest process."""
    timer = subprocess.run([sys.executable, "-I", "-S", "-c", _TIMER, *command], stdout=subprocess.PIPE, check=True)
    status, seconds, peak = map(float, timer.stdout.split())
    if status:
        sys.exit(f"Failed: {' '.join(command)}")
    return Usage(seconds, peak / (2**20 if sys.platform == "darwin" else 2**10))


def petilla(*arguments: object) -> Usage:
    """Run a `petilla` command in a process of its own."""
    return run_process(command_line([str(argument) for argument in arguments]))


def peer(script: str, *arguments: object) -> Any:
    """Run `benchmarks/peers/SCRIPT.py` in the peers' environment. It prints its timings as JSON on its last line."""
    command = [PEERS_PYTHON, "-P", ROOT / "benchmarks" / "peers" / f"{script}.py", *map(str, arguments)]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines()[-1])


def print_comparisons(comparisons: Iterable[Comparison]) -> None:
    print("| work | peer | Petilla (s) | peer (s) | ratio | target | memory (MB) |\n|---|---|--:|--:|--:|--:|--:|")
    for row in comparisons:
        cells = [row.work, row.peer, f"{row.seconds:.3g}", f"{row.peer_seconds:.3g}"]
        cells.append(f"{row.peer_seconds / row.seconds:.3g}")
        cells += [f"{row.target:.3g}" if row.target else "", f"{row.megabytes:.0f}" if row.megabytes else ""]
        print(f"| {' | '.join(cells)} |", flush=True)
