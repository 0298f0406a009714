import pytest

from mechatron import Pool
from mechatron.rulebook import Range, book
from tests.entries.playing import (
    SERVOS,
    asks,
    bot,
    conditions,
    damage,
    done,
    foe,
    gear,
    mutant,
    passing,
    spent,
    told,
)
from tests.table import fight, noted, npc, planned

TOUCHING, NEAR, SHORT, LONG, DISTANT = Range
AT_HAND = ("Unarmed", "Thrown Scrap", "Cleaning Gear")

# Its program, Gear Bonus, damage, range, what it runs on, and how many items it counts as.
WEAPONS = {
    "Unarmed": ("Assault", 0, 1, TOUCHING, None, 0),
    "Blunt Instrument": ("Assault", 1, 1, TOUCHING, None, 1),
    "Scrap Knife": ("Assault", 1, 2, TOUCHING, None, 0.5),
    "Scrap Club": ("Assault", 2, 1, TOUCHING, None, 1),
    "Stun Baton": ("Assault", 2, 1, TOUCHING, "energy", 1),
    "Laser Welder": ("Assault", 2, 2, TOUCHING, "energy", 0.5),
    "Vibro Knife": ("Assault", 2, 2, TOUCHING, "energy", 0.5),
    "Battle Saw": ("Assault", 2, 3, TOUCHING, "energy", 1),
    "Thrown Scrap": ("Shoot", 0, 1, SHORT, None, 0),
    "Stun Gun": ("Shoot", 2, 2, SHORT, "energy", 0.5),
    "Laser Pistol": ("Shoot", 3, 2, LONG, "energy", 0.5),
    "Laser Rifle": ("Shoot", 3, 2, DISTANT, "energy", 1),
    "Maser Pistol": ("Shoot", 2, 3, SHORT, "energy", 0.5),
    "Plasma Rifle": ("Shoot", 2, 3, LONG, "energy", 1),
    "Scrap Laser": ("Shoot", 1, 2, SHORT, "energy", 1),
    "Home-Made Rifle": ("Shoot", 1, 2, SHORT, "rounds", 1),
    "Machete": ("Assault", 2, 2, TOUCHING, None, 1),
    "Scrap Spear": ("Assault", 1, 2, NEAR, None, 1),
    "Scrap Axe": ("Assault", 1, 3, TOUCHING, None, 2),
    "Spiked Bat": ("Assault", 1, 2, TOUCHING, None, 1),
    "Bow": ("Shoot", 1, 1, LONG, "rounds", 1),
    "Scrap Pistol": ("Shoot", 1, 2, SHORT, "rounds", 1),
    "Scrap Derringer": ("Shoot", 1, 1, NEAR, "rounds", 0.5),
    "Scrap Rifle": ("Shoot", 1, 2, LONG, "rounds", 1),
}


def armed(weapon, target=None, at=None):
    """Ada's attack, by default at the weapon's longest range. Whatever fires rounds has two."""
    ada = bot(gear=[{"name": weapon, "uses": 2}] * (weapon not in AT_HAND), programs={"Shoot": 3, "Clean": 1})
    return fight(ada, target or foe(), at=at or WEAPONS[weapon][3]), "ada", "attack"


def undefended(weapon):
    return ["no"] * (WEAPONS[weapon][0] == "Assault")


def running_on(supply):
    return [weapon for weapon, row in WEAPONS.items() if row[4] == supply]


def test_no_weapon_does_nothing_or_goes_untested():
    assert [name for name, weapon in book().weapons.items() if not (weapon.damage or weapon.condition)] == []
    assert book().weapons.keys() == {*WEAPONS, "Lock Bolt", "Cleaning Gear"}


@pytest.mark.parametrize("weapon", WEAPONS)
def test_a_weapon_has_the_books_bonus_damage_range_and_weight(weapon):
    program, bonus, points, reach, supply, load = WEAPONS[weapon]
    attack, stuns = (*armed(weapon), *undefended(weapon)), weapon.startswith("Stun")
    roll = asks(*attack, subject=weapon)
    assert (roll.why, roll.pool.gear) == (program, bonus)
    state = done(*attack, 1, *[SERVOS] * (not stuns), subject=weapon)
    assert damage(state, "foe") == {"stability" if stuns else "servos": points}
    assert (state.sheet("ada").load, spent(state, "ada")) == (load, (True, 0))
    assert state.sheet("ada").weapons[weapon].weapon.energy == (supply == "energy")
    too_far = reach.steps(2 if program == "Assault" else 1)  # a maneuver would close one band
    if too_far is not reach:
        assert f"reaches {reach}" in planned(*armed(weapon, at=too_far), subject=weapon).refusal


