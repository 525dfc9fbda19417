"""navis's and gudhi's times for the SWC files and diagrams in the given folder."""

import json
import sys
import time
from collections.abc import Callable
from functools import partial
from itertools import combinations
from pathlib import Path

import gudhi
import gudhi.hera
import gudhi.wasserstein
import navis
import numpy as np


def timed(work: Callable[..., object], tasks: list[tuple]) -> float:
    work(*tasks[0])
    start = time.perf_counter()
    for task in tasks:
        work(*task)
    return time.perf_counter() - start


folder = Path(sys.argv[1])
neurons = [(navis.read_swc(path),) for path in folder.glob("*.swc")]
diagrams = list(np.load(folder / "diagrams.npz").values())
# gudhi wants birth below death, so each side of the diagonal is a problem of its own.
sides = [[np.sort(pairs[sign * (pairs[:, 0] - pairs[:, 1]) > 0], axis=1) for pairs in diagrams] for sign in (1, -1)]
problems = [problem for side in sides for problem in combinations(side, 2)]
routes = {
    "wasserstein": {
        "gudhi with POT": partial(gudhi.wasserstein.wasserstein_distance, keep_essential_parts=False),
        "gudhi's Hera, to 1%": gudhi.hera.wasserstein_distance,
    },
    "bottleneck": {"gudhi": gudhi.bottleneck_distance, "gudhi's Hera, to 1%": gudhi.hera.bottleneck_distance},
}
seconds = {name: {route: timed(work, problems) for route, work in ways.items()} for name, ways in routes.items()}
print(json.dumps({"navis": timed(navis.persistence_points, neurons), **seconds}))
