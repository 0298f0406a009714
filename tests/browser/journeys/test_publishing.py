"""A GM publishes the README's dashboard, and uses it with a player while an enemy stays hidden."""

import re

import pytest
from playwright.sync_api import expect

from mechatron import Pool, odds
from mechatron.campaign import Campaign, actions, gm
from mechatron.dice import RandomDice
from tests.browser.screens import PHONE, button, kernel_of, misfits, press
from tests.browser.traffic import Traffic
from tests.installed import ROOT
from tests.notebooks import code, prose, save
from tests.server import Server
from workbook.figures import percent

README = (ROOT / "README.md").read_text(encoding="utf-8")
DASHBOARD = re.search(r"## Build your own dashboard.*?```python\n(.*?)\n```", README, re.DOTALL)[1]
ENEMY = "Devourer"


@pytest.fixture(scope="module")
def server(installed, tmp_path_factory):
    folder = tmp_path_factory.mktemp("publishing")
    (mine := folder / "mine").mkdir()
    unstarted = Server(folder, installed, share=True, notebooks=mine)
    with Campaign(unstarted.campaign, RandomDice(1)) as campaign:
        campaign.act(actions.LoadDemo())
        campaign.act(actions.AddNpcs(stat_block=ENEMY, hidden=True))
    with unstarted as running:
        yield running
    assert "Traceback" not in running.errors


def seated(visit, server, seat, path, *options):
    """A visitor who has their key already."""
    page = visit("about:blank", *options)
    name, value = server.cookie(seat).split("=")
    page.context.add_cookies([{"name": name, "value": value, "url": server.url}])
    page.goto(server.url + path)
    return page


def test_ten_lines_are_on_a_players_phone_and_a_hidden_enemy_is_not(server, visit):
    assert len(DASHBOARD.splitlines()) == 10
    heard = Traffic()
    laptop = seated(visit, server, "/gm", "/notebooks")
    expect(laptop.get_by_text("Build a dashboard of your own")).to_be_visible()
    by_hand = (
        "from mechatron.campaign import Campaign\n"
        f"print('On stage:', *(sheet.name for sheet in Campaign({str(server.campaign)!r}).view().scene.cast))"
    )
    path = save(server.notebooks / "tonight.ipynb", code(DASHBOARD), code(by_hand))
    laptop.reload()
    laptop.get_by_role("link", name="tonight").click()
    phone = seated(visit, server, "rani", "/notebooks/tonight", PHONE, heard)
    expect(phone.get_by_text("There is no such page")).to_be_visible()

    save(path, code(DASHBOARD, "players"), code(by_hand))
    phone.goto(f"{server.url}/notebooks")
    phone.get_by_role("link", name="tonight").click()
    for page, key, base in (laptop, "ArrowRight", 6), (phone, "ArrowLeft", 4):
        expect(page.locator(".party-glance")).to_contain_text("Sprocket")
        page.get_by_role("slider", name="Base Dice").press(key)
        expect(page.locator(".chart").first).to_contain_text(percent(odds.chance(Pool(base, gear=2), pushes=1)))
        expect(page.locator(".mark-rect.role-mark path").first).to_be_attached()
        press(page, button(page, f"Roll {base}b 2g"))
        expect(page.locator(".dice-tray .die")).to_have_count(base + 2)
        assert not misfits(page)
    expect(laptop.locator(".cast")).to_contain_text(ENEMY)
    expect(laptop.get_by_text("On stage:")).to_contain_text(ENEMY)
    expect(phone.get_by_text("On stage:")).to_contain_text("Guard Robot")

    with Campaign(server.campaign) as campaign:
        campaign.act(gm.Override(id="sprocket", figure="servos", value=0))
    for page in laptop, phone:
        expect(page.locator(".party-glance [data-key=sprocket]")).to_contain_text("Servos broken")
    assert heard.holding([ENEMY, "Guard Robot", "lambda base"]) == ["Guard Robot"]

    press(laptop, "Reveal")
    expect(phone.locator(".cast")).to_contain_text(ENEMY)


def test_stock_widgets_alone_stay_in_touch_and_a_callbacks_error_is_for_the_gm(server, visit):
    source = """import ipywidgets as w
w.interact(lambda fails=False: {}["saboteur"] if fails else "Fine");"""
    clicked = 'go = w.Button(description="Go")\ngo.on_click(lambda _: int("saboteur"))\ngo'
    save(server.notebooks / "stock.ipynb", prose("# Stock", "players"), code(source), code(clicked))
    heard = Traffic()
    laptop, phone = (
        seated(visit, server, "/gm", "/notebooks/stock"),
        seated(visit, server, "rani", "/notebooks/stock", PHONE, heard),
    )
    for page, late, caught in (laptop, "Cell 3, line 2", "Cell 2, line 2"), (phone, "not ready", "not ready"):
        button(page, "Go").click()
        expect(page.locator("#late-fault")).to_contain_text(late)
        page.get_by_role("checkbox").check()
        expect(page.locator("main .fault")).to_contain_text(caught)
    expect(laptop.locator("main .fault")).to_contain_text("KeyError: 'saboteur'")
    assert heard.holding(["saboteur", "KeyError", "ValueError", "not ready"]) == ["not ready"]

    kernel = kernel_of(phone)
    phone.wait_for_timeout(2500)  # for the watchdog's first look
    phone.evaluate("dispatchEvent(new Event('online'))")
    phone.wait_for_timeout(5500)  # the time that it gives the kernel to answer
    expect(phone.get_by_text("Out of touch")).to_be_hidden()
    assert kernel_of(phone) == kernel
    server.kernel(kernel).suspend()  # its socket stays open, as after a phone has slept
    with phone.expect_navigation():
        phone.evaluate("dispatchEvent(new Event('online'))")
