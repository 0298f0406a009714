from dataclasses import replace

import pytest

from mechatron import Pool
from mechatron.campaign import actions
from mechatron.rulebook import Range, book
from mechatron.rulebook.house import files
from mechatron.rulebook.house.overlay import adopted
from tests.entries.playing import (
    SERVOS,
    asks,
    bot,
    calm,
    conditions,
    damage,
    done,
    finished,
    foe,
    left_to_gm,
    passing,
    spent,
    told,
)
from tests.table import fight, noted, npc, planned, scene

TOUCHING, NEAR, SHORT, LONG, DISTANT = Range
SWARMS = ["Drone Tornado", "Trash Bugs", "Worm Swarm", "Zone Rats"]

# Whose it is, its name, the Base, Program and Gear Dice before range, its damage and its range.
WEAPONS = [
    ("Acid Grazer", "Acid Spit", (5, 0, 0), 2, NEAR),
    ("Acid Grazer", "Head Butt", (8, 2, 0), 1, TOUCHING),
    ("Devourer", "Claws", (6, 3, 0), 1, TOUCHING),
    ("Drone Tornado", "Gust", (10, 0, 0), 1, TOUCHING),
    ("Razorback", "Tusks", (10, 4, 0), 3, TOUCHING),
    ("Rotfish", "Bite", (10, 3, 0), 2, TOUCHING),
    ("Trash Bugs", "Bite", (6, 0, 0), 1, TOUCHING),
    ("Worm Swarm", "Engulf", (8, 0, 0), 1, TOUCHING),
    ("Zone Rats", "Teeth", (8, 0, 0), 1, TOUCHING),
    ("Molina’s Monster", "Fangs and Claws", (8, 4, 0), 2, TOUCHING),
    ("Molina’s Monster", "Fire Breath", (5, 3, 0), 1, NEAR),
    ("Bubba’s Beast", "Bite", (12, 4, 0), 2, TOUCHING),
    ("Artillery Drone", "Gauss Cannon", (3, 4, 2), 4, LONG),
    ("Annihilator", "Plasma Cannon Battery", (8, 5, 2), 5, LONG),
    ("Annihilator", "Gatling Cannon", (8, 5, 3), 4, LONG),
    ("Terrorwatt Guard", "Plasma Cannon", (2, 2, 2), 5, LONG),
    ("Hover Drone", "Light Laser", (3, 3, 0), 1, SHORT),
]
# Whose it is, its Blast Power and its weapon damage.
LAUNCHERS = [("Class III Avenger", 9, 1), ("Artillery Drone", 9, 2), ("Annihilator", 15, 2)]
RARITY = (
    dict.fromkeys(["Beast Mutant", "Drone Tornado", "Worm Swarm"], -1)
    | dict.fromkeys(["Acid Grazer", "Devourer", "Razorback", "Rotfish"], 0)
    | dict.fromkeys(["Trash Bugs", "Zone Rats"], 1)
)


def against(creature, target=None, at=TOUCHING):
    return fight(npc(creature), target or foe(), at=at), "npc", "attack"


def test_no_weapon_of_a_stat_block_does_nothing_or_goes_untested():
    tested = {row[:2] for row in WEAPONS} | {(row[0], "Grenade Launcher") for row in LAUNCHERS}
    own = {(name, w.name) for name, block in book().stat_blocks.items() for w in block.weapons.values() if w.damage}
    assert own == tested | {("Devourer", "Bite"), ("Razorback", "Charge")}


@pytest.mark.parametrize(("creature", "weapon", "dice", "points", "reach"), WEAPONS)
def test_a_creatures_weapon_has_the_books_dice_damage_and_range(creature, weapon, dice, points, reach):
    attack = *against(creature, at=reach), *["no"] * (reach is TOUCHING)
    closest = TOUCHING if reach is TOUCHING else NEAR  # where range modifies nothing
    assert planned(*against(creature, at=closest), subject=weapon).pool == Pool(*dice)
    assert damage(done(*attack, 1, SERVOS, subject=weapon), "foe") == {"servos": points}
    too_far = SHORT if reach is TOUCHING else reach.steps(1)
    assert f"reaches {reach}" in planned(*against(creature, at=too_far), subject=weapon).refusal


