from dataclasses import replace

import pytest

from mechatron import Pool, Refusal, odds
from mechatron.dice import Kind
from mechatron.rulebook import Range
from tests.table import (
    WRECKED,
    Game,
    asked,
    attacking,
    bare,
    doing,
    fight,
    noted,
    npc,
    outcome,
    planned,
    played,
    pontiac,
    rani,
    robot,
)


def maser_shot(target):
    """Seven dice, and weapon damage 3."""
    return attacking(pontiac(), target, "Maser Pistol", Range.NEAR)


def declared(attacker, target, weapon, distance=Range.ARMS_LENGTH, **particulars):
    return planned(fight(attacker, target, at=distance), attacker.id, "attack", subject=weapon, **particulars)


def sixes(count, dice=7):
    return [6] * count + [3] * (dice - count)


def test_the_books_example_of_pontiacs_maser():
    shot = attacking(pontiac(), rani(), "Maser Pistol", Range.SHORT, switches=["Aim"])
    progress = played(shot, [2, 3, 4, 5, 2, 1, 3], "push", [6, 2, 3, 6, 4, 5], "damage", [6, 1, 2, 3, 4, 5], [3])
    assert str(progress.notes[1].roll) == "B[2,3,4] P[5,2] G[1,3]"
    assert noted(progress.notes, "hits", who="pontiac", other="rani", damage=4, ignores_armor=False)
    shooter, target = progress.result.sheet("pontiac"), progress.result.sheet("rani")
    assert (shooter.weapons["Maser Pistol"].bonus, shooter.energy) == (1, 5)
    assert (target.armor, target.robot.damage) == (5, {"stability": 3})


@pytest.mark.parametrize(("distance", "modification"), list(zip(Range, [-3, 0, -1, -2, -3], strict=True)))
@pytest.mark.parametrize("aim", [False, True])
def test_range_and_aim_modify_a_shot(distance, modification, aim):
    shot = declared(pontiac(gear=["Laser Rifle"]), rani(), "Laser Rifle", distance, switches=["Aim"] * aim)
    assert shot.pool == Pool(3, 2 + modification + aim, 3)


@pytest.mark.parametrize(("distance", "program"), [(Range.ARMS_LENGTH, 2), (Range.SHORT, 1)])
def test_a_sleeping_target_is_easy_to_shoot_only_at_arms_length(distance, program):
    assert declared(pontiac(), rani(energy=0), "Maser Pistol", distance).pool.program == program


@pytest.mark.parametrize(("defense", "dice"), [(50, {Kind.PROGRAM: 2}), (0, {Kind.NEGATIVE: 2})])
def test_being_online_reaches_the_dice_of_an_attack(defense, dice):
    scene = fight(pontiac(online=True), rani(), defense=defense)
    shot = {"subject": "maser pistol", "modification": -1}
    request = asked(doing(scene, "pontiac", "attack", **shot))
    assert request.counts == {Kind.BASE: 3, Kind.GEAR: 2} | dice
    assert request.pool == planned(scene, "pontiac", "attack", **shot).pool
    labels = [source.label for source in request.pool.sources]
    assert labels == ["Stability", "Shoot", "Online (Defense)", "Short range", "GM’s modification", "Maser Pistol"]


def test_a_miss_harms_nobody_and_uses_up_the_action():
    scene = outcome(maser_shot(rani()), sixes(0), "keep")
    assert scene.robots == fight(pontiac(), rani()).robots
    with pytest.raises(Refusal, match="has no action left"):
        played(doing(scene, "pontiac", "attack"))


def test_a_distance_that_the_gm_gives_is_remembered_for_that_pair_alone():
    shot = doing(fight(pontiac(), rani(), robot("Bug")), "pontiac", "attack", target="rani", distance=Range.NEAR)
    scene = outcome(shot, sixes(0), "keep")
    assert (scene.range_between("rani", "pontiac"), scene.range_between("rani", "bug")) == ("Near", "Short")


