import asyncio
import json
from dataclasses import replace

import pytest
from traitlets import TraitError, dlink, link

from mechatron import forecast
from mechatron.campaign import actions, gm
from mechatron.forecast import Encounter, Side, runs, trials
from tests.workbook.user import User
from workbook.widgets import EncounterBuilder, FightBalance, FightComparison, FightCosts, FightForecast, FightReplay

GUARDS = Encounter((Side.parse("3 Guard Robot"), Side.parse("Guard Robot")))


@pytest.fixture(autouse=True)
def short_runs(monkeypatch):
    monkeypatch.setitem(runs.USUAL, "fast", 300)
    monkeypatch.setitem(trials._FIGHTS, "fast", 300)


def test_any_encounter_is_forecast_as_the_rules_package_does():
    verdict, costs = FightForecast(GUARDS, fights=500, seed=3), FightCosts()
    dlink((verdict, "forecast"), (costs, "forecast"))
    assert verdict.forecast.wins == forecast.fight(GUARDS, fights=500, seed=3).wins
    assert len(verdict.findings) == 2
    assert "Averages over 500 fights" in User(costs).text
    verdict.encounter = None
    assert (verdict.forecast, verdict.findings, costs.html) == (None, [], "")


@pytest.mark.parametrize(
    ("name", "wrong"),
    [("encounter", "Guard Robot"), ("fights", 0), ("fights", 10**8), ("seed", -1), ("forecast", None)],
)
def test_a_wrong_value_is_refused_and_leaves_the_old_one(name, wrong):
    verdict = FightForecast(GUARDS)
    before = getattr(verdict, name)
    with pytest.raises(TraitError):
        setattr(verdict, name, wrong)
    assert getattr(verdict, name) is before


@pytest.mark.parametrize("kind", [FightForecast, FightBalance, FightComparison, FightReplay])
def test_each_says_that_it_has_no_fight_yet(kind):
    assert "on each side" in User(kind()).text


@pytest.mark.parametrize(
    ("kind", "uses"),
    [
        (FightForecast, {"run": {"fields": {"fights": "50", "seed": "9" * 25}}}),
        (FightBalance, {"vary": {"value": "0/0"}}),
        (FightComparison, {"compare_for": {"value": "1/0"}, "compare": {"value": "Weapons/With the Plasma Rifle"}}),
        (FightReplay, {"another_fight": {}}),
    ],
)
def test_what_was_picked_is_put_back_after_a_reload(kind, uses):
    used, fresh = kind(GUARDS, seed=1), kind(GUARDS, seed=1)
    for control, arguments in uses.items():
        assert User(used).send(control, **arguments) is None
    assert fresh.html != used.html
    fresh.put_back(json.loads(json.dumps(used._picks), parse_int=float))  # a browser has only floats
    assert fresh.html == used.html


def test_picks_that_no_longer_fit_are_left_out():
    comparison = FightComparison(GUARDS)
    comparison.put_back({"compared": [1, 7], "change": "gone"})
    comparison.put_back({"compared": [2, -1]})
    assert (comparison.compared, comparison.comparison, comparison.trouble) == ((1, 0), None, None)


def test_closing_stops_a_run():
    async def session():
        verdict = FightForecast(GUARDS, fights=10_000_000)
        assert verdict.work.running
        verdict.close()
        await asyncio.sleep(0)
        assert not verdict.work.running

    asyncio.run(session())


def test_the_builder_links_both_ways(campaign):
    builder, verdict = EncounterBuilder(campaign), FightForecast()
    link((builder, "value"), (verdict, "encounter"))
    User(builder).press("Long")
    assert verdict.forecast.encounter.distance == "Long"
    verdict.encounter = replace(GUARDS, surprise=1)
    assert (builder.value.sides, builder.value.surprise) == (GUARDS.sides, 1)
    assert "Razorback" not in User(builder).html.select_one(".second .things").text
    assert EncounterBuilder(campaign).value == builder.value


def test_two_builders_are_apart_until_they_are_linked(campaign):
    one, other = EncounterBuilder(campaign), EncounterBuilder(campaign, value=GUARDS)
    assert one.value.sides != other.value.sides == GUARDS.sides
    link((one, "value"), (other, "value"))
    User(other).press("Long")
    assert one.value == other.value
    assert one.value.distance == "Long"


def test_the_builder_refuses_what_it_cannot_show(demo):
    builder = EncounterBuilder(demo)
    under_way = builder.value
    demo.act(actions.EndConflict())
    before = builder.value
    for wrong in "3 Guard Robot", under_way:
        with pytest.raises(TraitError):
            builder.value = wrong
    assert builder.value == before != under_way


def test_the_builder_follows_the_campaigns_units(demo):
    builder = EncounterBuilder(demo)
    demo.act(gm.Rename(id="npc-1", name="Rusty"))
    assert "Rusty" in str(builder.value.sides[1])


def test_the_builder_has_nothing_for_a_player(demo):
    reseated = EncounterBuilder(demo)
    reseated.campaign = demo.seat("rani")
    for builder in EncounterBuilder(demo.seat("rani")), reseated:
        assert (builder.value, builder.html) == (None, "")
        assert "for the GM" in User(builder).send("line_up")
        with pytest.raises(TraitError, match="for the GM"):
            builder.value = GUARDS


def test_a_line_up_that_was_kept_with_its_seed_is_read(campaign):
    EncounterBuilder(campaign, value=GUARDS)
    campaign.remember("forecast", campaign.recall("forecast") | {"fights": None, "seed": 7})
    assert EncounterBuilder(campaign).value.sides == GUARDS.sides
