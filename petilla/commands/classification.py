"""Classifying and predicting on the command line."""

import typer

commands = typer.Typer()
