"""`morphometrics.py navis|neurom FILE…` prints the seconds that the peer takes for the files, once it is warm."""

import sys
import time

RADII = list(range(20, 1201, 20))
FEATURES = (
    *("total_length", "total_area", "total_volume", "number_of_sections", "number_of_bifurcations"),
    *("number_of_leaves", "section_lengths", "section_branch_orders", "section_tortuosity", "section_path_distances"),
    *("section_radial_distances", "local_bifurcation_angles", "remote_bifurcation_angles", "partition_asymmetry"),
    "total_height",
)


def with_navis(file: str) -> None:
    import navis

    cell = navis.read_swc(file)
    navis.segment_analysis(cell)
    navis.sholl_analysis(cell, radii=RADII, center="root")


def with_neurom(file: str) -> None:
    import morphio
    import neurom

    morphio.set_maximum_warnings(0)
    cell = neurom.load_morphology(file)
    for feature in FEATURES:
        neurom.get(feature, cell)
    neurom.get("sholl_frequency", cell, step_size=20)


if __name__ == "__main__":
    work, files = {"navis": with_navis, "neurom": with_neurom}[sys.argv[1]], sys.argv[2:]
    work(files[0])
    start = time.perf_counter()
    for file in files:
        work(file)
    print(time.perf_counter() - start)
