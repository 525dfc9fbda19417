"""The arguments and options that commands share."""

import re
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer


class Format(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"


StudyPath = Annotated[Path, typer.Argument(metavar="STUDY", help="The study file.", dir_okay=False)]
TableFile = Annotated[
    Path, typer.Argument(metavar="FILE", help="A CSV, TSV, gzip or XLSX table.", exists=True, dir_okay=False)
]
Sheet = Annotated[str | None, typer.Option("--sheet", help="The sheet to read, if the workbook has several tables.")]
FormatOption = Annotated[Format, typer.Option("--format", help="How to print the table.", case_sensitive=False)]
Classes = Annotated[
    str | None,
    typer.Option(metavar="A,B", help='Keep only the cells of these classes. Put a name that has a comma in "quotes".'),
]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Say what would become of each file, and write nothing.")]
Seed = Annotated[int, typer.Option("--seed", help="Seed of the random numbers.", min=0, max=2**31 - 1)]
Jobs = Annotated[
    int,
    typer.Option("--jobs", help="Processes to use; 0 or -1 for all cores.", min=-1, callback=lambda jobs: max(jobs, 0)),
]


def _use_scheduler(address: str | None) -> None:
    from petilla.work import parallel

    parallel.scheduler.set(address)


Scheduler = Annotated[
    str | None,
    typer.Option(
        "--scheduler", metavar="ADDRESS", callback=_use_scheduler, help="Compute on this Dask cluster, and not here."
    ),
]


def split(names: str | None) -> list[str]:
    """The items of a comma-separated option. One in double quotes may hold commas."""
    items = re.findall(r'\s*"([^"]*)"\s*(?:,|$)|([^,]+)', names or "")
    return [name for quoted, bare in items if (name := (quoted or bare).strip())]
