import pytest

from mechatron import Refusal
from mechatron.campaign import actions
from mechatron.dice import RandomDice, run
from tests.table import WRECKED, fight, outcome, played, pontiac, rani, robot, scene

A, B, C = robot("A", stability=3), robot("B", stability=5), robot("C", stability=3)


def start(state, ids):
    return actions.StartConflict(ids=ids).play(state)


def next_turn(state):
    return actions.NextTurn().play(state)


def starting(*sheets):
    return start(scene(*sheets), [sheet.id for sheet in sheets])


def passed(state, goes):
    for _ in range(goes):
        state = outcome(next_turn(state))
    return state


def test_the_books_example_of_initiative():
    state = outcome(starting(robot("Bug", stability=2), rani(), pontiac()), [3], [3], [5])
    assert (state.fight.ids, state.fight.current) == (["pontiac", "rani", "bug"], "pontiac")


def test_a_tie_goes_by_stability_then_by_rolling_off_until_it_is_settled():
    assert outcome(starting(A, B, C), [4], [4], [4], [2], [2], [1], [6]).fight.ids == ["b", "c", "a"]


def test_a_tie_goes_by_stability_after_damage():
    assert outcome(starting(rani(damage={"stability": 2}), A), [4], [4]).fight.ids == ["a", "rani"]


@pytest.mark.parametrize("faces", [[2, 5], [5, 2]])
def test_swat_tactics_keeps_the_better_of_two_dice(faces):
    assert outcome(starting(A, rani(functions=["SWAT Tactics"])), [4], faces).fight.order[0].initiative == 5


def test_each_has_its_go_and_a_settled_tie_stays_settled_in_the_next_turn():
    state = outcome(starting(A, C), [4], [4], [1], [6])
    goes = [(conflict.turn, conflict.current) for conflict in (passed(state, n).fight for n in range(4))]
    assert goes == [(1, "c"), (1, "a"), (2, "c"), (2, "a")]


def test_a_new_turn_brings_a_fresh_action_and_maneuver():
    state = fight(A, B)
    spent = state.but(state.fight.with_combatant("a", acted=True, maneuvers=1))
    assert passed(spent, 2).fight.order == state.fight.order


@pytest.mark.parametrize("fields", [{"energy": 0}, {"damage": WRECKED}])
def test_the_sleeping_and_the_deactivated_are_passed_over(fields):
    state = outcome(starting(rani(**fields), A), [6], [1])
    assert (state.fight.current, passed(state, 1).fight.current) == ("a", "a")


def test_initiative_from_a_stunt_counts_once_and_from_the_next_turn():
    state = fight(A, B)
    state = state.but(state.fight.with_combatant("b", next_initiative=2))
    assert passed(state, 1).fight.ids == ["a", "b"]
    for goes in 2, 4:
        assert [(c.id, c.initiative) for c in passed(state, goes).fight.order] == [("b", 7), ("a", 6)]


def test_a_tie_that_a_stunt_makes_is_settled_like_any_other():
    state = passed(fight(A, B, C), 2)
    state = state.but(state.fight.with_combatant("c", next_initiative=2))
    assert outcome(next_turn(state), [2], [3]).fight.ids == ["c", "a", "b"]


def test_a_hundred_combatants_may_fight_and_one_more_is_refused():
    ids = [str(number) for number in range(101)]
    crowd = scene(*map(robot, ids))
    assert sorted(run(start(crowd, ids[:100]), RandomDice(1)).fight.ids, key=int) == ids[:100]
    with pytest.raises(Refusal, match="limit is 100 combatants"):
        played(start(crowd, ids))


@pytest.mark.parametrize(
    ("procedure", "reason"),
    [
        (lambda: starting(A), "at least two"),
        (lambda: starting(A, A), "at least two"),
        (lambda: starting(rani(energy=0), pontiac(damage=WRECKED)), "None of these can act"),
        (lambda: start(scene(A), ["a", "b"]), "not in the campaign"),
        (lambda: start(fight(A, B), ["a", "b"]), "already under way"),
        (lambda: next_turn(scene(A, B)), "no conflict under way"),
        (lambda: next_turn(fight(rani(energy=0), pontiac(damage=WRECKED))), "Nobody is left"),
    ],
)
def test_a_conflict_that_cannot_start_or_go_on_is_refused(procedure, reason):
    with pytest.raises(Refusal, match=reason):
        played(procedure())
