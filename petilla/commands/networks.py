"""Raters' networks on the command line."""

import typer

commands = typer.Typer()
