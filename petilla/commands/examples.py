"""Ready-made studies and public archives on the command line."""

from enum import StrEnum
from typing import Annotated

import typer

from petilla.commands.options import Format, FormatOption, Jobs, Scheduler, Seed, StudyPath

commands = typer.Typer()
imports = typer.Typer()


class Example(StrEnum):
    demo = "demo"
    gardener = "gardener"


@commands.command()
def example(
    name: Annotated[Example, typer.Argument(case_sensitive=False, help="demo is simulated; gardener is downloaded.")],
    path: StudyPath,
    analyse: Annotated[bool, typer.Option(help="Run the analyses too, so that every page has results.")] = True,
    seed: Seed = 0,
    jobs: Jobs = 0,
    scheduler: Scheduler = None,
) -> None:
    """Make a study to explore: the simulated demo, or the published 42-expert gardener study."""
    from petilla import examples, runs
    from petilla.studies import open_study
    from petilla.work import progress

    for stage in progress.track(["import", "analyse"] if analyse else ["import"], "Stages"):
        if stage == "analyse":
            runs.analyse(open_study(path), jobs=jobs)
        elif name is Example.demo:
            examples.make_demo(path, seed, jobs)
        else:
            examples.make_gardener(path, jobs)
    progress.note(f"Ready. Open it with: petilla serve {path}")


@imports.command()
def neuromorpho(
    path: StudyPath,
    archive: Annotated[str | None, typer.Option(help="The contributing lab, such as Markram.")] = None,
    cell_type: Annotated[str | None, typer.Option(help="Such as interneuron or Martinotti.")] = None,
    species: Annotated[str | None, typer.Option(help="Such as rat.")] = None,
    brain_region: Annotated[str | None, typer.Option(help="Such as neocortex.")] = None,
    name: Annotated[str | None, typer.Option(help="A neuron's name, in which * stands for anything.")] = None,
    limit: Annotated[int | None, typer.Option(min=1, help="Take only so many, by id.")] = None,
    jobs: Jobs = 0,
    scheduler: Scheduler = None,
    output_format: FormatOption = Format.table,
) -> None:
    """Search NeuroMorpho.Org and import the cells with their metadata. Repeat the command to resume it."""
    from petilla.commands.output import print_table
    from petilla.imports.neuromorpho import import_neuromorpho

    given = {
        "archive": archive,
        "cell_type": cell_type,
        "species": species,
        "brain_region": brain_region,
        "neuron_name": name,
    }
    filters = {field: value.strip() for field, value in given.items() if value and value.strip()}
    print_table(import_neuromorpho(path, filters, limit, jobs), output_format)