@pytest.mark.parametrize(("creature", "power", "points"), LAUNCHERS)
def test_a_mounted_grenade_launcher_takes_a_shot_at_plus_2_and_then_explodes(creature, power, points):
    shot, launcher = against(creature, at=LONG), {"subject": "Grenade Launcher"}
    assert asks(*shot, **launcher).pool.gear == 2
    state = done(*shot, 1, [6, *[3] * (power - 1)], SERVOS, **launcher)
    assert damage(state, "foe") == {"servos": points + 1}  # it is at Arm's Length from the blast


@pytest.mark.parametrize(("creature", "modification"), RARITY.items())
def test_a_creature_modifies_the_roll_to_analyze_it(creature, modification):
    assert asks(scene(bot(), npc(creature)), "ada", "Analyze", subject=creature).pool == Pool(3, modification)


# Monsters


@pytest.mark.parametrize("swarm", SWARMS)
def test_a_swarm_is_harmed_only_by_fire_explosions_energy_pulses_and_cleaning(swarm):
    state = fight(bot(gear=["Maser Pistol"], modules=["Energy Pulse"], programs={"Clean": 1}), npc(swarm), at=NEAR)
    harmed = [
        done(state, "ada", "attack", 1, subject="Maser Pistol"),
        done(state, "npc", "damage", subject="fire"),
        done(state, "npc", "explosion", 1),
        done(state, "ada", "use/Energy Pulse/Fire a beam", "1", calm(1)),
        done(state, "ada", "attack", 1, subject="Cleaning Gear"),
    ]
    assert [damage(after, "npc").get("servos", 0) for after in harmed] == [0, 1, 1, 1, 3]


def test_an_acid_grazer_sprays_those_near_with_blast_power_6_when_its_armor_is_pierced():
    def shot(distance):
        return fight(foe(gear=["Laser Pistol"]), npc("Acid Grazer"), at=distance), "foe", "attack", 1

    state = done(*shot(NEAR), [3, 3], [6, 3, 3, 3, 3, 3], SERVOS)
    assert (damage(state, "npc"), damage(state, "foe")) == ({"servos": 2}, {"servos": 1})
    assert damage(done(*shot(NEAR), [6, 6]), "foe") == {}
    assert damage(done(*shot(SHORT), [3, 3]), "foe") == {}


def test_a_house_rule_can_make_acid_spit_an_assault():
    rules = adopted(files.loads('figures.bestiary."Acid Grazer".weapons."Acid Spit".program = "Assault"'))
    state = replace(fight(npc("Acid Grazer"), foe(), at=NEAR), rules=rules)
    spit = state, "npc", "attack", "no"
    assert asks(*spit, subject="Acid Spit").pool == Pool(8, 2)
    assert damage(done(*spit, 1, SERVOS, subject="Acid Spit"), "foe") == {"servos": 2}


def test_an_acid_grazer_is_immune_to_acid():
    state, notes = told(*against("Acid Grazer", npc("Acid Grazer", "calf"), NEAR), 1, subject="Acid Spit")
    assert damage(state, "calf") == {}
    assert noted(notes, "is-immune", who="calf", cause="acid")


@pytest.fixture
def bitten():
    """By a Devourer that sneaked up, and is still up."""
    sneak = actions.StartConflict(ids=("npc", "foe"), opening="sneak", attackers=("npc",))
    state = finished(sneak.play(scene(npc("Devourer"), foe())), 0, 1, [6], [1]).result
    return done(state, "npc", "attack", 1, SERVOS, subject="Bite")


def test_a_devourer_bites_for_3_only_in_a_sneak_attack(bitten):
    assert (damage(bitten, "foe"), conditions(bitten, "foe")) == ({"servos": 3}, ["In the jaws"])
    assert "unaware" in planned(*against("Devourer"), subject="Bite").refusal


