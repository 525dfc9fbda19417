import itertools
import zipfile

import numpy as np
import polars as pl
import pytest

from analytics.topology.comparison import chance_hits, standardised, with_reasons
from analytics.topology.diagrams import diagram
from analytics.topology.nearest import VectorIndex
from analytics.topology.profiles import shape_measures
from analytics.topology.shape import shape_vectors
from analytics.topology.vectors import paper_grid, persistence_vector
from analytics.tree import Tree
from data.morphology.swc import read_swc
from tests.browser import serving, settle, visit

STRETCHES = {"tall": (0.3, 3, 0.3), "wide": (3, 0.3, 0.3)}


def swc(tree):
    rows = zip(tree.kind, *tree.xyz.T, tree.parent, strict=True)
    return "".join(f"{n} {k} {x} {y} {z} 1 {p + 1 if p >= 0 else -1}\n" for n, (k, x, y, z, p) in enumerate(rows, 1))


@pytest.fixture(scope="module")
def shapes(cli, random_tree, tmp_path_factory):
    """Four tall cells, four wide ones, a copy of the first, a class of one, and a stub with no axon."""
    folder = tmp_path_factory.mktemp("shapes")
    files = {
        f"{kind}/{kind}{n}": swc(random_tree(seed, 400, STRETCHES[kind]))
        for seed, (kind, n) in enumerate(itertools.product(STRETCHES, range(4)))
    }
    files |= {"tall/twin": "# saved again\n" + files["tall/tall0"], "odd/odd": swc(random_tree(99))}
    files |= {"wide/stub": "1 1 0 0 0 5 -1\n2 3 0 5 0 1 1\n3 3 0 50 0 1 2\n"}
    for name, text in files.items():
        (folder / "cells" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "cells" / f"{name}.swc").write_text(text)
    cli.table("import", "morphologies", folder / "s.duckdb", folder / "cells", "--folder-label", "type", "--jobs", 1)
    return folder / "s.duckdb"


@pytest.fixture(scope="module")
def medulla(cli, real_data, built_once):
    arguments = [real_data / "medulla" / "reconstructions.zip", "--folder-label", "type", "--up", "z", "--jobs", 1]
    return built_once("medulla", lambda path: cli.table("import", "morphologies", path, *arguments))


def hits(cli, study, *options):
    return cli.table("neighbours", study, "--target", "type", "--jobs", 1, *options)


def test_medulla_gives_the_papers_hits_and_shape_beats_them(cli, medulla):
    table = hits(cli, medulla, "--metric", "persistence-vector")
    assert table.columns == ["metric", "k", "hits", "cells"]
    assert table["cells"].to_list() == [346] * 5
    assert table["hits"].to_list() == pytest.approx([166, 200, 221, 238, 245], abs=10)
    assert hits(cli, medulla, "--metric", "wasserstein")["hits"].to_list() == [121, 146, 158, 173, 186]
    assert hits(cli, medulla)["hits"][0] >= 285
    assert hits(cli, medulla, "--registered")["hits"][0] >= 311


def test_shape_beats_the_persistence_vector_on_markram(real_data):
    cells = pl.read_csv(real_data / "markram" / "cells.csv")
    with zipfile.ZipFile(real_data / "markram" / "reconstructions.zip") as archive:
        trees = [Tree(*read_swc(archive.read(f"{cell}.CNG.swc"))[:4]) for cell in cells["cell"]]
    diagrams, types = [diagram(tree) for tree in trees], cells["type"].to_numpy()
    grid = paper_grid(max(pairs.max() for pairs in diagrams))

    def first_hits(vectors):
        return (types[VectorIndex(vectors, 1).nearest(np.arange(len(types)), 1).neighbour[:, 0]] == types).sum()

    shape = shape_vectors(np.array([shape_measures(tree) for tree in trees]), registered=False)
    assert first_hits(shape) > first_hits(np.array([persistence_vector(pairs, grid) for pairs in diagrams]))


def test_every_metric_is_tested_on_the_same_cells(cli, shapes):
    table = hits(cli, shapes, "--metric", "all", "--arbor", "axon", "--function", "geodesic")
    assert table.height == 24 * 5
    assert set(table["cells"]) == {8}
    assert table.filter(metric="shape")["hits"].to_list() == [8] * 5
    left_out = "select cell, reason from neighbour_cells where reason is not null and run = (select max(run) from runs)"
    assert dict(cli.sql(shapes, left_out)) == {
        "odd": "alone in its class",
        "stub": "no such arbor",
        "twin": "a copy of another cell's tracing",
    }


