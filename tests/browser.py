"""A real dashboard on loopback, and a real browser to look at it."""

import os
import shutil
import socket
import subprocess
import time
import urllib.request
from contextlib import contextmanager
from typing import NamedTuple

from petilla.work.jobs import command_line

_QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


class Server(NamedTuple):
    url: str
    process: subprocess.Popen


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def serving(*arguments, command=None, env=None, port=None, base="", **options):
    """`petilla serve ARGUMENTS`, once it answers."""
    port = port or free_port()
    settings = {"STREAMLIT_SERVER_HEADLESS": "true", "STREAMLIT_SERVER_PORT": str(port)}
    settings["STREAMLIT_SERVER_BASE_URL_PATH"] = base
    command = command or command_line(["serve", *map(str, arguments)])
    process = subprocess.Popen(command, env=os.environ | settings | (env or {}), **options)
    url, deadline = f"http://127.0.0.1:{port}{base}", time.monotonic() + 120
    try:
        while True:
            try:
                urllib.request.urlopen(f"{url}/_stcore/health", timeout=5).close()
                break
            except OSError:
                assert process.poll() is None and time.monotonic() < deadline, "the dashboard did not start"
                time.sleep(0.05)
        yield Server(url, process)
    finally:
        process.terminate()
        process.wait(60)


def chromium_path():
    return os.environ.get("PETILLA_CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium_path(), args=_QUIET)
        yield browser
        browser.close()


def new_page(browser, height=900, theme="light"):
    page = browser.new_context(viewport={"width": 1366, "height": height}, color_scheme=theme).new_page()
    page.set_default_timeout(120_000)
    return page


def settle(page):
    """Wait until the page has run and drawn, and check that it shows no traceback."""
    page.wait_for_selector("[data-testid=stMain] [data-testid=stElementContainer]", state="attached")
    for _ in range(2):
        page.wait_for_timeout(150)
        page.wait_for_selector("[data-testid=stApp][data-test-script-state=notRunning]")
        page.wait_for_selector("[data-testid=stSkeleton]", state="detached")
    assert page.get_by_test_id("stException").all_inner_texts() == []


def visit(page, url):
    """Open `url` and return the text of the page."""
    page.goto(url)
    settle(page)
    return page.get_by_test_id("stMain").inner_text()
