import numpy as np
import pytest

from analytics.tree import Tree
from data.morphology.swc import read_swc


@pytest.fixture
def small_swc():
    """A dendrite of 10 + 5 + 5 µm with one fork, and an axon of 200 µm that runs straight down."""
    return (
        "# a small cell\n"
        "1 1 0 0 0 5.0 -1\n"
        "2 3 0 5.5 0 1.0 1\n"
        "3 3 0 15.5 0 1.0 2\n"
        "4 3 3 19.5 0 0.5 3\n"
        "5 3 0 18.5 4 0.5 3\n"
        "6 2 0 -5 0 0.25 1\n"
        "7 2 0 -105 0 0.25 6\n"
        "8 2 0 -205 0 0.25 7\n"
    )


@pytest.fixture
def tree_of():
    return lambda text: Tree(*read_swc(text.encode())[:4])


@pytest.fixture
def cable():
    """The length of the given types, summed point by point."""

    def length(tree, *kinds):
        return sum(
            np.linalg.norm(tree.xyz[point] - tree.xyz[above])
            for point, above in enumerate(tree.parent)
            if above >= 0 and tree.kind[point] in kinds and tree.kind[above] != 1
        )

    return length


@pytest.fixture
def grow():
    """A seeded bushy cell of short steps, as rows of SWC."""

    def rows(seed, size=400):
        random = np.random.default_rng(seed)
        made = [[1, 1, 0, 0, 0, 5, -1], [2, 2, 0, -5, 0, 1, 1], [3, 3, 0, 5, 0, 1, 1]]
        for number in range(4, size + 1):
            above = made[-1] if random.random() < 0.85 else made[random.integers(1, len(made))]
            made.append([number, above[1], *(above[2:5] + random.normal(0, 6, 3)).round(2), 0.5, above[0]])
        return np.array(made)

    return rows


@pytest.fixture
def as_swc():
    return lambda rows: "".join(" ".join(f"{value:.10g}" for value in row) + "\n" for row in rows)