@pytest.mark.parametrize("name", ["Length", "total_length", "cell_total_length"])
def test_one_quantity_alone_is_its_absolute_difference(cli, shapes, name):
    assert set(hits(cli, shapes, "--metric", f"lmeasure:{name}")["metric"]) == {f"lmeasure:{name}"}
    lengths = dict(cli.sql(shapes, "select cell, value from measurements where measure = 'cell_total_length'"))
    found = cli.sql(shapes, "select cell, neighbour, distance from neighbours where run = (select max(run) from runs)")
    assert found
    assert [row[2] for row in found] == pytest.approx([abs(lengths[a] - lengths[b]) for a, b, _ in found])


def test_an_undefined_quantity_is_a_miss_and_is_reported(cli, shapes):
    outcome = cli("neighbours", shapes, "--target", "type", "--metric", "lmeasure:Partition_asymmetry")
    assert "counted as misses: lmeasure:Partition_asymmetry for 1 cell" in outcome.messages


def test_ties_do_not_follow_the_order_of_names(cli, shapes):
    first = {hits(cli, shapes, "--metric", "lmeasure:Diameter", "--seed", seed)["hits"].sum() for seed in range(3)}
    assert len(first) > 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--metric", "nblast"], "Choose from: shape, persistence-vector"),
        (["--metric", "lmeasure:girth"], "Choose from: N_bifs"),
        (["--classes", "tall,odd"], "two classes of type"),
    ],
)
def test_refusals(cli, shapes, options, message):
    assert message in cli.refusal("neighbours", shapes, "--target", "type", *options)


@pytest.mark.parametrize("metric", ["shape", "persistence-vector", "lmeasure"])
def test_a_file_finds_its_own_cell_and_then_that_cells_neighbours(cli, shapes, metric):
    file = shapes.parent / "cells" / "wide" / "wide2.swc"
    by_file = cli.table("similar", shapes, "--file", file, "--metric", metric, "-k", 4)
    by_name = cli.table("similar", shapes, "wide2", "--metric", metric, "-k", 3)
    assert by_file["cell"].to_list() == ["wide2", *by_name["cell"]]
    assert by_file["distance"].to_list() == pytest.approx([0, *by_name["distance"]], abs=1e-6)


def test_diagram_command(cli, shapes):
    assert cli.table("diagram", shapes, "stub").rows() == [(50, 0, 50)]
    assert "no reconstruction of cell stub with an axon" in cli.refusal("similar", shapes, "stub", "--arbor", "axon")


def test_chance_equals_enumeration():
    classes = np.array([0, 0, 0, 1, 1, 2, 2])
    expected = [
        sum(
            np.mean([own in drawn for drawn in itertools.combinations(np.delete(classes, cell), k)])
            for cell, own in enumerate(classes)
        )
        for k in range(1, 7)
    ]
    assert chance_hits(classes, 6) == pytest.approx(expected)


def test_scaling_uses_the_population_deviation_and_ignores_constants():
    values = np.array([[1, 0.1, np.nan], [3, 0.1, np.nan], [np.nan, 0.1, np.nan]])
    assert standardised(values, values).tolist() == [[-1, 0, 0], [1, 0, 0], [0, 0, 0]]


def test_a_copy_stands_in_for_an_unlabelled_original():
    cells = pl.DataFrame(
        {"cell": list("abc"), "label": [None, "x", "x"], "has_arbor": True, "copy_group": [1, 1, None]}
    )
    assert with_reasons(cells)["reason"].to_list() == ["no label", None, None]


def test_page_compares_metrics_and_looks_up_an_upload(cli, shapes, page):
    hits(cli, shapes)
    with serving(shapes) as server:
        assert "the nearest neighbour has the same type" in visit(page, f"{server.url}/similarity")
        assert "Barcode" in visit(page, f"{server.url}/similarity?tab=Persistence")
        assert "Map of the study" in visit(page, f"{server.url}/similarity?tab=Cells+like+this+one")
        page.get_by_text("Or upload one").click()
        page.locator("input[type=file]").set_input_files(shapes.parent / "cells" / "wide" / "wide2.swc")
        page.get_by_text("Uploaded cell").wait_for()
        page.get_by_text("wide · 0", exact=True).wait_for()
        settle(page)
