import pytest

from petilla import runs
from petilla.studies import open_study
from petilla.summaries import summary_of
from tests.browser import serving, settle, visit

TABS = {
    "Coefficients": "10,000 random experiments",
    "Merges": "What the search proposes",
    "Raters": "12,383 sets of raters",
    "Pairs": "Defined for 861 of 861 pairs",
    "Consensus": "departs from the majority on",
    "Planning": "cells would give pi to within",
    "What if": "0.288",
}


def test_a_lab_head_reads_the_page_tries_a_merge_and_opens_a_disputed_cell(cli, gardener_ratings, page):
    for command in ("agreement", "consensus"):
        cli.table(command, gardener_ratings)
    with serving(gardener_ratings) as server:
        text = visit(page, f"{server.url}/agreement")
        for words in ("agrees most on F4", "“chandelier”", "common type + common basket", "stand apart: 33"):
            assert words in text
        for tab, words in TABS.items():
            page.get_by_role("tab", name=tab).click()
            page.get_by_test_id("stMain").get_by_text(words).first.wait_for()
            settle(page)

        for category in ("common type", "common basket"):
            page.get_by_role("combobox", name="Merge categories").fill(category)
            page.get_by_role("option", name=category, exact=True).click()
            settle(page)
        page.get_by_test_id("stMetric").get_by_text("0.333").wait_for()
        page.keyboard.press("Escape")

        page.get_by_role("tab", name="Disputed cells").click()
        settle(page)
        page.locator("[aria-label*='Cell: 287']").first.click()
        page.wait_for_url("**/cells?*cell=287*")


@pytest.mark.parametrize("analysis", ["agreement", "consensus"])
@pytest.mark.parametrize(
    "answers", ["a,a\n2,a,a", "a,b\n2,c,", "a,b\n2,b,b\n3,c,c"], ids=["unanimous", "one shared cell", "tiny"]
)
def test_summaries_hold_for_the_smallest_panels(cli, tmp_path, analysis, answers):
    study, ratings = tmp_path / "study.duckdb", tmp_path / "ratings.csv"
    ratings.write_text(f"cell,ann,bo\n1,{answers}")
    cli.table("import", "ratings", study, ratings, "--feature", "type")
    printed = cli.table(analysis, study)
    (run,), summary = runs.stored(open_study(study)), summary_of(analysis)
    assert summary.table(run).rows() == printed.rows()
    assert not {"nan", "None"} & set(f"{summary.finding(run)} {summary.methods(run)}".split())
    assert all(figure.chart.to_dict() for figure in summary.figures(run))
