import ast
import re
import subprocess
import sys

import pytest

from petilla import ROOT
from queries.statements import statements

OURS = {"app", "pages", "petilla", "queries", "analytics", "data"}
FORBIDDEN = {
    "app.py": {"queries", "analytics", "data", "duckdb"},
    "pages": {"app", "duckdb"},
    "petilla": {"app", "pages", "duckdb"},
    "petilla/charts": {"streamlit"},
    "queries": OURS - {"queries"} | {"streamlit"},
    "data": OURS - {"data"} | {"streamlit", "duckdb"},
    "analytics": OURS - {"analytics"} | {"streamlit", "duckdb", "pathlib"},
}


def sources(part):
    return [ROOT / part] if part.endswith(".py") else sorted((ROOT / part).rglob("*.py"))


def imported(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.module.split(".")[0]


@pytest.mark.parametrize("part", FORBIDDEN)
def test_imports_go_one_way(part):
    assert [
        (str(path.relative_to(ROOT)), name)
        for path in sources(part)
        for name in imported(path)
        if name in FORBIDDEN[part]
    ] == []


def test_every_named_statement_is_used():
    code = "".join(path.read_text() for part in FORBIDDEN for path in sources(part))
    topics = [path.stem for path in (ROOT / "queries" / "sql").glob("*.sql")]
    built = set(re.findall(r'f"(\w+)\.\{', code))
    named = [
        f"{topic}.{name}"
        for topic in topics
        if topic not in built and f'statements("{topic}")' not in code
        for name in statements(topic)
    ]
    assert [name for name in named if f'"{name}"' not in code] == []


def test_help_loads_no_heavy_library():
    script = "import sys, petilla.cli; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True, check=True).stdout
    assert set(loaded.split()).isdisjoint({"polars", "duckdb", "numpy", "streamlit", "altair"})
