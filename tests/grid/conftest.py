import numpy as np
import pytest

from tests.grid.weka import Table


@pytest.fixture
def awkward():
    """Three classes in 60 cells: ties, gaps, two nominal columns, a copy, a constant and an empty column."""
    random = np.random.default_rng(3)
    labels = random.permutation(np.repeat([0, 1, 2], [28, 20, 12]))
    values = random.normal(size=(60, 12)) + 1.2 * random.normal(size=(3, 12))[labels]
    values[:, 0] = np.where(random.random(60) < 0.6, labels, random.integers(4, size=60))
    values[:, 1] = values[:, 1] > 0
    values[:, 2:5] = values[:, 2:5].round()
    values[random.random(values.shape) < 0.12] = np.nan
    values[:, 9], values[:, 10], values[:, 11] = values[:, 5], 0.1, np.nan
    return Table(values, labels, np.array([5, 2] + [0] * 10))
