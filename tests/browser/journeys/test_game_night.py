"""A GM's whole evening with three players on their phones, and the same campaign a week later."""

from playwright.sync_api import expect

from mechatron.campaign import Campaign, actions
from mechatron.campaign.demo import demo_robots
from tests.browser.screens import PHONE, asks, calls, misfits, press, roll, tab
from tests.server import Server

PLAYERS = "rani", "brandt", "odile"


def aim_at(page, name):
    press(page, page.get_by_role("group", name="Target").get_by_role("button", name=name).first)


def has(phone, *figures):
    """Its four attributes, armor and EP."""
    expect(phone.locator(".vitals b")).to_have_text(list(figures))


def prepare_an_encounter(screen):
    writing = screen.context.new_page()
    writing.goto(screen.get_by_role("link", name="Write", exact=True).evaluate("(link) => link.href"))
    press(writing, "New encounter", "Add Guard Robot")
    screen.get_by_role("combobox", name="Adventure").select_option("Loose scenes")
    expect(screen.get_by_text("A walkover for the party")).to_be_visible()
    press(writing, "Add Guard Robot")
    expect(screen.get_by_role("region", name="Cast")).to_contain_text("2 Guard Robot")
    writing.close()
    forecast = screen.context.new_page()
    forecast.goto(screen.get_by_role("link", name="Full forecast").evaluate("(link) => link.href"))
    expect(forecast.locator(".fight-verdict h2")).to_contain_text("the party")
    forecast.close()


def argue_with_the_guard(screen, odile):
    press(screen, "Play the event")
    screen.get_by_label("We roll real dice").check()
    press(odile, "Interact", "for a success")
    roll(odile, "Interact", base="2 2 2 2", program="3 3 3 3")
    press(odile, "Keep the roll")
    expect(screen.locator(".entries article").first).to_contain_text("Logic conflicts")


def fight(screen, rani, brandt, odile):
    press(screen, "Add NPCs")
    screen.get_by_label("Hidden from the players").check()
    press(screen, screen.locator(".stat-blocks").get_by_role("button", name="Razorback"))
    assert not misfits(screen)
    press(screen, screen.get_by_text("Start a fight"), "Arm's Length", "Roll initiative")
    for phone, face in (brandt, "3"), (odile, "2 1"), (rani, "4"):
        roll(phone, "Initiative", plain=face)
    roll(screen, "Guard Robot", plain="6")
    expect(rani.locator(".order b")).to_have_count(5)

    # A turn is skipped by mistake.
    press(screen, "skip its go")
    calls(rani, "Guard Robot 2 is up")
    press(screen, "Undo")
    calls(rani, "Guard Robot is up")

    # Brandt's Reactive Armor overheats, so the blow lands.
    press(screen, tab(screen, "Attack"))
    aim_at(screen, "Brandt")
    press(screen, "Unarmed", "to hit")
    asks(brandt, "Defend?")
    press(brandt, brandt.locator("[data-key=waiting] button").first)
    roll(screen, "Assault", base="6 6 3 3 3", program="3 3 3")
    roll(brandt, "Armor", gear="3 3 3 3 3 3 3")
    asks(brandt, "2 damage is coming")
    press(brandt, "Stop 2")
    roll(brandt, "Overheating", gear="1 3")
    roll(brandt, "Overheating result", plain="1")
    roll(screen, "Damage roll", plain="1")
    has(brandt, "2/4", "5", "4", "2", "7", "3/10")
    expect(screen.locator(".entries article").first).to_contain_text("Fatal Error")

    expect(rani.locator("main")).not_to_contain_text("Razorback")
    press(screen, "Reveal Hidden Razorback")
    expect(rani.locator(".order")).to_contain_text("Razorback")
    press(screen, "End the conflict")


def repair(rani, brandt):
    press(rani, rani.locator(".deeds").get_by_role("button", name="Repair").first)
    aim_at(rani, "Brandt")
    press(rani, "Servos", "to succeed")
    roll(rani, "Repair", base="6 3", program="3", gear="6 3 3")
    press(rani, "Keep the roll")
    expect(brandt.locator(".vitals b").first).to_have_text("4")


def end_the_game_session(screen):
    press(screen, tab(screen, "Time and place"))
    screen.get_by_role("link", name="Start or end the game session").click()
    press(screen, tab(screen, "Work orders"), "Issue", "Complete")
    roll(screen, "Defense", plain="5")
    press(screen, tab(screen, "Session"))
    screen.locator("summary", has_text="Rani").click()
    screen.locator("details[open]").get_by_label("for your buddy").check()
    expect(screen.locator("summary", has_text="Rani")).to_contain_text("+2 XP")
    press(screen, "End the game session")
    for dev, face in ("Energy", "1"), ("Production", "2"), ("Defense", "3"), ("Information", "4"):
        roll(screen, dev, plain=face)


def test_an_evening_is_played_and_opens_again_a_week_later(installed, tmp_path, visit):
    server = Server(tmp_path, installed, share=True)
    with Campaign(server.campaign) as campaign:
        for id in PLAYERS:
            campaign.act(actions.SaveRobot(id=id, robot=demo_robots()[id]))

    with server:
        screen = visit(server.printed)
        links = [screen.get_by_label(f"The link for {id.title()}").get_attribute("href") for id in PLAYERS]
        screen.get_by_role("link", name="Run the game").click()
        prepare_an_encounter(screen)
        rani, brandt, odile = (visit(link, PHONE) for link in links)
        argue_with_the_guard(screen, odile)
        fight(screen, rani, brandt, odile)
        repair(rani, brandt)
        end_the_game_session(screen)
        for page in screen, rani, brandt, odile:
            page.close()

    with server:
        screen, rani = visit(server.printed), visit(links[0], PHONE)
        screen.get_by_role("link", name="Run the game").click()
        expect(screen.locator(".levels b")).to_contain_text(["49", "48", "52", "46"])
        expect(screen.get_by_role("heading", name="Encounter 1", exact=True)).to_be_visible()
        expect(rani.get_by_text("Industrial Robot · 2 XP")).to_be_visible()
    assert server.errors == ""