@pytest.mark.parametrize(
    ("successes", "stunts", "damage", "initiative"),
    [(1, [], 3, 0), (3, ["damage"], 5, 0), (2, ["initiative"], 3, 2), (3, ["initiative", "damage"], 4, 2)],
)
def test_extra_successes_buy_damage_or_initiative(successes, stunts, damage, initiative):
    scene = outcome(maser_shot(rani(armor_lost=6)), sixes(successes), "keep", *stunts, [1])
    assert scene.robots["rani"].damage == {"servos": damage}
    assert [combatant.next_initiative for combatant in scene.fight.order] == [initiative, 0]


def test_a_hit_that_armor_stops_needs_no_damage_roll():
    assert outcome(maser_shot(rani()), sixes(1), "keep", [6, 6, 6, 1, 1, 1]).sheet("rani") == fight(rani()).sheet(
        "rani"
    )


def test_a_stun_weapon_meets_armor_and_then_harms_only_stability():
    shot = attacking(pontiac(gear=["Stun Gun"]), rani(), "Stun Gun", Range.NEAR)
    assert outcome(shot, sixes(6), "keep", "damage", sixes(1, 6)).robots["rani"].damage == {"stability": 4}


def test_a_vibro_knife_ignores_armor():
    stab = attacking(rani(gear=["Vibro Knife"]), pontiac(), "Vibro Knife")
    target = outcome(stab, "no", sixes(1, 9), "keep", [3]).robots["pontiac"]
    assert (target.damage, target.armor_lost) == ({"stability": 2}, 0)


@pytest.mark.parametrize(("weapon", "armor"), [("Unarmed", 6), ("Thrown Scrap", 4)])
def test_rubberized_meets_a_blow_but_not_a_throw(weapon, armor):
    robots = rani(modules=[]), pontiac(functions=["Rubberized"])
    request = asked(
        attacking(*robots, weapon),
        *["no"] * (weapon == "Unarmed"),
        sixes(1, declared(*robots, weapon).pool.size),
        "keep",
    )
    assert (request.why, len(request.kinds)) == ("Armor", armor)


@pytest.mark.parametrize(
    ("functions", "weapon", "damage"),
    [([], "Unarmed", 1), (["Chopping Tool"], "Unarmed", 2), (["Chopping Tool"], "Scrap Club", 1)],
)
def test_a_chopping_tool_raises_unarmed_damage_alone(functions, weapon, damage):
    robots = rani(functions=functions, modules=[], gear=["Scrap Club"]), pontiac(armor_lost=4)
    hit = sixes(1, declared(*robots, weapon).pool.size)
    assert outcome(attacking(*robots, weapon), "no", hit, "keep", [1]).robots["pontiac"].damage == {"servos": damage}


@pytest.mark.parametrize(("weapon", "armor"), [("Laser Welder", 6), ("Vibro Knife", 0)])
def test_the_odds_of_an_attack_count_the_armor_that_it_will_meet(weapon, armor):
    blow = declared(rani(gear=[weapon]), pontiac(functions=["Rubberized"]), weapon)
    through = odds.attack(Pool(5, 2, 2), damage=2, armor=armor)
    assert blow.chance_to_wound == pytest.approx(through.filter(through["damage"] > 0)["probability"].sum())


@pytest.mark.parametrize(
    ("attacker", "changes", "reason"),
    [
        ({}, {"target": "pontiac"}, "not a possible target"),
        ({}, {"target": "bystander"}, "not a possible target"),
        ({}, {"target": "nobody"}, "not in the campaign"),
        ({}, {"target": "wreck"}, "not a possible target"),
        ({}, {"subject": "Laser Rifle"}, "no weapon called"),
        ({}, {"distance": Range.LONG}, "Maser Pistol reaches Short"),
        ({}, {"subject": "Unarmed", "distance": Range.SHORT}, "Unarmed reaches Arm's Length"),
        ({}, {"subject": "Unarmed", "distance": Range.ARMS_LENGTH, "switches": ["Aim"]}, "Only a ranged weapon"),
        ({}, {"modification": 94}, "limit is 100 dice"),
        ({"energy": 0}, {}, "has no EP"),
        ({"damage": {"stability": 3}}, {}, "its Stability is broken"),
        ({"gear": [{"name": "Maser Pistol", "wear": 2}]}, {}, "Maser Pistol is broken"),
    ],
)
def test_an_illegal_attack_is_refused_when_it_is_declared(attacker, changes, reason):
    scene = fight(pontiac(**attacker), rani(), robot("Wreck", damage=WRECKED)).but(robot("Bystander"))
    shot = {"target": "rani", "subject": "Maser Pistol", "distance": Range.NEAR}
    with pytest.raises(Refusal, match=reason):
        played(doing(scene, "pontiac", "attack", **shot | changes))


