"""What is stored for each cell under the sources `persistence` and `shape`, as (measure, unit, definition)."""

ARBORS = {"cell": "whole cell", "axon": "axon", "dendrite": "dendrites"}
HAVING = {"cell": "cable", "axon": "an axon", "dendrite": "dendrites"}
FUNCTIONS = {"euclidean": "straight distance from the root", "geodesic": "distance from the root along the cable"}

SIGMA_UM = 50.0
# Stored vectors cannot depend on the study, so they have a fixed grid. Paths are about twice as long as chords.
STORED_GRIDS_UM = {"euclidean": range(0, 1250, 25), "geodesic": range(0, 2500, 50)}

SUMMARIES = (
    ("pairs", "count", "Number of persistence pairs"),
    ("total", "µm", "Sum of the pairs' lengths"),
    ("longest", "µm", "Length of the longest pair"),
    ("median", "µm", "Median length of the pairs"),
    ("reach", "µm", "Greatest birth or death"),
    ("entropy", "nat", "Entropy of the pairs' shares of their total length"),
)

SLICES, RINGS = 64, 32
PARTS = {"axon": "axon", "dendrite": "dendrites and other cable"}


def vector_measures(arbor: str, function: str) -> list[str]:
    """The names of one stored persistence vector's samples."""
    return [f"{arbor}_{function}_persistence_at_{position}" for position in STORED_GRIDS_UM[function]]


def _persistence_measures(arbor: str, function: str) -> list[tuple[str, str, str]]:
    subject = f"({ARBORS[arbor]}; {FUNCTIONS[function]})"
    grid = STORED_GRIDS_UM[function]
    summaries = [
        (f"{arbor}_{function}_persistence_{name}", unit, f"{definition} {subject}.")
        for name, unit, definition in SUMMARIES
    ]
    samples = [
        (
            name,
            "µm",
            f"Sum of the pairs' lengths, each weighted by a Gaussian (σ = {SIGMA_UM:g} µm, peak 1) of how far from "
            f"{position} µm it is born; later births than {grid[-1]} µm count there {subject}.",
        )
        for name, position in zip(vector_measures(arbor, function), grid, strict=True)
    ]
    return summaries + samples


PERSISTENCE = tuple(
    measure for arbor in ARBORS for function in FUNCTIONS for measure in _persistence_measures(arbor, function)
)

SHAPE = (
    ("cable_bottom", "µm", "Position of the lowest cable on the upward axis, in the file's frame."),
    ("cable_top", "µm", "Position of the highest cable on the upward axis, in the file's frame."),
    ("cable_centre", "µm", "Position of the cable's centre of mass on the upward axis, in the file's frame."),
    ("cable_reach", "µm", "Greatest distance of cable from the vertical line through its centre of mass."),
    *(
        (f"{part}_slice_{n}", "µm", f"Length of {words} in slice {n} of {SLICES}, from cable_bottom to cable_top.")
        for part, words in PARTS.items()
        for n in range(1, SLICES + 1)
    ),
    *(
        (f"{part}_ring_{n}", "µm", f"Length of {words} in ring {n} of {RINGS}, from the centre out to cable_reach.")
        for part, words in PARTS.items()
        for n in range(1, RINGS + 1)
    ),
)
