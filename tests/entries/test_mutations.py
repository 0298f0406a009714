from mechatron.campaign import actions
from mechatron.rulebook import Range, book
from tests.entries.playing import (
    SERVOS,
    asks,
    bot,
    calm,
    conditions,
    damage,
    dark,
    done,
    finished,
    foe,
    idle,
    keys,
    left_to_gm,
    mutant,
    spent,
    told,
)
from tests.table import fight, npc, planned, scene

LEAP, COMMAND = "use/Frog Legs/Leap onto an enemy", "use/Monster Control/Command beasts"


def test_none_of_the_four_mutations_does_nothing():
    assert (len(book().mutations), idle("mutations")) == (4, [])


def test_four_armed_fights_twice_and_keeps_its_maneuver():
    start, hit = fight(mutant("Four-Armed"), foe(), at=Range.ARMS_LENGTH), ("no", 1, SERVOS)
    state = done(start, "mutant", "attack", *hit, "Four-Armed/1", calm(1), *hit)
    assert (damage(state, "foe"), state.pool, spent(state, "mutant")) == ({"servos": 2}, 9, (True, 0))
    assert state.sheet("mutant").pincers == 4


def test_frog_legs_leap_from_short_range_and_fight_in_one_action():
    state = done(fight(mutant("Frog Legs"), foe(), at=Range.SHORT), "mutant", LEAP, calm(1))
    state = done(state, "mutant", "attack", "no", 1, SERVOS)
    assert (damage(state, "foe"), state.pool, spent(state, "mutant")) == ({"servos": 1}, 9, (True, 0))
    assert "reaches Short" in planned(fight(mutant("Frog Legs"), foe(), at=Range.LONG), "mutant", LEAP).refusal


def test_an_insectoid_stops_a_point_of_damage_for_each_ep():
    shot = fight(bot(gear=["Maser Pistol"]), mutant("Insectoid"), at=Range.NEAR), "ada", "attack", 1
    state = done(*shot, "Insectoid/2", calm(2), "no")
    assert (damage(state, "mutant"), state.pool) == ({"servos": 1}, 8)


def test_monster_control_commands_a_beast_for_each_ep_for_an_hour():
    beasts = [npc("Razorback", id) for id in ("boar", "hog", "sow")]
    start = scene(mutant("Monster Control"), *beasts)
    state, notes = told(start, "mutant", COMMAND, "2", calm(2), "sow", target="boar")
    assert ([conditions(state, beast.id) for beast in beasts], state.pool) == ([["Commanded"], [], ["Commanded"]], 8)
    assert "what the beasts are made to do" in left_to_gm(notes)
    assert conditions(finished(actions.PassTime(span="hour").play(state)).result, "boar") == []


def test_monster_control_has_no_hold_on_people_or_robots():
    state = scene(mutant("Monster Control"), npc("Johenna"), bot())
    assert "no target here" in planned(state, "mutant", COMMAND).refusal


def test_monster_control_needs_no_light():
    state = dark(fight(mutant("Monster Control"), npc("Razorback"), at=Range.LONG))
    assert conditions(done(state, "mutant", COMMAND, calm(1)), "npc") == ["Commanded"]


def test_a_mutation_that_misfires_still_works():
    state = done(fight(mutant("Frog Legs"), foe(), at=Range.SHORT), "mutant", LEAP, [1], [4])
    assert (state.range_between("mutant", "foe"), conditions(state, "mutant")) == (Range.ARMS_LENGTH, ["Locked down"])


def test_a_mutation_spends_no_more_than_the_gms_pool_holds():
    state = fight(bot(gear=["Maser Pistol"]), mutant("Insectoid"), at=Range.NEAR)
    assert keys(asks(state.but(state.setting.but(pool=1)), "ada", "attack", 1)) == ["no", "Insectoid/1"]
