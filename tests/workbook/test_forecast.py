import asyncio
import base64
import subprocess
import sys
from itertools import count
from time import sleep
from urllib.parse import urlencode

import pytest

from mechatron import Refusal
from mechatron.adventure import ScenePlan
from mechatron.campaign import actions, gm
from mechatron.campaign.adventures import LOOSE, Adventures
from mechatron.forecast import runs, trials
from tests.table import RANI_FILE, noted
from tests.workbook.user import User
from workbook.pages import ForecastPage
from workbook.parts.background import Background
from workbook.widgets import (
    Chart,
    EncounterBuilder,
    FightBalance,
    FightComparison,
    FightForecast,
    FightReplay,
    RunSheet,
)


@pytest.fixture(autouse=True)
def short_runs(monkeypatch):
    """With no kernel's loop, a page plays all of its fights before it draws."""
    for engine, fights in ("fast", 300), ("reference", 1):
        monkeypatch.setitem(runs.USUAL, engine, fights)
        monkeypatch.setitem(trials._FIGHTS, engine, fights)
    monkeypatch.setattr(runs, "_SEEDS", 1)


def titles(user):
    return [chart.finding.title for chart in user.widgets if isinstance(chart, Chart)]


def found(user):
    return user.the(FightForecast).forecast


def set_for(user, side, label, value):
    return user.use(user.html.select_one(f'[aria-label="Side {side}"] [aria-label="{label}"]'), value=value)


def test_an_empty_campaign_shows_the_demo(campaign):
    user = User(ForecastPage(campaign))
    assert user.html.select_one(".fight-verdict h2").text.endswith("for the demo party")
    assert "300 fights, seed 0" in user.text
    assert titles(user)[0].startswith("Half of the fights are over by turn")


def test_it_is_for_the_gm(demo):
    with pytest.raises(Refusal, match="for the GM"):
        ForecastPage(demo, player="rani")


def test_it_follows_the_fight_under_way(demo):
    user = User(ForecastPage(demo))
    assert "From turn 1 of the fight under way" in user.text
    assert found(user).wins[0].value > 0.8
    for id in "brandt", "odile", "rani":
        demo.act(gm.Override(id=id, figure="stability", value=0))
    assert found(user).wins[0].value < 0.1
    demo.act(actions.EndConflict())
    assert "Before it is played" in user.text


def test_a_line_up_is_built_and_survives_a_reload(campaign):
    user = User(ForecastPage(campaign))
    user.press("Lower the number of Razorback", "Long", "Side B has it")
    user.type("Add to side B", "block/Sentinel")
    user.type("Add to side B", "block/Sentinel")
    user.type("Add a robot file to side B", base64.b64encode(RANI_FILE.read_bytes()).decode())
    set_for(user, "A", "Cover", "Wall")
    set_for(user, "A", "Attack", "random")
    user.type("EP in the GM’s pool for each", "2")
    encounter = found(User(ForecastPage(campaign))).encounter
    assert str(encounter.sides[1]) == "2 × Guard Robot, 2 × Sentinel, Rani NON-836"
    assert (encounter.distance, encounter.surprise, encounter.terms.pool_each) == ("Long", 1, 2)
    assert (encounter.sides[0].cover, encounter.sides[0].tactics.target) == ("Wall", "random")


def test_what_is_typed_wrong_is_refused_beside_its_field(campaign):
    user = User(ForecastPage(campaign))
    form = user.control("Run")
    assert "10,000,000 fights" in user.use(form, fields={"fights": "10 000 001"})
    assert "whole number" in user.use(form, fields={"fights": "lots"})
    assert "Turns before a draw" in user.type("Turns before", "0")
    assert "not a robot" in user.type("Add a robot file", base64.b64encode(b"[]").decode())
    assert user.use(form, fields={"fights": "1,200", "seed": " 7 "}) is None
    assert "1,200 fights, seed 7" in user.text


def test_an_emptied_side_says_so(campaign):
    user = User(ForecastPage(campaign))
    user.press("Lower the number of Razorback", *["Lower the number of Guard"] * 2)
    assert "nobody on side B" in user.text
    assert not titles(user)


def test_balance_gives_a_number_that_can_be_taken(campaign):
    user = User(ForecastPage(campaign))
    user.press("Balance")
    even = user.the(FightBalance).balance.even
    assert even > 2
    assert f"Against {even} × Guard Robot" in titles(user)[0]
    user.press(f"Make it {even}")
    assert 0.2 < found(user).wins[0].value < 0.8


def test_compare_shows_a_change_that_can_be_kept_and_undone(campaign):
    user = User(ForecastPage(campaign))
    user.press("Compare")
    user.type("For", "1/0")
    user.type("Change", "Weapons/With the Plasma Rifle")
    assert titles(user)[0].startswith("Wins for the enemy go from")
    changed = user.the(FightComparison).comparison.after.wins
    user.press("Keep it")
    assert found(user).wins == changed
    user.press("Undo the changes to Guard Robot")
    assert found(user).wins != changed


def test_a_fight_under_way_is_lined_up_anew_for_balance(demo):
    user = User(ForecastPage(demo))
    fighting = found(user).encounter.sides
    user.press("Balance", "Line them up")
    assert not found(user).encounter.scene.conflict
    assert found(user).encounter.sides == fighting
    assert user.the(FightBalance).balance.settled
    user.press("The fight under way")
    assert found(user).encounter.scene.conflict
    assert not titles(user)


def test_a_closed_tab_plays_no_fights(campaign):
    parts = ForecastPage(campaign).parts
    assert (parts.balance.work.latest, parts.replay.work.latest, parts.comparison.before.latest) == (None, None, None)


