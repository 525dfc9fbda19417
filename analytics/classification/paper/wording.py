"""The words in which trees and rules are shown."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Wording:
    """Names of the classes, of the columns, and of the categories of each nominal column."""

    classes: Sequence[str]
    names: Sequence[str]
    categories: Mapping[int, Sequence[str]]

    def condition(self, column: int, sign: str, value: float) -> str:
        shown = self.categories[column][int(value)] if sign == "=" else f"{value:.8g}"
        return f"{self.names[column]} {sign} {shown}"

    def verdict(self, label: int, by_class: np.ndarray) -> str:
        """A class, and how many of the training cells that get it have it. Cells with missing values count in part."""
        total = by_class.sum()
        support = f"{round(by_class[label], 1):g} of {round(total, 1):g} cells" if total else "no cells"
        return f"{self.classes[label]} ({support})"
