import pytest

from mechatron import Pool
from mechatron.rulebook import Range
from tests.table import Game, bare, fight, noted

GUN = "Laser Pistol"


def standoff(at=Range.NEAR, **b):
    return Game(fight(bare("A", gear=[GUN], Scan=1), bare("B", gear=[GUN], **b), at=at))


def watched(**b):
    """A is on overwatch, and B is up."""
    return standoff(**b).do("a", "overwatch").next()


def test_overwatch_takes_the_maneuver_and_the_action():
    standoff().do("a", "overwatch").refuses("none left", "a", "cover").refuses("no action left", "a", "Scan")
    standoff().do("a", "Scan", 0).refuses("no action left", "a", "overwatch")


def test_there_is_no_overwatch_with_an_enemy_at_arms_length():
    standoff(Range.ARMS_LENGTH).refuses("too close", "a", "overwatch")


def test_the_watcher_shoots_once_before_the_declared_action():
    game = watched().do("b", "attack", GUN, 1, [3], 0)
    assert (game.rollers, game.pools[1]) == (["A", "B"], Pool(2, 0, 3))
    assert not game.has("a", "On overwatch")


def test_a_shot_can_leave_the_declared_action_impossible():
    assert noted(watched(damage={"stability": 2}).do("b", "attack", GUN, 1, [3]).notes, "interrupted", who="b")


def test_the_saved_action_leaves_the_next_turns_alone():
    assert watched().do("b", "cover", GUN, 0).next().pool("a", "Scan") == Pool(3, 1)


def test_overwatch_is_kept_from_turn_to_turn_until_another_action():
    game = watched().do("b", "cover", "no").next().do("a", "cover").next(2)
    assert game.has("a", "On overwatch")
    assert not game.do("a", "Scan", 0).has("a", "On overwatch")


def test_two_maneuvers_leave_no_action_to_shoot_with():
    game = watched().next().do("a", "retreat").do("a", "advance").refuses("no action left", "a", "attack")
    assert not game.has("a", "On overwatch")


def test_a_shot_in_a_later_turn_is_that_turns_action():
    watched().next().do("a", "attack", 0).refuses("no action left", "a", "Scan")
    assert watched().next(2).do("b", "cover", GUN, 0).state.fight.combatant("a").acted


@pytest.mark.parametrize(
    ("weapon", "answers", "kept"), [(GUN, [0], True), (GUN, [1, [1]], False), ("Unarmed", ["no", 0], False)]
)
def test_damage_or_an_attack_in_close_combat_breaks_overwatch(weapon, answers, kept):
    assert watched().do("b", "attack", "no", *answers, subject=weapon).has("a", "On overwatch") is kept


@pytest.mark.parametrize(("scan", "first"), [(2, "A"), (1, "B")])
def test_between_two_on_overwatch_an_opposed_scan_decides_who_shoots_first(scan, first):
    game = watched().do("b", "overwatch").next().do("a", "cover", "no").next()
    game.do("b", "attack", GUN, "yes", 1, scan, 0, 0)
    assert (game.pools[:2], game.rollers[2]) == ([Pool(3), Pool(3, 1)], first)
    assert sorted(game.rollers[2:]) == ["A", "B"]


def test_overwatch_needs_a_saved_action():
    game = watched(functions=["Trash Blower"], Clean=1).do("b", "use/Trash Blower/Blow it over", "no", 1, 0)
    assert noted(game.notes, "loses-action", who="a")
    game.next().refuses("no action left", "a", "attack").next().do("b", "Scan", 0)  # and draws no shot