def gunfight():
    return Game(fight(bare("A", gear=["Laser Pistol"]), bare("B"), at=Range.NEAR))


def test_aiming_from_cover_gives_two():
    assert gunfight().do("a", "cover").next(2).pool("a", "attack", switches=["Aim"]) == Pool(4, 2, 3)


def test_an_aim_is_kept_for_the_next_turn_and_for_one_shot():
    game = gunfight().do("a", "aim").next(2).do("a", "attack", 0)
    assert (game.pools, game.next(2).pool("a", "attack")) == ([Pool(4, 1, 3)], Pool(4, 0, 3))


@pytest.mark.parametrize("other", [("cover",), ("Scan", 0)])
def test_anything_else_forfeits_an_aim(other):
    assert gunfight().do("a", "aim").do("a", *other).next(2).pool("a", "attack") == Pool(4, 0, 3)


def under_fire(**item):
    """A has a fully automatic rifle, and rolls 4 Base Dice and 1 Gear Die."""
    state = fight(bare("A", gear=[{"name": "Scrap Rifle", "uses": 9} | item]), bare("B"), bare("C"), at=Range.NEAR)
    rules = state.rules.model_dump()
    rules["weapons"]["Scrap Rifle"] |= {"full_auto": True, "shots": None}
    return Game(replace(state, rules=type(state.rules)(**rules)))


def burst(game, *answers):
    return game.do("a", "attack", *answers, target="b", switches=["Full auto"])


def test_full_auto_pushes_at_will_for_a_bullet_each_and_pays_for_each_bane_once():
    game = burst(under_fire(), [1, 3, 3, 3, 3], *["push", "b", 0] * 2, "push", "b", [1, 3, 3, 3], "keep", "2")
    assert (game["a"].unit.gear[0].uses, game["a"].energy) == (5, 3)


def test_each_target_of_full_auto_takes_weapon_damage_from_its_first_success_and_stunts_from_the_rest():
    game = burst(under_fire(), 1, "push", "c", 1, "push", "c", 1, "keep", [1], "damage", [1])
    assert (game["b"].unit.damage, game["c"].unit.damage) == ({"servos": 2}, {"servos": 3})


def test_full_auto_ends_with_the_last_bullet():
    game = burst(under_fire(uses=2), 0, "push", "b", 0)
    assert (game["a"].unit.gear[0].uses, game.pushes_offered) == (0, 1)


def test_full_auto_has_to_be_declared_and_takes_a_weapon_that_has_it():
    assert under_fire().do("a", "attack", 0, "push", 0, target="b").pushes_offered == 1
    gunfight().refuses("not fully automatic", "a", "attack", switches=["Full auto"])


def test_cleaning_gear_is_a_weapon_against_swarms_alone():
    game = Game(fight(bare("A", Clean=2), npc("Zone Rats"), npc("Devourer", "beast"), at=Range.NEAR))
    game.refuses("only works on a swarm", "a", "attack", target="beast", subject="Cleaning Gear")
    game.do("a", "attack", 1, target="npc", subject="Cleaning Gear")
    assert (game.pools, game["npc"].unit.damage) == ([Pool(4, 2)], {"servos": 3})


@pytest.mark.parametrize(
    ("target", "modification"),
    [
        ({}, -3),
        ({"conditions": [{"name": "Prone"}]}, -3),
        ({"conditions": [{"name": "Glued"}]}, 0),
        ({"conditions": [{"name": "Grappled", "other": "c"}]}, 0),
        ({"damage": {"servos": 5}}, 0),
        ({"damage": {"stability": 4}}, 0),
        ({"energy": 0}, 0),
    ],
)
def test_there_is_no_penalty_at_arms_length_against_the_defenseless(target, modification):
    game = Game(fight(bare("A", gear=["Laser Pistol"]), bare("B", **target), bare("C"), at=Range.ARMS_LENGTH))
    assert game.pool("a", "attack", target="b") == Pool(4, modification, 3)
