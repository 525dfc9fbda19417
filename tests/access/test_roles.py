"""Each role's limits, in a real browser, behind nginx with the configuration that the manual gives."""

import re
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect
from websockets.exceptions import ConnectionClosed

from benchmarks.raters import Rater
from petilla import ROOT
from tests.browser import free_port, serving, settle, visit
from tests.panels.studies import BASKET, MARTINOTTI, open_panel, rate_all

expect.set_options(timeout=60_000)
PAGES = [path.stem for path in (ROOT / "pages").glob("[a-z]*.py")]
RATERS = ("Adelheid", "Bartholomew", "Dagobert")


@contextmanager
def nginx(folder, port, backend):
    program = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
    if not program:
        pytest.skip("nginx is not installed")
    certificate = ["-keyout", folder / "privkey.pem", "-out", folder / "fullchain.pem", "-subj", "/CN=localhost"]
    subprocess.run(["openssl", "req", "-x509", "-nodes", *certificate], check=True, capture_output=True)
    site = re.search(r"```nginx\n(.*?)```", (ROOT / "docs" / "deployment.md").read_text(), re.DOTALL)[1]
    site = site.replace("listen 443", f"listen 127.0.0.1:{port}").replace("http://127.0.0.1:8501", backend)
    site = site.replace("/etc/letsencrypt/live/petilla.example.org", str(folder))
    scratch = "".join(f"{kind}_temp_path {folder};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/pid; events {{}} "
        f"http {{ access_log {folder}/access.log; {scratch}\n{site} }}"
    )
    process = subprocess.Popen([program, "-e", folder / "error.log", "-c", folder / "nginx.conf"])
    try:
        while True:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            assert process.poll() is None, (folder / "error.log").read_text()
            time.sleep(0.05)
        yield
    finally:
        process.terminate()
        process.wait()


class Lab:
    def __init__(self, cli, study, url, backend):
        self.cli, self.study, self.url, self.backend = cli, study, url, backend

    def link(self, name, role, url=None):
        return self.cli.table("invite", self.study.path, name, "--role", role, "--url", url or self.url)["link"][0]


@pytest.fixture(scope="module")
def lab(cli, tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("lab"), free_port()
    study, url = open_panel(folder, raters=RATERS), f"https://127.0.0.1:{port}"
    rate_all(study, "Bartholomew", lambda _: BASKET)
    with (
        (folder / "output").open("w") as output,
        serving(study.path, "--shared", "--url", url, stdout=output) as server,
        nginx(folder, port, server.url),
    ):
        yield Lab(cli, study, url, server.url)


@pytest.fixture
def page(browser):
    with browser.new_context(ignore_https_errors=True, viewport={"width": 1366, "height": 1000}) as context:
        context.set_default_timeout(120_000)
        yield context.new_page()


def offered(page):
    return {Path(link.get_attribute("href")).name for link in page.get_by_test_id("stSidebarNavLink").all()}


def test_nobody_sees_anything_without_signing_in(lab, page):
    for url in (lab.url, lab.backend):
        assert page.goto(f"{url}/cells?cell=secret0").status == 401
        assert "invitation link" in page.inner_text("body")


def test_the_printed_link_makes_an_organiser_who_can_revoke_and_sign_out(lab, page):
    folder = lab.study.path.parent
    link = re.search(r"https://\S+/join\S+", (folder / "output").read_text())[0]
    with Rater(lab.link("Cornelia", "rater", lab.backend)) as rater:
        visit(page, link)
        assert {"panel", "people", "imports", "sql"} <= offered(page)
        assert "key=" not in page.url and page.evaluate("document.cookie").count("petilla") == 0
        assert link.rpartition("=")[2] not in (folder / "access.log").read_text()
        visit(page, f"{lab.url}/people")
        page.get_by_role("combobox", name="Take a link back").click()
        page.get_by_role("option", name="Cornelia (rater)").click()
        page.get_by_role("button", name="Revoke").click()
        expect(page.get_by_text("Invited: 1 organiser.")).to_be_visible()
        with pytest.raises(ConnectionClosed):
            rater.click(BASKET)
    assert lab.cli.sql(lab.study.path, "from ratings where rater = 'Cornelia'") == []
    page.get_by_role("link", name="Sign out").click()
    expect(page.get_by_text("To sign in")).to_be_visible()


def test_a_viewer_browses_under_pseudonyms_and_changes_nothing(lab, page):
    received = []
    page.on("websocket", lambda link: link.on("framereceived", received.append))
    visit(page, lab.link("guest", "viewer"))
    before = lab.study.read("study.last_write").item()
    assert {"agreement", "sql", "export"} <= offered(page)
    assert not offered(page) & {"panel", "people", "imports", "start", "rate"}
    assert "Make links" not in visit(page, f"{lab.url}/people")
    assert "Compute" not in visit(page, f"{lab.url}/networks")

    visit(page, f"{lab.url}/sql")
    page.get_by_role("textbox", name="Query").fill("select distinct rater from ratings")
    page.get_by_role("button", name="Run").click()
    with page.expect_download() as download:
        page.get_by_text("CSV", exact=True).click()
    assert re.fullmatch(r"rater\n(R\d+\n)+", download.value.path().read_text())
    page.get_by_role("tab", name="Schema").click()
    expect(page.get_by_text("One row per current answer")).to_be_visible()
    settle(page)
    assert received and not any(name.encode() in frame for name in RATERS for frame in received)
    assert lab.study.read("study.last_write").item() == before


def test_no_page_sends_a_viewer_a_raters_name_or_writes(lab):
    rate_all(lab.study, "Dagobert", lambda showing: MARTINOTTI if showing.cell == "secret0" else BASKET)
    lab.cli.table("agreement", lab.study.path, "--jobs", 1)
    link, before = lab.link("guest", "viewer", lab.backend), lab.study.read("study.last_write").item()
    for name in PAGES:
        with Rater(link, name) as viewer:
            assert b"Sign out" in viewer.received and b"petilla_room" not in viewer.received
            assert not any(rater.encode() in viewer.received for rater in RATERS), name
    assert lab.study.read("study.last_write").item() == before


def test_a_rater_is_sent_only_their_own_queue_whatever_the_address(lab, page):
    hidden, received = (b"secret", b"hushed", b"Bartholomew", b"Agreement"), []
    page.on("websocket", lambda link: link.on("framereceived", received.append))
    page.goto(lab.link("Adelheid", "rater"))
    page.goto(f"{lab.url}/cells?cell=1&rater=x")
    expect(page.locator(".count")).to_have_text("Cell 1 · 0 of 4 finished")
    assert offered(page) == set()
    link = lab.link("Adelheid", "rater", lab.backend)
    for name in PAGES:
        with Rater(link, name) as rater:
            assert rater.form["answers"] == {}
            received.append(rater.received)
    assert not [word for word in hidden for frame in received if word in frame]
    assert lab.cli.table("revoke", lab.study.path, "adelheid").filter(name="Adelheid").is_empty()
