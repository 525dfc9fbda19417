"""A stored run in words and pictures, for its page, the Overview and the report. One module per analysis, with:

`finding(run) -> str`: what the run found, in a plain sentence or two.
`methods(run) -> str`: what was done, with the run's own parameters and sizes, fit for a paper.
`citations(run) -> list[str]`: the works behind those methods.
`figures(run) -> list[Figure]`: its main charts.
`table(run) -> pl.DataFrame`: its main table, as its command prints it.
"""

from importlib import import_module
from types import ModuleType


def summary_of(analysis: str) -> ModuleType:
    return import_module(f"{__name__}.{analysis}")
