"""Taking a study's results away, and taking an import back, on the command line."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from petilla.commands.options import Format, FormatOption, StudyPath

if TYPE_CHECKING:
    from queries.study import Study

commands = typer.Typer()
imports = typer.Typer()

Names = Annotated[bool, typer.Option("--names", help="Show raters under their own ids, and not under pseudonyms.")]


class FileFormat(StrEnum):
    csv = "csv"
    parquet = "parquet"
    xlsx = "xlsx"


def _shown(path: Path, names: bool) -> "Study":
    from petilla.access.pseudonyms import as_shown
    from petilla.studies import open_study

    study = open_study(path)
    return study if names else as_shown(study)


@commands.command()
def report(
    path: StudyPath,
    file: Annotated[Path, typer.Argument(metavar="FILE.html", help="The file to write.", dir_okay=False)],
    names: Names = False,
) -> None:
    """Write one HTML file that opens offline, with the current runs' figures, tables, methods and citations."""
    from petilla.publishing.report import build_report
    from petilla.work import progress

    if file.suffix.lower() not in (".html", ".htm"):
        raise typer.BadParameter("The report's name must end in .html.")
    text = build_report(_shown(path, names))
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text, encoding="utf-8")
    progress.note(f"Wrote {file}.")


@commands.command()
def export(
    path: StudyPath,
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="A new or empty folder.")],
    file_format: Annotated[
        FileFormat, typer.Option("--format", case_sensitive=False, help="Of the tables.")
    ] = FileFormat.csv,
    names: Names = False,
) -> None:
    """Write the study's data and current results as tidy tables."""
    from data.plurals import counted
    from petilla.publishing.exports import export_study
    from petilla.work import progress

    files = export_study(_shown(path, names), folder, file_format.value)
    progress.note(f"Wrote {counted(len(files), 'file')} in {folder}.")


@imports.command("export")
def exported(
    path: StudyPath,
    folder: Annotated[
        Path, typer.Argument(metavar="FOLDER", help="What `petilla export` wrote, or a ZIP of it.", exists=True)
    ],
    output_format: FormatOption = Format.table,
) -> None:
    """Make a new study from an exported folder."""
    from petilla.commands.output import print_table
    from petilla.findings import contents
    from petilla.imports.record import summary
    from petilla.publishing.exports import import_export

    print_table(summary(**contents(import_export(path, folder))), output_format)


@commands.command()
def undo(
    path: StudyPath,
    import_id: Annotated[str | None, typer.Argument(metavar="[IMPORT]", help="An id from the list.")] = None,
    output_format: FormatOption = Format.table,
) -> None:
    """List the study's imports, or undo one of them."""
    from petilla.commands.output import print_table
    from petilla.studies import open_study

    study = open_study(path)
    if import_id:
        from petilla.imports.undo import undo_import
        from petilla.work import progress

        undo_import(study, import_id)
        progress.note(f"Undid {import_id}. The table lists the imports that remain.")
    print_table(study.read("imports.all"), output_format)
