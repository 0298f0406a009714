import pytest

from mechatron import Pool, Refusal
from mechatron.campaign import actions, life
from mechatron.rulebook import Range, book
from tests.table import WRECKED, Game, bare, fight, noted, npc, scene

ACTION, MANEUVER = ("Scan", 0), ("cover",)


@pytest.mark.parametrize("spent", [(ACTION, MANEUVER), (MANEUVER, ACTION), (MANEUVER, MANEUVER)])
def test_a_turn_is_an_action_and_a_maneuver_or_two_maneuvers(spent):
    game = Game(fight(bare("A"), bare("B")))
    for deed in spent:
        game.do("a", *deed)
    game.refuses("no action left", "a", "Scan").refuses("none left", "a", "cover")


def test_there_is_no_second_action_in_place_of_the_maneuver():
    Game(fight(bare("A"), bare("B"))).do("a", "Scan", 0).refuses("no action left", "a", "Datamine")


@pytest.mark.parametrize("deed", ["Scan", "cover", "attack"])
def test_a_unit_waits_for_its_turn(deed):
    Game(fight(bare("A"), bare("B"), at=Range.ARMS_LENGTH)).refuses("It is A’s turn", "b", deed)


def test_outside_a_conflict_nothing_is_counted():
    game = Game(scene(bare("A"))).do("a", "Scan", 0).do("a", "Scan", 0).do("a", "Scan", 1)
    assert noted(game.notes, "rolls", who="a", successes=1)


def test_activating_a_module_is_an_action():
    game = Game(fight(bare("A", modules=["Chainsaw"]), bare("B"))).do("a", "use/Chainsaw/Cut a way through", [3])
    game.refuses("no action left", "a", "Scan")


def test_what_takes_hours_waits_for_the_end_of_the_conflict():
    Game(fight(bare("A", damage={"servos": 1}), bare("B"))).refuses("takes hours", "a", "Repair")


@pytest.mark.parametrize("deed", ["advance", "cover", "flee", "Move"])
@pytest.mark.parametrize("damage", [{"servos": 5}, {"stability": 4}])
def test_broken_servos_or_stability_stop_all_movement(deed, damage):
    Game(fight(bare("A", damage=damage), bare("B"))).refuses("is broken", "a", deed)


def test_a_held_action_lowers_the_initiative_for_good():
    game = Game(fight(bare("A"), bare("B"), bare("C"))).do("a", "hold", target="b")
    assert game.state.fight.queue == ("b", "a", "c")
    assert [(c.id, c.initiative) for c in game.next(3).state.fight.order] == [("b", 5), ("a", 5), ("c", 4)]


def test_an_action_can_be_held_again_until_all_the_others_have_acted():
    game = Game(fight(bare("A"), bare("B"), bare("C"))).do("a", "hold", target="b").next().do("a", "hold", target="c")
    assert game.state.fight.queue == ("c", "a")
    game.next().refuses("no target here", "a", "hold")


@pytest.mark.parametrize("deed", [ACTION, MANEUVER])
def test_a_turn_that_has_begun_cannot_be_held(deed):
    Game(fight(bare("A"), npc("Guard Robot"))).do("a", *deed).refuses("already begun", "a", "hold")


KNIFE = {"kind": "item", "name": "Scrap Knife"}


def test_getting_up_is_a_maneuver_that_a_prone_robot_needs_before_it_moves():
    game = Game(fight(bare("A", conditions=[{"name": "Prone"}]), bare("B")))
    for deed in "advance", "retreat", "flee", "Move":
        game.refuses("Prone", "a", deed)
    assert game.do("a", "get up").do("a", "advance").state.range_between("a", "b") is Range.NEAR


@pytest.mark.parametrize(
    "action",
    [
        life.Buy(id="a", kind="service", name="Repair a point of Servos"),
        life.Buy(id="a", **KNIFE),
        life.Sell(id="a", **KNIFE),
        life.Give(id="b", other="a", **KNIFE),
        life.RaiseProgram(id="a", program="Move"),
        life.AwardXp(id="a", extra=1),
        actions.Pay(id="a", energy=1),
    ],
    ids=lambda action: action.key,
)
def test_a_deactivated_robot_is_past_repair_trade_and_experience(action):
    with pytest.raises(Refusal, match="deactivated"):
        Game(scene(bare("A", damage=WRECKED, gear=["Scrap Knife"], xp=5), bare("B", gear=["Scrap Knife"]))).act(action)


def test_a_sleeping_robot_can_be_given_things_but_cannot_trade():
    game = Game(scene(bare("A", energy=0), bare("B", gear=["Scrap Knife"]))).act(life.Give(id="b", other="a", **KNIFE))
    with pytest.raises(Refusal, match="sleeps"):
        game.act(life.Sell(id="a", **KNIFE))


@pytest.mark.parametrize("trade", [life.Buy, life.Sell])
def test_there_is_no_market_in_the_outside_unless_the_gm_names_a_price(trade):
    game = Game(scene(bare("A", gear=["Scrap Knife"]))).act(actions.Travel(outside=True))
    with pytest.raises(Refusal, match="no market"):
        game.act(trade(id="a", **KNIFE))
    assert abs(game.act(trade(id="a", price=2, **KNIFE))["a"].energy - 5) == 2


def test_a_broken_network_cuts_all_communication():
    mute = bare("A", online=True, damage={"network": 2}, Calculate=1, modules=["Hover Drone"])
    game = Game(scene(mute, bare("B", Coordinate=1), defense=90))
    assert (game["a"].online, game.pool("a", "attack", subject="Unarmed")) == (False, Pool(5))
    game.refuses("cannot communicate", "b", "Interact").refuses("cannot communicate", "a", "Calculate", target="b")
    game.refuses("no target", "b", "Coordinate").do("a", "use/Hover Drone/Launch the drone")
    game.refuses("cannot communicate", "npc-1", "Scan")
    with pytest.raises(Refusal, match="cannot communicate"):
        game.act(actions.SetOnline(id="a", online=True))
    assert game.change("a", damage={})["a"].online


def test_a_robot_that_was_absent_gets_no_xp():
    yeses = book().development.questions[:2]
    game = Game(scene(bare("A"), bare("B"))).act(actions.StartSession(present=["a"]))
    with pytest.raises(Refusal, match="not at this game session"):
        game.act(life.AwardXp(id="b", yeses=yeses))
    game.act(actions.EndSession(debriefs={id: {"yeses": yeses} for id in "ab"}), *[[1]] * 4)
    assert [game[id].robot.xp for id in "ab"] == [2, 0]


def test_a_latecomer_and_a_robot_built_in_mid_session_are_present():
    game = Game(scene(bare("A"), bare("B"))).act(actions.StartSession(present=["a"])).act(actions.Arrive(id="b"))
    assert game.act(actions.SaveRobot(id="c", robot=bare("C").robot)).state.present == ["a", "b", "c"]


def test_a_robot_that_is_built_in_the_outside_is_offline():
    game = (
        Game(scene())
        .act(actions.Travel(outside=True))
        .act(actions.SaveRobot(id="a", robot=bare("A", online=True).robot))
    )
    assert not game["a"].online


def test_a_broken_module_cannot_be_given_to_a_robot_that_has_a_whole_one():
    game = Game(
        scene(bare("A", spare_modules=["Chainsaw"], broken_modules=["Chainsaw"]), bare("B", modules=["Chainsaw"]))
    )
    with pytest.raises(Refusal, match="B already has the module Chainsaw"):
        game.act(life.Give(id="a", other="b", kind="module", name="Chainsaw"))
