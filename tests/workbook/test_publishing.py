"""`mechatron serve --notebooks`, as a real server answers it."""

import json
import re
import subprocess
from http.client import HTTPConnection

import pytest
from bs4 import BeautifulSoup
from jupyter_client import BlockingKernelClient
from nbformat import v4

from mechatron.campaign import Campaign, actions
from tests.notebooks import code, prose, save
from tests.server import COMMAND, Server, eventually, patched

GM, DISPLAY = "/gm", "/table"
WIDGET_STATE = "application/vnd.jupyter.widget-state+json"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("publishing")
    (mine := folder / "my notebooks").mkdir()
    save(mine / "odds.ipynb", prose("# My odds"))
    for name in "workbook", "mechatron", "ipykernel_launcher", "html":
        (mine / f"{name}.py").write_text("raise SystemExit")
    unstarted = Server(folder, patched(folder, "app.PREHEATED = ('odds',)"), share=True, notebooks=mine)
    with Campaign(unstarted.campaign) as campaign:
        campaign.act(actions.LoadDemo())
    with unstarted as running:
        yield running
    assert "Traceback" not in running.errors


def ask(server, seat, path, *more):
    return server.ask(path, *more, Cookie=server.cookie(seat))


def kernel_in(text):
    return re.search(r'"kernelId": "([^"]+)"', text)[1]


def read(server, seat, path):
    """A page's text. Its kernel is stopped, so that the tests do not pile them up."""
    response = ask(server, seat, path)
    assert response.status == 200
    server.kernel(kernel_in(response.text)).kill()
    return response.text


def faults(text):
    outputs = BeautifulSoup(text, "html.parser").select("script[type='application/vnd.voila.cell-output+json']")
    drawn = (json.loads(output.text) for output in outputs)
    return [output["data"]["text/plain"] for output in drawn if output["metadata"].get("fault")]


def listed(server, seat):
    page = BeautifulSoup(ask(server, seat, "/notebooks").text, "html.parser")
    return {card["href"]: card.h3.text for card in page.select("a.plate")}


def test_a_missing_folder_is_refused_before_a_campaign_is_made(tmp_path):
    command = [COMMAND, "serve", "--notebooks", "none", "--campaign", "new.mechatron", "--port", "0", "--no-browser"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=90)
    assert (done.returncode, done.stderr.startswith("mechatron: There is no folder")) == (1, True)
    assert not list(tmp_path.iterdir())


def test_a_notebook_is_added_edited_renamed_and_deleted_with_no_restart(server):
    path = save(server.notebooks / "Séance #2 of 3.5? 100%41.IPYNB", prose("# <i>1</i> &lt;b&gt;"), code("6 * 7007"))
    [address] = [address for address, title in listed(server, GM).items() if title == "1 <b>"]
    assert "42042" in read(server, GM, address)
    save(path, code("6 * 8008"))
    assert "48048" in read(server, GM, address)
    path = path.rename(path.with_name("renamed.ipynb"))
    assert (ask(server, GM, address).status, listed(server, GM)["/notebooks/renamed"]) == (404, "renamed")
    path.write_text('{"cells": [')
    assert "half saved" in ask(server, GM, "/notebooks/renamed").text
    assert "half saved" in ask(server, GM, "/notebooks").text
    path.unlink()
    assert ask(server, GM, "/notebooks/renamed").status == 404


def test_a_notebook_never_replaces_one_of_our_pages_nor_gets_its_preheated_kernel(server):
    assert "My odds" in read(server, GM, "/notebooks/odds")
    ours = read(server, GM, "/odds")
    assert ("My odds" in ours, "widget-view" in ours, faults(ours)) == (False, True, [])


