import pytest

from mechatron import Pool, Refusal
from mechatron.campaign import actions, zone
from tests.table import Game, bare, fight, noted, npc, scene


@pytest.mark.parametrize(("outside", "after"), [(False, [4, 0, 0]), (True, [5, 1, 1])])
def test_a_day_takes_one_ep_and_the_sun_of_the_outside_gives_one(outside, after):
    game = Game(scene(bare("A"), bare("B", energy=1), bare("C", energy=0), npc("Guard Robot")))
    game.act(actions.Travel(outside=outside)).wait("day")
    assert ([game[id].energy for id in "abc"], game.state.pool) == (after, 10)


def test_no_hours_pass_in_a_conflict():
    with pytest.raises(Refusal, match="End the conflict first"):
        Game(fight(bare("A"), bare("B"))).wait("hour")


@pytest.mark.parametrize(("level", "modification"), [(50, 2), (0, -2)])
def test_the_devs_modify_a_roll_only_while_the_robot_is_online(level, modification):
    game = Game(scene(bare("A"), information=level))
    assert game.pool("a", "Datamine") == Pool(3)
    assert game.act(actions.SetOnline(id="a", online=True)).pool("a", "Datamine") == Pool(3, modification)


def test_the_network_does_not_reach_the_outside():
    game = Game(scene(bare("A", online=True))).act(actions.Travel(outside=True))
    assert game.pool("a", "Datamine") == Pool(3)
    assert game.act(actions.Travel(outside=False)).pool("a", "Datamine") == Pool(3, 2)


def stunned():
    """A mutant whose Agility is broken for two hours."""
    game = Game(scene(bare("A", gear=["Stun Gun"]), npc("Typical Mutant", modules=[], damage={"servos": 1})))
    return game.do("a", "attack", 2, "damage", [2])


def test_a_creature_broken_by_trauma_gets_better_after_the_hours_rolled():
    game = stunned().wait("hour").refuses("is broken", "npc", "Scan")
    assert game.wait("hour")["npc"].unit.damage == {"servos": 1}


def test_a_day_ends_trauma_but_not_damage():
    unit = stunned().wait("day")["npc"].unit
    assert (unit.damage, unit.conditions) == ({"servos": 1}, ())


def test_there_is_one_clock_for_the_zone_and_the_collective():
    game = (
        Game(scene(bare("A")))
        .wait("hour")
        .act(zone.EnterSector(square="C3"))
        .wait("day")
        .act(zone.RestInZone(hours=18))
    )
    assert (game.state.setting.hours, noted(game.notes, "day-passes")) == (47, [])
    assert noted(game.act(actions.Travel(outside=False)).wait("hour").notes, "day-passes")


def test_24_hours_are_a_day():
    by_the_hour, by_the_day = Game(scene(bare("A"))), Game(scene(bare("A"))).wait("day")
    for _ in range(24):
        by_the_hour.wait("hour")
    assert by_the_hour.state == by_the_day.state


@pytest.mark.parametrize("condition", ["In acid rain", "Sinking"])
def test_acid_rain_and_a_morass_end_as_time_passes(condition):
    game = Game(scene(bare("A", conditions=[{"name": condition}]))).wait("hour")
    assert (game.has("a", condition), len(noted(game.notes, "condition-ends", who="a"))) == (False, 1)
