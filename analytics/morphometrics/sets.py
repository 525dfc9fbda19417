"""Named sets of the measures of source `morphometrics`: each paper's, and those that experts judge by eye."""

from analytics.morphometrics.catalogue import MEASURES

_LMEASURE_OF_ARBOR = {
    "N_stems": "tree_count",
    "N_bifs": "node_count",
    "N_branch": "segment_count",
    "Width": "width",
    "Height": "height",
    "Depth": "depth",
    "Diameter": "mean_diameter",
    "Length": "total_length",
    "Surface": "total_surface",
    "Volume": "total_volume",
    "EucDistance": "max_euclidean_distance",
    "PathDistance": "max_path_distance",
    "Branch_Order": "max_branch_order",
    "Contraction": "contraction",
    "Fragmentation": "piece_count",
    "Partition_asymmetry": "partition_asymmetry",
    "Pk_classic": "rall_ratio",
    "Bif_ampl_local": "local_daughter_angle_mean",
    "Bif_ampl_remote": "planar_daughter_angle_mean",
    "Fractal_Dim": "branch_fractal_dimension",
}


def lmeasure(part: str) -> dict[str, str]:
    """L-Measure's 21 names, and the measure of `part` that each stands for."""
    return {"Soma_Surface": "soma_surface"} | {name: f"{part}_{ours}" for name, ours in _LMEASURE_OF_ARBOR.items()}


def _ghani_arbor(part: str, sholl_step: int, *own: str) -> list[str]:
    varying = [f"{angle}_daughter_angle" for angle in ("planar", "local", "spline")]
    varying += ["segment_tortuosity", "segment_length", "node_tortuosity"]
    names = [
        *("node_count", "total_length", "total_surface", "length_to_surface", "max_branch_order"),
        *("torsion_ratio", "box_dimension", "node_density"),
        *(f"{name}_{statistic}" for name in varying for statistic in ("mean", "sd")),
        f"sholl{sholl_step}_sections",
        *(f"sholl{sholl_step}_share_{sholl_step * shell}" for shell in (1, 2, 3)),
        *(f"ending_hull_{size}" for size in ("area", "perimeter", "volume", "surface")),
        *own,
    ]
    return [f"{part}_{name}" for name in names]


def _of_families(*families: str) -> tuple[str, ...]:
    return tuple(measure.name for measure in MEASURES["morphometrics"] if measure.family in families)


LMEASURE = lmeasure("cell")

SETS = {
    "lmeasure": tuple(LMEASURE.values()),
    "lmeasure-axon": tuple(lmeasure("axon").values()),
    "lmeasure-dendrite": tuple(lmeasure("dendrite").values()),
    "ghani": (
        *(f"soma_{name}" for name in ("perimeter", "area", "aspect_ratio", "compactness", "form_factor", "roundness")),
        *_ghani_arbor("axon", 100, "sholl100_length_density", "sholl100_node_density"),
        *_ghani_arbor("dendrite", 50, "tree_count", "mean_tree_length"),
        "soma_relative_depth",
    ),
    "defelipe": _of_families(
        *("Counts and lengths", "Soma", "Segments", "Segments by order", "Convex hulls", "Sholl"),
        *("Fractal dimension", "Vertices", "Branch angles", "Fan-in"),
    ),
    "expert": _of_families("Column and layer", "Shape and direction", "Axon against dendrites"),
}
