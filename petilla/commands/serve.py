"""Starting the dashboard."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from petilla import ROOT

commands = typer.Typer()


@commands.command()
def serve(
    path: Annotated[Path | None, typer.Argument(metavar="[STUDY]", help="By default, the studies folder.")] = None,
    port: Annotated[int | None, typer.Option(help="By default, the first free one from 8501.")] = None,
) -> None:
    """Start the dashboard on this computer."""
    if path:
        from petilla.studies import open_study

        os.environ["PETILLA_STUDY"] = str(open_study(path).path)
    options = [f"--server.port={port}"] if port else []
    os.execv(sys.executable, [sys.executable, "-P", "-m", "streamlit", "run", str(ROOT / "app.py"), *options])
