"""Clustering on the command line."""

from typing import Annotated

import typer

from petilla.commands.options import Classes, Format, FormatOption, Jobs, Scheduler, Seed, StudyPath, split

commands = typer.Typer()


@commands.command()
def cluster(
    path: StudyPath,
    method: Annotated[str, typer.Option(help="kmodes (ratings), kmeans (either), ward or affinity (measurements).")],
    feature: Annotated[str | None, typer.Option(help="The rated feature to cluster on.")] = None,
    using: Annotated[str | None, typer.Option(help="Sources or sets of measures, with commas between.")] = None,
    k: Annotated[int | None, typer.Option("-k", "--k", help="The number of clusters.", min=2)] = None,
    target: Annotated[str | None, typer.Option(help="A feature or attribute to score the clusters against.")] = None,
    classes: Classes = None,
    scaling: Annotated[str, typer.Option(help="rank, standard, or raw for the papers' unscaled values.")] = "rank",
    preference: Annotated[float | None, typer.Option(help="For affinity. Nearer 0 gives more clusters.")] = None,
    resamples: Annotated[
        int | None, typer.Option(help="Samples for stability: 20 unless given.", min=0, max=1000)
    ] = None,
    save_as: Annotated[str | None, typer.Option(help="Also save the clusters as this cell attribute.")] = None,
    seed: Seed = 0,
    jobs: Jobs = 0,
    scheduler: Scheduler = None,
    output_format: FormatOption = Format.table,
) -> None:
    """Group cells by their ratings or their measurements, without using labels."""
    from petilla import runs
    from petilla.analyses.clusters import RESAMPLES, parameters
    from petilla.commands.output import print_table
    from petilla.exploring.clusters import save_as_attribute
    from petilla.studies import open_study
    from petilla.summaries import clusters as summary
    from petilla.work import progress

    study = open_study(path)
    chosen = parameters(
        study,
        method,
        feature=feature,
        using=split(using),
        k=k,
        target=target,
        classes=split(classes),
        scaling=scaling,
        preference=preference,
        resamples=RESAMPLES if resamples is None else resamples,
    )
    run = runs.ensure(study, "clusters", chosen, seed=seed, jobs=jobs)
    if save_as is not None:
        save_as_attribute(run, save_as)
    progress.note(summary.finding(run))
    print_table(summary.table(run), output_format)
