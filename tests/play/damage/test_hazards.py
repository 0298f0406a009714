import pytest

from mechatron import Pool
from mechatron.campaign import actions
from mechatron.rulebook import Range
from tests.table import Game, bare, fight, noted, scene

ARMS_LENGTH, NEAR, SHORT, LONG, _ = Range


def in_the_dark(at=NEAR, **fields):
    state = fight(bare("A", gear=["Laser Pistol"], **fields), bare("B"), at=at)
    return Game(state).act(actions.SetDarkness(dark=True))


def lost(game, id="a"):
    return sum(game[id].unit.damage.values())


@pytest.mark.parametrize(("answers", "damage"), [([1], 0), ([0, [1]], 1)])
def test_moving_in_the_dark_takes_a_move_roll_and_a_failure_hurts(answers, damage):
    game = in_the_dark(Move=1).do("a", "retreat", *answers)
    assert (game.pools, lost(game), game.state.range_between("a", "b")) == ([Pool(4, 1)], damage, SHORT)


@pytest.mark.parametrize(("answers", "damage"), [([0], 0), ([1, 1, [1]], 2)])
def test_an_attack_in_the_dark_first_takes_a_scan_roll(answers, damage):
    game = in_the_dark().do("a", "attack", *answers)
    assert (game.pools[0], lost(game, "b")) == (Pool(3), damage)


def test_in_the_dark_nothing_at_short_range_can_be_attacked():
    in_the_dark(SHORT).refuses("In the dark", "a", "attack")


def test_night_vision_spares_all_of_it():
    game = in_the_dark(functions=["IR Camera"]).do("a", "retreat").do("a", "attack", 1, [1])
    assert (lost(game), lost(game, "b")) == (0, 2)


@pytest.mark.parametrize(("yards", "dice"), [(3, 1), (10, 8)])
def test_a_fall_rolls_a_base_die_for_each_yard_after_the_second(yards, dice):
    assert Game(scene(bare("A"))).do("a", "fall", 0, amount=yards).pools == [Pool(dice)]


def test_each_success_of_a_fall_does_a_point_of_damage_and_armor_protects():
    assert lost(Game(scene(bare("A", armor_lost=0))).do("a", "fall", 3, 1, [1], amount=10)) == 2


def test_a_short_fall_does_no_harm():
    Game(scene(bare("A"))).refuses("does no harm", "a", "fall", amount=2)


@pytest.mark.parametrize(
    ("power", "distance", "switches", "successes", "dice", "damage"),
    [
        (6, NEAR, [], 2, 6, 2),
        (6, NEAR, [], 0, 6, 0),
        (6, ARMS_LENGTH, [], 2, 6, 3),
        (6, ARMS_LENGTH, [], 0, 6, 1),
        (7, SHORT, [], 1, 1, 1),
        (9, SHORT, [], 2, 3, 2),
        (6, NEAR, ["Shrapnel"], 1, 6, 2),
        (6, NEAR, ["Shrapnel"], 3, 6, 4),
        (6, NEAR, ["Shrapnel"], 0, 6, 0),
    ],
)
def test_an_explosion_rolls_its_blast_power(power, distance, switches, successes, dice, damage):
    answers = [successes, [1]] if damage else [successes]
    game = Game(scene(bare("A"))).do("a", "explosion", *answers, amount=power, distance=distance, switches=switches)
    assert (game.pools, lost(game)) == ([Pool(dice)], damage)


def test_a_weak_explosion_does_not_reach_short_range():
    Game(scene(bare("A"))).refuses("no harm beyond Near", "a", "explosion", amount=6, distance=SHORT)


def test_an_explosion_is_rolled_for_each_unit_in_its_reach():
    state = fight(*map(bare, "ABCD"), at=LONG)
    game = Game(state.but(state.fight.with_range("a", "b", NEAR).with_range("a", "c", SHORT)))
    game.do("a", "explosion", 1, [1], 1, [1], 1, [1], amount=8, switches=["All around it"])
    assert (game.pools, [lost(game, id) for id in "abcd"]) == ([Pool(8), Pool(8), Pool(2)], [2, 1, 1, 0])


def test_outside_a_conflict_the_gm_says_who_is_near_the_explosion():
    game = Game(scene(*map(bare, "ABC")))
    game.do("a", "explosion", "c", "nobody", 0, [1], 2, [1], amount=6, switches=["All around it"])
    assert [lost(game, id) for id in "abc"] == [1, 0, 2]


BOMB = "use/Explosives/Set it off"


def test_thrown_explosives_use_shoot():
    game = Game(fight(bare("A", gear=["Explosives"], Shoot=2), bare("B"))).do("a", BOMB, 0)
    assert (game.pools, game["a"].unit.gear, game["b"].unit.damage) == ([Pool(4, 2 - 1)], (), {})
    assert noted(game.notes, "goes-wide", who="a")


def test_cover_does_not_work_against_a_grenade():
    wall = {"name": "In cover", "detail": "Wall", "value": 7}
    game = Game(fight(bare("A", gear=["Explosives"]), bare("B", conditions=[wall]))).do("a", BOMB, 1, 1, [1])
    assert (game["b"].unit.damage, noted(game.notes, "armor-stops")) == ({"servos": 2}, [])


def test_a_throw_has_the_modifications_of_a_shot():
    thrower = bare("A", gear=["Explosives"], conditions=[{"name": "Targeting", "other": "b", "value": 1}])
    game = Game(fight(thrower, bare("B", conditions=[{"name": "Glued"}]), at=Range.ARMS_LENGTH))
    assert game.pool("a", BOMB) == game.pool("a", "attack", subject="Thrown Scrap") == Pool(4, 1)
