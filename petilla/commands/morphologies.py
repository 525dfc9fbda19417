"""Reconstructions on the command line."""

from pathlib import Path
from typing import Annotated, Any

import typer

from petilla.commands.options import DryRun, Format, FormatOption, Jobs, Scheduler, StudyPath

commands = typer.Typer()
imports = typer.Typer()

Up = Annotated[
    str | None, typer.Option(help="The files' axis that points to the pia: y (at first), -y, x, -x, z or -z.")
]
Scale = Annotated[float | None, typer.Option(help="µm per unit of the files: 1 at first, 0.001 for nanometres.")]
Shrinkage = Annotated[
    float | None,
    typer.Option(help="The share of its thickness (z) that the slice lost: 0 at first, 0.25 if 300 µm became 225."),
]


def _given(up: str | None, **numbers: float | None) -> dict[str, Any]:
    options = {"up": up and up.lower().removeprefix("+"), **numbers}
    return {name: value for name, value in options.items() if value is not None}


@imports.command()
def morphologies(
    path: StudyPath,
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="SWC, ASC or H5 files, folders or ZIPs.")],
    up: Up = None,
    scale: Scale = None,
    shrinkage: Shrinkage = None,
    folder_label: Annotated[
        str | None, typer.Option(metavar="NAME", help="Store each file's folder as the cell attribute NAME.")
    ] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Let a file replace a cell's reconstruction from elsewhere.")
    ] = False,
    simulated: Annotated[bool, typer.Option("--simulated", help="Mark the cells as generated, not traced.")] = False,
    dry_run: DryRun = False,
    jobs: Jobs = 0,
    scheduler: Scheduler = None,
    output_format: FormatOption = Format.table,
) -> None:
    """Read, check and measure reconstructions. Repeat the command to resume it, or to correct its options."""
    from petilla.commands.output import print_files
    from petilla.imports.morphologies import import_morphologies
    from petilla.imports.trial import destination

    changes = _given(up, scale=scale, shrinkage=shrinkage)
    with destination(path, dry_run) as target:
        files = import_morphologies(
            target,
            paths,
            folder_label=folder_label,
            may_replace=replace,
            jobs=jobs,
            is_simulated=simulated,
            is_trial=dry_run,
            **changes,
        )
    print_files(files, output_format)


@commands.command()
def transform(
    path: StudyPath,
    cells: Annotated[list[str], typer.Argument(metavar="CELL...", help="Ids or aliases.")],
    turn: Annotated[float | None, typer.Option(help="Degrees anticlockwise from upright; 180 is upside down.")] = None,
    up: Up = None,
    scale: Scale = None,
    shrinkage: Shrinkage = None,
    jobs: Jobs = 0,
    scheduler: Scheduler = None,
    output_format: FormatOption = Format.table,
) -> None:
    """Turn or rescale single cells, and measure them again. What is not given stays as it is."""
    from petilla.commands.output import print_table
    from petilla.contents.measuring import transform_cells
    from petilla.studies import open_study

    study = open_study(path)
    chosen = transform_cells(study, cells, jobs=jobs, **_given(up, scale=scale, shrinkage=shrinkage, turn=turn))
    stored = study.read("morphologies.of_cells", cells=chosen)
    print_table(stored.select("cell", "up", "scale", "shrinkage", "turn").sort("cell"), output_format)


@commands.command()
def check(
    path: StudyPath, jobs: Jobs = 0, scheduler: Scheduler = None, output_format: FormatOption = Format.table
) -> None:
    """List the reconstructions' flags, after measuring again any cell that is out of date."""
    from petilla.commands.output import print_table
    from petilla.contents.measuring import remeasure
    from petilla.contents.tracings import flag_duplicates
    from petilla.studies import open_study

    study = open_study(path)
    remeasure(study, jobs=jobs)
    flag_duplicates(study)
    print_table(study.read("morphologies.flags"), output_format)
