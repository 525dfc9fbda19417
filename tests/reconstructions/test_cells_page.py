import io

import polars as pl
from PIL import Image
from playwright.sync_api import expect

from petilla.studies import open_study
from queries.statements import append
from tests.browser import serving, settle, visit


def test_from_the_gallery_to_a_cell_and_back(cli, page, tmp_path, small_swc):
    study = tmp_path / "s.duckdb"
    (tmp_path / "traced.swc").write_text(small_swc)
    (tmp_path / "votes.csv").write_text(
        "cell,rater,type\ntraced,a,<b>basket\ntraced,b,<b>basket\nscan,a,x\nrated,a,x\n"
    )
    cli.table("import", "ratings", study, tmp_path / "votes.csv")
    cli.table("import", "morphologies", study, tmp_path / "traced.swc")
    scan = io.BytesIO()
    Image.new("L", (60, 40)).save(scan, "JPEG")
    row = {"cell": "scan", "file": "scan.jpg", "content": scan.getvalue(), "import_id": "test"}
    open_study(study).write(append("bulk.images", pl.DataFrame([row])))

    with serving(study) as server:
        assert "3 cells: 1 reconstructed, 1 scanned" in visit(page, f"{server.url}/cells")
        expect(page.locator("button img[src^='data:image/png']")).to_have_count(2)
        page.get_by_role("textbox", name="Search").fill("BASKET")
        page.keyboard.press("Enter")
        expect(page.locator("button img")).to_have_count(1, timeout=60_000)
        page.locator("button img").click()
        page.get_by_text("<b>basket 2").wait_for()
        settle(page)

        canvas = page.get_by_role("img", name="Drawing of the cell")
        seen = {canvas.screenshot()}
        for button in ("3D", "Zoom in", "Grid"):
            page.get_by_role("button", name=button, exact=True).click()
            seen.add(canvas.screenshot())
        canvas.drag_to(canvas, target_position={"x": 50, "y": 50})
        assert len(seen | {canvas.screenshot()}) == 5

        page.get_by_role("tab", name="Orientation").click()
        page.get_by_label("Turn (degrees anticlockwise)").fill("180")
        page.get_by_role("button", name="Apply and measure again").click()
        settle(page)
        assert cli.sql(study, "select turn from reconstructions") == [(180,)]
        page.get_by_role("button", name="Gallery").click()
        expect(page.get_by_role("textbox", name="Search")).to_have_value("BASKET", timeout=60_000)

        assert "no reconstruction and no scanned drawing" in visit(page, f"{server.url}/cells?cell=rated")
        visit(page, f"{server.url}/cells?cell=scan")
        expect(canvas).to_be_visible()
        assert "no cell called 'nobody'" in visit(page, f"{server.url}/cells?cell=nobody")

        visit(page, f"{server.url}/cells?cell=traced")
        page.get_by_role("link", name="Cells like this one").click()
        page.get_by_text("Map of the study").wait_for()
