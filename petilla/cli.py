"""The `petilla` command."""

import atexit
import gc
import sys
from contextvars import copy_context
from typing import Annotated

import typer

from petilla import __version__
from petilla.commands import (
    agreement,
    classification,
    clusters,
    examples,
    exports,
    images,
    measurements,
    morphologies,
    networks,
    recordings,
    serve,
    similarity,
    study,
    tables,
)

app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
imports = typer.Typer(no_args_is_help=True, help="Add data to a study, creating the study if need be.")

for importer in (tables, morphologies, recordings, images, measurements, examples, exports):
    imports.add_typer(importer.imports)
app.add_typer(imports, name="import")
for topic in (serve, examples, study, agreement, clusters, networks, classification, similarity, morphologies, exports):
    app.add_typer(topic.commands)


def _print_version(asked: bool) -> None:
    if asked:
        print(__version__)
        raise typer.Exit


@app.callback()
def petilla(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """A workbench for deciding what type a neuron is."""


def main(arguments: list[str] | None = None) -> None:
    """Run a command. A refusal is one message on standard error, and exit status 1."""
    if arguments is None:
        # Collecting garbage among libraries' objects, as they load and at exit, is a tenth of a short command.
        gc.set_threshold(100_000)
        atexit.register(gc.freeze)
    try:
        copy_context().run(app, arguments, prog_name="petilla")  # What options set ends with the command.
    except Exception as error:
        from petilla.errors import REFUSALS
        from petilla.work import progress

        if not isinstance(error, REFUSALS):
            raise
        progress.note(f"Error: {error}")
        sys.exit(1)