@pytest.mark.parametrize("weapon", running_on("energy"))
def test_an_energy_weapon_can_drain_its_e_pack(weapon):
    attack = *armed(weapon), *undefended(weapon)
    state = done(*attack, [6] + [1] * (asks(*attack).pool.size - 1))
    assert damage(state, "foe") == {}
    assert "drained its E-pack" in planned(passing(state, 2), "ada", "attack", subject=weapon).refusal


@pytest.mark.parametrize("weapon", running_on("rounds"))
def test_a_gun_or_a_bow_is_reloaded_after_each_shot(weapon):
    state = passing(done(*armed(weapon), 0), 2)
    assert "has to be reloaded" in planned(state, "ada", "attack", subject=weapon).refusal
    state = done(done(state, "ada", "reload"), "ada", "attack", 0)
    assert (state.sheet("ada").unit.gear[0].uses, spent(state, "ada")) == (0, (True, 1))


@pytest.mark.parametrize(
    ("weapon", "knife"),
    [("Battle Saw", "carried"), ("Laser Rifle", "carried"), ("Scrap Axe", "carried"), ("Laser Pistol", "held")],
)
def test_a_large_weapon_takes_both_pincers(weapon, knife):
    state = done(fight(bot(gear=["Scrap Knife", weapon]), foe()), "ada", "draw")
    assert [item.place for item in state.sheet("ada").unit.gear] == [knife, "held"]


@pytest.mark.parametrize(("weapon", "fatigue"), [("Stun Baton", 1), ("Stun Gun", 2)])
def test_a_stun_weapon_tires_the_living_through_worn_armor_but_meets_a_hide(weapon, fatigue):
    hit = *undefended(weapon), 1
    assert damage(done(*armed(weapon, mutant(gear=["Scrap Armor"])), *hit), "mutant") == {"stability": fatigue}
    assert asks(*armed(weapon, npc("Razorback")), *hit).pool == Pool(0, 0, 8)


@pytest.mark.parametrize("target", [mutant(id="npc", gear=["Scrap Armor"]), npc("Razorback")], ids=["worn", "natural"])
def test_a_vibro_knife_ignores_all_armor(target):
    assert damage(done(*armed("Vibro Knife", target), "no", 1), "npc") == {"servos": 2}


@pytest.fixture
def bolted():
    """Foe is up."""
    return passing(done(*armed("Lock Bolt", at=TOUCHING), "no", 1), 1)


def test_a_lock_bolt_is_put_on_a_robot_with_an_assault(bolted):
    assert (conditions(bolted, "foe"), damage(bolted, "foe"), gear(bolted, "ada")) == (["Lock-bolted"], {}, [])
    assert "only works on a robot" in planned(*armed("Lock Bolt", mutant(), TOUCHING), subject="Lock Bolt").refusal


def test_under_a_lock_bolt_each_action_takes_overload_at_minus_1(bolted):
    struggle = asks(bolted, "foe", "Scan")
    assert (struggle.why, struggle.pool, asks(bolted, "foe", "Scan", 1).why) == ("Overload", Pool(5, -1), "Scan")
    assert noted(told(bolted, "foe", "Scan", 0)[1], "cannot-overcome", who="foe")


def test_a_lock_bolt_comes_off_with_repair_at_minus_2(bolted):
    removal = passing(bolted, 1), "ada", "free/foe/Lock-bolted"
    assert (asks(*removal).why, asks(*removal).pool) == ("Repair", Pool(2, -2))
    assert conditions(done(*removal, 1), "foe") == []


def test_cleaning_does_3_damage_to_a_swarm_and_nothing_to_others():
    spray = {"subject": "Cleaning Gear"}
    assert asks(*armed("Cleaning Gear", npc("Trash Bugs"), NEAR), **spray).why == "Clean"
    assert damage(done(*armed("Cleaning Gear", npc("Trash Bugs"), NEAR), 1, **spray), "npc") == {"servos": 3}
    assert "only works on a swarm" in planned(*armed("Cleaning Gear", at=NEAR), **spray).refusal
