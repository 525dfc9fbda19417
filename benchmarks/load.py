"""`python -m benchmarks.load [--brief]`: a panel under load, and a server killed in mid-write, all on loopback.

The full run takes about ten minutes, and exits with status 1 if a target is missed.
"""

import os
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from websockets.exceptions import ConnectionClosed

from benchmarks.harness import real_data
from benchmarks.raters import Rater
from benchmarks.studies import gardener
from petilla.access.invitations import Role
from petilla.access.people import invite
from petilla.panels import rounds
from petilla.panels.desk import Desk
from petilla.panels.room import current_room
from petilla.studies import open_study
from petilla.work import jobs
from queries.database import copy_path
from tests.browser import Server, serving

RATERS, SECONDS_BETWEEN_ANSWERS = 42, 2.0
_OUTSIDE_CLIENT = """
import duckdb, sys, time
connection = duckdb.connect(sys.argv[1], read_only=True)
while connection.sql("select count(*) from majority_labels").fetchall():
    time.sleep(2)
"""


class Plan(NamedTuple):
    alone_seconds: float
    crowd_seconds: float
    kills: int


class Click(NamedTuple):
    rater: str
    token: str
    answers: dict[str, str]
    seconds: float
    error: str | None


@contextmanager
def shared(path: Path) -> Iterator[Server]:
    with serving(path, "--shared", stdout=subprocess.DEVNULL) as server:
        yield server


def _opinion(form: dict, chance: random.Random) -> dict[str, str]:
    """A random answer to each question that is asked. The first one, which opens the others, is always a yes."""
    answers: dict[str, str] = {}
    for question in form["questions"]:
        if all(answers.get(name) in opening for name, opening in question["asked_if"].items()):
            answers[question["name"]] = chance.choice(question["categories"][: None if answers else 1])["name"]
    return answers


def rate(name: str, rater: Rater, seconds: float, pause: float) -> list[Click]:
    """Answer a whole cell and move on, about every `pause` seconds, until the time is up or the server is gone.

    At either end of the queue the rater turns round, and answers anew.
    """
    clicks: list[Click] = []
    chance, end = random.Random(name), time.monotonic() + seconds
    due, step = time.monotonic() + chance.uniform(0, pause), 1
    with suppress(ConnectionClosed):
        while due < end:
            time.sleep(max(due - time.monotonic(), 0))
            token, answers, start = rater.form["token"], _opinion(rater.form, chance), time.perf_counter()
            step = -1 if rater.form["place"] + 1 == rater.form["total"] else 1 if not rater.form["place"] else step
            clicks.append(Click(name, token, answers, 0, "no reply"))
            error = rater.click(answers, "review" if step > 0 else "back")
            clicks[-1] = Click(name, token, answers, time.perf_counter() - start, error)
            due = max(due + pause * chance.uniform(0.75, 1.25), time.monotonic())
    return clicks


@contextmanager
def panel(path: Path, server: Server, names: list[str], seconds: float, pause: float) -> Iterator[list[Click]]:
    """Raters at work for as long as the block runs, or for `seconds`. The list holds their clicks once it has ended."""
    links = invite(path, names, Role.rater, server.url)["link"]
    clicks: list[Click] = []
    with ExitStack() as stack, ThreadPoolExecutor(len(names)) as pool:
        raters = [stack.enter_context(Rater(link)) for link in links]
        working = [pool.submit(rate, *pair, seconds, pause) for pair in zip(names, raters, strict=True)]
        yield clicks
        clicks += [click for one in working for click in one.result()]


def lost(path: Path, clicks: list[Click]) -> int:
    """How many acknowledged answers the study's history lacks."""
    study = open_study(path)
    room, history = current_room(study), study.read("study.table", table="rating_history")
    writes = (
        history.sort("entry").group_by("rater", "cell", "answered_at", maintain_order=True).agg("feature", "category")
    )
    states: dict[tuple[str, str], list[dict[str, str]]] = {}
    for name, cell, _, features, categories in writes.iter_rows():
        state = states.setdefault((name, cell), [{}])[-1] | dict(zip(features, categories, strict=True))
        states[name, cell].append({feature: category for feature, category in state.items() if category})
    names = {click.rater for click in clicks}
    keys = {showing.token: (name, showing.cell) for name in names for showing in Desk(room, name).queue}
    return sum(click.answers not in states.get(keys[click.token], []) for click in clicks if click.error is None)


