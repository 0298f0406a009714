from playwright.sync_api import expect

from mechatron.campaign import Campaign, actions, gm
from mechatron.dice import RandomDice
from tests.browser.screens import PHONE, misfits, press


def test_the_bar_reaches_a_phone_when_it_is_shown_and_the_fight_is_charted_with_no_vega(server, visit):
    with Campaign(server.campaign, RandomDice(1)) as game:
        game.act(actions.LoadDemo())
        screen, phone = visit(f"{server.url}/gm", PHONE), visit(f"{server.url}/play?robot=rani", PHONE)
        expect(screen.locator(".win-chance b")).to_contain_text("%")
        expect(phone.locator(".call")).to_be_visible()
        expect(phone.locator(".win-chance")).to_have_count(0)
        screen.get_by_label("Show players").check()
        expect(phone.locator(".win-chance b")).to_contain_text("%")
        assert not misfits(screen) + misfits(phone)
        for id in game.view().scene.robots:
            game.act(gm.Override(id=id, figure="stability", value=0))
        expect(phone.locator(".win-chance")).to_have_text("The fight is lost")
        game.act(actions.EndConflict())
    screen.reload()
    press(screen, "How the last fight swung")
    expect(screen.locator(".swing h3")).to_contain_text("to 0%")
    assert not misfits(screen)
    assert not screen.evaluate("performance.getEntriesByType('resource').some(({ name }) => name.includes('vega'))")
