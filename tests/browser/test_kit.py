"""What every widget's script does, tried on the GM's screen."""

import pytest
from playwright.sync_api import expect

from mechatron.campaign import Campaign, actions
from tests.browser.screens import PHONE, button, exactly, misfits, press, tab
from tests.table import rani

PRESSES = "(button, times) => { while (times--) button.click(); }"  # all before the kernel has answered the first


@pytest.fixture
def campaign(server):
    with Campaign(server.campaign) as opened:
        opened.act(actions.SaveRobot(id="rani", robot=rani().robot))
        yield opened


def test_quick_presses_all_count_a_refusal_has_room_and_picks_survive_a_reload(server, campaign, visit):
    page = visit(f"{server.url}/gm", PHONE)
    press(page, "Act: Rani")
    page.get_by_text("See or change the sheet").click()
    exactly(page, "Lower Servos").evaluate(PRESSES, 3)
    expect(page.get_by_role("group", name="Servos").locator("b")).to_have_text("2")
    expect(page.locator(".refusal")).to_have_count(0)

    exactly(page, "Raise Servos").evaluate(PRESSES, 4)
    expect(refusal := page.locator(".refusal.beside")).to_be_visible()
    assert (campaign.view().scene.sheet("rani").scores["servos"], misfits(page)) == (5, [])
    assert refusal.bounding_box()["width"] > 200
    press(page, exactly(page, "Lower Servos"))
    expect(refusal).to_have_count(0)

    press(page, "Scan", tab(page, "Ask for a roll"), "Raise the roll’s modification")
    page.reload()
    expect(button(page, "Scan: ")).to_be_visible()
    expect(page.get_by_role("group", name="the roll’s modification").locator("b")).to_have_text("+1")
    expect(page.locator("#typed")).to_be_hidden()

    page.goto(f"{server.url}/collective?tab=orders")
    page.locator(".tabbed details:has(input[name=name]) summary").click()
    (name := page.locator(".tabbed form input[name=name]")).fill("The depot")
    press(page, tab(page, "Records"))
    page.reload()
    expect(button(page, "Download the recap")).to_be_visible()
    expect(page.locator("#typed")).to_be_hidden()
    press(page, tab(page, "Work orders"))
    expect(name).to_have_value("The depot")
