"""The book's first work order from the gate to the DEV roll, with a GM, a phone and the display, through a restart."""

import io

from PIL import Image
from playwright.sync_api import expect

from mechatron.adventure import shipped
from mechatron.campaign import Campaign, actions
from mechatron.campaign.campaign import DISPLAY
from mechatron.campaign.demo import demo_robots
from tests.browser.screens import PHONE, asks, misfits, press, roll, tab
from tests.browser.traffic import Traffic
from tests.server import Server, patched

DOCKYARD = shipped()["Dockyard Divergence"]


def scan():
    Image.new("RGB", (2400, 1200), "navy").save(file := io.BytesIO(), "JPEG")
    return {"name": "the traitor.jpg", "mimeType": "image/jpeg", "buffer": file.getvalue()}


def unfold(page, summary):
    page.locator("summary", has_text=summary).first.click()


def open_the_table(server, visit, heard):
    screen = visit(server.printed)
    screen.goto(f"{server.url}/gm")
    return screen, visit(server.link("rani"), PHONE, heard[0]), visit(server.link(DISPLAY), traffic=heard[1])


def unshown(heard, *shown):
    """Of the adventure's names, notes and texts, those that a player's browser has had and should not."""
    plans = [plan for plan in DOCKYARD.scenes if plan.name not in shown]
    written = [
        DOCKYARD.notes,
        *(plan.notes for plan in DOCKYARD.scenes),
        *(npc.notes for npc in DOCKYARD.npcs.values()),
    ]
    written += [check.failure for plan in DOCKYARD.scenes for check in plan.checks]
    written += [plan.text for plan in plans if plan.text] + [plan.name for plan in plans if " " in plan.name]
    # A short run of plain letters is the same in HTML and in JSON.
    phrases = [max(text.translate(dict.fromkeys(map(ord, "’*–\n"), "|")).split("|"), key=len)[:40] for text in written]
    return [phrase for traffic in heard for phrase in traffic.holding([*phrases, "Karelin", "traitor"])]


def get_aboard(screen, rani, display):
    screen.get_by_role("combobox", name="Adventure").select_option(DOCKYARD.title)
    screen.get_by_label("We roll real dice").check()
    unfold(screen, "Work order")
    press(screen, "Issue the work order", "Set the scene")
    expect(rani.locator("main")).to_contain_text("Koloff GTK")
    expect(display.locator("main")).not_to_contain_text("white booth")
    press(screen, "Show the players")
    expect(display.locator("main")).to_contain_text("white booth")
    expect(rani.locator(".clues")).to_contain_text("white booth")
    press(rani, "Dismiss the new clue")

    press(screen, "Go to The Narwhal’s dock", "Go to Torpedo tubes", "Open a tube: Rani")
    expect(display.locator("main")).not_to_contain_text("white booth")
    expect(screen.locator(".rolled li")).to_contain_text("Rolling")
    expect(rani.locator("[data-key=waiting]")).to_contain_text("Open a tube")
    assert not misfits(rani)
    press(rani, rani.locator("[data-key=waiting] button").first)
    roll(rani, "Repair", base="2 3", program="4")
    press(rani, "Push")
    roll(rani, "Push", base="6 3", program="4")
    expect(screen.locator(".rolled li")).to_contain_text("Passed, 1 success, pushed")
    expect(screen.locator(".roll-board")).to_contain_text("They can crawl in.")
    assert not misfits(screen)

    press(screen, "Engine room", "Set the scene", "Laser Welder: Rani", "Play The sub is launched", "A turn passes")
    expect(display.locator(".clocks")).to_contain_text("1 of 5 turns")
    unfold(screen, "7 events")
    press(screen, "Karelin attacks", "Play the event")
    expect(screen.get_by_role("button", name="Reveal Karelin VPV to the players")).to_be_visible()


def show_a_scan_to_rani(server, screen, rani, display):
    press(screen, tab(screen, "Show"))
    screen.locator(".tabbed input[type=file]").set_input_files(scan())
    address = screen.locator(".tabbed img.photo").first.get_attribute("src")
    assert [page.request.get(server.url + address).status for page in (screen, rani, display)] == [200, 404, 404]
    press(screen, screen.locator(".tabbed").get_by_role("button", name="Rani"), "Show it to Rani")
    expect(rani.locator(".clues img.photo").first).to_have_js_property("naturalWidth", 2000)
    assert display.request.get(server.url + address).status == 404
    press(rani, "Dismiss the new clue")


def come_home(screen, rani, display):
    for _ in range(4):
        press(screen, "A turn passes")
    roll(rani, "Move", base="6 3 3 3", program="3 3")
    press(rani, "Keep the roll")
    expect(display.locator(".clocks")).to_contain_text("lurches out into the ocean")

    press(screen, "Control room", "Set the scene", "Play Final showdown", "Reason with Altea: Rani")
    expect(rani.locator("main")).to_contain_text("Karelin VPV")
    press(rani, rani.locator("[data-key=waiting] button").first)
    roll(screen, "Question", base="2 2 2 2 2 2", program="2 2 2 2 2 2 2")
    roll(rani, "Interact", base="6 3", program="3")
    press(rani, "Keep the roll")
    expect(screen.locator(".roll-board")).to_contain_text("Altea gives up the voyage.")
    expect(display.locator(".clocks")).to_have_count(0)

    press(screen, "Go to Home again")
    unfold(screen, "Work order")
    press(screen, "Completed: raise Defense")
    asks(screen, "Defense")
    roll(screen, "Defense", plain="4")
    expect(display.locator(".levels b")).to_contain_text(["50", "50", "54", "50"])


def test_the_work_order_is_run_from_the_gate_to_the_dev_roll(tmp_path, visit):
    server = Server(tmp_path, patched(tmp_path, "app.PREHEATED = ()"), share=True)
    with Campaign(server.campaign) as campaign:
        campaign.act(actions.SaveRobot(id="rani", robot=demo_robots()["rani"]))

    with server:
        pages = open_the_table(server, visit, heard := (Traffic(), Traffic()))
        get_aboard(*pages)
        show_a_scan_to_rani(server, *pages)
        assert unshown(heard, "The gate") == []
        assert unshown(heard) != []
        for page in pages:
            page.close()

    with server:
        screen, rani, display = open_the_table(server, visit, (None, None))
        expect(screen.locator(".location.here")).to_contain_text("Engine room")
        expect(screen.locator(".location.been")).to_have_count(3)
        expect(rani.locator(".clues .well")).to_have_count(2)
        come_home(screen, rani, display)
    assert server.errors == ""
