"""Classifying and predicting on the command line."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from petilla.commands.options import Classes, Format, FormatOption, Jobs, Scheduler, Seed, StudyPath, split

if TYPE_CHECKING:
    from petilla.runs import Run

commands = typer.Typer()

Merge = Annotated[list[str] | None, typer.Option(metavar="A,B", help="Treat these classes as one. May be repeated.")]
Using = Annotated[str | None, typer.Option(metavar="SOURCE,…", help="Sources or sets of measures to learn from.")]
With = Annotated[str | None, typer.Option("--with", metavar="ATTRIBUTE,…", help="Attributes to learn from as well.")]


@commands.command()
def classify(
    path: StudyPath,
    target: Annotated[list[str], typer.Option(help="A rated feature or a cell attribute. May be repeated.")],
    classes: Classes = None,
    merge: Merge = None,
    one_vs_rest: Annotated[bool, typer.Option("--one-vs-rest", help="Tell each class from all the others.")] = False,
    using: Using = None,
    attributes: With = None,
    model: Annotated[
        str,
        typer.Option(
            metavar="NAME,…",
            help="ensemble, nb, nbdis, rbfn, smo, ib1, ib3, jrip, j48, rforest, rtree; or all, for the paper's ten.",
        ),
    ] = "ensemble",
    selection: Annotated[str, typer.Option(help="For the paper's models: none, gain-ratio, cfs or all.")] = "none",
    folds: Annotated[
        str | None, typer.Option(metavar="loo|N", help="By default leave-one-out up to 250 cells, and else 10.")
    ] = None,
    repeats: Annotated[int, typer.Option(help="Average this many ways to draw the folds.", min=1, max=1000)] = 1,
    group_by: Annotated[
        str | None, typer.Option(metavar="ATTRIBUTE", help="Cells that share it, such as the animal, share a fold.")
    ] = None,
    seed: Seed = 0,
    jobs: Jobs = 0,
    scheduler: Scheduler = None,
    output_format: FormatOption = Format.table,
) -> None:
    """Measure how well a label can be told from measurements, on cells that the model has not seen."""
    from petilla import runs
    from petilla.analyses.classification import parameters
    from petilla.studies import open_study

    study = open_study(path)
    chosen = parameters(
        study,
        target,
        classes=split(classes),
        merges=[split(group) for group in merge or []],
        one_vs_rest=one_vs_rest,
        using=split(using),
        attributes=split(attributes),
        models=split(model),
        selections=split(selection),
        folds=folds,
        repeats=repeats,
        group_by=group_by,
    )
    _print(runs.ensure(study, "classification", chosen, seed=seed, jobs=jobs), output_format)


@commands.command()
def predict(
    path: StudyPath,
    trained_on: Annotated[Path, typer.Option(metavar="OTHER", help="The study to learn from.", dir_okay=False)],
    target: Annotated[str, typer.Option(help="A rated feature or a cell attribute of that study.")],
    classes: Classes = None,
    merge: Merge = None,
    using: Using = None,
    attributes: With = None,
    either_way_up: Annotated[
        bool | None,
        typer.Option(
            "--either-way-up/--upright", help="Whether cells to type may lie upside down. By default it is found out."
        ),
    ] = None,
    seed: Seed = 0,
    jobs: Jobs = 0,
    scheduler: Scheduler = None,
    output_format: FormatOption = Format.table,
) -> None:
    """Type a study's cells with a model trained on another study."""
    from petilla import runs
    from petilla.analyses.prediction import parameters
    from petilla.studies import open_study

    study = open_study(path)
    chosen = parameters(
        study,
        trained_on,
        target,
        classes=split(classes),
        merges=[split(group) for group in merge or []],
        using=split(using),
        attributes=split(attributes),
        either_way_up=either_way_up,
    )
    _print(runs.ensure(study, "prediction", chosen, seed=seed, jobs=jobs), output_format)


def _print(run: "Run", output_format: Format) -> None:
    """The run's table on standard output, and its finding and notes on standard error."""
    from petilla.commands.output import print_table
    from petilla.summaries import summary_of
    from petilla.summaries.classification import notes
    from petilla.work import progress

    summary = summary_of(run.analysis)
    print_table(summary.table(run), output_format)
    for line in [summary.finding(run), *notes(run)]:
        progress.note("".join(letter if letter.isprintable() else " " for letter in line))
