"""Agreement and consensus on the command line."""

import typer

commands = typer.Typer()
