"""A prediction run in words and pictures."""

from pathlib import PurePath
from typing import TYPE_CHECKING

import polars as pl

from data.plurals import counted
from petilla.names import listed
from petilla.runs import Run
from petilla.summaries.classification import ENSEMBLE_CITATIONS, ENSEMBLE_METHOD

if TYPE_CHECKING:
    from petilla.charts.figure import Figure


def table(run: Run) -> pl.DataFrame:
    unlike = pl.when("is_unlike_anything_seen").then(pl.lit("unlike anything seen"))
    return run.table("predictions").select("cell", "label", "probability", note=unlike)


def title(run: Run) -> str:
    chosen = run.parameters
    given = listed([*chosen["using"], *(f"with {name}" for name in chosen["attributes"])], 4)
    parts = [f"{chosen['target']} from {_other(run)}", given, "either way up" if chosen["either_way_up"] else ""]
    return " · ".join(filter(None, parts))


def _other(run: Run) -> str:
    return PurePath(run.parameters["trained_on"]).stem


def finding(run: Run) -> str:
    typed, model = run.table("predictions"), run.table("prediction_models").row(0, named=True)
    counts = typed.group_by("label").len().sort("len", "label", descending=[True, False])
    text = (
        f"From {counted(model['training_cells'], 'cell')} of {_other(run)}, {run.parameters['target']} was predicted "
        f"for {counted(typed.height, 'cell')}: {listed((f'{count:,} {label}' for label, count in counts.rows()), 8)}."
    )
    if unlike := typed["is_unlike_anything_seen"].sum():
        text += f" Unlike anything seen, so that their probabilities mean little: {counted(int(unlike), 'cell')}."
    return text


def methods(run: Run) -> str:
    model = run.table("prediction_models").row(0, named=True)
    cells, measures = counted(model["training_cells"], "cell"), counted(model["measures"], "measure")
    return (
        f"{run.parameters['target']} was predicted by an ensemble trained on {cells} of the study {_other(run)} and "
        f"{measures} ({model['sources']}; seed {run.seed}). {ENSEMBLE_METHOD} No cell was typed by a model that had "
        "seen it. A cell was called unlike anything seen if it lay further from its nearest training cells, or further "
        "outside their range, than 99% of them do."
    )


def citations(run: Run) -> list[str]:
    return ENSEMBLE_CITATIONS


def figures(run: Run) -> list["Figure"]:
    from petilla.charts.classification import typed_cells

    return [typed_cells(run.table("predictions"))]
