import pytest

from mechatron import Pool
from mechatron.rulebook import Range, book
from tests.table import Game, bare, fight, npc, scene


def crew(**a):
    return Game(scene(bare("A", **a), *map(bare, "BCDE")))


def test_the_books_example_of_help():
    game = crew(Force=1, damage={"servos": 1}).do("a", "Force", 1, helpers=["b", "c"], modification=-2)
    assert game.pools == [Pool(4, 1)]
    assert [(source.label, source.dice) for source in game.pools[0].sources] == [
        ("Servos", 4),
        ("Force", 1),
        ("Help", 2),
        ("GM’s modification", -2),
    ]


def test_the_difficulties_run_from_plus_three_to_minus_three():
    assert list(book().rolls.difficulty.values()) == [3, 2, 1, 0, -1, -2, -3]


def test_at_most_three_can_help():
    assert crew().pool("a", "Force", helpers=list("bcd")) == Pool(5, 3)
    crew().refuses("At most 3", "a", "Force", helpers=list("bcde"))


def test_nobody_can_help_with_a_special_program():
    crew(Clean=1).refuses("special program", "a", "Clean", helpers=["b"])


@pytest.mark.parametrize(("helper", "reason"), [("a", "not there to help"), ("b", "sleeps")])
def test_a_helper_is_someone_else_and_awake(helper, reason):
    crew().change("b", energy=0).refuses(reason, "a", "Force", helpers=[helper])


def test_in_a_conflict_helping_is_the_helpers_action_and_leaves_its_maneuver():
    game = Game(fight(bare("A"), bare("B"), bare("C"), npc("Guard Robot"))).do("a", "Force", 0, helpers=["b"]).next()
    game.refuses("no action left", "b", "Scan").do("b", "cover").next()
    game.refuses("A has no action left", "c", "Force", helpers=["a"])


def test_a_group_of_npcs_attacks_with_one_roll_and_a_die_for_each_of_the_others():
    game = Game(fight(*(npc("Guard Robot", id) for id in "abcde"), bare("Z"), at=Range.NEAR))
    game.do("a", "attack", 0, target="z", subject="Laser Pistol", helpers=list("bcde"))
    assert game.pools == [Pool(2, 2 + 4, 3)]
    assert [combatant.acted for combatant in game.state.fight.order] == [True] * 5 + [False]


def test_a_tool_gives_its_gear_dice_to_the_programs_that_it_suits():
    game = crew(gear=["Power Tool", "Laser Welder"]).refuses("no tool for Scan", "a", "Scan", tool="Power Tool")
    assert game.pool("a", "tinker", tool="Power Tool") == Pool(2, 0, 2)


def test_a_tool_that_is_pushed_to_no_bonus_is_broken():
    game = crew(gear=["Power Tool"]).do("a", "tinker", [3, 3, 1, 3], "push", [6, 3, 1], tool="Power Tool")
    game.refuses("Power Tool is broken", "a", "tinker", tool="Power Tool")


def test_a_monster_never_pushes():
    assert Game(scene(npc("Devourer"))).do("npc", "Force", 0).pushes_offered == 0


def test_a_mutant_pays_for_a_push_in_trauma_and_gains_nothing():
    game = Game(scene(npc("Typical Mutant"))).do("npc", "Move", [1, 3, 3], "push", [6, 1])
    assert (game["npc"].unit.damage, game.state.pool) == ({"stability": 2}, 10)


def test_a_creature_rolls_its_skill_in_place_of_a_program():
    game = Game(scene(npc("Devourer"))).do("npc", "Infiltrate", 0).refuses("not something", "npc", "Interact")
    assert [(source.label, source.dice) for source in game.pools[0].sources] == [("Agility", 5), ("Sneak", 4)]
