import pytest

from mechatron.rulebook import Range
from tests.table import Game, bare, fight, noted, npc, scene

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
