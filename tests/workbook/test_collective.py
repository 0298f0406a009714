from unittest.mock import Mock

import pytest

from mechatron.campaign import actions, battle, gm, story
from mechatron.collective.story import WorkOrder
from mechatron.rulebook import Dev, book
from tests.collective.playing import fight_the_battle
from tests.table import bare, before_the_transmission, campaign_of, collective
from tests.workbook.user import User
from workbook import charts
from workbook.pages import CollectivePage, PlayerPage, TablePage
from workbook.printing import collective_html
from workbook.widgets import DevForecast, DevOutlook, GameSession, KeyEvents, Records, WorkOrderPlans, WorkOrders

HOSTILE = '"><script>alert(1)</script>'


@pytest.fixture
def user(demo):
    return User(CollectivePage(demo))


def test_a_session_is_started_debriefed_over_a_reload_and_ended(demo, user):
    user.press("Sprocket")
    assert "3 present · fills" in user.text
    user.press("Start the game session")
    assert "3 present, and 15 EP" in user.text
    user.use(user.html.select('[data-key="rani"] input')[2], value=True)
    User(CollectivePage(demo)).press("End the game session")
    assert {id: robot.xp for id, robot in demo.view().scene.robots.items()} == {
        "brandt": 1,
        "odile": 1,
        "rani": 2,
        "sprocket": 0,
    }


def test_the_forecast_is_said_in_words(user):
    user.press("Forecast")
    assert "Energy The ration is safe for this game session." in user.text
    assert "It will probably drop after 3 game sessions, and be gone after 15." in user.text


def test_the_fan_is_of_the_picked_dev_with_its_history_and_the_campaigns_decay(demo, user):
    for event in *before_the_transmission(), story.PlayKeyEvent(name="The transmission"):
        demo.act(event)
    user.press("End the game session", "Forecast", "Defense", "Raise the sessions ahead")
    scene = demo.view().scene
    expected = charts.fan.finding(scene.collective, Dev.DEFENSE, 11, scene.story.decay_dice(scene.rules))
    assert user.the(DevForecast).finding == expected


def test_what_is_picked_comes_back_after_a_reload(demo, user):
    user.press("Sprocket", "Work orders", "Issue all 4", "Do Humanity Debunked sooner in plan A", "Defense")
    user.press("Forecast", "Defense", "Lower the sessions ahead", "Records")
    user.type("With the GM’s secrets", True)
    reloaded = User(CollectivePage(demo))
    for tab in "Session", "Forecast", "Work orders", "Records":
        user.press(tab)
        reloaded.press(tab)
        for before, after in zip(user.panels, reloaded.panels, strict=True):
            after.put_back(before._picks)
            assert after.html == before.html


@pytest.mark.parametrize("kind", [DevOutlook, GameSession, KeyEvents, Records, WorkOrderPlans, WorkOrders])
def test_each_of_the_gms_widgets_is_blank_in_a_players_seat(demo, kind):
    demo.act(story.IssueWorkOrders(names=list(book().story.work_orders)))
    assert (bool(kind(demo).html), kind(demo.seat("rani")).html) == (True, "")


def test_the_fan_follows_the_history_and_holds_nine_tenths():
    rows = charts.fan.finding(collective().moved(Dev.ENERGY, -4, "Decay").but(session=2), Dev.ENERGY, 1).rows
    assert [(row["session"], row["level"]) for row in rows if row["past"]] == [(0, 50), (1, 46)]
    assert [(row["session"], row["least"], row["most"]) for row in rows if row["coming"]] == [(1, 46, 46), (2, 40, 45)]


def test_two_plans_differ_in_which_dev_they_hold(user):
    energy, defense = (WorkOrder(name=dev, devs=[dev]) for dev in ("energy", "defense"))
    title = charts.two_plans.finding(collective(energy=42, defense=42), [energy, defense], [defense, energy]).title
    assert "plan A holds Energy" in title
    assert "plan B holds Defense" in title
    user.press("Work orders", "Issue all 4", "Do Humanity Debunked sooner in plan A")
    assert "Plan A 1. Humanity Debunked 2. Dockyard Divergence" in user.text


def test_an_issued_work_order_reaches_the_players_and_the_printed_sheet_as_text(demo, user):
    user.press("Work orders")
    assert user.use(user.html.select_one("form"), fields={"name": HOSTILE, "about": HOSTILE}) is None
    assert "alert" not in User(PlayerPage(demo, player="rani")).text + collective_html(demo.view().scene, "Ours")
    user.press(f"Issue {HOSTILE}")
    for reader in user, User(PlayerPage(demo, player="rani")):
        assert HOSTILE in reader.text
        assert not reader.html.select("script")
    printed = collective_html(demo.view().scene, HOSTILE)
    assert ("<script" in printed, printed.count("alert(1)")) == (False, 4)


def test_the_faster_decay_is_shown_as_assumed(demo, user):
    for event in *before_the_transmission(), story.PlayKeyEvent(name="The transmission"):
        demo.act(event)
    assert user.control("End the game session").select(".assumed")
    assert f"{book().story.key_events['The transmission'].decay_dice}D6" in user.control("End the game session").text


@pytest.mark.parametrize("tab", ["Session", "Forecast", "Work orders", "Key events", "Records"])
def test_nothing_that_a_tab_offers_breaks_it(user, tab):
    user.press(tab)
    assert user.wander(steps=20, seed=tab)


def test_in_a_crowd_a_debrief_offers_those_present_and_its_own_friends_as_buddies(tmp_path):
    crowd = [bare(f"R{number}", relationships=[{"to": "R58"}]) for number in range(10, 60)]
    with campaign_of(tmp_path / "crowd", *crowd) as campaign:
        campaign.act(actions.StartSession(present=("r10", "r59")))
        offered = [option.text for option in User(CollectivePage(campaign)).html.select('[data-key="r10"] option')]
    assert {"Nobody", "R58", "R59"} <= set(offered)
    assert len(offered) < 40


def test_the_recap_is_shown_as_text_whatever_a_name_holds(demo, user):
    demo.act(gm.Rename(id="npc-1", name=HOSTILE))
    demo.act(actions.EndConflict())
    user.press("Records")
    assert f"fought {HOSTILE}, Guard Robot 2 and Razorback." in user.text
    assert not user.html.select("script")


def test_the_recap_follows_the_game_and_not_each_key_that_is_typed(demo, user, monkeypatch):
    user.press("Records")
    monkeypatch.setattr(demo._store, "stream", read := Mock(wraps=demo._store.stream))
    demo.remember("notes", "The butler")
    assert read.call_count == 0
    demo.act(actions.EndConflict())
    assert read.call_count == 1


def test_the_gauges_and_the_forecast_end_with_the_dome(demo):
    demo.act(actions.EndConflict())
    fight_the_battle(demo)
    demo.act(battle.FinalProtocol())
    while waiting := demo.view().waiting:
        demo.answer(waiting.request.options[-1].key)
    (user := User(CollectivePage(demo))).press("Forecast")
    assert (user.html.select(".gauge"), "nothing left to forecast" in user.text) == ([], True)
    assert user.the(DevForecast).finding is None
    assert "EP a day" not in User(TablePage(demo)).text + collective_html(demo.view().scene, "Ours")


def test_a_latecomer_is_let_in_with_one_press(demo, user):
    user.press("Sprocket", "Start the game session", "Sprocket arrives late")
    assert "sprocket" in demo.view().scene.present
