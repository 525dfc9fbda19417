"""A prediction run: the measures that two studies share, the cells that they share, and the result tables."""

from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from analytics.classification.ensemble.orientation import CommonWayUp
from analytics.classification.folds import linked_groups
from analytics.classification.prediction import turns, type_cells
from analytics.classification.predictors import Predictors
from analytics.classification.targets import without_empty_classes
from analytics.errors import AnalysisError
from data.plurals import counted
from petilla.contents.labels import load_labels
from petilla.contents.measurements import choices, sources
from petilla.contents.tracings import duplicate_groups, shared_tracings
from petilla.learning import material
from petilla.learning.material import Table
from petilla.names import listed, match
from petilla.work.parallel import map_tasks
from queries.study import Study


def predict(study: Study, other: Study, chosen: dict[str, Any], seed: int, jobs: int) -> dict[str, pl.DataFrame]:
    """Type the cells of `study` from the labels of `other`."""
    labels = load_labels(other, chosen["target"], chosen["classes"])
    using = chosen["using"]
    notes: list[str] = []
    if not using:
        if not sources(study).keys() & sources(other).keys():
            raise AnalysisError(
                f"The studies share no source of measures: {study.name} has {listed(sources(study)) or 'none'}, "
                f"and {other.name} has {listed(sources(other)) or 'none'}."
            )
        using, notes = material.covering_sources(other, labels.frame["cell"], sources(study))
    for name in using:
        match(name, choices(study), f"source or set of measures of {study.name}")
    material.check_for_ensemble(other, using, labels)
    training = material.load_table(other, using, labels.target).of(labels.frame["cell"])
    training, new = _on_shared_measures(training, material.load_table(study, using, labels.target), notes)
    _refuse_other_units(study, other, new.predictors)
    target = without_empty_classes(material.load_target(other, labels, training.cells, chosen["merges"]))
    notes += material.rare_note(target, "with few examples to learn from")
    if unmeasured := study.read("cells.all").height - len(new.cells):
        notes.append(f"Not typed, for want of measurements ({listed(using)}): {counted(unmeasured, 'cell')}.")

    training_groups, groups = _groups(other, training, study, new)
    known = [material.load_attribute(other, name, training.cells) for name in chosen["attributes"]]
    given = [material.load_attribute(study, name, new.cells) for name in chosen["attributes"]]
    learned = material.with_attributes(training.predictors, known, known).with_indicators()
    asked = material.with_attributes(new.predictors, given, known)
    notes += _attribute_notes(asked, given, known)
    asked = asked.with_indicators()

    pairs = turns(training_groups, groups, target.labels, seed)
    if shared := int(np.isin(training_groups, groups).sum()):
        how = "left out of training" if len(pairs) == 1 else "each left out of the model that typed it"
        notes.append(f"In both studies, and {how}: {counted(shared, 'cell')}.")
    cells, turned = np.array(new.cells, str), chosen["either_way_up"]
    if turned is None:
        turned = learned.has_a_way_up and CommonWayUp(learned).finds_upside_down(asked)
        if turned:
            notes.append(
                "Many of these cells look upside down beside the training cells, so the sign of y was ignored."
            )
    tasks = [
        (learned.take(kept), target.take(kept), training_groups[kept], asked.take(typed), cells[typed], seed, turned)
        for kept, typed in pairs
    ]
    results = list(map_tasks(type_cells, tasks, jobs=jobs, description="Typing cells"))
    if any(result.needs_upright_cells for result in results):
        notes.append("The model takes +y for up, as in the training cells.")
    order = pl.DataFrame({"cell": new.cells})
    tables = {
        name: order.join(pl.concat(result.tables[name] for result in results), on="cell", maintain_order="left_right")
        for name in results[0].tables
    }
    model = {
        "training_cells": int(np.any([kept for kept, _ in pairs], axis=0).sum()),
        "shared_cells": shared,
        "sources": ", ".join(learned.sources),
        "measures": len(learned.columns),
    }
    notes_table = pl.DataFrame({"note": notes}, {"note": pl.String}).with_columns(target=pl.lit(labels.target))
    return tables | {"prediction_models": pl.DataFrame([model]), "classification_notes": notes_table}


def _on_shared_measures(training: Table, new: Table, notes: list[str]) -> tuple[Table, Table]:
    """Both tables with the same columns in the same order."""
    places = {column: place for place, column in enumerate(new.predictors.columns)}
    columns = training.predictors.columns
    shared = [place for place, column in enumerate(columns) if column in places]
    if not shared:
        raise AnalysisError("The studies' sources have no measure of the same name.")
    if lacking := [column.measure for column in columns if column not in places]:
        notes.append(f"Not used, since the cells to type lack them: {listed(lacking, 10)}.")
    return (
        Table(training.cells, training.predictors.select(shared)),
        Table(new.cells, new.predictors.select([places[columns[place]] for place in shared])),
    )


def _refuse_other_units(study: Study, other: Study, table: Predictors) -> None:
    """A measure whose unit both studies state must be in the same one."""
    for source in dict.fromkeys(column.source for column in table.columns):
        ours, theirs = (each.read("measurements.catalogue", source=source) for each in (study, other))
        used = [column.measure for column in table.columns if column.source == source]
        units = ours.join(theirs, on="measure", maintain_order="left").filter(pl.col("measure").is_in(used))
        for measure, new, learned in units.select("measure", "unit", "unit_right").iter_rows():
            if new and learned and new != learned:
                raise AnalysisError(
                    f"{measure} is in {new} in {study.name}, but in {learned} in {other.name}. "
                    "Import it in one unit, spelt alike."
                )


def _groups(other: Study, training: Table, study: Study, new: Table) -> list[NDArray[np.intp]]:
    """Numbers for the training cells and the new cells, equal for copies of one cell."""
    copies, twins = dict(duplicate_groups(other).iter_rows()), dict(shared_tracings(study, other).iter_rows())
    originals = [*training.cells, *(twins.get(cell) for cell in new.cells)]
    fingerprints = training.predictors.fingerprints() + new.predictors.fingerprints()
    keys: list[list] = [originals, [copies.get(cell) for cell in originals], fingerprints]
    if study == other:
        keys.append([*training.cells, *new.cells])
    return np.split(linked_groups(len(originals), *keys), [len(training.cells)])


def _attribute_notes(asked: Predictors, given: list[pl.Series], known: list[pl.Series]) -> list[str]:
    """Names the values that no training cell has. If that is all of them, the attribute cannot be the same one."""
    notes = []
    for place, (values, learned) in enumerate(zip(given, known, strict=True), len(asked.columns) - len(given)):
        is_unknown = np.isnan(asked.values[:, place])
        strange = listed(values.filter(is_unknown).drop_nulls().unique().sort())
        if is_unknown.all():
            raise AnalysisError(
                f"The values of {values.name} to type from ({strange or 'none'}) are not those of the training cells "
                f"({listed(learned.drop_nulls().unique().sort())})."
            )
        if strange:
            notes.append(f"Values of {values.name} that no training cell has count as missing: {strange}.")
    return notes
