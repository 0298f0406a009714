import os
import re
import subprocess
import time

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.screens import CHROMIUM, DESKTOP, WAIT
from tests.server import Server, patched

expect.set_options(timeout=WAIT)


@pytest.fixture(scope="module")
def browser():
    """Not for the session: Playwright keeps an event loop running, and a page would take that for a kernel's."""
    if not CHROMIUM:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("The browser tests need Chromium: put it on PATH, or name it in CHROMIUM.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def lab(installed, tmp_path):
    """JupyterLab on the folder `mine` and the campaign `ours.mechatron`.

    Gives the address of a path under `/lab`, or with no path the address that the command printed.
    """
    private = {name: str(tmp_path / name) for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "MECHATRON_CAMPAIGN")}
    command = [installed, "lab", "mine", "--campaign", "ours.mechatron", "--port", "0"]
    log = tmp_path / "lab.log"  # not a pipe, which would fill up and stop the server
    options = {"env": os.environ | private | {"BROWSER": "true"}, "cwd": tmp_path}
    with log.open("w") as errors, subprocess.Popen(command, stderr=errors, **options) as process:
        try:
            while not (found := re.search(r"(http://127\.0\.0\.1:\d+/lab)(\S*)(\?token=\w+)\s", log.read_text())):
                assert process.poll() is None, log.read_text()
                time.sleep(0.1)
            address, first, token = found.groups()
            yield lambda path=first: f"{address}{path}{token}"
        finally:
            process.terminate()


@pytest.fixture
def server(request, tmp_path):
    """It preheats only the pages that the test's `preheated` mark names, since each costs a kernel."""
    mark = request.node.get_closest_marker("preheated")
    with Server(tmp_path, patched(tmp_path, f"app.PREHEATED = {mark.args if mark else ()}")) as running:
        yield running
    assert "Traceback" not in running.errors


@pytest.fixture
def visit(browser):
    """Open a page as a new visitor. The test fails if a script does, or if anything is asked of another host."""
    contexts, faults = [], []

    def opened(url, size=DESKTOP, traffic=None):
        contexts.append(browser.new_context(viewport=size))
        page = contexts[-1].new_page()
        page.set_default_timeout(WAIT)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        local = ("http://127.0.0.1:", "blob:", "data:")
        page.on("request", lambda request: request.url.startswith(local) or faults.append(request.url))
        if traffic:
            traffic.record(page)
        page.goto(url)
        return page

    yield opened
    for context in contexts:
        context.close()
    assert not faults
