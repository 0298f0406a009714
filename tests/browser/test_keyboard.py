import pytest
from playwright.sync_api import expect

from mechatron.campaign import Campaign, actions
from mechatron.campaign.demo import demo_robots


def tab_to(page, name):
    """Go on with Tab to the control with this text, and press Enter."""
    for _ in range(200):
        page.keyboard.press("Tab")
        if page.evaluate("(name) => document.activeElement.matches('button, summary') && "
                         "document.activeElement.innerText.toLowerCase().includes(name)", name.lower()):  # fmt: skip
            return strike(page, "Enter")
    pytest.fail(f"Tab never reaches {name}.")


def strike(page, key):
    page.keyboard.press(key)
    page.locator("[aria-busy]").first.wait_for(state="detached")


def test_a_gm_runs_a_fight_by_keyboard_alone(server, visit):
    with Campaign(server.campaign) as campaign:
        campaign.act(actions.SaveRobot(id="brandt", robot=demo_robots()["brandt"]))
        campaign.act(actions.AddNpcs(stat_block="Guard Robot"))
        campaign.use_real_dice(True)
        page = visit(f"{server.url}/gm")
        page.locator(".gm-screen").wait_for()

        def enter(faces):
            """Into the fields as they come up: the first has the focus."""
            expect(page.locator("[data-key=waiting] input").first).to_be_focused()
            for index, field in enumerate(faces):
                if index:
                    page.keyboard.press("Tab")
                page.keyboard.type(field)
            strike(page, "Enter")

        tab_to(page, "Roll initiative")
        enter("6")
        enter("1")
        assert campaign.view().scene.conflict.current == "brandt"
        strike(page, "r")
        enter(["2" * count for count in campaign.view().waiting.request.counts.values()])
        strike(page, "k")
        assert not campaign.view().waiting
        strike(page, "n")
        assert campaign.view().scene.conflict.current == "npc-1"
        tab_to(page, "End the conflict")
        assert not campaign.view().scene.conflict
