import contextlib
import io
import json
import os
import shutil
from pathlib import Path
from typing import NamedTuple

import polars as pl
import pytest
from filelock import FileLock
from hypothesis import settings

from petilla.cli import main
from queries import database
from tests import browser as browsing

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail a test that would be skipped")


def pytest_configure():
    """Each core has a worker already, so the threads of their libraries would only wait for each other."""
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")


def pytest_collection_modifyitems(items):
    """The files with a browser test go first, so that no worker is left alone with a slow one at the end."""
    slow = {item.path for item in items if "browser" in item.fixturenames}
    items.sort(key=lambda item: item.path not in slow)


@pytest.fixture(scope="session", autouse=True)
def _one_blank_study(tmp_path_factory):
    """The migrations run once in this process, and its hundreds of new studies are copies of the result."""
    database.create(blank := tmp_path_factory.mktemp("blank") / "blank.duckdb")

    def create(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(blank, path)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(database, "create", create)
        yield


def _fail_if_skipped(report, config):
    if report.skipped and config.getoption("--no-skips"):
        report.outcome, report.longrepr = "failed", f"Skipped, which --no-skips forbids: {report.longrepr}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    return _fail_if_skipped((yield), item.config)


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    return _fail_if_skipped((yield), collector.config)


class Outcome(NamedTuple):
    status: int
    output: str
    messages: str


class CommandLine:
    """Runs `petilla` in this process."""

    def __call__(self, *arguments):
        output, messages, status = io.StringIO(), io.StringIO(), 0
        with contextlib.redirect_stdout(output), contextlib.redirect_stderr(messages):
            try:
                main([str(argument) for argument in arguments])
            except SystemExit as stop:
                status = stop.code
        return Outcome(status, output.getvalue(), messages.getvalue())

    def table(self, *arguments):
        """The table that a command prints. The command must succeed."""
        outcome = self(*arguments, "--format", "json")
        assert outcome.status == 0, outcome.messages
        return pl.DataFrame(json.loads(outcome.output), infer_schema_length=None)

    def refusal(self, *arguments):
        """The message with which a command is refused."""
        outcome = self(*arguments)
        assert outcome.status in (1, 2) and outcome.output == "", outcome
        return outcome.messages

    def sql(self, study, query):
        return self.table("sql", study, query).rows()


@pytest.fixture(scope="session")
def cli():
    return CommandLine()


@pytest.fixture
def written(tmp_path):
    """`written(name, text)` saves a file for this test and gives its path."""

    def write(name, content):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture(scope="session")
def real_data():
    folder = os.environ.get("PETILLA_REFERENCE_DATA")
    if not folder:
        pytest.skip("PETILLA_REFERENCE_DATA is not set")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def reference(real_data):
    return real_data.parent / "reference"


@pytest.fixture(scope="session")
def built_once(tmp_path_factory):
    """`built_once(name, build)` gives a private copy of the study that `build(path)` makes once for all workers."""
    base = tmp_path_factory.getbasetemp()
    shared = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base

    def copy_of(name, build):
        original = shared / f"{name}.duckdb"
        with FileLock(shared / f"{name}.lock"):
            if not original.exists():
                draft = tmp_path_factory.mktemp("draft") / original.name
                build(draft)
                shutil.copy(draft, original)
        return Path(shutil.copy(original, tmp_path_factory.mktemp(name)))

    return copy_of


def _import_gardener_tables(cli, folder, path):
    cli.table("import", "ratings", path, folder / "annotations.csv", "--scheme", "gardener", "--finished-only")
    cli.table("import", "cells", path, folder / "metadata.csv", "--id", "neuron", "--alias", "neuromorpho.name")


@pytest.fixture(scope="module")
def gardener_ratings(cli, real_data, built_once):
    """The gardener study's ratings and cell table."""
    return built_once("panel", lambda path: _import_gardener_tables(cli, real_data / "gardener", path))


@pytest.fixture(scope="module")
def gardener(cli, real_data, built_once):
    """The gardener study with its 104 reconstructions, and no runs."""

    def build(path):
        _import_gardener_tables(cli, real_data / "gardener", path)
        cli.table("import", "morphologies", path, real_data / "gardener" / "reconstructions.zip")

    return built_once("gardener", build)


@pytest.fixture(scope="module")
def browser():
    if not browsing.chromium_path():
        pytest.skip("Chromium is not installed")
    with browsing.chromium() as opened:
        yield opened


@pytest.fixture
def page(browser):
    opened = browsing.new_page(browser)
    yield opened
    opened.context.close()
