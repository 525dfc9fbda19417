"""Reconstructions on the command line."""

import typer

commands = typer.Typer()
imports = typer.Typer()
