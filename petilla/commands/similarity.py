"""Nearest neighbours on the command line."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from petilla.commands.options import Classes, Format, FormatOption, Jobs, Scheduler, Seed, StudyPath, split

commands = typer.Typer()

Arbor = Annotated[Literal["cell", "axon", "dendrite"], typer.Option(help="The part of each cell to compare.")]
Function = Annotated[
    Literal["euclidean", "geodesic"], typer.Option(help="The distance from the root that persistence follows.")
]
Registered = Annotated[
    bool, typer.Option("--registered", help="The cells lie in one frame, so `shape` may use their height in it.")
]
Count = Annotated[int, typer.Option("-k", min=1, max=100, help="The number of neighbours.")]

_METRICS = "shape, persistence-vector, wasserstein, bottleneck, lmeasure, lmeasure:MEASURE, lmeasure:all or all."


@commands.command()
def neighbours(
    path: StudyPath,
    target: Annotated[str, typer.Option(metavar="NAME", help="A rated feature or a cell attribute.")],
    metric: Annotated[str, typer.Option(metavar="NAME,…", help=_METRICS)] = "shape",
    function: Function = "euclidean",
    registered: Registered = False,
    arbor: Arbor = "cell",
    classes: Classes = None,
    k: Count = 5,
    seed: Seed = 0,
    jobs: Jobs = 0,
    scheduler: Scheduler = None,
    output_format: FormatOption = Format.table,
) -> None:
    """Count the cells that have one of their own type among their k nearest neighbours."""
    from petilla import runs
    from petilla.analyses.neighbours import parameters
    from petilla.commands.output import print_table
    from petilla.studies import open_study
    from petilla.summaries import neighbours as summary
    from petilla.work import progress

    study = open_study(path)
    chosen = parameters(
        study, target, split(metric), arbor=arbor, function=function, registered=registered, classes=split(classes), k=k
    )
    if (chosen["function"], chosen["registered"]) != (function, registered):
        progress.note("--function changes only the persistence metrics, and --registered only shape.")
    run = runs.ensure(study, "neighbours", chosen, seed=seed, jobs=jobs)
    for sentence in summary.exclusions(run, run.table("neighbour_hits")):
        progress.note(sentence)
    print_table(summary.table(run), output_format)


@commands.command()
def similar(
    path: StudyPath,
    cell: Annotated[str | None, typer.Argument(help="A cell of the study.")] = None,
    file: Annotated[
        Path | None, typer.Option(exists=True, dir_okay=False, help="A reconstruction to look up instead.")
    ] = None,
    metric: Literal["shape", "persistence-vector", "lmeasure"] = "shape",
    function: Function = "euclidean",
    registered: Registered = False,
    arbor: Arbor = "cell",
    up: Annotated[str | None, typer.Option(help="The file's upward axis; by default as most of the study's.")] = None,
    scale: Annotated[float | None, typer.Option(help="µm per unit of the file; by default likewise.")] = None,
    k: Count = 10,
    output_format: FormatOption = Format.table,
) -> None:
    """List the cells that look most like one cell or file."""
    from petilla.commands.output import print_table
    from petilla.contents.metrics import Metric
    from petilla.exploring.similarity import load_space, read_upload, usual_transform
    from petilla.studies import open_study

    if (cell is None) == (file is None):
        raise typer.BadParameter("Give either a cell or --file.")
    study = open_study(path)
    space = load_space(study, Metric(metric, arbor, function, registered))
    if file:
        vector = space.of_upload(study, read_upload(file.name, file.read_bytes(), usual_transform(study, up, scale)))
    else:
        vector = space.of_cell(str(cell))
    print_table(space.nearest(vector, k, besides=cell), output_format)


@commands.command()
def diagram(
    path: StudyPath,
    cell: Annotated[str, typer.Argument(help="A cell of the study.")],
    function: Function = "euclidean",
    arbor: Arbor = "cell",
    output_format: FormatOption = Format.table,
) -> None:
    """Print a cell's persistence pairs, longest first."""
    from petilla.commands.output import print_table
    from petilla.exploring.similarity import load_diagram
    from petilla.studies import open_study

    print_table(load_diagram(open_study(path), cell, arbor, function), output_format)
