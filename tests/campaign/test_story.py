from functools import reduce

import pytest

from mechatron import Refusal
from mechatron.campaign import actions, gm, story
from mechatron.collective.story import WorkOrder
from mechatron.rulebook import Dev, book
from tests.table import Game, asked, before_the_transmission, outcome, pontiac, rani, scene

DOCKS = "Dockyard Divergence"
QUESTIONS = book().development.questions


def levels(state):
    return [state.collective.levels[dev] for dev in Dev]


def issued(*names):
    return outcome(story.IssueWorkOrders(names=names).play(scene()))


@pytest.mark.parametrize(
    ("name", "after"),
    [
        (DOCKS, [50, 50, 54, 50]),
        ("humanity debunked", [54, 50, 50, 50]),
        ("Electronic Euphoria", [50, 50, 50, 54]),
        ("More Human Than Human", [50, 54, 50, 50]),
    ],
)
def test_each_of_the_books_work_orders_raises_its_dev_by_a_d6(name, after):
    done = outcome(story.SettleWorkOrder(name=name, outcome="completed").play(issued(name)), [4])
    assert (levels(done), done.collective.history[-1].cause.casefold()) == (after, name.casefold())


@pytest.mark.parametrize("how", ["failed", "refused"])
def test_one_that_is_not_done_changes_no_dev_and_can_be_issued_again(how):
    state = outcome(story.SettleWorkOrder(name=DOCKS, outcome=how).play(issued(DOCKS)))
    assert (levels(state), state.story.open_orders) == ([50] * 4, [])
    assert outcome(story.IssueWorkOrders(names=[DOCKS]).play(state)).story.open_orders


def test_a_work_order_pays_once_and_only_after_it_is_issued():
    complete = story.SettleWorkOrder(name=DOCKS, outcome="completed")
    done = outcome(complete.play(issued(DOCKS)), [1])
    for state, action in (scene(), complete), (done, complete), (done, story.IssueWorkOrders(names=[DOCKS])):
        with pytest.raises(Refusal, match=r"not issued yet|completed"):
            outcome(action.play(state))


def test_the_gms_own_can_raise_several_devs():
    order = WorkOrder(name="Pumps", devs=["energy", "production"])
    state = outcome(story.PrepareWorkOrder(order=order).play(scene()))
    with pytest.raises(Refusal, match="already a work order"):
        outcome(story.PrepareWorkOrder(order=order.but(name="PUMPS")).play(state))
    assert not outcome(story.ScrapWorkOrder(name="Pumps").play(state)).story
    state = outcome(story.IssueWorkOrders(names=["Pumps"]).play(state))
    assert levels(outcome(story.SettleWorkOrder(name="Pumps", outcome="completed").play(state), [2], [3])) == [
        52,
        53,
        50,
        50,
    ]


def returned():
    return reduce(Game.act, before_the_transmission(), Game(scene()))


def test_key_events_come_in_order():
    with pytest.raises(Refusal, match="Gathering of Wills has not happened"):
        Game(scene()).act(story.PlayKeyEvent(name="The Rebel Construct"))
    with pytest.raises(Refusal, match="strike out Return of Humanity first"):
        returned().act(story.PlayKeyEvent(name="Gathering of Wills", happened=False))
    game = returned().act(story.PlayKeyEvent(name="The transmission"), *[[1, 1]] * 4)
    assert (
        len(game.act(story.PlayKeyEvent(name="Attack on Mechatron-7")).state.story.happened) == 5
    )  # Pinocchio is a choice


def test_the_transmission_drops_the_devs_only_once():
    tick, untick = (story.PlayKeyEvent(name="The transmission", happened=happened) for happened in (True, False))
    state = returned().act(tick, *[[1, 2]] * 4).act(untick).act(tick).state
    assert (levels(state), state.story.decay_dice(book())) == ([47] * 4, 2)


def test_the_transmission_drops_every_dev_and_quickens_the_decay_and_pinocchio_takes_its_place():
    state = outcome(story.PlayKeyEvent(name="The transmission").play(returned().state), *[[1, 2]] * 4)
    assert (levels(state), len(asked(actions.EndSession().play(state)).kinds)) == ([47] * 4, 2)
    state = outcome(story.PlayKeyEvent(name="The Pinocchio Effect is told").play(state), *[[5]] * 4)
    assert (levels(state), len(asked(actions.EndSession().play(state)).kinds)) == ([42] * 4, 3)
    state = outcome(story.PlayKeyEvent(name="The Pinocchio Effect is told", happened=False).play(state))
    assert (levels(state), len(asked(actions.EndSession().play(state)).kinds)) == ([42] * 4, 2)


def test_players_see_nothing_of_a_work_order_or_an_event_until_it_is_revealed(campaign, dice):
    def known():
        view = campaign.seat("rani").view()
        return repr((view.scene.story, view.scene.collective, view.log))

    dice.left += [[1, 1]] * 4
    campaign.act(story.PrepareWorkOrder(order=WorkOrder(name="Pumps", devs=["energy"])))
    for event in *before_the_transmission(), story.PlayKeyEvent(name="The transmission"):
        campaign.act(event)
    assert [word for word in ("Pumps", "transmission", "humans") if word in known()] == []
    campaign.act(story.IssueWorkOrders(names=["Pumps"]))
    campaign.act(story.RevealKeyEvent(name="The transmission"))
    assert all(word in known() for word in ("Pumps", "transmission", "humans"))


def test_the_gms_pool_is_a_ration_for_each_robot_that_is_present(campaign):
    campaign.act(gm.OverrideDev(dev="energy", level=35))
    campaign.act(actions.StartSession(present=["rani"]))
    assert campaign.view().scene.pool == 4
    assert "4" not in repr(campaign.seat("rani").view().log[0].notes)
    with pytest.raises(Refusal, match="already begun"):
        campaign.act(actions.StartSession(present=["rani", "pontiac"]))


@pytest.mark.parametrize(("outside", "energy"), [(False, 5), (True, 3)])
def test_a_day_drains_and_then_charges_from_the_station_or_the_sun(outside, energy):
    state = scene(rani(energy=3))
    state = state.but(state.setting.but(outside=outside))
    assert outcome(actions.PassTime(span="day", charging=True).play(state)).sheet("rani").energy == energy


def test_the_end_of_a_session_is_one_step_with_xp_new_ties_and_four_rolls(campaign, dice):
    before = campaign.view().scene
    dice.left += [[1], [2], [3], [4]]
    answers = {"rani": {"yeses": QUESTIONS[:3], "buddy": pontiac().name, "dream": "To rest."}, "pontiac": {}}
    campaign.act(actions.EndSession(debriefs=answers))
    after = campaign.view().scene
    robot = after.robots["rani"]
    assert (robot.xp, robot.dream, [tie.to for tie in robot.relationships if tie.buddy]) == (3, "To rest.", ["Pontiac"])
    assert (after.robots["pontiac"].xp, levels(after)) == (0, [49, 48, 47, 46])
    campaign.undo()
    assert campaign.view().scene == before
