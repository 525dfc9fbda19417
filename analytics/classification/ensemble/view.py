"""The cells as the ensemble sees them: turned to a common way up, and as drawn."""

import numpy as np
from numpy.typing import NDArray

from analytics.classification.ensemble.orientation import CommonWayUp
from analytics.classification.ensemble.scaling import RankScale
from analytics.classification.predictors import Predictors

TURNED = " (turned)"


class View:
    """The training cells' `values` and `ranks`, with each measure that depends on the sign of y twice.

    Turned, it says how lopsided a cell is, and as drawn, towards which side. The two are in different families, so
    that the evidence weighs them apart. Cells that may lie `either_way_up` are only seen turned.
    """

    def __init__(self, training: Predictors, *, either_way_up: bool) -> None:
        self.turn = CommonWayUp(training) if training.has_a_way_up else None
        signed = self.turn.signed if self.turn else np.empty(0, np.intp)
        self.drawn = signed[:0] if either_way_up else signed
        columns = [*training.columns, *(training.columns[place] for place in self.drawn)]
        self.sources, self.measures = [column.source for column in columns], [column.measure for column in columns]
        for place in signed:
            self.measures[place] += TURNED
        kinds = np.unique([column.family for column in training.columns], return_inverse=True)[1]
        self.families = np.r_[kinds, kinds.max() + 1 + np.unique(kinds[self.drawn], return_inverse=True)[1]]
        self.values = self.values_of(training)
        self.scale = RankScale(self.values)
        self.ranks = self.scale(self.values)

    @property
    def needs_upright_cells(self) -> bool:
        return len(self.drawn) > 0

    def values_of(self, cells: Predictors) -> NDArray[np.float64]:
        return np.hstack([self.turn(cells), cells.values[:, self.drawn]]) if self.turn else cells.values