def test_it_runs_in_our_kernel_in_its_own_folder_whatever_lies_beside_it(server):
    (server.notebooks / "loot.py").write_text("BEST = 'a toaster'")
    source = "import loot, pathlib, workbook\nprint(loot.BEST, pathlib.Path.cwd().name, workbook.campaign().player)"
    foreign = {"name": "ir", "display_name": "R", "language": "R"}
    save(server.notebooks / "here.ipynb", code(source, "players"), kernelspec=foreign)
    assert f"a toaster my notebooks {DISPLAY}" in read(server, DISPLAY, "/notebooks/here")


def test_a_player_cannot_tell_a_closed_notebook_from_none(server):
    def answers():
        paths = ["/notebooks", "/notebooks/plot", "/notebooks/plot/", "/notebooks/plot.ipynb", "/plot.ipynb"]
        return [((response := ask(server, "rani", path)).status, response.text) for path in paths]

    before = answers()
    path = save(server.notebooks / "plot.ipynb", prose("# The plot"))
    assert answers() == before
    path.write_text("torn")
    assert answers() == before
    assert [status for status, _ in before] == [200, 404, 404, 404, 404]


def test_taking_the_tag_away_closes_the_pages_that_players_have_open(server):
    path = save(server.notebooks / "brief.ipynb", prose("# Brief", "players"))
    assert listed(server, "rani")["/notebooks/brief"] == "Brief"
    kernel = kernel_in(ask(server, "rani", "/notebooks/brief").text)
    assert server.kernel(kernel)
    save(path, prose("# Brief"))
    assert ask(server, "rani", "/notebooks/brief").status == 404
    eventually(lambda: not server.kernel(kernel))


def test_nothing_else_in_the_folder_is_served_and_nothing_is_taken_in(server):
    save(server.folder / "outside.ipynb", prose("# Outside", "players"))
    path = save(server.notebooks / "open.ipynb", prose("# Open", "players"))
    saved = path.read_bytes()
    for name in "workbook.py", "../outside", "..%2Foutside", "%2E%2E%2Foutside.ipynb", "%00", "x" * 300:
        assert ask(server, GM, f"/notebooks/{name}").status == 404, name
    for method in "POST", "PUT", "PATCH", "DELETE":
        for address in "/notebooks", "/notebooks/open", "/notebooks/open.ipynb", "/api/contents/open.ipynb":
            assert ask(server, "rani", address, method, "cells=1").status in (403, 404, 405)
    assert path.read_bytes() == saved


@pytest.mark.parametrize(
    ("seat", "link", "address"),
    [
        (GM, "/notebooks/gm.ipynb?tab=x", "/gm?tab=x"),
        (GM, "/notebooks/odds.ipynb", "/notebooks/odds"),
        (GM, "/notebooks/guide.ipynb", "/notebooks"),
        (GM, "/notebooks/pushing/", "/notebooks/pushing"),
        (GM, "/odds.ipynb", "/odds"),
        (GM, "/pushing.ipynb", "/notebooks/pushing"),
        ("rani", "/notebooks/odds.ipynb", "/odds"),
        ("rani", "/notebooks/gm.ipynb", None),
    ],
)
def test_a_link_to_a_notebooks_file_leads_to_its_page(server, seat, link, address):
    assert ask(server, seat, link).headers["Location"] == address


def test_a_player_gets_the_prose_and_fresh_outputs_and_nothing_else_of_the_file(server):
    (server.notebooks / "map.png").write_text("SECRET")
    stale = [v4.new_output("stream", text="SECRET")]
    save(
        server.notebooks / "run.ipynb",
        prose(
            "# Shown <!-- SECRET -->\n\n<!-- SECRET\n\nSECRET -->\n\n![A map](attachment:a.png) ![Beside](map.png)",
            "players",
            "SECRET",
            attachments={"a.png": {"image/png": "SECRET"}},
            id="SECRET",
        ),
        v4.new_raw_cell("SECRET"),
        code(
            "import sys, warnings\nprint('SECRET', file=sys.stderr)\nwarnings.warn('SECRET')\n6 * 7007", outputs=stale
        ),
        code("raise KeyError('SECRET')", outputs=stale),
        code("'SECRET'", outputs=stale),
        widgets={WIDGET_STATE: {"state": {"SECRET": {}}}},
    )
    page = read(server, "rani", "/notebooks/run")
    assert all(text in page for text in ("Shown", "A map", "42042"))
    assert not any(text in page for text in ("SECRET", "U0VDUkVU", "KeyError", "Show the code"))
    assert faults(page) == ["This is not ready yet. Let the GM know."]
    assert "/notebooks/run: Cell 4, line 1: raise KeyError" in server.errors
    assert "data:image/png;base64,SECRET" in read(server, GM, "/notebooks/run")


