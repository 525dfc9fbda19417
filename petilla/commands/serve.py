"""Running a server: starting the dashboard, letting people in, and backing up."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from petilla import ROOT
from petilla.access.invitations import Role
from petilla.commands.options import Format, FormatOption, StudyPath

commands = typer.Typer()


def _web_address(url: str | None) -> str | None:
    if url and not url.startswith(("https://", "http://")):
        raise typer.BadParameter("it must start with https:// or http://")
    return url


Url = Annotated[
    str | None,
    typer.Option(envvar="PETILLA_URL", callback=_web_address, help="The address at which people reach the server."),
]
Scope = Annotated[Path, typer.Argument(metavar="STUDY", help="The study file, or a folder of studies.")]


@commands.command()
def serve(
    path: Annotated[Path | None, typer.Argument(metavar="[STUDY]", help="By default, the studies folder.")] = None,
    shared: Annotated[bool, typer.Option("--shared", help="Make everyone sign in, as behind a proxy.")] = False,
    address: Annotated[str | None, typer.Option(help="Where to listen. Beyond loopback, everyone signs in.")] = None,
    port: Annotated[int | None, typer.Option(help="By default, the first free one from 8501.")] = None,
    url: Url = None,
) -> None:
    """Start the dashboard, by default for this computer alone."""
    if path:
        from petilla.studies import open_study

        os.environ["PETILLA_STUDY"] = str(open_study(path).path)
    if url:
        os.environ["PETILLA_URL"] = url
    if shared:
        os.environ["PETILLA_SHARED"] = "1"
    given = {"port": port, "address": address, "headless": shared}
    options = [f"--server.{name}={value}" for name, value in given.items() if value]
    os.execv(sys.executable, [sys.executable, "-P", "-m", "streamlit", "run", str(ROOT / "app.py"), *options])


@commands.command()
def invite(
    path: Scope,
    names: Annotated[list[str], typer.Argument(metavar="NAME...", help="A rater's name is their id in the study.")],
    role: Annotated[Role, typer.Option(case_sensitive=False, help="What they may do.")] = Role.rater,
    url: Url = "http://127.0.0.1:8501",
    output_format: FormatOption = Format.table,
) -> None:
    """Print a personal link for each name. It is shown only now, and replaces that person's earlier one."""
    from petilla.access import people
    from petilla.commands.output import print_table

    print_table(people.invite(path, names, role, url or ""), output_format)


@commands.command()
def revoke(
    path: Scope,
    name: Annotated[str, typer.Argument(help="As it was invited.")],
    output_format: FormatOption = Format.table,
) -> None:
    """Stop a person's links from working, at once. Their answers stay. Prints who is still invited."""
    from petilla.access import people
    from petilla.commands.output import print_table

    print_table(people.revoke_all(path, name), output_format)


@commands.command()
def backup(
    path: StudyPath,
    target: Annotated[Path, typer.Argument(metavar="FILE", help="A new file, or a folder to put a dated one in.")],
) -> None:
    """Copy a whole study as it is at one moment, even while people rate. Prints the backup's path."""
    from datetime import UTC, datetime

    from petilla.studies import open_study

    study = open_study(path)
    if target.is_dir():
        target /= f"{study.name}-{datetime.now(UTC):%Y%m%d-%H%M%S}.duckdb"
    study.back_up(target)
    print(target)


@commands.command(hidden=True)
def console(copy: Path, seconds: float) -> None:
    """Answer one query for the SQL page."""
    from petilla.console import answer

    answer(copy, seconds)
