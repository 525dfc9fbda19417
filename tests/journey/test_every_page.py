import shutil
import zipfile
from itertools import islice

import pytest

from app import PAGES
from data.demo import demo_files
from petilla.studies import open_study
from tests.browser import serving, settle, visit

HEADINGS = {"overview": "{}", "start": "Start a study"}


@pytest.fixture(scope="module")
def server(cli, demo, tmp_path_factory):
    folder = tmp_path_factory.mktemp("studies")
    shutil.copy(demo, folder / "everything.duckdb")
    open_study(folder / "empty.duckdb", create=True)
    (folder / "r.csv").write_text("cell,A,B\n1,x,x\n2,x,y\n3,y,y\n")
    cli.table("import", "ratings", folder / "ratings.duckdb", folder / "r.csv")
    with zipfile.ZipFile(folder / "cells.zip", "w") as archive:
        for name, text in islice(demo_files(0), 0, 8, 2):
            archive.writestr(name, text)
    cli.table("import", "morphologies", folder / "tracings.duckdb", folder / "cells.zip")
    for name in ("ratings", "tracings"):
        cli.table("analyse", folder / f"{name}.duckdb")
    with serving(env={"PETILLA_STUDIES": str(folder)}) as started:
        yield started


@pytest.mark.parametrize("study", ["empty", "ratings", "tracings", "everything"])
def test_every_page_shows_something_and_only_the_demo_is_marked(server, page, study):
    visit(page, f"{server.url}/sql?study={study}")
    for name, title, _ in (each for section in PAGES.values() for each in section):
        page.get_by_test_id("stSidebarNav").get_by_text(title, exact=True).click()
        page.get_by_role("heading", name=HEADINGS.get(name, title).format(study), level=1).wait_for()
        settle(page)
        text = page.get_by_test_id("stMain").inner_text()
        assert len(text) > 30 and page.get_by_test_id("stAlertContentError").all_inner_texts() == [], name
        assert ("holds simulated data" in text) == (study == "everything"), name
