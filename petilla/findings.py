"""What a study holds, what its analyses found, and what to do next."""

import json
from typing import NamedTuple

from data.plurals import counted
from petilla import runs
from petilla.analyses import ANALYSES
from petilla.contents.labels import targets
from petilla.runs import Run
from queries.study import Study


class Step(NamedTuple):
    advice: str
    page: str


def contents(study: Study) -> dict[str, int]:
    return study.read("study.contents").row(0, named=True)


def description(held: dict[str, int]) -> str:
    parts = []
    if held["raters"]:
        left_out = f" ({held['raters_left_out']:,} more are not included)" * bool(held["raters_left_out"])
        parts.append(
            f"ratings of {counted(held['features'], 'feature')} by {counted(held['raters'], 'rater')}{left_out}"
        )
    parts += [counted(held[f"{kind}s"], kind) for kind in ("reconstruction", "recording") if held[f"{kind}s"]]
    having = ", ".join(parts[:-1]) + " and " * (len(parts) > 1) + "".join(parts[-1:])
    return f"This study has {counted(held['cells'], 'cell')}" + (f", with {having}." if parts else ".")


def newest_runs(study: Study) -> list[Run]:
    """For each analysis and set of parameters the newest run, stale only if there is no other."""
    newest: dict[tuple[str, str], Run] = {}
    for run in sorted(runs.stored(study), key=lambda run: run.is_stale):
        newest.setdefault((run.analysis, json.dumps(run.parameters)), run)
    return sorted(newest.values(), key=lambda run: (list(ANALYSES).index(run.analysis), run.run))


def next_steps(study: Study, held: dict[str, int]) -> list[Step]:
    flagged = counted(held["flagged_reconstructions"], "reconstruction")
    rows_only, files_only = study.read("gallery.unjoined").row(0)
    steps = [
        (
            rows_only and files_only,
            f"Match {counted(files_only, 'cell')} found only in files to {rows_only:,} found only in tables: "
            "import a cell table with a column of file names",
            "imports",
        ),
        (not held["cells"], "Import tracings, recordings or a spreadsheet of ratings", "imports"),
        (held["flagged_reconstructions"], f"Look at the flags of {flagged} before you trust their measures", "cells"),
        (
            held["cells"] and not held["measured_cells"],
            "Import tracings or recordings, to measure and classify the cells",
            "imports",
        ),
        (
            held["measured_cells"] and not targets(study),
            "Import a table of cell types, to train a classifier",
            "imports",
        ),
        (held["reconstructions"], "Compare any measure across the types", "morphometrics"),
        (held["reconstructions"] and not held["raters"], "Have a panel rate these cells blind", "panel"),
        (runs.stored(study), "Download a report with figures, methods and citations", "export"),
    ]
    return [Step(advice, page) for is_due, advice, page in steps if is_due]
