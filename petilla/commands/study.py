"""Commands on a study as a whole."""

from typing import Annotated

import typer

from petilla.commands.options import Format, FormatOption, Jobs, Scheduler, Seed, StudyPath

commands = typer.Typer()


@commands.command()
def analyse(
    path: StudyPath,
    only: Annotated[str | None, typer.Option(help="Run just this analysis, as named in the table `runs`.")] = None,
    parameters: Annotated[str | None, typer.Option(help="With --only: one run's, as in the table `runs`.")] = None,
    seed: Seed = 0,
    jobs: Jobs = 0,
    scheduler: Scheduler = None,
    output_format: FormatOption = Format.table,
) -> None:
    """Run every analysis that the study's data allow, reusing the runs that are still current."""
    import polars as pl

    from petilla import runs
    from petilla.analyses import ANALYSES
    from petilla.commands.output import print_table
    from petilla.names import match
    from petilla.studies import open_study

    study = open_study(path)
    analysis = only and match(only, ANALYSES, "analysis")
    if parameters is None:
        made = runs.analyse(study, analysis, seed=seed, jobs=jobs)
    elif analysis:
        made = [runs.ensure(study, analysis, runs.parse_parameters(analysis, parameters), seed=seed, jobs=jobs)]
    else:
        raise typer.BadParameter("--parameters goes with --only.")
    table = study.read("runs.all").filter(pl.col("run").is_in([run.run for run in made]))
    print_table(table.sort("run"), output_format)


@commands.command()
def sql(
    path: StudyPath,
    query: Annotated[str, typer.Argument(help="A query that reads.")],
    seconds: Annotated[float, typer.Option(min=0.1, max=1e6, help="Stop the query after this long.")] = 30,
    megabytes: Annotated[int, typer.Option(min=100, help="Stop the query if it needs more memory.")] = 2000,
    output_format: FormatOption = Format.table,
) -> None:
    """Query the study's current data, whether or not a dashboard has it open."""
    import os
    from pathlib import Path
    from tempfile import TemporaryDirectory

    from petilla.commands.output import print_table
    from petilla.studies import open_study
    from queries.console import Limits, run_query
    from queries.study import Study

    with TemporaryDirectory() as scratch:
        with Study(path).reading():
            study = open_study(path)
            copy = study.publish(None if os.access(study.path.parent, os.W_OK) else Path(scratch, "copy.duckdb"))
        print_table(run_query(copy, query, Limits(seconds, megabytes, os.cpu_count() or 1)), output_format)
