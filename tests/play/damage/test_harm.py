import pytest

from mechatron import Pool
from mechatron.dice import RandomDice, play
from mechatron.play.conflict.tactics import CAUTIOUS
from mechatron.rulebook import Range
from tests.table import Game, bare, doing, fight, noted, npc


def guarded(**guard):
    """Two Sentinels, whose masers do 3 damage, against a victim and its guard."""
    robots = bare("Victim"), bare("Guard", Protect=2, **guard)
    return Game(fight(npc("Sentinel", "one"), npc("Sentinel", "two"), *robots, at=Range.NEAR))


def shot(game, *answers, by="one"):
    return game.do(by, "attack", 1, *answers, target="victim", subject="Maser Pistol")


def damage(game):
    return [sum(game[id].unit.damage.values()) for id in ("victim", "guard")]


def test_the_books_example_of_protect():
    game = shot(guarded(), "yes", 2, [1], [1])
    assert (game.pools[1], damage(game)) == (Pool(5, 2), [1, 2])
    assert not game.state.fight.combatant("guard").acted


@pytest.mark.parametrize(("answers", "taken"), [(["no"], [3, 0]), (["yes", 0], [3, 0]), (["yes", 5], [0, 3])])
def test_a_guard_takes_a_point_for_each_success_and_no_more_than_there_is(answers, taken):
    assert damage(shot(guarded(), *answers, [1])) == taken


def test_the_guards_own_armor_meets_what_it_takes():
    assert damage(shot(guarded(armor_lost=0), "yes", 3, 2, [1])) == [0, 1]


def test_protect_works_once_in_a_turn():
    game = shot(shot(guarded(), "yes", 0, [1]).next(), [3], by="two")
    assert damage(shot(game.next(3), "yes", 3, [1])) == [6, 3]


def test_protect_reaches_no_farther_than_near():
    game = guarded()
    game.state = game.state.but(game.state.fight.with_range("guard", "victim", Range.SHORT))
    assert damage(shot(game, [1])) == [3, 0]


def test_protect_is_for_attacks_alone():
    assert damage(guarded().do("victim", "fall", 1, [1], amount=3)) == [1, 0]


@pytest.mark.parametrize(("cause", "strength"), [("ranged attacks", 8), ("other", 8), ("fire", 6), ("explosions", 6)])
def test_a_swarm_is_harmed_by_fire_and_explosions_and_not_by_weapons(cause, strength):
    game = Game(fight(bare("A"), npc("Zone Rats"))).do("npc", "damage", subject=cause, amount=2)
    assert game["npc"].scores["servos"] == strength


def test_worn_armor_counts_in_place_of_plating_if_it_is_better():
    for lost, dice in (0, 6), (4, 3):
        game = Game(fight(bare("A", gear=["Scrap Armor"], armor_lost=lost), bare("B"))).do("a", "damage", 1)
        assert game.pools == [Pool(gear=dice)]


def test_protect_is_for_anyone_within_near_range():
    game = Game(
        fight(npc("Sentinel", "one"), npc("Chef Robot", "chef", armor_lost=9), bare("Guard", Protect=2), at=Range.NEAR)
    )
    game.do("one", "attack", 1, "yes", 3, [1], target="chef", subject="Maser Pistol")
    assert noted(game.notes, "protects", who="guard", other="chef", taken=3)


def test_a_guard_that_declines_to_shield_one_enemy_from_a_blast_is_not_asked_about_the_next():
    enemies = npc("Chef Robot", "one"), npc("Chef Robot", "two")
    state = fight(bare("A", gear=["Explosives"]), *enemies, bare("Guard", Protect=2), at=Range.NEAR)

    def hitting(request):
        return [6] + [3] * (len(request.kinds) - 1) if getattr(request, "pool", None) else None

    progress = play(doing(state, "a", "use/Explosives/Set it off"), CAUTIOUS.plainly, hitting, RandomDice(1))
    asked = [request for request in progress.answered if getattr(request, "rule", "") == "Protect"]
    assert [request.question.split()[0] for request in asked] == ["One", "A"]
