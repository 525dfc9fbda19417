"""The agreement battery: every feature's coefficients, tests, raters, pairs and merges."""

from typing import Any

import polars as pl

from analytics.agreement.estimates import coefficient_table
from petilla.contents.polls import Scenario, has_panel, load_polls, under
from petilla.contents.ratings import load_features
from petilla.names import match
from petilla.work.parallel import map_tasks
from queries.study import Study


def parameters(chance: str = "shuffle", draws: int | None = None) -> dict[str, Any]:
    """`chance` is `shuffle` or `paper`. Without `draws`, their number follows the panel's size."""
    return {"chance": chance, "draws": draws}


def defaults(study: Study) -> list[dict[str, Any]]:
    return [parameters()] if has_panel(study) else []


def compute(
    study: Study, *, seed: int, jobs: int, chance: str = "shuffle", draws: int | None = None
) -> dict[str, pl.DataFrame]:
    from analytics.agreement.battery import feature_tables
    from analytics.agreement.chance import redraw_of

    polls, readings = load_polls(study), study.read("agreement.readings")
    conditions = {feature.name: feature.asked_if for feature in load_features(study)} if chance == "paper" else None
    tasks = [
        (
            poll,
            poll.repeats(readings.filter(feature=name)),
            seed,
            draws,
            redraw_of(name, polls, conditions) if conditions else None,
        )
        for name, poll in polls.items()
    ]
    found = list(map_tasks(feature_tables, tasks, jobs=jobs, description="Features"))
    return {f"agreement_{name}": pl.concat(tables[name] for tables in found) for name in found[0]}


def what_if(study: Study, scenario: Scenario, feature: str | None = None, *, seed: int = 0) -> pl.DataFrame:
    """The coefficients and their intervals under a scenario. Nothing is stored, and nothing tested."""
    polls = load_polls(study)
    chosen = [polls[match(feature, polls, "feature")]] if feature else list(polls.values())
    return pl.concat(coefficient_table(poll, seed) for poll in under(study, chosen, scenario))
