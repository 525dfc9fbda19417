import base64
import re
import zipfile

import pytest

from data.demo import demo_files
from petilla.analyses import ANALYSES

AWKWARD = "cell,rater,type,comment\n007,=cmd(),None,@x\n007,B,NA,\n+1a,B,{=1+1},\n+1a,C,None,\n"


def test_the_demo_follows_its_seed():
    first, again, other = (next(demo_files(seed)) for seed in (1, 1, 2))
    assert first == again != other


def test_the_demo_is_sound_and_runs_every_analysis(cli, demo):
    assert {name for (name,) in cli.sql(demo, "select analysis from runs")} == set(ANALYSES) - {"prediction"}
    assert cli.sql(demo, "select bool_and(is_simulated), count(*) from imports") == [(True, 4)]
    assert cli.sql(demo, "select (select count(*) from cell_flags), count(*) from recording_flags") == [(0, 0)]


def test_an_example_never_mixes_with_other_data(cli, tmp_path, written):
    cli.table("import", "cells", tmp_path / "s.duckdb", written("c.csv", "cell\n1\n"))
    assert "already holds other data" in cli.refusal("example", "demo", tmp_path / "s.duckdb")


def test_the_report_is_whole_offline_marked_and_under_pseudonyms(cli, demo, tmp_path):
    assert cli("report", demo, tmp_path / "r.html").status == 0
    html = (tmp_path / "r.html").read_text()
    assert all(link.startswith(("data:", "#")) for link in re.findall(r'(?:src|href)="([^"]*)', html))
    figures = [base64.b64decode(data).decode() for data in re.findall(r'<img src="[^,]*,([^"]*)', html)]
    assert len(figures) > 10 and all("Simulated data" in figure for figure in figures)
    assert "Fleiss" in html and "holds simulated data" in html
    assert html.count("<li>DeFelipe") == 1 and "Click" not in html
    assert "Does the axon stay" in html and "48 cells with y towards the pia at 1 µm per unit" in html
    assert all(int(re.search(r'width="(\d+)', figure)[1]) > 400 for figure in figures if "Hits against k" in figure)
    assert not re.search(r"simulated \d\d", html + "".join(figures))


def test_the_report_tells_only_of_current_runs_and_keeps_text_as_text(cli, tmp_path, written):
    study, report = tmp_path / "s.duckdb", tmp_path / "r.html"
    cli.table("import", "ratings", study, written("r.csv", "cell,A,B\n1,<script>,<script>\n2,y,y\n3,y,<script>\n"))
    assert "no current results" in cli.refusal("report", study, report)
    cli.table("consensus", study)
    cli.table("import", "ratings", study, written("more.csv", "cell,C\n1,y\n"))
    cli.table("agreement", study)
    assert cli("report", study, report).status == 0
    html = report.read_text()
    assert "&lt;script&gt;" in html and "<script" not in html and "Fleiss" in html and "Dawid" not in html


def test_the_demo_comes_back_from_its_export_with_the_same_results(cli, demo, tmp_path):
    again = tmp_path / "again.duckdb"
    assert cli("export", demo, tmp_path / "out").status == 0
    assert all("is_simulated" in file.open().readline() for file in (tmp_path / "out").rglob("*.csv"))
    assert "simulated 01" not in "".join(file.read_text() for file in (tmp_path / "out").rglob("*.csv"))
    cli.table("import", "export", again, tmp_path / "out")
    for table in (
        "vote_counts",
        "cell_attributes",
        "measurements",
        "measures",
        "(select * exclude (import_id) from sweeps)",
    ):
        digest = f"select count(*), sum(hash(row))::text from {table} as row"
        assert cli.sql(again, digest) == cli.sql(demo, digest)
    for command in (("classify", "--target", "F5", "--folds", 3), ("neighbours", "--target", "F5"), ("agreement",)):
        before, after = (cli.table(command[0], study, *command[1:]) for study in (demo, again))
        assert after.rows() == [pytest.approx(row) for row in before.rows()]
    assert cli.sql(again, "select bool_and(is_simulated) from imports") == [(True,)]


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "parquet"])
def test_awkward_text_survives_the_ordinary_importer_and_is_no_formula(cli, tmp_path, written, suffix):
    study, again, out = tmp_path / "s.duckdb", tmp_path / "again.duckdb", tmp_path / "out"
    cli.table("import", "ratings", study, written("r.csv", AWKWARD), "--finished-only")
    assert cli("export", study, out, "--format", suffix, "--names").status == 0
    cli.table("import", "ratings", again, out / f"ratings.{suffix}", "--scheme", out / "scheme.toml")
    for query in ("from ratings order by all", "select rater, is_included from raters order by all"):
        assert cli.sql(again, query) == cli.sql(study, query)
    if suffix == "xlsx":
        assert b"<f" not in zipfile.ZipFile(out / "ratings.xlsx").read("xl/worksheets/sheet1.xml")
    elif suffix == "csv":
        assert not re.search(r'(^|,)"?[=+@]', (out / "ratings.csv").read_text(), re.MULTILINE)
    assert "not an empty folder" in cli.refusal("export", study, out)
