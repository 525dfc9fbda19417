import zipfile
from itertools import islice

import pytest

from data.demo import demo_files
from data.tables.kinds import TableKind, guess_kind
from data.tables.reading import read_table
from petilla import findings
from petilla.imports.uploads import Upload
from petilla.studies import open_study
from tests.browser import serving, settle, visit


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("gardener/annotations.csv", TableKind.ratings),
        ("gardener/metadata.csv", TableKind.cells),
        ("markram/cells.csv", TableKind.cells),
        ("panels/fleiss-1971.csv", TableKind.ratings),
        ("patchseq/m1_patchseq_meta_data.csv", TableKind.cells),
        ("patchseq/m1_patchseq_morph_features.csv", TableKind.measurements),
    ],
)
def test_real_tables_are_recognised(real_data, name, kind):
    assert guess_kind(read_table(name, (real_data / name).read_bytes())) is kind


def test_an_upload_is_sorted_and_stays_inside_its_folder():
    files = [(name, text.encode()) for name, text in islice(demo_files(0), 2)]
    upload = Upload(
        [*files, ("../../x.swc", b""), ("notes.docx", b""), ("votes.csv", b"cell,A,B\n1,x,x\n2,x,y\n3,y,y")]
    )
    assert upload.groups == {"morphologies": 2, "recordings": 1}
    assert [(table.path.name, table.kind) for table in upload.tables] == [("votes.csv", TableKind.ratings)]
    assert [name for name, _ in upload.problems] == ["notes.docx"]
    assert len(list(upload.folder.rglob("*.swc"))) == 2


def test_what_is_left_out_of_a_zip_is_said_and_prose_is_no_table(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.mkdir("a")
        for name, text in {"x.swc": "", "y.DAT": "", "notes.txt": "Cells of May\nSlice 2 was torn\n"}.items():
            archive.writestr(f"a/{name}", text)
    upload = Upload([("a.zip", (tmp_path / "a.zip").read_bytes()), ("types.txt", b"cell\ttype\nx\tbasket\n")])
    assert [name for name, _ in upload.problems] == ["a/y.DAT", "notes.txt"]
    assert [table.path.name for table in upload.tables] == ["types.txt"]


def test_from_an_empty_folder_to_a_downloaded_report(page, tmp_path, written, cli):
    with zipfile.ZipFile(tmp_path / "tracings.zip", "w") as archive:
        archive.writestr("broken.swc", "1 1 0 0 0 1 -1\n2 2 0 0 0 1 9\n")
        for name, text in islice(demo_files(0), 0, 12, 2):
            archive.writestr(name, text)
    votes = "Our panel\n\nCell;A;B;C\n" + "".join(
        f"sim-0{n};{'xy'[n % 2]};{'xy'[n % 2]};{'xy'[n > 3]}\n" for n in range(1, 7)
    )
    study = tmp_path / "studies" / "First try.duckdb"
    with serving(cwd=tmp_path) as server:
        assert "Try the demo" in visit(page, server.url)
        page.get_by_label("Name of the study").fill("First try")
        page.get_by_role("button", name="Create it").click()
        page.get_by_text("Files or ZIPs").wait_for()
        page.locator("input[type=file]").first.set_input_files([tmp_path / "tracings.zip", written("votes.csv", votes)])
        page.get_by_text("6 loaded, 1 refused.").wait_for()
        assert cli.sql(study, "select count(*) from cells") == [(0,)]
        page.get_by_role("button", name="Import 1 table and the reconstructions").click()
        page.get_by_role("link", name="Go to the Overview").click()
        page.get_by_text("6 cells, with ratings of 1 feature by 3 raters and 6 reconstructions").wait_for()
        page.get_by_role("button", name="Analyse the study").click()
        page.get_by_role("link", name="Download a report").click()
        page.get_by_role("button", name="Write the report").click()
        with page.expect_download() as download:
            page.get_by_role("button", name="Download First try.html").click()
        assert "Fleiss" in download.value.path().read_text()

        page.get_by_role("button", name="Export the tables").click()
        with page.expect_download() as download:
            page.get_by_role("button", name="Download First try csv.zip").click()
        download.value.save_as(tmp_path / "Again.zip")
        assert Upload([("Again.zip", (tmp_path / "Again.zip").read_bytes())]).is_export
        visit(page, f"{server.url}/start")
        page.get_by_text("Start from an export").click()
        page.locator("input[type=file]").set_input_files(tmp_path / "Again.zip")
        page.get_by_role("button", name="Make the study Again").click()
        page.get_by_text("6 cells, with ratings of 1 feature by 3 raters and 6 reconstructions").wait_for()

        visit(page, f"{server.url}/agreement?study=First+try")
        for suffix, start in (("SVG", b"<svg"), ("PNG", b"\x89PNG")):
            with page.expect_download() as download:
                page.get_by_test_id("stDownloadButton").get_by_text(suffix).first.click()
            assert download.value.path().read_bytes().startswith(start)

        visit(page, f"{server.url}/imports?study=First+try")
        page.get_by_text("Uploaded reconstructions, 6 cells").wait_for()
        page.get_by_role("button", name="Undo").first.click()
        page.get_by_role("button", name="Undo this import").click()
        page.get_by_text("Uploaded reconstructions, 6 cells").wait_for(state="detached")
        settle(page)
        assert cli.sql(study, "select count(*) from reconstructions") == [(0,)]


def test_the_overview_notices_that_files_and_rows_did_not_meet(cli, tmp_path, written):
    def advice():
        study = open_study(path)
        return " ".join(step.advice for step in findings.next_steps(study, findings.contents(study)))

    path, table = tmp_path / "s.duckdb", written("c.csv", "cell,file\n1,a\n2,b\n")
    cli.table("import", "morphologies", path, written("a.swc", "1 1 0 0 0 5 -1\n2 2 0 5 0 1 1\n3 2 0 9 0 1 2\n"))
    cli.table("import", "cells", path, table)
    assert "Match 1 cell found only in files to 2 found only in tables" in advice()
    cli.table("import", "cells", path, table, "--alias", "file")
    assert "Match" not in advice()
