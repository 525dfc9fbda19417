"""The stored analyses. Each has a module here with two functions, and one in `petilla.summaries`.

`compute(study, *, seed, jobs, **parameters)` returns its result tables by name.
`defaults(study)` returns the parameters of each run that `petilla analyse` makes, and none if the data allow none.
"""

from importlib import import_module
from types import ModuleType
from typing import NamedTuple


class Analysis(NamedTuple):
    title: str
    page: str
    version: int  # Raise it when the same inputs would give another result: stored runs then show as stale.
    uses_measurements: bool = False


ANALYSES = {
    "agreement": Analysis("Agreement", "agreement", 1),
    "consensus": Analysis("Consensus", "agreement", 1),
    "clusters": Analysis("Clusters", "clusters", 1, uses_measurements=True),
    "networks": Analysis("Networks", "networks", 1),
    "classification": Analysis("Classification", "classification", 1, uses_measurements=True),
    "prediction": Analysis("Prediction", "classification", 1, uses_measurements=True),
    "neighbours": Analysis("Similarity", "similarity", 1, uses_measurements=True),
}


def module_of(analysis: str) -> ModuleType:
    return import_module(f"{__name__}.{analysis}")
