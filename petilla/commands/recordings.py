"""Recordings on the command line."""

from pathlib import Path
from typing import Annotated

import typer

from petilla.commands.options import DryRun, Format, FormatOption, Jobs, Scheduler, StudyPath

imports = typer.Typer()


@imports.command()
def recordings(
    path: StudyPath,
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="ABF, NWB or table files, folders or ZIPs.")],
    step_start: Annotated[float | None, typer.Option(help="When the step starts, in ms from the first sample.")] = None,
    step_end: Annotated[float | None, typer.Option(help="When the step ends, in ms from the first sample.")] = None,
    currents: Annotated[
        str | None, typer.Option(help="The steps in pA, one for each sweep (-50,0,75), or FIRST:INCREMENT (-50:25).")
    ] = None,
    junction_potential: Annotated[
        float | None, typer.Option(help="In mV, to subtract from the voltages: 14 turns -60 into -74.")
    ] = None,
    channel: Annotated[int | None, typer.Option(help="The voltage channel or electrode, from 0.", min=0)] = None,
    replace: Annotated[bool, typer.Option("--replace", help="Replace a cell's earlier recording.")] = False,
    dry_run: DryRun = False,
    jobs: Jobs = 0,
    scheduler: Scheduler = None,
    output_format: FormatOption = Format.table,
) -> None:
    """Import and measure current-clamp steps, one file to a cell."""
    from analytics.physiology.sweep import Corrections
    from petilla.commands.output import print_files
    from petilla.imports.recordings import import_recordings
    from petilla.imports.trial import destination

    corrections = Corrections(step_start, step_end, currents, junction_potential, channel)
    with destination(path, dry_run) as target:
        files = import_recordings(target, paths, corrections, may_replace=replace, jobs=jobs, is_trial=dry_run)
    print_files(files, output_format)
