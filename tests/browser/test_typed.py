"""What is typed while a page is out of touch, and what becomes of it at the reload."""

import pytest
from playwright.sync_api import expect

from mechatron.campaign import Campaign, actions
from tests.browser.screens import PHONE, asks, button, kernel_of, misfits, press
from tests.server import Server, eventually, patched
from tests.table import rani


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("typed")
    with Server(folder, patched(folder, "app.PREHEATED = ()")) as running:
        yield running
    assert "Traceback" not in running.errors


@pytest.fixture(scope="module")
def campaign(server):
    with Campaign(server.campaign) as opened:
        opened.act(actions.SaveRobot(id="rani", robot=rani().robot))
        opened.use_real_dice(True)
        yield opened


def cut_off(page):
    page.locator(".page .plate").first.wait_for()
    page.context.set_offline(True)
    expect(page.get_by_text("Out of touch")).to_be_visible()


def reconnect(page):
    with page.expect_navigation():
        page.context.set_offline(False)
    page.locator(".page .plate").first.wait_for()


def test_notes_and_a_tick_are_saved_unless_the_notes_have_changed_elsewhere(server, campaign, visit):
    page = visit(f"{server.url}/gm", PHONE)
    press(page, "Add NPCs")
    (notes := page.get_by_label("Private notes")).fill("The foreman")
    eventually(lambda: campaign.recall("notes"))
    kernel = server.kernel(kernel_of(page))
    kernel.suspend()  # so the page believes that it has sent these
    notes.press_sequentially(" lies")
    page.get_by_label("Hidden").check()
    with page.expect_navigation():
        kernel.kill()
    expect(notes).to_have_value("The foreman lies")
    expect(page.get_by_label("Hidden")).to_be_checked()
    eventually(lambda: campaign.recall("notes") == "The foreman lies" and campaign.recall("choices"))
    page.locator("[aria-busy]").first.wait_for(state="detached")

    cut_off(page)
    notes.fill("<b>Mine</b>")
    campaign.remember("notes", "Theirs")
    reconnect(page)
    expect(page.locator("#typed blockquote")).to_have_text("<b>Mine</b>")
    expect(notes).to_have_value("Theirs")
    assert (campaign.recall("notes"), misfits(page)) == ("Theirs", [])
    press(page, "Use this instead")
    expect(page.locator("#typed")).to_be_hidden()
    assert campaign.recall("notes") == "<b>Mine</b>"


def test_dice_go_back_into_their_own_roll_and_not_into_the_next_one_like_it(server, campaign, visit):
    campaign.act(scan := actions.Do(id="rani", deed="Scan"))
    page = visit(f"{server.url}/play?robot=rani", PHONE)
    cut_off(page)
    (dice := page.locator("input[name=base]")).fill("2 3 6")
    button(page, "Enter the dice").click()
    reconnect(page)
    expect(dice).to_have_value("2 3 6")

    cut_off(page)
    campaign.answer((2, 2, 2))
    campaign.answer("keep")
    campaign.act(scan)
    reconnect(page)
    expect(page.locator("#typed")).to_contain_text("may be another roll")
    asks(page, "Scan")
    expect(dice).to_have_value("")
    press(page, "Discard this")
    expect(page.locator("#typed")).to_be_hidden()
    campaign.undo()


def test_notes_wait_for_their_own_campaign(server, campaign, visit):
    page, campaigns = visit(f"{server.url}/gm"), visit(f"{server.url}/campaigns")
    cut_off(page)
    (notes := page.get_by_label("Private notes")).fill("For the first one")
    campaigns.get_by_label("Name of the new one").fill("Second")
    button(campaigns, "Create it").dblclick()
    expect(campaigns.get_by_role("heading", name="Second")).to_be_visible()
    reconnect(page)
    expect(notes).to_have_value("")
    with page.expect_navigation():
        button(campaigns, "Switch to our game").click()
    expect(notes).to_have_value("For the first one")
    assert eventually(lambda: campaign.recall("notes") == "For the first one")
