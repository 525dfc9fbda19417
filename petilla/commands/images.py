"""Scanned drawings on the command line."""

from pathlib import Path
from typing import Annotated

import typer

from petilla.commands.options import DryRun, Format, FormatOption, StudyPath

imports = typer.Typer()


@imports.command()
def images(
    path: StudyPath,
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Pictures, folders or ZIPs.")],
    replace: Annotated[bool, typer.Option("--replace", help="Let a file replace a cell's picture.")] = False,
    dry_run: DryRun = False,
    output_format: FormatOption = Format.table,
) -> None:
    """Add scanned drawings of cells: PNG, JPEG, TIFF, GIF, BMP or WebP. Repeat the command to resume it."""
    from petilla.commands.output import print_files
    from petilla.imports.images import import_images
    from petilla.imports.trial import destination

    with destination(path, dry_run) as target:
        print_files(import_images(target, paths, may_replace=replace), output_format)
