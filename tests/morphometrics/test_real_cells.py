"""Real reconstructions against NeuroM, and against the reference lengths."""

import zipfile

import morphio
import neurom
import numpy as np
import polars as pl
import pytest

from analytics.morphometrics.context import placement
from analytics.tree import Tree
from data.morphology.swc import read_swc
from tests.morphometrics.cells import measured

CELLS = 50
NEURITES = {"axon": neurom.AXON, "dendrite": neurom.BASAL_DENDRITE, "cell": neurom.ANY_NEURITE}
RADII = list(range(20, 401, 20))


def is_plain(cell):
    """NeuroM gives a whole tree the type of its root, so only cells whose trees keep one type are alike."""
    below = cell.kind[cell.parent[1:]]
    return set(cell.kind) == {1, 2, 3} and ((below == 1) | (below == cell.kind[1:])).all()


@pytest.fixture(scope="module")
def pairs(real_data):
    """The smallest plain cells of the gardener study: NeuroM is slow."""
    found = []
    morphio.set_maximum_warnings(0)
    with zipfile.ZipFile(real_data / "gardener" / "reconstructions.zip") as archive:
        for entry in sorted(archive.infolist(), key=lambda entry: entry.file_size):
            if len(found) < CELLS and entry.filename.endswith(".swc"):
                content = archive.read(entry)
                if is_plain(cell := Tree(*read_swc(content)[:4])):
                    found.append((measured(cell), neurom.load_morphology(content.decode("latin-1"), reader="swc")))
    assert len(found) == CELLS
    return found


def neurom_measures(cell, neurite):
    def get(feature, **options):
        return np.array(neurom.get(feature, cell, neurite_type=neurite, **options), dtype=float)

    lengths, orders = get("section_lengths"), get("section_branch_orders")
    values = {
        "total_length": lengths.sum(),
        "tree_count": get("number_of_neurites"),
        "node_count": get("number_of_forking_points"),
        "ending_count": get("number_of_leaves"),
        "segment_count": len(lengths),
        "max_branch_order": orders.max(),
        "segment_length_mean": lengths.mean(),
        "segment_length_median": np.median(lengths),
        "segment_length_sd": lengths.std(ddof=1),
        "terminal_length_mean": get("section_term_lengths").mean(),
        **{f"length_order_{order + 1}": lengths[orders == order].sum() for order in range(12)},
        "max_path_distance": get("terminal_path_lengths").max(),
        "segment_tortuosity_mean": get("section_tortuosity")[lengths > 0].mean(),
        "full_width": get("total_width"),
        "full_height": get("total_height"),
        "full_depth": get("total_depth"),
    }
    if values["node_count"]:
        values |= {
            "partition_asymmetry": get("partition_asymmetry", method="uylings").mean(),
            "local_daughter_angle_mean": np.degrees(get("local_bifurcation_angles")).mean(),
            "planar_daughter_angle_mean": np.degrees(get("remote_bifurcation_angles")).mean(),
        }
    return {name: float(value) for name, value in values.items()}


@pytest.mark.parametrize("part", NEURITES)
def test_agrees_with_neurom(pairs, part):
    for ours, cell in pairs:
        theirs = neurom_measures(cell, NEURITES[part])
        assert {name: ours[f"{part}_{name}"] for name in theirs} == pytest.approx(theirs, rel=1e-4)


def test_sholl_agrees_with_neurom(pairs):
    for ours, cell in pairs:
        theirs = neurom.get("sholl_crossings", cell, center=cell.soma.center, radii=RADII)
        assert [ours[f"cell_sholl_crossings_{radius}"] for radius in RADII] == theirs


def test_lengths_of_awkward_files(real_data, reference):
    rows = pl.read_csv(reference / "cable-lengths.csv").filter(pl.col("file").str.ends_with(".swc")).fill_null(np.nan)
    assert rows.height >= 5
    for row in rows.to_dicts():
        ours = measured(Tree(*read_swc((real_data / "awkward" / row.pop("file")).read_bytes())[:4]))
        assert {name: ours[name] for name in row} == pytest.approx(row, abs=0.051, nan_ok=True)


def test_depth_from_the_patchseq_table(real_data):
    table = pl.read_csv(real_data / "patchseq" / "m1_patchseq_meta_data.csv", separator="\t", infer_schema=False)
    row = table.row(0, named=True)
    given = placement(row)
    assert (given.soma_depth, given.cortical_thickness) == (
        float(row["Soma depth (µm)"]),
        float(row["Cortical thickness (µm)"]),
    )