def test_a_players_kernel_broadcasts_no_source_or_error_to_a_socket_that_opens_early(server):
    wait = "import os, time\nwhile not os.path.exists('go'): print('waiting', flush=True); time.sleep(0.1)"
    failing = "import os, sys\nos.write(2, b'SECRET')\nprint('SECRET', file=sys.stderr)\n{}['SECRET']"
    save(server.notebooks / "early.ipynb", code(wait, "players"), code(failing))
    cookie, page = {"Cookie": server.cookie("rani")}, HTTPConnection("127.0.0.1", server.port, timeout=90)
    page.request("GET", "/notebooks/early", headers=cookie)
    kernel = kernel_in(next(line for line in page.getresponse() if b'"kernelId"' in line).decode())
    command, heard = server.kernel(kernel).cmdline(), ""
    client = BlockingKernelClient(connection_file=command[command.index("-f") + 1])
    client.load_connection_file()
    while "not ready" not in heard:
        heard += str(client.get_iopub_msg(timeout=90))
        if "waiting" in heard:
            (server.notebooks / "go").touch()
    assert "SECRET" not in heard
    client.stop_channels()
    page.close()


def test_the_gm_is_shown_an_errors_cell_line_and_message(server):
    go_on = "raises-exception"
    save(
        server.notebooks / "wrong.ipynb",
        prose("# Wrong"),
        code(""),
        code("\n\ndef share(n):\n    return 6 / n"),
        code("x = 1\nshare(0)", go_on),
        code("x = 1\nif x\n    pass", go_on),
        code("x = 1\n  y = 2", go_on),
        code("%nothing", go_on),
        code("import json\njson.loads('<b>')"),
        code("print('never' * 2)"),
    )
    page = read(server, GM, "/notebooks/wrong")
    assert faults(page) == [
        "Cell 3, line 4: return 6 / n\nZeroDivisionError: division by zero\nCalled from cell 4, line 2: share(0)",
        "Cell 5, line 2: if x\nSyntaxError: expected ':'",
        "Cell 6, line 2: y = 2\nIndentationError: unexpected indent",
        "Cell 7, line 1: get_ipython().run_line_magic('nothing', '')\n"
        "UsageError: Line magic function `%nothing` not found.",
        "Cell 8, line 2: json.loads('<b>')\nJSONDecodeError: Expecting value: line 1 column 1 (char 0)",
    ]
    assert "nevernever" not in page


def test_a_pool_and_a_plain_altair_chart_draw_themselves_offline_with_no_import_of_the_workbook(server):
    chart = "import altair as alt\nalt.Chart(alt.Data(values=[{'a': 1}])).mark_bar().encode(x='a:Q')"
    save(server.notebooks / "plain.ipynb", code("from mechatron import Pool\nPool(5)"), code(chart))
    page = read(server, GM, "/notebooks/plain")
    assert ["59.8%" in page, "LiveChart" in page, "vega-embed" in page, faults(page)] == [True, True, False, []]


def test_a_notebook_that_ends_its_kernel_says_so_and_is_not_reloaded_for_ever(server):
    save(server.notebooks / "quits.ipynb", code("import os\nos._exit(1)"))
    page = ask(server, GM, "/notebooks/quits").text
    assert ("stopped before its end" in page, "location.reload" in page) == (True, False)