def test_those_who_can_fight_no_more_are_called_broken(campaign):
    user = User(ForecastPage(campaign))
    assert user.html.select_one(".tolls thead th").text == "Broken"
    assert "are broken for the demo party" in titles(user)[1]
    assert "put out" not in user.text.lower()


def prepare(campaign, name, *cast, title=LOOSE):
    Adventures(campaign).add_scene(title, ScenePlan(name=name, event=True, cast=cast))


@pytest.mark.parametrize("adventure", [{}, {"adventure": "Night & day"}])
def test_a_scene_leaves_the_address_once_it_is_changed(campaign, monkeypatch, adventure):
    prepare(campaign, "Dépôt & co", "2 Sentinel", title=adventure.get("adventure", LOOSE))
    monkeypatch.setenv("QUERY_STRING", urlencode({"encounter": "Dépôt & co"} | adventure))
    user, sent = User(ForecastPage(campaign)), []
    user.page.parts.builder.send = sent.append
    assert str(found(user).encounter.sides[1]) == "2 × Sentinel"
    user.press("Long", "Near")
    assert sent == [{"address": {"encounter": None, "adventure": None}}]


def test_scenes_with_a_cast_are_offered_and_the_books_are_spoilers(demo):
    def offered():
        return {
            option.text: option["value"] for option in user.control("The cast of a scene").select("optgroup option")
        }

    prepare(demo, "Yard <b>", "Guard Robot", "D6 Toy Robot")
    prepare(demo, "Empty")
    user = User(EncounterBuilder(demo))
    assert list(offered()) == ["Yard <b>"]
    user.use(user.control("The cast of a scene"), value=offered()["Yard <b>"])
    assert str(user.page.value.sides[1]) == "Guard Robot, 3 × Toy Robot"
    user.send("show_spoilers", value=True)
    user.use(user.control("The cast of a scene"), value=offered()["The Narwhal’s dock"])
    assert "Minerva LKU-080" in str(user.page.value.sides[1])
    assert EncounterBuilder(demo).value == user.page.value  # as after a reload


def test_replay_shows_the_ordinary_log(campaign):
    user = User(ForecastPage(campaign))
    user.press("Replay")
    first = user.text
    notes = [note for step in user.the(FightReplay).work.latest.log for note in step.notes]
    assert noted(notes, "initiative")[0].text in first
    assert noted(notes, "armor-stops")[0].text in first
    user.press("Another fight")
    assert user.text != first


def test_names_stay_text(demo):
    demo.act(gm.Rename(id="npc-1", name="<img src=x>"))
    user = User(ForecastPage(demo))
    user.press("Replay")
    assert "<img src=x>" in user.text
    assert not user.html.select("img")


@pytest.mark.slow
def test_any_use_of_the_controls_works_or_is_refused(demo):
    prepare(demo, "Depot", "Guard Robot")
    assert len(User(ForecastPage(demo)).wander(50, seed=1)) >= 10


def test_the_run_sheet_gives_the_verdict_on_a_loose_scene_and_links_to_its_forecast(demo, monkeypatch):
    prepare(demo, "Dépôt & co", "Guard Robot", "5 Sentinel")
    user = User(RunSheet(demo, LOOSE))
    assert "A walkover for the enemy" in user.text
    monkeypatch.setenv("QUERY_STRING", user.html.select_one(".verdict-in-brief a")["href"].partition("?")[2])
    assert str(found(User(ForecastPage(demo))).encounter.sides[1]) == "Guard Robot, 5 × Sentinel"


def test_a_swarm_that_the_party_cannot_harm_has_no_figures_on_the_run_sheet_or_the_page(demo, monkeypatch):
    prepare(demo, "Cellar", "Zone Rats")
    monkeypatch.setenv("QUERY_STRING", "encounter=Cellar")
    for user in User(RunSheet(demo, LOOSE)), User(ForecastPage(demo)):
        assert "The party cannot harm Zone Rats" in user.text
        assert (user.html.select(".shares, .tolls"), titles(user)) == ([], [])


def test_the_page_gives_no_verdict_on_too_few_fights(demo):
    user = User(ForecastPage(demo))
    assert user.send("run", fields={"fights": "40"}) is None
    assert user.html.select_one(".fight-verdict h2").text == "Too few fights for a verdict"


def test_the_gms_screen_imports_no_charts():
    check = "import sys; from workbook.pages import GmPage; sys.exit('altair' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0


def test_background_work_leaves_the_loop_free_and_can_be_cancelled_or_replaced():
    def endless():
        for step in count(1):
            sleep(0.005)
            yield step

    def refused():
        raise Refusal("No.")

    async def until(holds):
        while not holds():
            await asyncio.sleep(0.002)

    async def session():
        seen = []
        work = Background(lambda: seen.append(work.latest))
        work.want("first", endless)
        assert (work.running, work.latest) == (True, None)
        await until(lambda: len(seen) >= 3)
        work.cancel()
        stopped_at = work.latest
        work.want("first", endless)
        await asyncio.sleep(0.05)
        assert (work.running, work.latest) == (False, stopped_at)
        work.want("second", endless)
        work.want("third", lambda: iter([-1, -2]))
        await until(lambda: not work.running)
        assert seen[stopped_at:] == [-1, -2, -2]
        work.want("fourth", refused)
        await until(lambda: not work.running)
        assert (work.latest, work.refusal) == (None, "No.")

    asyncio.run(asyncio.wait_for(session(), 60))
