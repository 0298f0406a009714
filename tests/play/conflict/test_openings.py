from dataclasses import replace

import pytest

from mechatron import Pool, Refusal
from mechatron.campaign import actions
from mechatron.rulebook import Range
from tests.table import Game, bare, npc, pontiac, rani, scene


def opening(kind, *answers, attackers=("a",), state=None, **how):
    state = state or scene(bare("A", Infiltrate=2), npc("Guard Robot", armor_lost=4))
    ids = [sheet.id for sheet in state.cast]
    return Game(state).act(actions.StartConflict(ids=ids, opening=kind, attackers=attackers, **how), *answers)


def initiatives(game):
    return [(combatant.id, combatant.initiative) for combatant in game.state.fight.order]


def test_surprise_adds_two_to_initiative_for_the_whole_fight():
    game = opening("surprise", [3], [4])
    assert initiatives(game) == initiatives(game.next(4)) == [("a", 5), ("npc", 4)]


def test_as_an_option_surprise_lasts_one_turn():
    state = scene(bare("A"), bare("B"))
    state = replace(state, rules=state.rules.but(options=state.rules.options.but(surprise_lasts=False)))
    game = opening("surprise", [3], [4], state=state)
    assert (initiatives(game), initiatives(game.next(4))) == ([("a", 5), ("b", 4)], [("b", 4), ("a", 3)])


@pytest.mark.parametrize(("kind", "bonus"), [("sneak", 0), ("ambush", 2)])
@pytest.mark.parametrize(("approach", "modification"), list(zip(Range, [-2, -1, 0, 1, 2], strict=True)))
def test_sneaking_is_infiltrate_against_scan_and_harder_the_closer_it_comes(kind, bonus, approach, modification):
    game = opening(kind, 0, 1, [3], [4], distance=Range.DISTANT, approach=approach)
    assert game.pools == [Pool(2, 3), Pool(4, 2 + modification + bonus)]
    assert game.state.range_between("a", "npc") is approach


def test_the_books_example_of_a_sneak_attack_that_is_spotted():
    state = scene(pontiac(), rani(), npc("Devourer", damage={"stability": 3}))
    game = opening("sneak", 1, 0, 1, [5], [3], [1], attackers=["npc"], state=state)
    assert game.pools[:2] == [Pool(2, 1), Pool(3)]
    assert (game.state.fight.turn, game.state.range_between("rani", "npc")) == (1, Range.SHORT)


def test_a_sneak_attack_is_one_free_action_with_no_maneuver_and_no_defense():
    game = opening("sneak", 0, 1, [1], [6]).refuses("only an action", "a", "cover")
    game.do("a", "attack", 1, [1], subject="Unarmed").refuses("no action left", "a", "Scan").next()
    assert (game["npc"].unit.damage, game.state.fight.turn, game.state.fight.queue) == ({"servos": 1}, 1, ("npc", "a"))
    assert not game.state.fight.combatant("a").acted


def test_the_victim_of_a_sneak_attack_can_use_reactive_modules():
    game = opening("sneak", 0, 1, [1], [6], state=scene(bare("A"), bare("B", modules=["Reactive Armor"])))
    game.do("a", "attack", 1, "Reactive Armor/1", [3], subject="Unarmed")
    assert (game["b"].unit.damage, game["b"].energy) == ({}, 4)


def test_the_victim_has_no_action_to_give_up_before_the_first_turn():
    game = opening("sneak", 0, 1, [1], [6], state=scene(bare("A"), bare("B", Calculate=1)))
    game.refuses("until the first turn", "b", "Calculate")


def test_extra_successes_go_to_the_first_attack_and_to_no_other_roll():
    game = opening("sneak", 1, 4, [1], [6])
    assert (game.pool("a", "attack", subject="Unarmed"), game.pool("a", "Scan")) == (Pool(5, 2), Pool(3))
    assert not game.do("a", "attack", 0, subject="Unarmed").has("a", "Unseen")


def test_an_unwitting_target_is_easy_to_shoot_at_arms_length():
    assert opening("sneak", 0, 1, [1], [6]).pool("a", "attack", subject="Thrown Scrap") == Pool(4)


@pytest.mark.parametrize(("second", "turn", "queue"), [(2, 0, ("a", "b")), (1, 1, ("npc", "a", "b"))])
def test_every_sneaker_has_to_beat_the_watch(second, turn, queue):
    state = scene(bare("A"), bare("B"), npc("Guard Robot"))
    conflict = opening("sneak", 1, 2, second, [2], [1], [6], attackers=["a", "b"], state=state).state.fight
    assert (conflict.turn, conflict.queue) == (turn, queue)


def test_identical_npcs_share_one_initiative_roll():
    state = scene(bare("A"), npc("Guard Robot", "one"), npc("Guard Robot", "two"))
    assert initiatives(opening("open", [3], [4], state=state)) == [("one", 4), ("two", 4), ("a", 3)]


@pytest.mark.parametrize(
    ("how", "reason"),
    [
        ({"attackers": []}, "Choose who"),
        ({"attackers": ["a", "npc"]}, "Choose who"),
        ({"approach": "Long"}, "start at"),
    ],
)
def test_a_sneak_attack_that_makes_no_sense_is_refused(how, reason):
    with pytest.raises(Refusal, match=reason):
        opening("sneak", **how)


@pytest.mark.parametrize("stuck", [{"conditions": [{"name": "Glued"}]}, {"damage": {"servos": 5}}])
def test_a_robot_that_cannot_move_cannot_sneak_closer(stuck):
    with pytest.raises(Refusal, match="cannot"):
        Game(scene(bare("A", **stuck), bare("B"))).act(
            actions.StartConflict(ids=["a", "b"], opening="sneak", attackers=["a"])
        )


def test_a_hidden_ambusher_that_cannot_sneak_is_refused_before_anyone_is_asked():
    state = scene(bare("A", functions=["Telescopic Eye"]), npc("Beast Mutant"), npc("Trash Bugs", "bugs", hidden=True))
    with pytest.raises(Refusal, match="not able to Sneak"):
        Game(state).act(actions.StartConflict(ids=["a", "npc", "bugs"], opening="ambush", attackers=["npc", "bugs"]))
