import pytest

from mechatron import Pool
from mechatron.rulebook import Range
from tests.table import Game, bare, fight, noted


def brawl(**defender):
    """A has a club, and is up. B has a knife."""
    b = bare("B", **{"Assault": 2, "gear": ["Scrap Knife"]} | defender)
    return Game(fight(bare("A", gear=["Scrap Club"]), b, bare("C"), at=Range.ARMS_LENGTH))


def defended(*answers):
    return brawl().do("a", "attack", "Scrap Knife", *answers, target="b")


def test_a_defense_is_declared_before_any_roll_and_is_an_assault_roll():
    assert brawl().offers("a", "attack", target="b") == ["no", "Scrap Knife", "Unarmed"]
    assert defended(1, 0, [1]).pools == [Pool(5, 0, 2), Pool(5, 2, 1)]


@pytest.mark.parametrize(
    ("answers", "damage"),
    [([2, 2, "parry"], {}), ([3, 1, "parry", "damage", [1]], {"servos": 2}), ([1, 0, [1]], {"servos": 1})],
)
def test_each_success_cancels_one_of_the_attackers(answers, damage):
    assert defended(*answers)["b"].unit.damage == damage


def test_a_defense_has_its_own_stunts():
    stunts = brawl().offers("a", "attack", "Unarmed", 1, 1, target="b")
    assert stunts == ["parry", "counter", "initiative", "disarm", "topple"]


def test_a_defender_may_take_the_blow_and_strike_back_for_weapon_damage():
    game = defended(1, 1, "counter", [1], [1])
    assert (game["a"].unit.damage, game["b"].unit.damage) == ({"servos": 2}, {"servos": 1})


def test_more_successes_do_not_add_to_a_counterattack():
    assert "counter" not in brawl().offers("a", "attack", "Scrap Knife", 1, 3, "counter", [1], target="b")


def test_a_defender_can_gain_initiative_disarm_and_knock_down():
    game = defended(1, 4, "parry", "initiative", "disarm", "topple")
    assert (game["a"].unit.gear[0].place, game.has("a", "Prone")) == ("dropped", True)
    assert [(c.id, c.initiative) for c in game.next(3).state.fight.order] == [("b", 7), ("a", 5), ("c", 4)]


def test_a_defense_against_a_miss_is_wasted_but_the_maneuver_is_kept():
    game = defended(0).next().refuses("no action left", "b", "Scan").do("b", "cover").refuses("none left", "b", "cover")
    assert game.next(3).pool("b", "Scan") == Pool(3)


def test_a_defender_that_has_acted_loses_next_turns_action():
    game = brawl().do("a", "Scan", 0).next().do("b", "attack", "Unarmed", 0, target="a").next(2)
    game.refuses("no action left", "a", "Scan")
    assert game.next(3).pool("a", "Scan") == Pool(3)


def test_only_one_attack_in_a_turn_can_be_defended_against():
    game = defended(0).next(2).do("c", "attack", 1, [1], target="b").next()
    assert game["b"].unit.damage == {"servos": 1}
    assert "Unarmed" in game.offers("a", "attack", target="b")


@pytest.mark.parametrize(
    ("defender", "weapon"), [({}, "Thrown Scrap"), ({"energy": 0}, "Unarmed"), ({"damage": {"servos": 5}}, "Unarmed")]
)
def test_there_is_no_defense_against_a_shot_or_without_assault(defender, weapon):
    game = brawl(**defender).do("a", "attack", 0, target="b", subject=weapon)
    assert noted(game.notes, "misses", who="a", other="b")


def test_defending_spoils_an_aim():
    game = brawl().do("a", "aim").next().do("b", "attack", "Unarmed", 0, target="a")
    assert not game.has("a", "Aiming")


@pytest.mark.parametrize(("answers", "energy"), [([1, 1, "parry"], 5), ([1, 1, "counter", [1], [1]], 4)])
def test_a_weapon_on_own_power_takes_ep_to_strike_back_and_none_to_parry(answers, energy):
    game = brawl(gear=[{"name": "Vibro Knife", "power": "own power"}])
    assert game.do("a", "attack", "Vibro Knife", *answers, target="b")["b"].energy == energy


@pytest.mark.parametrize(("at", "strikes_back"), [(Range.NEAR, False), (Range.ARMS_LENGTH, True)])
def test_a_bare_fist_does_not_strike_back_against_a_spear_at_reach(at, strikes_back):
    game = Game(fight(bare("A", gear=["Scrap Spear"]), bare("B"), at=at))
    assert ("counter" in game.offers("a", "attack", "Unarmed", 1, 1, subject="Scrap Spear")) is strikes_back
