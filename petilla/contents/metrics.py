"""The distances between cells: their names, and the stored measures that each is made from."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from analytics.errors import AnalysisError
from analytics.topology.catalogue import SHAPE, vector_measures
from analytics.topology.comparison import standardised
from analytics.topology.shape import shape_vectors
from petilla.names import listed, match
from queries.study import Study

Floats = NDArray[np.float64]

VECTOR_METRICS = ("shape", "persistence-vector", "lmeasure")
DIAGRAM_METRICS = ("wasserstein", "bottleneck")
PERSISTENCE_METRICS = ("persistence-vector", *DIAGRAM_METRICS)
SINGLE = "lmeasure:"
MAX_DIAGRAM_CELLS = 5_000
PAPER_K = 5


class Metric(NamedTuple):
    name: str = "shape"
    arbor: str = "cell"
    function: str = "euclidean"
    registered: bool = False

    @property
    def norm(self) -> int:
        return 2 if self.name == "lmeasure" else 1

    def measures(self) -> tuple[str, list[str]]:
        """The source and the measures that its vector is made from."""
        if self.name == "shape":
            return "shape", [name for name, _, _ in SHAPE]
        if self.name == "persistence-vector":
            return "persistence", vector_measures(self.arbor, self.function)
        quantities = lmeasure_quantities(self.arbor)
        if self.name == "lmeasure":
            return "morphometrics", list(quantities.values())
        quantity = self.name.removeprefix(SINGLE)
        return "morphometrics", [_spellings(self.arbor).get(quantity, quantity)]

    def vectors(self, values: Floats, study: Floats) -> Floats:
        """Rows of those measures as vectors, binned or scaled to suit the rows of the `study`."""
        if self.name == "shape":
            return shape_vectors(values, registered=self.registered, arbor=self.arbor, study=study)
        return standardised(values, study) if self.name == "lmeasure" else values


def lmeasure_quantities(arbor: str) -> dict[str, str]:
    """Li et al.'s 19 quantities by L-Measure's names, and the measure that each stands for."""
    from analytics.morphometrics.sets import lmeasure

    return {name: measure for name, measure in lmeasure(arbor).items() if name not in ("Soma_Surface", "N_stems")}


def _spellings(arbor: str) -> dict[str, str]:
    """L-Measure's own names, and Petilla's without their arbor."""
    from analytics.morphometrics.sets import lmeasure

    measures = lmeasure(arbor)
    return measures | {measure.removeprefix(f"{arbor}_"): measure for measure in measures.values()}


def metric_names(names: Sequence[str], arbor: str = "cell") -> list[str]:
    """The metrics that a user named. `all` is every one, and `lmeasure:all` each of the 19 quantities alone."""
    plain, found = [*VECTOR_METRICS, *DIAGRAM_METRICS], []
    for name in names:
        if name.lower() == "all":
            found += [*plain, *metric_names([f"{SINGLE}all"], arbor)]
        elif name.lower() == f"{SINGLE}all":
            found += [SINGLE + quantity for quantity in lmeasure_quantities(arbor)]
        elif name.lower().startswith(SINGLE):
            found.append(SINGLE + _quantity(name[len(SINGLE) :], arbor))
        else:
            found.append(match(name, [*plain, f"{SINGLE}MEASURE", "all"], "metric"))
    return list(dict.fromkeys(found))


def _quantity(name: str, arbor: str) -> str:
    from analytics.morphometrics.catalogue import MEASURES

    try:
        return match(name, [*_spellings(arbor), *(measure.name for measure in MEASURES["morphometrics"])], "measure")
    except AnalysisError:
        known = listed(lmeasure_quantities(arbor))
        raise AnalysisError(
            f"There is no quantity called '{name}'. Choose from: {known}; or give a measure of source morphometrics."
        ) from None


def load_columns(study: Study, source: str, measures: Sequence[str]) -> tuple[list[str], Floats]:
    """Every reconstructed cell, in natural order, with its values of distinct `measures`: NaN where undefined."""
    rows = study.read("similarity.columns", source=source, measures=list(measures))
    if rows.is_empty():
        raise AnalysisError("The study has no reconstructions. Add them with `petilla import morphologies`.")
    return rows["cell"].to_list(), rows["vector"].explode().to_numpy().reshape(rows.height, len(measures))


def load_reach(study: Study, metric: Metric) -> tuple[list[str], Floats]:
    """The greatest value in each cell's diagram: NaN if the cell lacks the arbor."""
    cells, values = load_columns(study, "persistence", [f"{metric.arbor}_{metric.function}_persistence_reach"])
    return cells, values[:, 0]
