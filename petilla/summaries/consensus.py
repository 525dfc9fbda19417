"""A consensus run in words and pictures."""

from typing import TYPE_CHECKING

import polars as pl

from data.plurals import counted
from petilla.runs import Run

if TYPE_CHECKING:
    from petilla.charts.figure import Figure


def table(run: Run) -> pl.DataFrame:
    return run.table("consensus_probabilities").select("cell", "feature", "category", "probability")


def omissions(run: Run) -> list[str]:
    """The features that have no consensus, and why."""
    unfitted = run.table("consensus_fits").drop_nulls("note")
    return [f"{feature} has no consensus. {note}" for feature, note in unfitted.select("feature", "note").rows()]


def finding(run: Run) -> str:
    departures = _departures(run)
    feature, departed, cells = departures.row(0)
    if not departed:
        return "The consensus agrees with the majority on every cell."
    where = f"most on {feature}:" if departures.height > 1 else "on"
    return (
        f"Weighing each rater by their record, the consensus departs from the majority {where} "
        f"{departed:,} of {counted(cells, 'cell')}. "
        + ties(run.table("consensus_labels").filter("is_departure", feature=feature))
    ).strip()


def ties(departures: pl.DataFrame) -> str:
    """How many departures merely settle a tied vote another way than the scheme's order does."""
    tied = int((departures["votes"] == departures["majority_votes"]).sum())
    return f"On {tied:,} of those, it only breaks a tie." if tied else ""


def methods(run: Run) -> str:
    from analytics.agreement.consensus import PRIOR_RATINGS

    return " ".join(
        [
            "For each feature, a Dawid–Skene model with a confusion matrix per rater was fitted by "
            "expectation-maximisation, starting from the majority. Each row of a rater's matrix was drawn towards the "
            f"panel's pooled matrix with the weight of {PRIOR_RATINGS:g} ratings. A cell's probabilities were computed "
            "with its own ratings taken out of those matrices.",
            *omissions(run),
        ]
    )


def citations(run: Run) -> list[str]:
    return [
        "Dawid AP, Skene AM (1979) Maximum likelihood estimation of observer error-rates using the EM algorithm. "
        "Applied Statistics 28:20–28."
    ]


def figures(run: Run) -> list["Figure"]:
    from petilla.charts.consensus import against_majority

    return [against_majority(run, _departures(run)["feature"][0])]


def _departures(run: Run) -> pl.DataFrame:
    by_feature = run.table("consensus_labels").group_by("feature", maintain_order=True)
    return by_feature.agg(pl.sum("is_departure"), pl.len()).sort("is_departure", descending=True, maintain_order=True)
