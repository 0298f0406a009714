"""The dashboards as a new user meets them."""

import psutil
import pytest
from playwright.sync_api import expect

from mechatron.campaign import Campaign, actions
from tests.browser.screens import PHONE, button, kernel_of, misfits, press, type_dice
from tests.table import pontiac


@pytest.mark.preheated("odds")
def test_build_fight_end_a_session_see_the_odds_and_find_it_all_after_a_restart(server, visit):
    with Campaign(server.campaign) as campaign:
        chassis = {"head": "Solun “Emina”", "torso": "Ganymeda Nava PRS", "undercarriage": "Prachi-Gong “Sindra”"}
        campaign.act(actions.SaveRobot(robot=pontiac(chassis=chassis).robot))  # with no part that Zoë will want

    page = visit(f"{server.url}/workshop")
    press(page, "Industrial Robot", "Next: Name")
    page.get_by_label("Nickname and serial number").fill("<i>Zoë</i> ZOE-123")
    press(page, "Next: Parts", "Odessa Vega", "Modessi RK", "LBM Dyno-Q", "Next: Programs")
    press(page, *["Raise Move", "Raise Assault", "Raise Repair"] * 3)
    press(page, "Next: Function", "Mass Production", "Next: Modules", "Wire System", "Chainsaw")
    expect(page.get_by_text("A legal new robot.")).to_be_visible()
    press(page, "Save to the campaign")

    page.get_by_role("link", name="Take it to a fight").click()
    page.get_by_label("We roll real dice").check()
    press(page, "Roll initiative")
    type_dice(page, plain="2")
    type_dice(page, plain="5")
    press(page, "to hit")
    type_dice(page, base="6 2 3", program="4", gear="5 5")
    press(page, "Keep the roll")
    type_dice(page, gear="6 1 2 3 4 5")
    type_dice(page, plain="3")
    zoe = page.locator(".combatant", has_text="<i>Zoë</i> ZOE-123")
    expect(zoe.locator(".meter b")).to_have_text(["5", "2/4", "3", "2", "5/6", "5/10"])

    page.goto(f"{server.url}/collective")
    expect(page.get_by_text("All four DEVs start at 50")).to_be_visible()
    expect(page.locator(".chart .mark-symbol.role-mark path")).to_have_count(4)
    press(page, "End the game session")
    for face in "1234":
        type_dice(page, plain=face)
    expect(page.locator(".chart .mark-symbol.role-mark path")).to_have_count(8)

    odds = visit(f"{server.url}/odds")
    bar = odds.locator(".chart .mark-rect.role-mark path").first
    before = bar.get_attribute("aria-label")
    odds.get_by_role("slider", name="Base Dice").first.press("ArrowRight")
    expect(odds.locator("figcaption", has_text="Pushing lifts 77% to 93%")).to_be_visible()
    expect(bar).not_to_have_attribute("aria-label", before)
    odds.close()

    kernels = server.kernels
    server.stop()
    assert kernels
    assert not psutil.wait_procs(kernels, timeout=1)[1]
    expect(page.get_by_text("Out of touch")).to_be_visible()
    server.start()
    expect(page.get_by_text("Out of touch")).to_be_hidden()
    expect(page.get_by_text("Information is lowest, at 46, down from 50")).to_be_visible()
    page.goto(f"{server.url}/conflict")
    expect(zoe.locator(".meter b")).to_have_text(["5", "2/4", "3", "2", "5/6", "5/10"])


def test_a_reload_in_mid_roll_keeps_the_dice_and_a_double_click_pushes_once(server, visit):
    page = visit(server.url, PHONE)
    press(page, "Load the demo")
    expect(page.locator(".acting .primary")).to_be_in_viewport(ratio=1)
    press(page, "End the conflict", "Act: Rani")
    press(page, "Overload", "to succeed")
    dice = page.locator(".tray.large").get_attribute("data-key")
    page.reload()
    expect(page.locator(".tray.large")).to_have_attribute("data-key", dice)
    assert not misfits(page)

    button(page, "Push").dblclick()
    expect(button(page, "Keep the roll")).to_be_hidden()
    with Campaign(server.campaign) as campaign:
        view = campaign.view()
    assert [note.rule for note in (view.waiting or view.log[0]).notes].count("Pushing") == 1


def test_a_page_that_is_left_gives_up_its_kernel(server, visit):
    page = visit(f"{server.url}/odds")
    page.locator(".plate:visible").first.wait_for()
    process = server.kernel(kernel := kernel_of(page))
    page.get_by_role("link", name="Mechatron Workbook").click()
    process.wait(30)
    assert page.request.get(f"{server.url}/api/kernels/{kernel}").status == 404


def test_a_page_that_is_slow_to_come_is_waited_for(server, visit):
    page, held = visit(f"{server.url}/odds"), []
    page.locator(".plate:visible").first.wait_for()
    process = server.kernel(kernel_of(page))
    page.route(f"{server.url}/", lambda route: held.append(route))
    page.get_by_role("link", name="Mechatron Workbook").click(no_wait_after=True)
    process.wait(30)
    page.wait_for_timeout(5000)  # for the watchdog of the page that is left to miss its kernel
    held[0].continue_()
    expect(button(page, "Load the demo")).to_be_visible()
