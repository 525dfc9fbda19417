"""The SQL page's queries, each in a child process whose time and memory the operating system bounds."""

import json
import os
import resource
import shlex
import signal
import subprocess
import sys
import threading
from pathlib import Path
from typing import NamedTuple

import polars as pl

from petilla.publishing.spreadsheets import flattened
from petilla.work.jobs import command_line
from queries.console import Limits, run_query
from queries.database import copy_path
from queries.errors import StudyError
from queries.statements import statements
from queries.study import Study

LIMITS = Limits(seconds=20, megabytes=1000, threads=1, rows=1_000_000)
_LARGEST_RESULT_MB = 100
_LIBRARIES_MB = 600  # What DuckDB's own count leaves out: Python, its libraries, and the result.
_GRACE_SECONDS = 5
_QUIET_LIBRARIES = {"POLARS_MAX_THREADS": "1", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
_running = threading.BoundedSemaphore(2)


class Result(NamedTuple):
    rows: pl.DataFrame
    is_cut_short: bool


def examples() -> dict[str, str]:
    """Example queries by title, which is the comment that each starts with."""
    texts = (statement.sql.strip().removeprefix("-- ").partition("\n") for statement in statements("examples").values())
    return {title: sql for title, _, sql in texts}


def schema(study: Study) -> pl.DataFrame:
    """Each column that a query can see, with its comment and its table's. The most used tables come first."""
    return study.read("study.schema")


def recipes(study: Study) -> list[tuple[str, str, str]]:
    """The title, language and code of each way to query the study from outside."""
    copy, query = str(copy_path(study.path)), '"select * from majority_labels"'
    quoted = json.dumps(copy, ensure_ascii=False)
    in_r = f"con <- DBI::dbConnect(duckdb::duckdb(), {quoted}, read_only = TRUE)\nDBI::dbGetQuery(con, {query})"
    in_python = f"import duckdb\n\nwith duckdb.connect({quoted}, read_only=True) as con:\n"
    return [
        ("The DuckDB shell", "bash", f"duckdb -readonly {shlex.quote(copy)}"),
        ("R", "r", f"{in_r}\nDBI::dbDisconnect(con, shutdown = TRUE)"),
        ("Python", "python", f"{in_python}    labels = con.sql({query}).df()"),
        ("Petilla, on the data as they are now", "bash", f"petilla sql {shlex.quote(str(study.path))} {query}"),
    ]


def ask(study: Study, sql: str, seconds: float = LIMITS.seconds) -> Result:
    """Run a query on the study's current data, under pseudonyms if `study` is so."""
    if not _running.acquire(timeout=LIMITS.seconds):
        raise StudyError("Other people's queries are running. Try again in a moment.")
    try:
        child = subprocess.run(
            command_line(["console", str(study.publish()), str(seconds)]),
            input=sql.encode(errors="replace"),
            capture_output=True,
            env=os.environ | _QUIET_LIBRARIES | {"PYTHONUTF8": "1"},
            check=False,
        )
    finally:
        _running.release()
    if child.returncode == -signal.SIGALRM:
        raise StudyError(LIMITS._replace(seconds=seconds).out_of_time)
    if child.returncode:
        _, is_refusal, message = f"\n{child.stderr.decode(errors='replace')}".partition("\nError: ")
        raise StudyError(message.strip()[:2000] if is_refusal else LIMITS.out_of_memory)
    rows = pl.read_ipc_stream(child.stdout)
    return Result(rows[: LIMITS.rows], rows.height > (LIMITS.rows or 0))


def answer(copy: Path, seconds: float) -> None:
    """The child's side: a query on standard input, and Arrow on standard output. It ends even if the server has."""
    signal.setitimer(signal.ITIMER_REAL, seconds + _GRACE_SECONDS)
    resource.setrlimit(resource.RLIMIT_DATA, ((LIMITS.megabytes + _LIBRARIES_MB) * 10**6,) * 2)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    os.nice(19)
    rows = run_query(copy, sys.stdin.read(), LIMITS._replace(seconds=seconds, rows=(LIMITS.rows or 0) + 1))
    if rows.estimated_size("mb") > _LARGEST_RESULT_MB:
        raise StudyError(
            f"The result is larger than {_LARGEST_RESULT_MB} MB. Use `petilla sql`, or the read-only copy."
        )
    flattened(rows).write_ipc_stream(sys.stdout.buffer)
