"""A classification run: each target's cells and folds, the folds spread over processes, and the result tables."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from analytics.classification import ENSEMBLE, targets
from analytics.classification.folds import assign_folds, linked_groups
from analytics.classification.panel import Panel
from analytics.classification.scores import holm
from analytics.classification.validation import Problem, held_out_masks, predict_folds, summarise
from analytics.errors import AnalysisError
from data.plurals import counted
from petilla.analyses.classification import MOST_LEFT_OUT_SINGLY
from petilla.contents.labels import load_labels
from petilla.contents.measurements import sources
from petilla.contents.tracings import duplicate_groups
from petilla.learning import material
from petilla.names import listed
from petilla.work import progress
from petilla.work.parallel import map_tasks
from queries.study import Study

_MOST_TASKS = 40  # Each task carries the whole table to its worker.


class Plan(NamedTuple):
    """A run's parameters."""

    target_names: list[str]
    classes: list[str]
    merges: list[list[str]]
    one_vs_rest: bool
    using: list[str]
    attributes: list[str]
    models: list[str]
    selections: list[str]
    folds: str | int | None
    repeats: int
    group_by: str | None


class Prepared(NamedTuple):
    """One feature or attribute, ready for its folds."""

    problems: list[tuple[Problem, Panel | None]]
    exclusions: pl.DataFrame
    notes: pl.DataFrame


def cross_validate(study: Study, plan: Plan, seed: int, jobs: int) -> dict[str, pl.DataFrame]:
    tables = defaultdict(list)
    for name in progress.track(plan.target_names, "Targets"):
        prepared = _prepare(study, plan, name)
        tables["exclusions"].append(prepared.exclusions)
        tables["notes"].append(prepared.notes)
        for problem, panel in progress.track(prepared.problems, "Classes"):
            for table, frame in _validate(problem, panel, plan, seed, jobs).items():
                tables[table].append(frame)
    whole = {table: pl.concat(frames, how="diagonal_relaxed") for table, frames in tables.items()}
    whole["scores"] = whole["scores"].with_columns(p_corrected=holm(whole["scores"]["p_value"].to_numpy()))
    return {f"classification_{table}": frame for table, frame in whole.items()}


def _prepare(study: Study, plan: Plan, name: str) -> Prepared:
    labels = load_labels(study, name, plan.classes)
    labelled = labels.frame["cell"]
    using, notes = (plan.using, []) if plan.using else material.covering_sources(study, labelled, sources(study))
    if ENSEMBLE in plan.models:
        material.check_for_ensemble(study, using, labels)
    cells, measured = material.load_table(study, using, name).of(labelled)
    whole = material.load_target(study, labels, cells, plan.merges)
    target = targets.without_empty_classes(whole)
    attributes = [material.load_attribute(study, attribute, cells) for attribute in plan.attributes]
    table = material.with_attributes(measured, attributes, attributes)

    reason = f"Not measured in all of: {listed(using)}"
    excluded = labelled.filter(~labelled.is_in(cells)).to_frame()
    if excluded.height:
        notes.append(f"Left out for want of measurements: {counted(excluded.height, 'labelled cell')}.")
    consequence = (
        "given no classifier of their own" if plan.one_vs_rest else "kept, but with few examples to learn from"
    )
    notes += material.rare_note(target, consequence)
    groups = _groups(study, cells, measured.fingerprints(), plan.group_by, notes)

    paper_models = [model for model in plan.models if model != ENSEMBLE]
    ensemble_table = table.with_indicators() if ENSEMBLE in plan.models else None
    paper_table = material.for_the_paper(table, is_chosen=bool(plan.using)) if paper_models else None
    # With classes left out, raters had answers open to them that the model has not, so the two are not compared.
    ratings = study.read("ratings.included").filter(feature=name) if labels.is_rated and not plan.classes else None
    problems = [
        (
            Problem(each, groups, ensemble_table, paper_table, paper_models, plan.selections),
            None if ratings is None else Panel(ratings, labels.categories, each),
        )
        for each in (targets.one_vs_rest(whole) if plan.one_vs_rest else [target])
    ]
    return Prepared(
        problems,
        excluded.with_columns(target=pl.lit(name), reason=pl.lit(reason)),
        pl.DataFrame({"note": notes}, {"note": pl.String}).with_columns(target=pl.lit(name)),
    )


def _groups(
    study: Study, cells: list[str], fingerprints: list[bytes | None], group_by: str | None, notes: list[str]
) -> NDArray[np.intp]:
    """The cells that must share a fold. What is done about them is added to `notes`."""
    tracings = dict(duplicate_groups(study).iter_rows())
    keys = [fingerprints, [tracings.get(cell) for cell in cells]]
    groups = linked_groups(len(cells), *keys)
    if copied := np.count_nonzero(np.bincount(groups)[groups] > 1):
        notes.append(f"{copied:,} cells have a copy in the study, and each shares a fold with its copies.")
    if not group_by:
        return groups
    values = material.load_attribute(study, group_by, cells)
    if values.is_null().all():
        raise AnalysisError(f"No labelled, measured cell has the attribute {group_by}.")
    if values.has_nulls():
        notes.append(f"Without a {group_by}, each a group of its own: {counted(values.null_count(), 'cell')}.")
    return linked_groups(len(cells), *keys, values.to_list())


def _validate(problem: Problem, panel: Panel | None, plan: Plan, seed: int, jobs: int) -> dict[str, pl.DataFrame]:
    count = plan.folds if isinstance(plan.folds, int) else None
    if plan.folds is None and len(problem.groups) > MOST_LEFT_OUT_SINGLY and problem.groups.max() >= 10:
        count = 10
    # Repeat r under one seed is the single repeat of seed + r, so that ten repeats are the average of ten seeds.
    seeds = range(seed, seed + plan.repeats)
    folds = np.array([assign_folds(problem.target.labels, problem.groups, count, each) for each in seeds])
    work = [
        (mask, int(np.random.SeedSequence([seed + repeat, int(mask.argmax())]).generate_state(1)[0] >> 1))
        for repeat, mask in held_out_masks(folds)
    ]
    size = -(-len(work) // _MOST_TASKS)
    tasks = [(problem, *zip(*work[start : start + size], strict=True)) for start in range(0, len(work), size)]
    batches = map_tasks(predict_folds, tasks, jobs=jobs, description=f"Validating {problem.target.name}")
    return summarise(problem, folds, [fold for batch in batches for fold in batch], panel, seed)