def test_a_devourers_jaws_do_1_damage_a_turn_until_force_at_minus_2(bitten):
    state = passing(passing(bitten, 1, [3]), 1)
    assert damage(state, "foe") == {"servos": 3, "stability": 1}
    struggle = state, "foe", "free/foe/In the jaws"
    assert (asks(*struggle).why, asks(*struggle).pool) == ("Force", Pool(5 - 3, -2))
    freed = done(*struggle, 1)
    assert (conditions(freed, "foe"), spent(freed, "foe")) == ([], (True, 0))


def test_a_drone_tornado_hurls_its_victim():
    assert "10 feet away per point" in left_to_gm(told(*against("Drone Tornado"), "no", 1, SERVOS, subject="Gust")[1])


def test_a_razorback_charges_for_2_from_short_range_with_its_maneuver():
    state = done(*against("Razorback", at=SHORT), "no", 1, SERVOS, subject="Charge")
    assert (damage(state, "foe"), spent(state, "npc")) == ({"servos": 2}, (True, 1))
    assert state.range_between("npc", "foe") == TOUCHING
    assert "start from Short" in planned(*against("Razorback", at=NEAR), subject="Charge").refusal


def test_fire_breath_does_nothing_to_a_resistant_robot():
    breath = against("Molina’s Monster", foe(functions=["Resistant"]), NEAR)
    assert damage(done(*breath, 1, subject="Fire Breath"), "foe") == {}


# Robots


def test_a_drone_rolls_only_program_dice_for_an_attribute_that_it_lacks():
    assert asks(scene(npc("Digamax Hoverdrone")), "npc", "Scan").pool == Pool(0, 6)


def test_a_gauss_cannon_ignores_3_points_of_armor():
    assert asks(*against("Artillery Drone", bot(), LONG), 1, subject="Gauss Cannon").pool == Pool(0, 0, 6 - 3)


def test_a_gatling_cannon_fires_full_auto():
    burst = 0, "push", 0, "push", 1, SERVOS
    state = done(*against("Annihilator", at=LONG), *burst, subject="Gatling Cannon", switches=["Full auto"])
    assert damage(state, "foe") == {"servos": 4}


@pytest.mark.parametrize(("points", "answers", "harm"), [(9, [], {}), (10, [SERVOS], {"servos": 1})])
def test_it_takes_10_damage_to_cost_an_annihilator_a_point(points, answers, harm):
    state = done(scene(npc("Annihilator")), "npc", "damage", [3] * 24, "no", *answers, amount=points)
    assert damage(state, "npc") == harm


def test_an_annihilators_missile_is_for_the_gm_to_judge():
    notes = told(scene(npc("Annihilator")), "npc", "use/Annihilator/Launch a nuclear missile")[1]
    assert "which Zone sector is wiped out" in left_to_gm(notes)


@pytest.mark.parametrize("deed", ["advance", "flee", "use/Jetpack/Fly", "use/Wire System/Swing out of the fight"])
def test_duplo_cannot_move_even_by_its_modules(deed):
    assert "cannot move" in planned(fight(npc("DUPLO"), foe()), "npc", deed).refusal


@pytest.mark.parametrize(("creature", "armor"), [("Asimov", 4 + 3), ("DUPLO", 10)])
def test_extra_plating_adds_to_a_stat_block_only_if_it_was_drawn_at_random(creature, armor):
    assert asks(scene(npc(creature, functions=["Extra Plating"])), "npc", "damage").pool == Pool(0, 0, armor)


@pytest.mark.parametrize("deed", ["Interact", "Manipulate"])
def test_karelin_is_deaf_to_argument(deed):
    state = scene(bot(programs={"Manipulate": 1}), npc("Karelin VPV", "karelin"), npc("Chef Robot", "chef"))
    assert "nothing that is said will sway it" in planned(state, "ada", deed, target="karelin").refusal
    assert not planned(state, "ada", deed, target="chef").refusal
