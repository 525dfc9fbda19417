"""Petilla as installed from its wheel, away from the checkout and beside a user's own folder called `data`."""

import subprocess
import sys
import zipfile

from petilla import ROOT
from tests.browser import serving, visit


def test_the_wheel_has_one_top_level_name_and_works(tmp_path, page):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert {name.split("/")[0] for name in wheel.namelist() if "dist-info" not in name} == {"petilla"}
        assert [name for name in wheel.namelist() if "__pycache__" in name] == []
        wheel.extractall(tmp_path / "site")
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "__init__.py").write_text("raise SystemExit('the wrong data')")
    (tmp_path / "r.csv").write_text("cell,A,B\n1,x,x\n2,y,y\n3,x,y\n")
    (tmp_path / "site" / "petilla" / "_app" / "pages" / "overview.py").open("a").write('st.write("from the wheel")\n')
    options = {"cwd": tmp_path, "env": {"PYTHONPATH": str(tmp_path / "site")}}
    petilla = [sys.executable, "-m", "petilla"]
    subprocess.run([*petilla, "import", "ratings", "s.duckdb", "r.csv"], check=True, **options)
    with serving(command=[*petilla, "serve", "s.duckdb"], **options) as server:
        assert "from the wheel" in visit(page, server.url)
        page.get_by_role("button", name="Analyse the study").click()
        page.get_by_role("heading", name="Findings").wait_for()
