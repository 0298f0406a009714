"""Our notebooks under the `voila` command, which has no keys."""

import os
import re
import signal
import socket
import stat
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from urllib.request import urlopen

import nbformat
import pytest
from playwright.sync_api import expect

from mechatron.campaign import Campaign
from tests.browser.screens import WAIT
from workbook.lab import copy_notebooks

NOTES = "The foreman is the saboteur"
LINKED = """import ipywidgets as w
from workbook.widgets import Log, OddsChart, PoolPicker
picker, chart = PoolPicker("4b"), OddsChart()
w.dlink((picker, "value"), (chart, "pool"))
w.VBox([w.HBox([picker, chart]), w.Button(description="Stock"), Log()])"""
AROUND = """() => ["body", ".jp-RenderedMarkdown p", ".jupyter-button"].map((selector) => {
    const { color, background, font, colorScheme, minHeight } = getComputedStyle(document.querySelector(selector));
    return [color, background, font, colorScheme, minHeight];
})"""
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="It moves the data folder with XDG_DATA_HOME.")


@pytest.fixture
def own(tmp_path):
    """The user's default campaign, with their notes."""
    with Campaign(tmp_path / "mechatron" / "campaign.mechatron") as campaign:
        campaign.remember("notes", NOTES)
    return campaign.path


@contextmanager
def voila(folder, *options, **variables):
    """Gives a function that returns the address of a notebook."""
    copy_notebooks(folder / "notebooks")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    environment = os.environ | {"XDG_DATA_HOME": str(folder), "MECHATRON_CAMPAIGN": ""} | variables
    command = [sys.executable, "-m", "voila", "notebooks", "--no-browser", "--Voila.ip=127.0.0.1", f"--port={port}"]
    command += options
    with subprocess.Popen(command, cwd=folder, env=environment, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(filter(None, (re.search(r"http://127\.0\.0\.1:\d+", line) for line in process.stderr)))[0]
            yield lambda name: f"{address}/voila/render/{name}.ipynb"
        finally:
            process.send_signal(signal.SIGINT)
            process.communicate()


def printed(address, folder, code):
    cell = nbformat.v4.new_code_cell(f"import workbook\nfrom mechatron.campaign import Campaign\n{code}")
    nbformat.write(nbformat.v4.new_notebook(cells=[cell]), folder / "notebooks" / "mine.ipynb")
    with urlopen(address("mine")) as response:
        return re.search(r"<pre>(.*)\n</pre>", response.read().decode())[1]


def test_its_pages_share_a_demo_that_is_private_and_goes_when_it_stops(own, tmp_path, browser):
    with voila(tmp_path) as address, browser.new_page() as page:
        page.route(re.compile(r"^https?://(?!127\.0\.0\.1:)"), lambda route: route.abort())  # Voilà's links to a CDN
        page.goto(address("gm"), timeout=WAIT)
        expect(page.get_by_role("button", name="Act: Rani")).to_be_visible()
        expect(notes := page.get_by_label("Private notes")).to_have_value("")
        notes.fill("Only a demo")
        page.locator("[aria-busy]").first.wait_for(state="detached")
        code = f"print(Campaign().recall('notes'), Campaign({str(own)!r}).recall('notes'), Campaign().path, sep='|')"
        in_demo, in_named, demo = printed(address, tmp_path, code).split("|")
        assert (in_demo, in_named) == ("Only a demo", NOTES)
        assert not Path(demo).parent.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO)
    assert not Path(demo).exists()


def test_a_campaign_that_is_named_in_the_environment_is_opened(own, tmp_path):
    with voila(tmp_path, MECHATRON_CAMPAIGN=str(own)) as address:
        assert printed(address, tmp_path, "print(Campaign().recall('notes'))") == NOTES


@pytest.mark.parametrize(("theme", "plate"), [("light", "rgb(248, 246, 241)"), ("dark", "rgb(29, 34, 38)")])
def test_linked_widgets_are_styled_and_leave_the_page_around_them_alone(tmp_path, browser, theme, plate):
    with voila(tmp_path, f"--theme={theme}") as address, browser.new_page() as page:
        cells = [nbformat.v4.new_markdown_cell("Around"), nbformat.v4.new_code_cell(LINKED)]
        nbformat.write(nbformat.v4.new_notebook(cells=cells), tmp_path / "notebooks" / "mine.ipynb")
        page.route(re.compile(r"^https?://(?!127\.0\.0\.1:)"), lambda route: route.abort())
        page.goto(address("mine"), timeout=WAIT)
        page.get_by_role("button", name="Raise Base Dice").click()
        expect(page.locator(".chart figcaption")).to_contain_text("60%")
        expect(page.locator(".chart .mark-rect path").first).to_be_visible()
        expect(page.locator(".log")).to_have_css("background-color", plate)
        assert page.locator("a.rule").first.get_attribute("href").startswith("rules.ipynb?rule=")
        styled = page.evaluate(AROUND)
        page.locator("#mechatron-stylesheet").evaluate("(style) => style.remove()")
        assert page.evaluate(AROUND) == styled
