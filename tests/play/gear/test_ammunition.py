import pytest

from mechatron import Pool
from mechatron.rulebook import Range
from tests.table import Game, bare, fight, pontiac, scene


def armed(weapon, *spares, **fields):
    return Game(fight(bare("A", gear=[weapon, *spares], **fields), bare("B"), at=Range.NEAR))


def drained(*spares):
    return armed({"name": "Maser Pistol", "fired": 1}, *spares)


def test_the_books_example_of_an_empty_e_pack():
    game = Game(fight(pontiac(gear=[{"name": "Maser Pistol", "wear": 1}]), bare("B"), at=Range.NEAR))
    game.do("pontiac", "attack", [6, 6, 6, 6, 6, 1]).next(2).refuses("drained its E-pack", "pontiac", "attack")
    assert game["b"].unit.damage == {}


@pytest.mark.parametrize("answers", [[[3, 3, 3, 3, 1, 2]], [[3, 3, 3, 3, 1, 2], "push", [3, 3, 3, 3, 3]]])
def test_an_e_pack_lasts_while_any_gear_die_of_the_first_roll_is_no_bane(answers):
    assert armed("Maser Pistol").do("a", "attack", *answers)["a"].unit.gear[0].fired == 0


def test_banes_that_come_with_a_push_wear_the_weapon_and_leave_the_e_pack():
    (item,) = armed("Maser Pistol").do("a", "attack", 0, "push", [3, 3, 3, 3, 1, 1])["a"].unit.gear
    assert (item.fired, item.wear) == (0, 2)


def test_a_spare_e_pack_goes_in_with_a_maneuver():
    drained().refuses("no charged E-Pack", "a", "reload")
    game = drained("E-Pack").do("a", "reload")
    assert ([item.fired for item in game["a"].unit.gear], game.pool("a", "attack")) == ([0, 1], Pool(4, 0, 2))
    assert game.state.fight.combatant("a").maneuvers == 1


@pytest.mark.parametrize(("successes", "power"), [(0, "E-pack"), (1, "own power")])
def test_connecting_a_weapon_to_own_power_is_a_repair_roll(successes, power):
    game = Game(scene(bare("A", Repair=1, gear=["Maser Pistol"]))).do("a", "connect", successes)
    assert (game.pools, game["a"].unit.gear[0].power) == ([Pool(2, 1)], power)


def test_on_own_power_each_shot_takes_one_ep_and_nothing_is_drained_or_reloaded():
    game = armed({"name": "Maser Pistol", "power": "own power", "fired": 1}, "E-Pack")
    game.refuses("not something", "a", "reload").do("a", "attack", [6, 3, 3, 3, 1, 1], [1])
    assert (game["a"].energy, game["b"].unit.damage) == (4, {"servos": 3})


def test_a_crank_is_wound_after_each_shot_which_is_an_action():
    game = armed({"name": "Maser Pistol", "power": "crank"}).do("a", "attack", 0).next(2)
    game.refuses("has to be cranked", "a", "attack").do("a", "reload").refuses("no action left", "a", "attack")
    assert game.next(2).pool("a", "attack") == Pool(4, 0, 2)


def test_a_firearm_uses_a_bullet_and_is_reloaded_with_a_maneuver_until_none_is_left():
    game = armed({"name": "Scrap Pistol", "uses": 2}).do("a", "attack", 0).next(2)
    game.refuses("has to be reloaded", "a", "attack").do("a", "reload").do("a", "attack", 0).next(2)
    game.refuses("no bullets", "a", "attack").refuses("no bullets", "a", "reload")


def test_bullets_that_nobody_has_counted_are_rolled_at_the_first_shot():
    assert armed("Scrap Pistol").do("a", "attack", 0, [4])["a"].unit.gear[0].uses == 3


def test_an_extra_barrel_gives_a_second_shot():
    game = armed({"name": "Scrap Pistol", "uses": 5, "improvements": ["Extra barrel"]})
    game.do("a", "attack", 0).next(2).do("a", "attack", 0).next(2).refuses("has to be reloaded", "a", "attack")


@pytest.mark.parametrize(("deed", "answers"), [("reload", []), ("use/E-Pack/Drain it", [[1]])])
def test_a_drained_e_pack_can_be_recharged(deed, answers):
    gear = ["E-Pack", {"name": "Maser Pistol", "fired": int(deed == "reload")}]
    game = Game(scene(bare("A", gear=gear, functions=["Battery Charger"]))).do("a", deed, *answers)
    game.refuses("is drained", "a", "use/E-Pack/Drain it").do("a", "use/Battery Charger/Refill an E-pack", [2])
    assert [item.fired for item in game["a"].unit.gear] == [0, 0]
