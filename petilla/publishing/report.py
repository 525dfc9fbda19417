"""One HTML file that opens offline: each current run's finding, figures and table, then methods and references."""

import base64
import re
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import jinja2

from analytics.errors import AnalysisError
from petilla import __version__, findings
from petilla.analyses import ANALYSES
from petilla.charts.images import to_svg
from petilla.contents.ratings import load_scheme
from petilla.contents.tracings import tracing_methods
from petilla.publishing.spreadsheets import marked, to_csv
from petilla.runs import Run
from petilla.studies import is_simulated
from petilla.summaries import summary_of
from petilla.work import progress
from queries.study import Study

_ROWS_SHOWN = 60
_MOST_ROWS_EMBEDDED = 50_000
_CLICK = re.compile(r" ?Click [^.]*\.")  # Captions are written for the dashboard.


def _embedded(text: str, media_type: str) -> str:
    return f"data:{media_type};base64,{base64.b64encode(text.encode()).decode()}"


def _shown(value: object) -> str:
    return "" if value is None else f"{value:.4g}" if isinstance(value, float) else str(value)


def _section(run: Run, simulated: bool) -> dict[str, Any]:
    summary = summary_of(run.analysis)
    table = summary.table(run)
    return {
        "run": run,
        "title": ANALYSES[run.analysis].title,
        "finding": summary.finding(run),
        "methods": summary.methods(run),
        "citations": summary.citations(run),
        "figures": [
            (figure.title, _CLICK.sub("", figure.caption), _embedded(to_svg(figure, simulated), "image/svg+xml"))
            for figure in summary.figures(run)
        ],
        "columns": table.columns,
        "rows": [[_shown(value) for value in row] for row in table.head(_ROWS_SHOWN).rows()],
        "height": table.height,
        "csv": table.height <= _MOST_ROWS_EMBEDDED and _embedded(to_csv(marked(table, simulated)), "text/csv"),
    }


def build_report(study: Study) -> str:
    """The report of the runs that were really made. Those that are out of date are counted, and not shown."""
    newest, simulated = findings.newest_runs(study), is_simulated(study)
    current = [run for run in newest if not run.is_stale]
    if not current:
        raise AnalysisError("The study has no current results to report. Analyse it first, with `petilla analyse`.")
    sections = [_section(run, simulated) for run in progress.track(current, "Report")]
    template = Path(__file__).with_name("report.html").read_text(encoding="utf-8")
    return (
        jinja2.Environment(autoescape=True, trim_blocks=True, undefined=jinja2.StrictUndefined)
        .from_string(template)
        .render(
            name=study.name,
            version=__version__,
            today=datetime.now(UTC).date(),
            simulated=simulated,
            description=findings.description(findings.contents(study)),
            sections=sections,
            stale=len(newest) - len(current),
            references=sorted({citation for section in sections for citation in section["citations"]}),
            features=scheme.features if (scheme := load_scheme(study)) else [],
            tracings=tracing_methods(study),
            credits=study.read("study.credits")["citation"].to_list(),
        )
    )
