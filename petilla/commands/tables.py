"""Importing ratings and cell tables on the command line."""

from typing import Annotated

import typer

from petilla.commands.options import Format, FormatOption, Sheet, StudyPath, TableFile, split

imports = typer.Typer()


@imports.command()
def ratings(
    path: StudyPath,
    file: TableFile,
    scheme: Annotated[
        str | None, typer.Option(help="gardener, or a TOML file. By default the study's, or inferred.")
    ] = None,
    finished_only: Annotated[
        bool, typer.Option("--finished-only", help="Mark raters who skipped a cell as not included.")
    ] = False,
    rounds: Annotated[
        bool, typer.Option("--rounds", help="Import a rater's repeated readings of a cell as rounds.")
    ] = False,
    replace: Annotated[bool, typer.Option("--replace", help="Let the file change answers that the study has.")] = False,
    cell: Annotated[str | None, typer.Option("--cell", "--id", help="The column of cell ids.")] = None,
    rater: Annotated[
        str | None, typer.Option(help="The column of rater ids, or the rater of one person's file.")
    ] = None,
    feature: Annotated[str | None, typer.Option(help="The question that a cell-by-rater matrix answers.")] = None,
    ignore: Annotated[str | None, typer.Option(help="Columns that hold no ratings, with commas between them.")] = None,
    missing: Annotated[str | None, typer.Option(help="Values that mean no answer, such as NA,-99.")] = None,
    sheet: Sheet = None,
    output_format: FormatOption = Format.table,
) -> None:
    """Import ratings: a row per rater and cell, a row per answer, or a cell-by-rater matrix."""
    from data.ratings.layouts import Hints
    from data.schemes import read_scheme
    from petilla.commands.output import print_table
    from petilla.imports.ratings import plan_ratings

    hints = Hints(cell, rater, feature, tuple(split(ignore)), tuple(split(missing)), rounds, sheet)
    declared = read_scheme(scheme) if scheme else None
    plan = plan_ratings(
        path, file.name, file.read_bytes(), declared, hints, finished_only=finished_only, replace=replace
    )
    print_table(plan.apply(), output_format)


@imports.command()
def cells(
    path: StudyPath,
    file: TableFile,
    id_column: Annotated[str | None, typer.Option("--id", help="The column of cell ids.")] = None,
    alias: Annotated[str | None, typer.Option(help="The column of names under which the cells' files arrive.")] = None,
    sheet: Sheet = None,
    output_format: FormatOption = Format.table,
) -> None:
    """Import a table with a row per cell. Every other column becomes an attribute."""
    from petilla.commands.output import print_table
    from petilla.imports.cells import plan_cells

    print_table(plan_cells(path, file.name, file.read_bytes(), id_column, alias, sheet).apply(), output_format)
