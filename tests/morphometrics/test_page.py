"""The Morphometrics page and what it computes, on a small study whose answers are known."""

import pytest

from analytics.errors import AnalysisError
from petilla.charts import cell_diagrams
from petilla.exploring import morphometrics
from petilla.studies import open_study
from tests.browser import serving, settle, visit
from tests.morphometrics.cells import PAPER, tree

LONG, SHORT = "**long**", "short"
AXONS = {"a": (LONG, 300), "b": (LONG, 400), "c": (LONG, 500), "d": (SHORT, 100), "e": (SHORT, 150), "f": (SHORT, 0)}


@pytest.fixture(scope="module")
def path(cli, tmp_path_factory):
    folder = tmp_path_factory.mktemp("cells")
    for cell, (_, length) in AXONS.items():
        axon = f"4 2 0 -10 0 0.5 1\n5 2 0 {-10 - length} 0 0.5 4\n" if length else ""
        (folder / f"{cell}.swc").write_text("1 1 0 0 0 5 -1\n2 3 0 10 0 1 1\n3 3 0 60 0 1 2\n" + axon)
    rows = "".join(f"{cell},{kind},120\n" for cell, (kind, _) in AXONS.items())
    (folder / "cells.csv").write_text("cell,type,Layer thickness (µm)\n" + rows, encoding="utf-8")
    study = folder / "study.duckdb"
    cli.table("import", "morphologies", study, *folder.glob("*.swc"), "--jobs", 1)
    cli.table("import", "cells", study, folder / "cells.csv")
    return study


@pytest.fixture(scope="module")
def study(path):
    return open_study(path)


def test_a_measure_by_type(study):
    compared = morphometrics.by_type(study, "morphometrics", "axon_total_length", "type")
    assert compared.summary.select("type", "cells", "median").rows() == [(LONG, 3, 400), (SHORT, 2, 125)]
    assert (compared.undefined, compared.about["undefined"]) == (1, "the cell has no axon")


def test_layers_that_arrive_after_the_cells_are_measured(study):
    values = morphometrics.by_type(study, "expert", "axon_outside_layer_share", None).values
    assert values.filter(cell="d")["value"].item() == pytest.approx(0.5)


def test_separation(study):
    separation = morphometrics.separate(study, "lmeasure-axon", "type", (SHORT, LONG))
    length = separation.ranking.filter(measure="axon_total_length").row(0, named=True)
    assert (length["auc"], length["median_first"], length["median_second"]) == (0, 125, 400)
    assert separation.best.height == 1  # all that varies is the axon's length


def test_a_copy_counts_once_in_a_separation_and_cells_without_a_type_are_counted(cli, path, tmp_path, written):
    study, tracings = tmp_path / "s.duckdb", list(path.parent.glob("*.swc"))
    cli.table("import", "morphologies", study, *tracings, written("z.swc", (path.parent / "a.swc").read_text()))
    cli.table("import", "cells", study, written("c.csv", "cell,type\na,L\nz,L\nb,L\nd,S\ne,S\n"))
    separation = morphometrics.separate(open_study(study), "lmeasure-axon", "type", ("L", "S"))
    assert (separation.sizes, separation.copies) == ((2, 2), 1)
    assert separation.ranking.filter(measure="axon_total_length")["median_first"].item() == 350
    assert morphometrics.by_type(open_study(study), "morphometrics", "axon_total_length", "type").unlabelled == 2


def test_profiles(study):
    curves, maps, _ = morphometrics.profiles(study, "type", "axon")
    assert curves.filter(type=SHORT, radius=120).select("cells", "crossings", "standard_error").row(0) == (2, 0.5, 0.5)
    tiles = maps.filter(type=LONG)
    areas = 2 * (tiles["right"] - tiles["left"]) * (tiles["top"] - tiles["bottom"]) / 100**2
    assert (tiles["density"] * areas).sum() == pytest.approx(100)


def test_a_target_without_measured_cells(gardener_ratings):
    with pytest.raises(AnalysisError, match="None of the cells"):
        morphometrics.typed_cells(open_study(gardener_ratings), "morphometrics", "F5")


@pytest.mark.parametrize(
    "draw", [cell_diagrams.sholl_figure, cell_diagrams.dendrogram_figure, cell_diagrams.fan_in_figure]
)
def test_a_cells_charts(draw):
    assert '"domain": ["axon", "dendrite"]' in draw(PAPER).chart.to_json(indent=None)
    assert draw(tree((1, 0, 0, 0, 5, -1))).data.is_empty()


def test_in_a_browser(path, page):
    with serving(path) as server:
        text = visit(page, f"{server.url}/morphometrics")
        assert "highest in **long** (400 µm) and lowest in short (125 µm)" in text
        assert "No value for 1 cell: the cell has no axon" in text
        for tab, expected in {
            "Separate": "best separates",
            "Profiles": "density maps",
            "Definitions": "measures",
        }.items():
            page.get_by_role("tab", name=tab).click()
            page.get_by_role("tabpanel", name=tab).get_by_text(expected).first.wait_for()
            settle(page)
        page.get_by_role("tab", name="Compare").click()
        page.get_by_role("tabpanel", name="Compare").locator(".mark-symbol path").first.click()
        page.wait_for_url("**/cells?*cell=*")
