import pytest

from mechatron import Pool
from mechatron.campaign import actions
from mechatron.rulebook import Range
from tests.table import Game, bare, fight, noted, npc

BEAM, CUT = "use/Energy Pulse/Fire a beam", "use/Chainsaw/Cut a way through"
LEAP = "use/Frog Legs/Leap onto an enemy"


def duel(*modules, **fields):
    return Game(fight(bare("A", modules=modules, **fields), bare("B")))


def mutant(*mutations):
    return Game(fight(npc("Typical Mutant", modules=mutations), bare("B"), at=Range.SHORT))


def test_a_gear_die_is_rolled_for_each_ep_and_only_a_bane_overheats():
    game = duel("Energy Pulse").do("a", BEAM, "3", [6, 2, 5], [1])
    assert (game.pools, game["a"].energy, game["b"].unit.damage) == ([Pool(gear=3)], 2, {"servos": 3})


@pytest.mark.parametrize(
    ("face", "result", "energy", "damage", "broken", "conditions"),
    [
        (1, "fatal-error", 3, 0, ("Energy Pulse",), []),
        (2, "glitch", 1, 2, (), []),
        (3, "crossed-wires", 3, 0, (), []),
        (4, "bluescreen", 3, 0, (), ["Rebooting"]),
        (5, "memory-wipe", 3, 2, (), ["Memory wiped"]),
        (6, "power-surge", 3, 4, (), []),
    ],
)
def test_the_six_results_of_a_two_ep_beam(face, result, energy, damage, broken, conditions):
    game = duel("Energy Pulse", "Chainsaw").do("a", BEAM, "2", [1, 1], [face], *[[1]] * bool(damage))
    assert noted(game.notes, result, who="a", other="Chainsaw" if result == "crossed-wires" else None)
    assert (game["a"].energy, sum(game["b"].unit.damage.values())) == (energy, damage)
    assert (game["a"].unit.broken_modules, [c.name for c in game["a"].unit.conditions]) == (broken, conditions)


@pytest.mark.parametrize("face", [3, 6])
def test_crossed_wires_with_one_module_and_a_surge_that_would_add_nothing_are_rerolled(face):
    assert duel("Chainsaw").do("a", CUT, [1], [face], [2])["a"].energy == 3


def test_a_glitch_that_takes_the_last_ep_still_works_and_brings_sleep():
    game = duel("Energy Pulse", energy=3).do("a", BEAM, "2", [1, 3], [2], [1])
    assert (game["a"].asleep, game["b"].unit.damage) == (True, {"servos": 2})


def test_a_bluescreen_lasts_until_the_robots_turn_in_the_next_round():
    game = duel("Chainsaw").do("a", CUT, [1], [4]).refuses("Rebooting", "a", "cover").next()
    game.do("b", "attack", 0, subject="Unarmed", distance=Range.ARMS_LENGTH)
    assert game.next().pool("a", "Scan") == Pool(3)


def test_a_module_that_broke_cannot_be_used():
    duel("Chainsaw").do("a", CUT, [1], [1]).next(2).refuses("Chainsaw is broken", "a", CUT)


def test_the_dice_of_an_enhancement_come_first_overheat_once_and_are_not_pushed():
    game = duel("Holoflage").do("a", "Infiltrate", "Holoflage/2", [1, 6], [5], 0, "push", 0)
    assert (game.pools, len(noted(game.notes, "memory-wipe"))) == ([Pool(gear=2), Pool(4, 4)], 1)
    assert (game["a"].energy, game["a"].unit.damage) == (3, {})
    assert noted(game.notes, "pushes", who="a", successes=0)


def test_a_mutation_rolls_base_dice_and_is_paid_for_from_the_pool():
    game = mutant("Frog Legs").do("npc", LEAP, [6])
    assert (game.pools, game.state.pool, game.state.range_between("npc", "b")) == ([Pool(1)], 9, Range.ARMS_LENGTH)


@pytest.mark.parametrize(
    ("face", "result", "pool"),
    [(2, "backfire", 9), (3, "drain", 8), (4, "lockdown", 9), (5, "changed-looks", 9), (6, "supercharge", 10)],
)
def test_a_mutation_that_misfires_still_works(face, result, pool):
    game = mutant("Frog Legs").do("npc", LEAP, [1], [face])
    assert noted(game.notes, result, who="npc")
    assert (game.state.pool, game.state.range_between("npc", "b")) == (pool, Range.ARMS_LENGTH)


def test_powers_that_run_amok_cost_an_attribute_point_for_good_and_bring_a_new_mutation():
    game = mutant("Frog Legs").do("npc", LEAP, [1], [1], [1], [1]).do("npc", "restore")
    assert (game["npc"].scores["servos"], game["npc"].unit.modules) == (2, ("Frog Legs", "Four-Armed"))


def test_a_backfire_with_no_damage_costs_a_whole_turn():
    game = mutant("Frog Legs").do("npc", LEAP, [1], [2]).next(2).refuses("Disoriented", "npc", "Scan")
    assert game.next(2).pool("npc", "Scan") == Pool(2)


def test_a_lockdown_lasts_for_the_game_session():
    game = mutant("Frog Legs").do("npc", LEAP, [1], [4]).next(2).refuses("shut off", "npc", LEAP)
    assert game.act(actions.EndSession(), *[[1]] * 4)["npc"].working_modules == ["Frog Legs"]


def test_a_supercharge_allows_one_repeat_of_that_mutation_and_no_other_action():
    command = "use/Monster Control/Command beasts"
    game = Game(fight(npc("Typical Mutant", modules=["Monster Control"]), npc("Zone Rats", "rats"), bare("B")))
    game.do("npc", command, [1], [6]).refuses("no action left", "npc", "Scan")
    assert game.state.pool == 10
    game.do("npc", command, [3]).refuses("no action left", "npc", command)
    assert game.state.pool == 9


def test_a_fatal_error_in_an_enhancement_loses_the_bonus_and_the_roll_goes_on():
    game = duel("Holoflage").do("a", "Infiltrate", "Holoflage/1", [1], [1], 1)
    assert (game.pools, game["a"].unit.broken_modules) == ([Pool(gear=1), Pool(4)], ("Holoflage",))


def test_crossed_wires_sets_off_the_other_module_as_the_gm_says():
    game = Game(fight(bare("A", modules=["Chainsaw", "Energy Pulse"]), bare("B")))
    saw, crossed = "use/Chainsaw/Cut a way through", [[1], [3]]
    assert game.offers("a", saw, *crossed) == ["no", "Fire a beam/b"]
    game.do("a", saw, *crossed, "Fire a beam/b", [1])
    assert (game["b"].unit.damage, game["a"].energy) == ({"servos": 1}, 4)
