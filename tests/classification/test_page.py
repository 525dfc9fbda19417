"""The Classification page in a real browser."""

import shutil

from tests.browser import serving, settle, visit


def test_the_page_shows_the_grid_opens_mistakes_and_types_cells(cli, gardener, page):
    other = shutil.copy(gardener, gardener.with_name("other.duckdb"))
    options = ("--target", "F5", "--using", "lmeasure-axon")
    cli.table("classify", gardener, *options, "--model", "nb,j48", "--selection", "all", "--folds", 3)
    cli.table("predict", gardener, "--trained-on", other, *options)
    with serving(gardener) as server:
        text = visit(page, f"{server.url}/classification")
        assert "The grid" in text and "optimistic" in text
        for tab, expected in (("Trees and rules", "axon_"), ("Against the raters", "one more rater")):
            page.get_by_role("tab", name=tab).click()
            page.get_by_role("tabpanel", name=tab).get_by_text(expected).first.wait_for()

        page.get_by_text("Type this study's cells").click()
        page.get_by_text("The measures that decided").wait_for()
        settle(page)
        assert page.locator("section button img").count() == 5

        visit(page, f"{server.url}/classification?tab=Mistakes")
        page.locator("text[aria-label^='Predicted: common basket; Label: common type']").click()
        page.get_by_text("Labelled common type, predicted common basket").wait_for()
        settle(page)
        page.locator("section button:has(img)").first.click()
        page.wait_for_url("**/cells?*cell=*")
