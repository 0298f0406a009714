"""From a slider's move to the last redrawn chart, against a stock slider that only updates an `HTML` widget.

Run it with `python -m tests.benchmarks.odds_slider`. The bare pair is a cell added to the Odds Lab's own notebook,
so both share a server, a kernel and a page, and their moves take turns.
"""

import sys
import tempfile
from pathlib import Path
from statistics import median

import nbformat
from playwright.sync_api import sync_playwright

from tests.browser.screens import CHROMIUM, DESKTOP, press
from tests.server import Server, patched
from workbook.lab import NOTEBOOKS
from workbook.widgets.odds.question import TABS

TARGET = 2
MOVES = (["ArrowRight"] * 4 + ["ArrowLeft"] * 4) * 5
BARE = """
import ipywidgets
slider, html = ipywidgets.IntSlider(4), ipywidgets.HTML("4").add_class("bare")
slider.observe(lambda change: setattr(html, "value", str(change.new)), "value")
ipywidgets.VBox([slider, html])
"""
# Resolves to the milliseconds from the next key to the last change that it brings about in any of these elements.
STOPWATCH = """(selector) => { window.lap = new Promise((resolve) => {
    let start, quiet;
    addEventListener("keydown", () => (start = performance.now()), { once: true, capture: true });
    const watcher = new MutationObserver(() => {
        const elapsed = performance.now() - start;
        clearTimeout(quiet);
        quiet = setTimeout(() => (watcher.disconnect(), resolve(elapsed)), 100);
    });
    const changes = { subtree: true, childList: true, attributes: true, characterData: true };
    for (const element of document.querySelectorAll(selector)) watcher.observe(element, changes);
}) }"""


def command(folder):
    """`mechatron`, serving an Odds Lab that has the bare pair at its foot."""
    notebook = nbformat.read(NOTEBOOKS / "odds.ipynb", as_version=4)
    notebook.cells.append(nbformat.v4.new_code_cell(BARE))
    nbformat.write(notebook, folder / "odds.ipynb")
    return patched(folder, f"import pathlib\napp.NOTEBOOKS = pathlib.Path({str(folder)!r})")


def move(page, slider, key, watched):
    slider.focus()
    page.evaluate(STOPWATCH, watched)
    page.keyboard.press(key)
    return page.evaluate("lap")


def compare(page):
    """Median milliseconds: ours, and the bare pair's."""
    ours, bare = page.get_by_role("slider", name="Base Dice", exact=True), page.locator(".noUi-handle")
    page.wait_for_function("[...document.querySelectorAll('.chart figcaption')].every((e) => e.textContent)")
    laps = [(move(page, ours, key, ".chart"), move(page, bare, key, ".bare")) for key in MOVES]
    return map(median, zip(*laps, strict=True))


def main():
    ratios = []
    with (
        tempfile.TemporaryDirectory() as name,
        Server(Path(name), command(Path(name))) as server,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        page = browser.new_page(viewport=DESKTOP | {"height": 1600})
        page.goto(f"{server.url}/odds")
        page.locator(".chart svg").first.wait_for()
        page.wait_for_timeout(8000)  # while the server starts a kernel for its next visitor
        print(f"{'Tab':<24}{'charts':>7}{'ours, ms':>10}{'bare, ms':>10}{'ratio':>7}")
        for tab in (label for key, label in TABS.items() if key != "book"):
            press(page, tab)
            page.wait_for_timeout(1000)
            ours, bare = compare(page)
            ratios.append(ours / bare)
            print(f"{tab:<24}{page.locator('.chart').count():>7}{ours:>10.1f}{bare:>10.1f}{ratios[-1]:>7.2f}")
    print(f"Slowest: {max(ratios):.2f} times the bare update (target {TARGET}).")
    return max(ratios) <= TARGET


if __name__ == "__main__":
    sys.exit(not main())
