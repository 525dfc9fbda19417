"""Feature tables on the command line."""

import typer

imports = typer.Typer()
