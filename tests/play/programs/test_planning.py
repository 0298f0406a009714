import pytest

from mechatron import Pool
from mechatron.campaign import actions
from mechatron.rulebook import Range
from tests.table import WRECKED, Game, bare, fight, noted, npc, scene

THROW = {"subject": "Thrown Scrap"}


def hunt(at=Range.NEAR):
    return Game(fight(bare("A", Target=2), bare("B", Manipulate=1), bare("C"), at=at))


def locked(successes=1, *stunts):
    return hunt().do("a", "Target", successes, *stunts, target="b").refuses("no action left", "a", "Scan")


def test_a_lock_gives_one_against_the_target_and_one_to_every_other_enemy():
    game, bonuses = locked().next(), {}
    for id, other in "ba", "ca", "ab":
        bonuses[id] = game.pool(id, "attack", target=other, **THROW).program
        game.next()
    assert bonuses == {"a": 1, "b": 0, "c": 1}
    assert locked().next(3).pool("a", "attack", target="c", **THROW) == Pool(4)


def test_the_stunts_of_target():
    game = locked(5, "damage", "initiative").next(3).do("a", "attack", 1, [1], target="b", **THROW)
    assert (game.pools, game["b"].unit.damage) == ([Pool(4, 3)], {"servos": 2})
    assert game.state.fight.combatant("a").initiative == 7


@pytest.mark.parametrize("deed", ["Interact", "Manipulate"])
def test_the_target_cannot_talk_its_way_out(deed):
    locked().next().refuses("past listening", "b", deed, target="a")


def test_there_is_one_target_at_a_time_until_it_is_deactivated():
    game = locked().next(3).do("a", "Target", 1, target="c")
    assert [lock.other for lock in game["a"].conditions("Targeting")] == ["c"]
    assert not game.do("c", "damage", [1], [3], [4], [5], amount=14).has("a", "Targeting")


def test_after_a_failure_the_enemy_has_to_be_a_band_closer():
    game = hunt(Range.SHORT).do("a", "Target", 0, target="b").next(3).refuses("band closer", "a", "Target", target="b")
    assert game.do("a", "advance", target="b").pool("a", "Target", target="b") == Pool(4, 2)


def team():
    """B is up, and the coordinator is third."""
    return Game(fight(bare("B"), npc("Guard Robot"), bare("A", Coordinate=2), bare("C"), bare("D")))


def plan(successes):
    return team().do("a", "Coordinate", "b", "nobody", successes, target="c")


def test_a_team_acts_on_the_coordinators_initiative_in_the_order_of_the_plan_for_one_turn():
    game = plan(2)
    assert (game.pools, game.state.fight.queue) == ([Pool(2, 2)], ("npc", "a", "c", "b", "d"))
    game.next().refuses("no action left", "a", "Scan").do("a", "cover")
    assert game.next(4).state.fight.queue == ("b", "npc", "a", "c", "d")


def test_each_success_is_a_bonus_to_one_action_of_each_member():
    game = plan(2).next(2).do("c", "Scan", 0)
    assert (game.pools, game.has("c", "Coordinated")) == ([Pool(3, 2)], False)
    assert (game.next().pool("b", "Scan"), game.next().pool("d", "Scan")) == (Pool(3, 2), Pool(3))


def test_one_who_strays_costs_the_whole_team_its_bonus():
    assert plan(2).next(2).do("c", "stray").next().pool("b", "Scan") == Pool(3)


def test_a_failed_plan_hampers_the_team_for_that_turn():
    game = plan(0)
    assert (game.pool("b", "Scan"), game.next(5).pool("b", "Scan")) == (Pool(3, -1), Pool(3))


def test_outside_a_conflict_a_failed_plan_does_no_harm():
    assert Game(scene(bare("A", Coordinate=1), bare("B"))).do("a", "Coordinate", 0).pool("b", "Scan") == Pool(3)


def test_a_plan_is_made_at_the_start_of_the_turn():
    team().next().refuses("start of a turn", "a", "Coordinate", target="c")


def planners():
    """B is up. A and D can Coordinate."""
    return Game(fight(bare("B"), bare("A", Coordinate=1), bare("C"), bare("D", Coordinate=1), npc("Guard Robot")))


def test_no_plan_is_made_once_the_first_unit_has_acted():
    planners().do("b", "Scan", 0).refuses("B has already acted", "a", "Coordinate", target="c")


def test_another_plan_is_no_obstacle_to_a_plan():
    game = planners().do("a", "Coordinate", "nobody", 1, target="c").do("d", "Coordinate", "nobody", 1, target="b")
    assert [id for id in "abcd" if game.has(id, "Coordinated")] == ["b", "c"]


def test_an_action_given_up_last_turn_is_no_obstacle_to_a_plan():
    game = planners()
    game.state = game.state.but(game.state.fight.with_combatant("b", owes_action=True))
    game.next(5).refuses("no action left", "b", "Scan").do("a", "Coordinate", "nobody", 1, target="c")
    assert game.has("c", "Coordinated")


def test_a_team_is_at_most_four_and_never_the_coordinator():
    game = Game(scene(bare("A", Coordinate=1), *map(bare, "BCDEF")))
    game.refuses("not a possible target", "a", "Coordinate", target="a").do("a", "Coordinate", "c", "d", "e", 1)
    assert [id for id in "abcdef" if game.has(id, "Coordinated")] == list("bcde")


def advised():
    """B is up, and A can Calculate."""
    return Game(fight(bare("B"), bare("A", Calculate=2), bare("C"), npc("Guard Robot")))


def test_a_calculated_action_can_be_taken_back_once_its_dice_are_seen():
    game = advised().do("a", "Calculate", 1, target="b").do("b", "Scan", 0, "yes").do("b", "Datamine", 1)
    assert noted(game.notes, "succeeds", who="b", program="Datamine")


def test_each_extra_success_of_calculate_adds_a_die():
    game = advised().do("a", "Calculate", 3, target="b").do("b", "Scan", 0, "no")
    assert game.pools == [Pool(3, 2)]
    game.refuses("no action left", "b", "Scan")


def test_a_failed_calculation_does_nothing_but_take_the_action():
    game = advised().do("a", "Calculate", 0, target="b").do("b", "Scan", 0).next()
    game.refuses("no action left", "a", "Scan").do("a", "cover")


def test_calculate_is_open_at_any_time_in_the_turn_to_one_that_has_not_acted():
    assert advised().next(2).do("a", "Calculate", 1, target="c").has("c", "Calculated")
    advised().next().do("a", "Scan", 0).next().refuses("no action left", "a", "Calculate", target="c")


def test_calculate_reaches_short_range():
    advised().do("a", "range", target="b", distance=Range.LONG).refuses("reaches Short", "a", "Calculate", target="b")


def test_target_lasts_until_one_of_the_two_is_deactivated():
    game = (
        Game(fight(bare("A", Target=2), bare("B"), bare("C")))
        .do("a", "Target", 1, target="b")
        .next()
        .do("b", "flee", 1)
    )
    assert (game.state.in_conflict("b"), game.has("a", "Targeting")) == (False, True)
    assert game.act(actions.EndConflict()).has("a", "Targeting")
    assert not game.change("b", damage=bare("B", damage=WRECKED).unit.damage).wait("hour").has("a", "Targeting")
