"""What only a browser can show of the fight's picture: dragging, the keyboard, the attack's line, and fitting in."""

from playwright.sync_api import expect

from mechatron.campaign import Campaign, actions
from mechatron.campaign.demo import demo_robots
from mechatron.campaign.fight import LayOut
from mechatron.dice import RandomDice, Script
from mechatron.play.ground import Ground
from tests.browser.screens import exactly, press
from tests.browser.test_every_page import faults

LAPTOP, TV = {"width": 1366, "height": 768}, {"width": 1920, "height": 1080}
# An attack is shown only for a moment, which a busy machine could miss.
WATCH = """new MutationObserver(() => {
    const blow = document.querySelector(".blow");
    if (blow && blow !== window.blow) (window.blows ??= []).push([blow.textContent.trim(),
        blow.querySelectorAll(".die").length > 0, document.querySelectorAll(".wire.shot").length]);
    window.blow = blow;
}).observe(document, { childList: true, subtree: true })"""


def test_units_are_dragged_and_moved_by_keyboard_and_an_attack_shows_once(server, visit):
    with Campaign(server.campaign, Script([6], [1], [1])) as campaign:
        campaign.act(actions.SaveRobot(id="brandt", robot=demo_robots()["brandt"]))
        campaign.act(actions.AddNpcs(stat_block="Guard Robot"))
        campaign.act(actions.StartConflict(ids=("brandt", "npc-1")))
        campaign.act(LayOut(ground=Ground(places=["door", "gantry", "yard"], picture="warehouse.webp")))
    page = visit(f"{server.url}/gm", LAPTOP)
    guard = page.locator(".piece[data-key=npc-1]")

    def stands_in(place):
        expect(page.locator(f"[data-area={place}] .piece[data-key=npc-1]")).to_be_visible()

    guard.drag_to(page.locator("[data-area=yard]"))
    stands_in("yard")
    expect(guard).to_have_attribute("aria-pressed", "false")
    guard.press("ArrowLeft")
    page.keyboard.press("ArrowLeft")
    stands_in("door")
    expect(guard).to_be_focused()
    for part in ".arena", ".acting .primary":
        expect(page.locator(part)).to_be_in_viewport(ratio=1)

    page.evaluate(WATCH)
    with Campaign(server.campaign, RandomDice(1)) as campaign:
        campaign.use_real_dice(True)
        campaign.act(actions.Do(id="brandt", deed="attack", target="npc-1"))
        campaign.answer([2] * len(campaign.view().waiting.request.kinds))
        campaign.answer("keep")
        campaign.use_real_dice(False)
        page.wait_for_function("window.blows && !window.blow")
        guard.click(modifiers=["Shift"])
        press(page, exactly(page, "Places"))
        assert page.evaluate("blows") == [["Miss", True, 1]]
        page.get_by_label("Damage, yards or Blast Power").fill("60")
        press(page, "Fall yards")
        assert campaign.view().log[0].title == "Fall: Guard Robot"
        assert not faults(page)

        campaign.undo()
        campaign.act(actions.AddNpcs(stat_block="Guard Robot", number=38))
    page.set_viewport_size(TV)
    page.goto(f"{server.url}/table")
    expect(page.locator(".piece .robot")).to_have_count(40)
    page.wait_for_function("(areas = document.querySelector('.areas')).scrollHeight <= areas.clientHeight + 1")
    expect(page.locator(".arena")).to_be_in_viewport(ratio=1)
