"""Feature tables on the command line."""

from typing import Annotated, Literal

import typer

from petilla.commands.options import Format, FormatOption, Sheet, StudyPath, TableFile, split

imports = typer.Typer()


@imports.command()
def measurements(
    path: StudyPath,
    file: TableFile,
    source: Annotated[str, typer.Option(help="A name for these measures, as --using will take it.")],
    id_column: Annotated[str | None, typer.Option("--id", help="The column of cell ids.")] = None,
    attributes: Annotated[
        str | None, typer.Option(help="Columns to keep as attributes, not measures, with commas between them.")
    ] = None,
    missing: Annotated[str | None, typer.Option(help="Further values that mean no value, such as failed,-999.")] = None,
    decimal: Annotated[
        Literal["point", "comma"] | None, typer.Option(help="The decimal mark, if the table leaves it in doubt.")
    ] = None,
    sheet: Sheet = None,
    output_format: FormatOption = Format.table,
) -> None:
    """Import a table with a row per cell and a column per measure. As CSV or JSON, the summary's lists are whole."""
    from data.tables.features import Hints
    from petilla.commands.output import print_table
    from petilla.imports.measurements import plan_measurements

    hints = Hints(id_column, tuple(split(attributes)), tuple(split(missing)), decimal, sheet)
    most_listed = 50 if output_format is Format.table else None
    plan = plan_measurements(path, file.name, file.read_bytes(), source, hints, most_listed=most_listed)
    print_table(plan.apply(), output_format)
