"""Stored runs: reuse one whose inputs and parameters are unchanged, or else load, compute and store."""

import inspect
import json
import time
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any

import polars as pl

from analytics.errors import AnalysisError
from petilla import __version__
from petilla.analyses import ANALYSES, module_of
from petilla.studies import revisions
from petilla.work import progress
from queries.statements import Call
from queries.study import Study, in_one_opening

Parameters = dict[str, Any]


@dataclass(frozen=True)
class Run:
    study: Study
    run: int
    analysis: str
    parameters: Parameters = field(compare=False)
    seed: int
    version: str
    started_at: datetime
    seconds: float
    is_stale: bool = field(compare=False)

    def table(self, name: str) -> pl.DataFrame:
        """This run's rows of a result table, in the order in which they were stored."""
        return _result(self, name).clone()


@lru_cache(maxsize=128)
def _result(run: Run, table: str) -> pl.DataFrame:
    return run.study.read("runs.result", table=table, run=run.run)


def stored(study: Study, analysis: str | None = None) -> list[Run]:
    """The study's runs, or those of one analysis, newest first."""
    rows = study.read("runs.all").iter_rows(named=True)
    return [
        Run(study, **row | {"parameters": json.loads(row["parameters"])})
        for row in rows
        if analysis in (None, row["analysis"])
    ]


def latest(study: Study, analysis: str, parameters: Parameters, seed: int | None = None) -> Run | None:
    """The newest run with these parameters, stale only if there is no other."""
    wanted = json.loads(json.dumps(parameters))
    alike = [run for run in stored(study, analysis) if run.parameters == wanted and seed in (None, run.seed)]
    return min(alike, key=lambda run: run.is_stale, default=None)


def ensure(study: Study, analysis: str, parameters: Parameters, *, seed: int = 0, jobs: int = 0) -> Run:
    """A current run of `analysis`, computed now unless one is stored."""
    if ANALYSES[analysis].uses_measurements:
        from petilla.contents.measuring import remeasure

        remeasure(study, jobs=jobs)
    with study.reading():
        # Revisions are taken before the inputs are read, so a change during the computation leaves the run stale.
        run, before = latest(study, analysis, parameters, seed), revisions(study)
    if run and not run.is_stale:
        return run
    progress.report(ANALYSES[analysis].title)
    algorithm = {"input": [f"algorithm:{analysis}"], "revision": [ANALYSES[analysis].version]}
    reader = Study(study.path)
    started_at, start = datetime.now(UTC).replace(tzinfo=None), time.perf_counter()
    tables: dict[str, pl.DataFrame] = module_of(analysis).compute(reader, seed=seed, jobs=jobs, **parameters)
    inputs = [(kind, before.get(kind, 0)) for kind in sorted(reader.inputs_read)]
    inputs.append((f"algorithm:{analysis}", ANALYSES[analysis].version))
    tables["run_inputs"] = pl.DataFrame(inputs, ["input", "revision"], orient="row")
    study.write(
        Call("runs.set_revisions", rows=pl.DataFrame(algorithm)),
        Call(
            "runs.begin",
            analysis=analysis,
            parameters=json.dumps(parameters, sort_keys=True, ensure_ascii=False),
            seed=seed,
            version=__version__,
            started_at=started_at.isoformat(),
            seconds=time.perf_counter() - start,
        ),
        *(Call("runs.append", table=name, rows=rows.fill_nan(None)) for name, rows in tables.items() if rows.height),
    )
    return next(run for run in stored(study, analysis) if run.started_at == started_at)


def parse_parameters(analysis: str, text: str) -> Parameters:
    """A run's parameters from JSON, as `runs.parameters` holds them."""
    try:
        parameters: Parameters = json.loads(text)
        inspect.signature(module_of(analysis).compute).bind(None, seed=0, jobs=0, **parameters)
    except (ValueError, TypeError) as error:
        raise AnalysisError(f"These are not the parameters of a run of {analysis}: {error}") from error
    return parameters


@in_one_opening
def default_runs(study: Study) -> list[tuple[str, Parameters]]:
    """What `petilla analyse` would run."""
    planned = [(name, parameters) for name in ANALYSES for parameters in module_of(name).defaults(study)]
    return [(name, json.loads(json.dumps(parameters))) for name, parameters in planned]


def analyse(study: Study, only: str | None = None, *, seed: int = 0, jobs: int = 0) -> list[Run]:
    """Every default run that the study's data allow. One that the data refuse is reported and passed over."""
    runs = []
    for name, parameters in progress.track(
        [each for each in default_runs(study) if only in (None, each[0])], "Analyses"
    ):
        try:
            runs.append(ensure(study, name, parameters, seed=seed, jobs=jobs))
        except AnalysisError as error:
            progress.note(f"{ANALYSES[name].title} was passed over. {error}")
    return runs
