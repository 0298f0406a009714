"""The bar, with the real worker on a loop such as a kernel has."""

import asyncio

import pytest

from mechatron.adventure import ScenePlan
from mechatron.campaign import DISPLAY, Campaign, actions, gm
from mechatron.campaign.adventures import LOOSE, Adventures
from mechatron.campaign.visitor import SERVED_VARIABLE
from mechatron.dice import RandomDice
from tests.campaign.prying import add_lurker
from tests.workbook.user import User
from workbook.parts import apart
from workbook.widgets import RunSheet
from workbook.widgets.fight.win_chance import WinChance

ENEMIES = "npc-1", "npc-2", "npc-3"


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr(apart, "PAUSE_SECONDS", 0.01)


def on_a_loop(session):
    asyncio.run(asyncio.wait_for(session(), 120))


async def until(holds):
    while not (found := holds()):
        await asyncio.sleep(0.01)
    return found


def sharp(widget):
    return until(lambda: widget.chance and widget.chance.sharp and widget.chance)


def test_it_is_blank_at_peace_and_for_players_until_it_is_shown(campaign):
    bar, display = WinChance(campaign), WinChance(campaign.seat(DISPLAY))
    assert bar.html == ""
    campaign.act(actions.LoadDemo())
    assert ("Party wins" in bar.html, display.html) == (True, "")
    User(bar).type("Show players", True)
    assert User(display).text == "Party wins not known yet"
    for control, arguments in ("show_players", {"value": False}), ("look_back", {}):
        assert User(display).send(control, **arguments) == "That is for the GM."
    for id in ENEMIES:
        campaign.act(actions.Do(id=id, deed="remove"))
    assert ("only one side" in bar.html, display.html) == (True, "")


def test_no_worker_is_started_until_a_browser_has_the_page(demo, monkeypatch):
    monkeypatch.setenv(SERVED_VARIABLE, "1")
    monkeypatch.setattr(apart, "worker", idle := apart.Worker())

    async def session():
        bar = WinChance(demo)
        demo.act(actions.NextTurn())
        await asyncio.sleep(0.1)
        assert (bar.own.running, idle.process) == (True, None)

    on_a_loop(session)


@pytest.mark.slow
def test_it_follows_the_fight_to_its_end_and_then_shows_how_it_swung(demo):
    async def session():
        user = User(bar := WinChance(demo))
        first = await sharp(bar)
        assert (first.wins.margin <= 0.03, f"{first.wins.value:.0%}" in user.text) == (True, True)
        add_lurker(demo, "Sentinel")
        assert (bar.chance, "%" in user.text) == (None, False)
        assert (await sharp(bar)).wins.high < first.wins.low
        demo.act(actions.Do(id="hidden-1", deed="remove"))
        for id in ENEMIES:
            demo.act(
                gm.Override(id=id, figure="servos" if demo.view().scene.sheet(id).living else "stability", value=0)
            )
        assert (await sharp(bar)).over
        assert user.text == "The fight is won How it swung"
        demo.act(actions.EndConflict())
        user = User(reloaded := WinChance(demo))
        user.press("How the last fight swung")
        await until(lambda: reloaded.swing and reloaded.swing.is_sharp)
        assert user.html.h3.text.split()[:8] == f"The party’s chance went from {first.wins.value:.0%} to 100%,".split()
        # The start, the lurker's initiative roll, and the overrides as one step, since they have no roll.
        assert len(user.html.polyline["points"].split()) == len(reloaded.swing.points) == 3
        user.press("Close")
        assert (reloaded.swing, user.text) == (None, "How the last fight swung")

    on_a_loop(session)


@pytest.mark.slow
def test_the_players_are_sent_the_same_whatever_is_hidden(tmp_path):
    async def sent(game, secret):
        game.act(actions.LoadDemo())
        secret(game)
        bar, phone, drawn, writes = WinChance(game), WinChance(game.seat("rani")), [], []
        phone.observe(lambda change: drawn.append(change.new), "html")
        publish = game.publish_chance
        game.publish_chance = lambda found: (writes.append(found), publish(found))
        game.show_chance(True)
        own = await sharp(bar)
        for _ in range(2):
            await sharp(phone)
            secret(game)
            assert phone.chance
            await until(lambda: bar.chance)
            game.act(actions.NextTurn())
            assert (phone.chance, "%" in User(phone).text) == (None, False)
        await sharp(phone)
        bar.close()
        return drawn, writes, own

    def lurk(game):
        game.act(actions.AddNpcs(stat_block="Guard Robot", hidden=True))
        game.act(actions.SetPool(energy=game.view().scene.pool // 2))

    async def session():
        with Campaign(tmp_path / "a", RandomDice(1)) as plain, Campaign(tmp_path / "b", RandomDice(1)) as secretive:
            (*one, easy), (*other, hard) = await sent(plain, lambda game: None), await sent(secretive, lurk)
        assert (one, len(one[1])) == (other, 3)
        assert hard.wins.high < easy.wins.low

    on_a_loop(session)


@pytest.mark.slow
def test_a_slow_fight_shows_its_interval_and_no_verdict_and_a_failure_is_said(demo):
    async def session():
        demo.act(actions.SetDarkness(dark=True))
        Adventures(demo).add_scene(LOOSE, ScenePlan(name="Yard", event=True, cast=("3 Guard Robot",)))
        bar, sheet = WinChance(demo), RunSheet(demo, LOOSE)
        await until(lambda: bar.chance and sheet.verdict.latest)
        assert ("still playing" in User(bar).text, "Still playing" in User(sheet).text) == (True, True)
        apart.worker.close()
        await until(lambda: "No forecast" in User(bar).text and "No forecast" in User(sheet).text)
        demo.undo()
        await sharp(bar)
        await until(lambda: "The party wins" in User(sheet).text)

    on_a_loop(session)


@pytest.mark.slow
def test_it_says_when_the_party_cannot_harm_an_enemy(demo):
    async def session():
        demo.act(actions.AddNpcs(stat_block="Zone Rats"))
        bar = WinChance(demo)
        await until(lambda: "The party cannot harm Zone Rats" in bar.html)

    on_a_loop(session)
