from playwright.sync_api import expect

from mechatron.campaign import Campaign, actions, battle
from mechatron.dice import RandomDice
from tests.browser.screens import PHONE, button, misfits, press


def type_dice(page, faces):
    page.locator(".typed input").fill(faces)
    press(page, "Enter the dice")


def at_peace(server):
    campaign = Campaign(server.campaign, RandomDice(1))
    for action in actions.LoadDemo(), actions.EndConflict(), actions.ClearNpcs():
        campaign.act(action)
    return campaign


def test_a_gm_travels_by_keyboard_with_real_dice_and_sends_a_threat_to_the_conflict_page(server, visit):
    at_peace(server).close()
    page = visit(f"{server.url}/zone", PHONE)
    expect(button(page, "Explore M13")).to_be_in_viewport(ratio=1)
    press(page, "Explore M13", page.get_by_label("We roll real dice"))
    page.keyboard.press("e")
    expect(button(page, "Explore N12")).to_be_visible()
    page.locator("[aria-busy]").first.wait_for(state="detached")
    page.keyboard.press("g")
    expect(page.locator(".typed input")).to_be_in_viewport()
    for faces in "44", "12345", "31":
        type_dice(page, faces)
    press(page, page.get_by_label("We roll real dice"))
    page.get_by_label("Notes on N12").press_sequentially("Deep <i>tracks</i>")
    press(page, "Save the notes")

    page.reload()
    expect(page.get_by_label("Notes on N12")).to_have_value("Deep <i>tracks</i>")
    expect(button(page, "N12, Decayed Ruins, explored, the robots are here, 1 threat, has notes")).to_be_visible()
    assert misfits(page) == []
    button(page, "Fight Razorback").click()
    expect(page).to_have_url(f"{server.url}/conflict")
    expect(page.locator(".combatant").filter(has_text="Razorback")).to_contain_text("Initiative")


def test_a_gm_corrects_the_map_fights_the_battle_and_founds_a_settlement(server, visit):
    with at_peace(server) as campaign:
        page = visit(f"{server.url}/zone?tab=battle", PHONE)
        press(page, "Correct the figures", "12. Warehouses", "Border with 10")
        power = page.get_by_role("textbox", name="Civilians · Attack Power")
        power.fill("1")
        power.press("Enter")
        expect(button(page, "10. Warehouses, defenders 1")).to_be_visible()
        assert misfits(page) == []

        press(page, "Begin the battle", "Move to District 10", page.get_by_label("We roll real dice"))
        assert misfits(page) == []
        press(page, "Roll District 10: 36 dice to 1")
        for faces in "66" + "3" * 34, "2", "4":
            type_dice(page, faces)
        expect(page.locator(".report")).to_contain_text("The attackers take District 10")
        press(page, page.get_by_label("We roll real dice"))

        for number in range(1, 8):
            campaign.act(battle.OverrideUnit(marker=f"MUT{number}", power=0))
        expect(page.get_by_role("heading", name="The Gigalodon strikes")).to_be_visible()
        assert misfits(page) == []
        press(page, "The final protocol")
        while campaign.view().waiting:
            press(page, page.locator("[data-key=waiting] [data-do=answer]").last)

        press(page, "Find a new home", "A Community")
        page.get_by_label("Its name").fill("New Noatun")
        page.get_by_role("textbox", name="Technology", exact=True).fill("10")
        press(page, "Found it", "Begin Compost", *["Someone else"] * 4)
        expect(page.locator(".built")).to_contain_text("Compost")
        assert campaign.view().scene.settlement.levels["food supply"] > 0
        assert misfits(page) == []
