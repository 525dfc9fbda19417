"""Raters' networks on the command line."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from petilla.commands.options import Format, FormatOption, Jobs, Seed, StudyPath

commands = typer.Typer()


def _evidence(items: list[str]) -> dict[str, str]:
    evidence: dict[str, str] = {}
    for item in items:
        feature, equals, category = (part.strip() for part in item.partition("="))
        if not equals or feature.casefold() in map(str.casefold, evidence):
            raise typer.BadParameter("Give each feature once, as FEATURE=CATEGORY.", param_hint="--evidence")
        evidence[feature] = category
    return evidence


@commands.command()
def networks(
    path: StudyPath,
    search: Annotated[
        Literal["greedy", "exact"], typer.Option(help="The paper's greedy thick thinning, or the best K2 graph.")
    ] = "greedy",
    show: Annotated[
        Literal["arcs", "confidence", "edges", "raters", "schools"], typer.Option(help="The table to print.")
    ] = "arcs",
    evidence: Annotated[
        list[str] | None, typer.Option(metavar="FEATURE=CATEGORY", help="Print posteriors instead. May be repeated.")
    ] = None,
    resamples: Annotated[
        int | None, typer.Option(min=0, max=10_000, help="Bootstrap resamples; 200 by default.")
    ] = None,
    schools: Annotated[int | None, typer.Option(min=1, help="Schools of thought; chosen if not given.")] = None,
    export: Annotated[
        Path | None, typer.Option(metavar="FOLDER", file_okay=False, help="Write each network as BIF and XDSL.")
    ] = None,
    seed: Seed = 0,
    jobs: Jobs = 0,
    output_format: FormatOption = Format.table,
) -> None:
    """Learn a Bayesian network of each rater's answers."""
    from petilla import runs
    from petilla.analyses import networks as analysis
    from petilla.commands.output import print_table
    from petilla.exploring.networks import exported_files, what_if
    from petilla.studies import open_study
    from petilla.summaries import networks as summary
    from petilla.work import progress

    given = _evidence(evidence or [])
    parameters = analysis.parameters(search, analysis.RESAMPLES if resamples is None else resamples, schools)
    run = runs.ensure(open_study(path), "networks", parameters, seed=seed, jobs=jobs)
    table = what_if(run, given) if given else summary.TABLES[show](run)
    for sentence in summary.exclusions(run) + (summary.impossibility(table) if given else []):
        progress.note(sentence)
    if export:
        export.mkdir(parents=True, exist_ok=True)
        for name, text in exported_files(run):
            (export / name).write_text(text, encoding="utf-8")
    print_table(table, output_format)
