"""A study's labels, measurements and attributes, gathered for a classifier to learn from."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import polars as pl

from analytics.classification import predictors, targets
from analytics.classification.ensemble.model import check_size
from analytics.classification.predictors import Column, Predictors
from analytics.classification.targets import Target
from analytics.errors import AnalysisError
from analytics.morphometrics import catalogue
from data.plurals import counted
from petilla.contents import measurements
from petilla.contents.labels import Labels
from petilla.contents.measurements import default_sources, load_measurements
from petilla.names import listed
from queries.study import Study

_OF_RECONSTRUCTIONS = ("morphometrics", "density", "persistence")
_LEAST_KEPT = 1 / 3


class Table(NamedTuple):
    cells: list[str]
    predictors: Predictors

    def of(self, cells: Collection[str]) -> "Table":
        """Those of `cells` that are in the table, in its order."""
        wanted = set(cells)
        rows = [row for row, cell in enumerate(self.cells) if cell in wanted]
        return Table([self.cells[row] for row in rows], self.predictors.take(np.array(rows, np.intp)))


def covering_sources(study: Study, cells: Collection[str], among: Collection[str]) -> tuple[list[str], list[str]]:
    """The default sources, and notes on those passed over: one is added while a third of the cells have them all."""
    coverage = study.read("classification.coverage").filter(pl.col("cell").is_in(list(cells)))
    covered = {name: set(coverage.filter(source=name)["cell"]) for name in default_sources(study) if name in among}
    if not any(covered.values()):
        raise AnalysisError("No labelled cell has measurements. Import reconstructions, recordings or a feature table.")
    widest = kept = max(covered.values(), key=len)
    chosen, notes = [], []
    for name in sorted(covered, key=lambda name: -len(covered[name])):
        if len(kept & covered[name]) >= _LEAST_KEPT * len(widest):
            kept = kept & covered[name]
            chosen.append(name)
        else:
            having = counted(len(kept & covered[name]), "cell")
            notes.append(f"The source {name} was passed over, as it would leave {having}. Name it to use it.")
    return chosen, notes


def check_for_ensemble(study: Study, using: Sequence[str], labels: Labels) -> None:
    """Refuse too many labelled cells before their measurements are loaded."""
    wanted = measurements.catalogue(study, using)["source"].unique()
    coverage = (
        study.read("classification.coverage").join(labels.frame, "cell", "semi").join(wanted.to_frame(), "source")
    )
    check_size(labels.target, int((coverage["cell"].unique_counts() == len(wanted)).sum()))


def load_table(study: Study, using: Sequence[str], target: str) -> Table:
    """The measurements, as drawn and upside down. A measure named like the target is the answer, and is left out."""
    measured = load_measurements(study, using)
    columns, flipped = [], measured.values.copy()
    for source, name in measured.measures.select("source", "measure").iter_rows():
        columns.append(Column(source, name, _family(source, name)))
    for source in catalogue.MEASURES:
        places = [place for place, column in enumerate(columns) if column.source == source]
        flipped[:, places] = catalogue.flipped([columns[place].measure for place in places], flipped[:, places])
    table = Predictors(columns, measured.values, flipped)
    kept = [place for place, column in enumerate(columns) if column.measure.casefold() != target.casefold()]
    if not kept:
        raise AnalysisError(f"There is no measure to learn from but {target} itself.")
    return Table(measured.cells, table if len(kept) == len(columns) else table.select(kept))


def _family(source: str, measure: str) -> str:
    """A reconstruction's measures go by kind and arbor. Any other source is one family."""
    if source not in _OF_RECONSTRUCTIONS:
        return source
    arbor, declared = measure.partition("_")[0], catalogue.BY_NAME.get(measure)
    return f"{source} {declared.family if declared else ''} {arbor if arbor in catalogue.PART_TITLES else ''}"


def load_target(study: Study, labels: Labels, cells: Sequence[str], merges: Sequence[Sequence[str]]) -> Target:
    """The labels of `cells` with the votes behind them, merged as asked."""
    if labels.is_rated:
        votes = study.read("ratings.votes", feature=labels.target)
    else:
        votes = labels.frame.select("cell", category="label", votes=pl.lit(1))
    if len(labels.categories) > max(len(cells), 1000):
        raise AnalysisError(f"{labels.target} has {len(labels.categories):,} different values, so it is not a class.")
    return targets.merge(targets.from_votes(labels.target, cells, votes, labels.categories), merges)


def load_attribute(study: Study, name: str, cells: Sequence[str]) -> pl.Series:
    """The attribute of each cell, null where it has none."""
    values = dict(study.read("cells.attribute", name=name).iter_rows())
    return pl.Series(name, [values.get(cell) for cell in cells], pl.String)


def with_attributes(table: Predictors, attributes: Sequence[pl.Series], known: Sequence[pl.Series]) -> Predictors:
    """The table with a column for each attribute, coded by the values that the training cells have."""
    for values in known:
        if values.is_null().all():
            raise AnalysisError(f"No labelled, measured cell has the attribute {values.name}.")
    coded = map(predictors.from_attribute, attributes, known)
    return predictors.side_by_side([table, *coded])


def for_the_paper(table: Predictors, *, is_chosen: bool) -> Predictors:
    """The paper fills undefined morphometrics with 0, and knows no density maps or persistence unless asked to."""
    later = () if is_chosen else ("density", "persistence")
    table = table.select([place for place, column in enumerate(table.columns) if column.source not in later])
    filled = np.array([column.source == "morphometrics" for column in table.columns])
    values = np.where(np.isnan(table.values) & filled, 0.0, table.values)
    return replace(table, values=values, flipped=values)


def rare_note(target: Target, consequence: str) -> list[str]:
    rare = [f"{name} ({counted(size, 'cell')})" for name, size in target.rare.items()]
    return [f"Rare classes, {consequence}: {listed(rare)}."] if rare else []
