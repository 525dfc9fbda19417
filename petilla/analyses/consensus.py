"""The Dawid–Skene consensus of every feature."""

from typing import Any

import polars as pl

from analytics.errors import AnalysisError
from petilla.contents.polls import has_panel, load_polls
from petilla.work.parallel import map_tasks
from queries.study import Study


def defaults(study: Study) -> list[dict[str, Any]]:
    return [{}] if has_panel(study) else []


def compute(study: Study, *, seed: int, jobs: int) -> dict[str, pl.DataFrame]:
    from analytics.agreement.consensus import consensus_tables

    tasks = [(poll,) for poll in load_polls(study).values()]
    found = list(map_tasks(consensus_tables, tasks, jobs=jobs, description="Features"))
    fitted = [tables for tables in found if "labels" in tables]
    if not fitted:
        raise AnalysisError(f"There is no consensus to find. {found[0]['fits']['note'].item()}")
    return {f"consensus_{name}": pl.concat(tables[name] for tables in found if name in tables) for name in fitted[0]}