def killed(path: Path, kills: int) -> tuple[int, int, int]:
    """Kill the server while four raters click without pause: answers acknowledged, cut off and lost."""
    acknowledged = cut_off = missing = 0
    for kill in range(kills):
        with shared(path) as server, panel(path, server, [f"kill {kill} {n}" for n in range(4)], 60, 0) as clicks:
            time.sleep(random.Random(kill).uniform(0.5, 1.5))
            server.process.kill()
        acknowledged += sum(click.error is None for click in clicks)
        cut_off += sum(click.error is not None for click in clicks)
        missing += lost(path, clicks)
    return acknowledged, cut_off, missing


def _megabytes(server: Server) -> float:
    return int(Path(f"/proc/{server.process.pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


def _p95(clicks: list[Click]) -> float:
    return 1000 * statistics.quantiles((click.seconds for click in clicks), n=20, method="inclusive")[-1]


def _crowd(path: Path, server: Server, seconds: float) -> tuple[list[Click], list[float], float, int]:
    """The clicks, the server's memory each second, the greatest age of the read-only copy, and the jobs that failed."""
    names, memory, oldest = [f"rater {number}" for number in range(RATERS)], [], 0.0
    with panel(path, server, names, seconds, SECONDS_BETWEEN_ANSWERS) as clicks:
        outside = subprocess.Popen([sys.executable, "-c", _OUTSIDE_CLIENT, copy_path(path)])
        started = [jobs.start(["import", "morphologies", str(path), str(real_data() / "markram")])]
        classify, begun = ["classify", str(path), "--target", "F5", "--seed"], time.time()
        try:
            while time.time() < begun + seconds:
                if len(started) == 1 or not started[-1].is_running:
                    started.append(jobs.start([*classify, str(len(started))]))
                memory.append(_megabytes(server))
                oldest = max(oldest, time.time() - max(copy_path(path).stat().st_mtime, begun))
                time.sleep(1)
            failed = sum(job.has_failed for job in started) + (outside.poll() is not None)
            print(*(job.messages for job in started if job.has_failed), sep="\n", file=sys.stderr)
        finally:
            jobs.cancel_all()
            outside.kill()
            outside.wait()
    return clicks, memory, oldest, failed


def measure(path: Path, plan: Plan) -> Iterator[tuple[str, str, bool]]:
    """What was measured, its value, and whether it meets its target."""
    with shared(path) as server:
        with Rater(invite(path, ["warming up"], Role.rater, server.url)["link"][0]) as first:
            for _ in range(first.form["total"]):  # Or the rater alone would meet cold caches, and flatter the ratio.
                first.click(None)
        with panel(path, server, ["alone"], plan.alone_seconds, SECONDS_BETWEEN_ANSWERS) as alone:
            pass
        crowd, memory, oldest, failed = _crowd(path, server, plan.crowd_seconds)
    for name, clicks in (("one rater alone", alone), (f"{RATERS} raters", crowd)):
        median = 1000 * statistics.median(click.seconds for click in clicks)
        yield f"click, {name}", f"median {median:.0f} ms, 95th percentile {_p95(clicks):.0f} ms of {len(clicks)}", True
    yield "ratio of 95th percentiles (at most 3)", f"{_p95(crowd) / _p95(alone):.2f}", _p95(crowd) <= 3 * _p95(alone)
    refused, missing = sum(click.error is not None for click in crowd), lost(path, crowd)
    yield "answers refused, lost", f"{refused}, {missing}", refused + missing == 0
    yield "failures of the import, classifier and outside client", str(failed), not failed
    yield "greatest age of the read-only copy (at most 30 s)", f"{oldest:.0f} s", oldest <= 30
    size = len(memory) // 4
    quarters = [statistics.median(memory[start : start + size]) for start in range(0, 4 * size, size)]
    is_level = quarters[3] <= 1.05 * quarters[2]
    yield "server's memory by quarter (last within 5%)", ", ".join(f"{mb:.0f}" for mb in quarters) + " MB", is_level
    if plan.kills:
        acknowledged, cut_off, missing = killed(path, plan.kills)
        yield f"{plan.kills} kills: acknowledged, cut off, lost", f"{acknowledged}, {cut_off}, {missing}", not missing


def main() -> None:
    plan = Plan(20, 40, 2) if "--brief" in sys.argv else Plan(90, 240, 30)
    with TemporaryDirectory() as scratch:
        path = gardener(Path(scratch, "load.duckdb"))
        rounds.start_round(open_study(path), rounds.drawable_cells(open_study(path)))
        print("| measured | value | met |\n|---|---|---|")
        are_met = []
        for name, value, is_met in measure(path, plan):
            print(f"| {name} | {value} | {'yes' if is_met else 'NO'} |", flush=True)
            are_met.append(is_met)
    sys.exit(not all(are_met))


if __name__ == "__main__":
    main()
