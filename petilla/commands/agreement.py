"""Agreement and consensus on the command line."""

from enum import StrEnum
from typing import Annotated

import typer

from petilla.commands.options import Format, FormatOption, Jobs, Scheduler, Seed, StudyPath, split

commands = typer.Typer()

Chance = StrEnum("Chance", "shuffle paper")
AgreementTable = StrEnum(
    "AgreementTable",
    "coefficients frequencies left_out raters pairs repeats confusion merges proposals disputes planning",
)
ConsensusTable = StrEnum("ConsensusTable", "probabilities labels confusion")
FeatureOption = Annotated[str | None, typer.Option("--feature", help="Print only this feature.")]


@commands.command()
def agreement(
    path: StudyPath,
    feature: FeatureOption = None,
    table: Annotated[AgreementTable | None, typer.Option(help="Print this table of the battery in full.")] = None,
    chance: Annotated[
        Chance, typer.Option(help="Random experiments shuffle the answers, or draw them anew as the paper does.")
    ] = Chance.shuffle,
    draws: Annotated[
        int | None, typer.Option(help="Random experiments; 10,000 unless the panel is very large.", min=1, max=10**6)
    ] = None,
    merge: Annotated[
        list[str] | None, typer.Option(metavar="A,B", help="What if these categories were one? May be repeated.")
    ] = None,
    without: Annotated[str | None, typer.Option(metavar="RATER,…", help="What if these raters were left out?")] = None,
    where: Annotated[
        list[str] | None, typer.Option(metavar="NAME=VALUE,…", help="What if only such cells counted? May be repeated.")
    ] = None,
    seed: Seed = 0,
    jobs: Jobs = 0,
    scheduler: Scheduler = None,
    output_format: FormatOption = Format.table,
) -> None:
    """How far the raters agree: compute and store the whole battery, and print the coefficients."""
    from petilla import runs
    from petilla.analyses.agreement import parameters, what_if
    from petilla.commands.output import print_table
    from petilla.contents.polls import Scenario, of_feature
    from petilla.studies import open_study
    from petilla.summaries.agreement import COLUMNS, caveats, shortcuts
    from petilla.work import progress

    groups = tuple(tuple(split(group)) for group in merge or ())
    filters = tuple((name, tuple(split(values))) for name, _, values in (text.partition("=") for text in where or ()))
    if any(len(set(group)) < 2 for group in groups):
        raise typer.BadParameter("Name two or more categories, with commas between them.", param_hint="--merge")
    if not all(values for _, values in filters):
        raise typer.BadParameter("Write it as NAME=VALUE, for example species=Rat.", param_hint="--where")
    scenario, study = Scenario(groups, tuple(split(without)), filters), open_study(path)
    if any(scenario):
        if table or draws or chance != Chance.shuffle:
            raise typer.BadParameter("A what-if gives coefficients only: leave out --table, --chance and --draws.")
        rows = what_if(study, scenario, feature, seed=seed)
        notes = ["This what-if is not stored, and has no p-values."]
    else:
        keep = of_feature(study, feature)
        run = runs.ensure(study, "agreement", parameters(chance.value, draws), seed=seed, jobs=jobs)
        rows, notes = run.table(f"agreement_{table or 'coefficients'}").filter(keep), shortcuts(run)
    for note in notes + ([] if table else caveats(rows)):
        progress.note(note)
    print_table(rows if table else rows.select(COLUMNS), output_format)


@commands.command()
def consensus(
    path: StudyPath,
    feature: FeatureOption = None,
    table: Annotated[ConsensusTable | None, typer.Option(help="Print this table of the consensus.")] = None,
    seed: Seed = 0,
    jobs: Jobs = 0,
    scheduler: Scheduler = None,
    output_format: FormatOption = Format.table,
) -> None:
    """The probability of each category for each cell, weighing raters by their record (Dawid and Skene)."""
    from petilla import runs
    from petilla.commands.output import print_table
    from petilla.contents.polls import of_feature
    from petilla.studies import open_study
    from petilla.summaries import consensus as summary
    from petilla.work import progress

    study = open_study(path)
    keep = of_feature(study, feature)
    run = runs.ensure(study, "consensus", {}, seed=seed, jobs=jobs)
    for note in summary.omissions(run):
        progress.note(note)
    print_table((run.table(f"consensus_{table}") if table else summary.table(run)).filter(keep), output_format)
