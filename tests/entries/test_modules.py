import pytest

from mechatron import Pool, Refusal
from mechatron.campaign import actions
from mechatron.dice import Script
from mechatron.rulebook import Range, book
from tests.entries.playing import (
    SERVOS,
    STABILITY,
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
    passing,
    spent,
    told,
)
from tests.table import asked, bare, campaign_of, doing, fight, noted, npc, planned, scene

TOUCHING = Range.ARMS_LENGTH
BEAM, SHELL = "use/Energy Pulse/Fire a beam", "use/Grenade Launcher/Fire a shell"
SELF_HARM = "use/Control Circuit/Turn its weapon on itself"
ESCAPES = [
    ("Grenade Launcher", "Escape in smoke"),
    ("Mining Drill", "Dig out of the fight"),
    ("Wire System", "Swing out of the fight"),
]


def fitted(module, *others, at=Range.NEAR, **fields):
    """Ada is up, with this module, against Foe or these others."""
    return fight(bot(modules=[module], **fields), *others or [foe()], at=at)


def energy(state):
    return state.sheet("ada").energy


def test_none_of_the_25_modules_does_nothing():
    assert (len(book().modules), idle("modules")) == (25, [])


@pytest.mark.parametrize(
    ("module", "use", "ep", "question"),
    [
        ("Chainsaw", "Cut a way through", 1, "what gives way"),
        ("Disruptor Virus", "Shut off a system", 2, "which alarm"),
        ("Disruptor Virus", "Wipe data", 3, "one subject for each EP"),
        ("Extra Arms", "Climb with no roll", 1, "where the climb leads"),
        ("Grenade Launcher", "Lay smoke", 1, "what the cloud hides"),
        ("Holo-Projector", "Record a scene", 1, "within Short range"),
        ("Holo-Projector", "Project an illusion", 1, "it takes a Scan"),
        ("Interrogator", "Make a prisoner talk", 2, "one question for each EP"),
        ("Medical Unit", "Save a life", 1, "no longer lethal"),
        ("Medical Unit", "Speed a recovery", 1, "half the time"),
        ("Psi Protection", "Test for psionics", 1, "within Near range"),
        ("Psi Protection", "Amplify a psionic power", 2, "one more point for each EP"),
        ("Tentacles", "Snatch an object", 1, "within Near range"),
        ("Wire System", "Hoist or lower", 1, "10-meter"),
        ("Wire System", "Climb with no roll", 1, "can anchor"),
    ],
)
def test_a_use_that_the_gm_judges_costs_ep_and_can_overheat(module, use, ep, question):
    deed, amount = (fitted(module), "ada", f"use/{module}/{use}"), [str(ep)] * (ep > 1)
    state, notes = told(*deed, *amount, calm(ep))
    assert energy(state) == 5 - ep
    assert question in left_to_gm(notes)
    assert spent(state, "ada") == (use != "Amplify a psionic power", 0)
    state, notes = told(*deed, *amount, [1] * ep, [1])
    assert state.sheet("ada").unit.broken_modules == (module,)
    assert not noted(notes, "gm-decides")


@pytest.mark.parametrize(
    ("fields", "reason"), [({"broken_modules": ["Repair Unit"]}, "is broken"), ({"energy": 1}, "takes 2 EP")]
)
def test_a_module_has_to_be_whole_and_paid_for(fields, reason):
    assert reason in planned(fitted("Repair Unit", **fields), "ada", "use/Repair Unit/Mend a module").refusal


def test_a_broken_module_is_not_offered():
    state = fitted("Holoflage", broken_modules=["Holoflage"])
    assert asks(state, "ada", "Infiltrate").pool == Pool(4)


# Damage for EP

HARMFUL = [
    ("Energy Pulse", "Fire a beam", Range.SHORT, foe, "servos"),
    ("Disruptor Virus", "Burn its circuits", TOUCHING, foe, "servos"),
    ("Howler", "Aim a sound wave", Range.NEAR, lambda: mutant(id="foe"), "stability"),
    ("Interrogator", "Sedate", TOUCHING, lambda: mutant(id="foe"), "stability"),
    ("Psi Protection", "Hurt a psionic mind", Range.NEAR, lambda: mutant("Monster Control", id="foe"), "stability"),
]


@pytest.mark.parametrize(("module", "use", "reach", "victim", "attribute"), HARMFUL)
def test_each_ep_does_a_point_of_damage_within_range(module, use, reach, victim, attribute):
    deed, damage_roll = f"use/{module}/{use}", [SERVOS] * (attribute == "servos")
    state = done(fitted(module, victim(), at=reach), "ada", deed, "2", calm(2), *damage_roll)
    assert (damage(state, "foe"), energy(state), spent(state, "ada")) == ({attribute: 2}, 3, (True, 0))
    assert f"reaches {reach}" in planned(fitted(module, victim(), at=reach.steps(1)), "ada", deed).refusal


@pytest.mark.parametrize(("module", "use"), [("Howler", "Aim a sound wave"), ("Interrogator", "Sedate")])
def test_armor_is_no_help_against_fatigue(module, use):
    state = done(fitted(module, npc("Razorback"), at=TOUCHING), "ada", f"use/{module}/{use}", "1", calm(1))
    assert damage(state, "npc") == {"stability": 1}


@pytest.mark.parametrize(
    ("module", "use", "victim"),
    [
        ("Control Circuit", "Dictate its next action", mutant),
        ("Disruptor Virus", "Burn its circuits", mutant),
        ("Howler", "Aim a sound wave", foe),
        ("Interrogator", "Sedate", foe),
        ("Medical Unit", "Revive", foe),
        ("Psi Protection", "Hurt a psionic mind", mutant),
        ("Tentacles", "Crush", foe),
    ],
)
def test_a_use_is_refused_for_the_wrong_kind_of_target(module, use, victim):
    assert "no target here" in planned(fitted(module, victim(), at=TOUCHING), "ada", f"use/{module}/{use}").refusal


def test_armor_meets_a_beam():
    state = done(fitted("Energy Pulse", bot("Foe")), "ada", BEAM, "3", calm(3), [6, 3, 3, 3, 3, 3], SERVOS)
    assert damage(state, "foe") == {"servos": 2}


def test_a_wide_pulse_does_a_point_to_one_near_target_for_each_ep():
    others, deed = (foe(), foe("Bo"), foe("Cy")), "use/Energy Pulse/Fire a wide pulse"
    state = done(fitted("Energy Pulse", *others), "ada", deed, "2", calm(2), "cy", SERVOS, STABILITY)
    assert [damage(state, id) for id in ("foe", "bo", "cy")] == [{"servos": 1}, {}, {"stability": 1}]
    assert energy(state) == 3
    assert "reaches Near" in planned(fitted("Energy Pulse", at=Range.SHORT), "ada", deed).refusal


def test_a_shell_needs_no_roll_to_hit_and_has_blast_power_9():
    state = done(fitted("Grenade Launcher", at=Range.LONG), "ada", SHELL, calm(1), [6, 6, *[3] * 7], SERVOS)
    assert (damage(state, "foe"), energy(state)) == ({"servos": 2 + 1}, 4)  # it is at Arm's Length from the blast
    assert "reaches Long" in planned(fitted("Grenade Launcher", at=Range.DISTANT), "ada", SHELL).refusal


@pytest.mark.parametrize(("module", "deed"), [("Energy Pulse", BEAM), ("Grenade Launcher", SHELL)])
def test_in_the_dark_a_module_is_aimed_like_any_attack(module, deed):
    assert "In the dark" in planned(dark(fitted(module, at=Range.SHORT)), "ada", deed).refusal
    state, notes = told(dark(fitted(module)), "ada", deed, [3, 3, 3])
    assert noted(notes, "cannot-find", who="ada", other="foe")
    assert (energy(state), spent(state, "ada")) == (5, (True, 0))
    assert not planned(dark(fitted(module, at=Range.SHORT, functions=["IR Camera"])), "ada", deed).refusal


# Enhancing a roll


@pytest.mark.parametrize(("module", "program", "base"), [("Holoflage", "Infiltrate", 4), ("Sensor Pulse", "Scan", 3)])
def test_a_boost_gives_two_dice_for_each_ep_to_its_own_program(module, program, base):
    boost = fitted(module), "ada", program, f"{module}/2", calm(2)
    assert asks(*boost).pool == Pool(base, 4)
    assert energy(done(*boost, 0)) == 3
    assert asks(fitted(module), "ada", program, "no").pool == Pool(base)
    assert asks(fitted(module), "ada", "Force").pool == Pool(5)


def test_a_back_up_system_rolls_with_the_undamaged_attribute():
    state = fitted("Back-Up System", damage={"servos": 3})
    assert asks(state, "ada", "Force", "no").pool == Pool(2)
    assert asks(state, "ada", "Force", "Back-Up System/1", calm(1)).pool == Pool(5)
    assert energy(done(state, "ada", "Force", "Back-Up System/1", calm(1), 0)) == 4
    assert asks(state, "ada", "Scan").pool == Pool(3)


def test_a_back_up_system_stands_in_for_a_broken_attribute_at_an_ep_a_turn():
    deed = "use/Back-Up System/Stand in for a broken attribute"
    assert "no broken attribute" in planned(fitted("Back-Up System", damage={"servos": 4}), "ada", deed).refusal
    state = passing(done(fitted("Back-Up System", damage={"servos": 5}), "ada", deed, calm(1)), 2)
    assert (planned(state, "ada", "Force").pool, energy(state), damage(state, "ada")) == (Pool(5), 3, {"servos": 5})


def test_a_back_up_system_is_switched_off_in_no_time_and_the_attribute_is_broken_again():
    broken = fitted("Back-Up System", damage={"servos": 5})
    running = passing(done(broken, "ada", "use/Back-Up System/Stand in for a broken attribute", calm(1)), 2)
    state = done(running, "ada", "switch off")
    assert (spent(state, "ada"), energy(passing(state, 2))) == ((False, 0), 3)
    assert "Servos is broken" in planned(state, "ada", "Force").refusal
    with pytest.raises(Refusal, match="not something"):
        done(state, "ada", "switch off")


# Speed and extra blows


def test_an_accelerator_adds_2_initiative_for_each_ep_before_the_die_is_rolled():
    start = actions.StartConflict(ids=("ada", "foe")).play(scene(bot(modules=["Accelerator"]), foe()))
    state = finished(start, "Accelerator/2", calm(2), [3], [6]).result
    assert ([c.initiative for c in state.fight.order], energy(state)) == ([7, 6], 3)


@pytest.mark.parametrize(
    ("module", "weapon", "defense", "maneuvers"),
    [
        ("Accelerator", "Unarmed", ["no"], 0),
        ("Accelerator", "Thrown Scrap", [], 0),
        ("Extra Arms", "Unarmed", ["no"], 1),
    ],
)
def test_a_second_attack_costs_an_ep(module, weapon, defense, maneuvers):
    hit, start = [*defense, 1, SERVOS], fitted(module, at=Range.NEAR if weapon == "Thrown Scrap" else TOUCHING)
    state = done(start, "ada", "attack", *hit, f"{module}/1", calm(1), *hit, subject=weapon)
    assert (damage(state, "foe"), energy(state), spent(state, "ada")) == ({"servos": 2}, 4, (True, maneuvers))


@pytest.mark.parametrize(("weapon", "answers"), [("Thrown Scrap", [0]), ("Unarmed", ["no", 0])])
def test_extra_arms_strike_again_only_in_close_combat_with_a_maneuver_to_spare(weapon, answers):
    assert energy(done(fitted("Extra Arms", at=Range.NEAR), "ada", "attack", *answers, subject=weapon)) == 5


def test_extra_arms_make_four_pincers():
    assert (bot().pincers, bot(modules=["Extra Arms"]).pincers) == (2, 4)


def test_extra_arms_defend_again_for_an_ep():
    state = fight(foe(), foe("Bo"), bot(modules=["Extra Arms"]), at=TOUCHING)
    blow = {"target": "ada", "subject": "Unarmed"}
    state = passing(done(state, "foe", "attack", "Unarmed", 0, **blow), 1)
    assert energy(state) == 5
    state = done(state, "bo", "attack", "Unarmed", "Extra Arms/1", calm(1), 1, 1, "parry", **blow)
    assert (damage(state, "ada"), energy(state)) == ({}, 4)


@pytest.mark.parametrize(("start", "end"), [(Range.SHORT, TOUCHING), (Range.LONG, Range.SHORT)])
def test_an_accelerator_makes_a_maneuver_of_movement_count_as_two(start, end):
    state = done(fitted("Accelerator", at=start), "ada", "advance", "Accelerator/1", calm(1))
    assert (state.range_between("ada", "foe"), spent(state, "ada"), energy(state)) == (end, (False, 1), 4)


def test_a_chainsaw_adds_a_point_for_each_ep_to_an_unarmed_hit_alone():
    start = fitted("Chainsaw", at=TOUCHING, gear=["Scrap Club"])
    state = done(start, "ada", "attack", "no", 1, "Chainsaw/3", calm(3), SERVOS, subject="Unarmed")
    assert (damage(state, "foe"), energy(state)) == ({"servos": 4}, 2)
    assert energy(done(start, "ada", "attack", "no", 0, subject="Unarmed")) == 5
    assert damage(done(start, "ada", "attack", "no", 1, SERVOS, subject="Scrap Club"), "foe") == {"servos": 1}


def test_tentacles_grapple_with_no_stunt_and_then_crush_with_no_roll():
    blow = "no", 1, "Tentacles/1", calm(1), SERVOS
    state = done(fitted("Tentacles", at=TOUCHING), "ada", "attack", *blow, subject="Unarmed")
    assert (conditions(state, "foe"), energy(state)) == (["Grappled"], 4)
    state = done(passing(state, 2), "ada", "use/Tentacles/Crush", "3", calm(3), STABILITY)
    assert (damage(state, "foe"), energy(state)) == ({"servos": 1, "stability": 3}, 1)


# Protection


def shot_at(module, weapon):
    return fight(bot("Foe", gear=[weapon]), foe("Ada", modules=[module]), at=Range.NEAR), "foe", "attack"


@pytest.mark.parametrize("module", ["Reactive Armor", "EMP Protection"])
def test_each_ep_stops_a_point_of_a_masers_damage_and_takes_no_time(module):
    shot = *shot_at(module, "Maser Pistol"), 1
    assert keys(asks(*shot)) == ["no", f"{module}/1", f"{module}/2", f"{module}/3"]
    state = done(*shot, f"{module}/2", calm(2), "no", SERVOS)
    assert (damage(state, "ada"), energy(state), spent(state, "ada")) == ({"servos": 1}, 3, (False, 0))


def test_emp_protection_does_nothing_against_a_bullet():
    assert damage(done(*shot_at("EMP Protection", "Scrap Pistol"), 1, [4], SERVOS), "ada") == {"servos": 2}


def test_one_ep_stops_all_of_an_emp():
    state = scene(foe("Ada", modules=["EMP Protection"]))
    state = done(state, "ada", "damage", "EMP Protection/1", calm(1), subject="EMP", amount=9)
    assert (damage(state, "ada"), energy(state)) == ({}, 4)


def test_reactive_armor_is_no_help_against_the_cost_of_a_push():
    state = done(fitted("Reactive Armor"), "ada", "Force", [1, 3, 3, 3, 3], "push", 0, "0")
    assert (damage(state, "ada"), energy(state)) == ({"servos": 1}, 5)


# Other robots' systems


def test_a_control_circuit_dictates_one_action_of_a_near_robot():
    deed = "use/Control Circuit/Dictate its next action"
    state, notes = told(fitted("Control Circuit"), "ada", deed, calm(1))
    assert (conditions(state, "foe"), energy(state)) == (["Controlled"], 4)
    assert "as its controller says" in left_to_gm(notes)
    assert conditions(done(passing(state, 1), "foe", "Scan", 0), "foe") == []
    assert "reaches Near" in planned(fitted("Control Circuit", at=Range.SHORT), "ada", deed).refusal


@pytest.mark.parametrize(
    ("victim", "answers", "harm"),
    [
        ({}, [SERVOS], {"servos": 1 + 2}),
        ({"gear": ["Maser Pistol"]}, [SERVOS], {"servos": 3 + 2}),
        ({"gear": [{"name": "Maser Pistol", "fired": 1}]}, [SERVOS], {"servos": 1 + 2}),
        ({"programs": {"Clean": 1}}, [SERVOS], {"servos": 1 + 2}),
        ({"gear": ["Vibro Knife"], "armor_lost": 0}, [SERVOS], {"servos": 2 + 2}),
        ({"gear": ["Stun Gun"]}, [], {"stability": 2 + 2}),
    ],
)
def test_a_robot_turned_on_itself_does_its_weapons_damage_and_a_point_for_each_ep(victim, answers, harm):
    state = done(fitted("Control Circuit", foe(**victim)), "ada", SELF_HARM, "2", calm(2), *answers)
    assert (damage(state, "foe"), energy(state), spent(state, "foe")) == (harm, 3, (True, 0))


def test_a_disruptor_virus_shuts_off_a_module_for_each_ep():
    start = fitted("Disruptor Virus", foe(modules=["Jetpack", "Howler", "Chainsaw"]), at=TOUCHING)
    state = done(start, "ada", "use/Disruptor Virus/Shut off its modules", "2", calm(2), "Jetpack", "Chainsaw")
    assert (state.sheet("foe").working_modules, energy(state)) == (["Howler"], 3)
    assert "shut off" in planned(passing(state, 1), "foe", "use/Jetpack/Fly").refusal


# Mending


def test_energy_management_moves_a_point_of_damage_for_each_ep_even_down_to_zero():
    start = fitted("Energy Management", damage={"servos": 3})
    state = done(start, "ada", "use/Energy Management/Shift damage", "2", calm(2), "network")
    assert (damage(state, "ada"), energy(state), spent(state, "ada")) == ({"servos": 1, "network": 2}, 3, (True, 0))


def test_energy_management_offers_no_attribute_that_has_nothing_to_draw_on():
    start = fitted("Energy Management", damage={"servos": 1, "stability": 4, "processor": 3, "network": 2})
    choice = asks(start, "ada", "use/Energy Management/Shift damage", "1", calm(1))
    assert keys(choice) == ["stability", "processor", "network"]


def test_a_repair_unit_mends_a_point_for_each_ep_and_takes_no_time():
    start = fitted("Repair Unit", damage={"servos": 2, "network": 2})
    state = done(start, "ada", "use/Repair Unit/Patch up", "3", calm(3), "network")
    assert (damage(state, "ada"), energy(state), spent(state, "ada")) == ({"servos": 1}, 2, (False, 0))


def test_a_repair_unit_mends_a_module_for_2_ep():
    start = fight(bot(modules=["Repair Unit", "Howler"], broken_modules=["Howler"]), foe())
    state = done(start, "ada", "use/Repair Unit/Mend a module", calm(2))
    assert (state.sheet("ada").unit.broken_modules, energy(state), spent(state, "ada")) == ((), 3, (False, 0))


def test_a_medical_unit_gives_a_point_back_to_the_attribute_that_is_broken():
    patient = mutant(damage={"servos": 3, "stability": 1})
    state = done(fitted("Medical Unit", patient, at=TOUCHING), "ada", "use/Medical Unit/Revive", calm(1))
    assert (damage(state, "mutant"), energy(state)) == ({"servos": 2, "stability": 1}, 4)
    assert "no broken attribute" in planned(passing(state, 2), "ada", "use/Medical Unit/Revive").refusal


# Crowds


def test_a_howl_tires_the_living_within_long_range_who_fail_to_endure():
    others = mutant(), mutant(id="stoic"), foe()
    state = done(fitted("Howler", *others, at=Range.LONG), "ada", "use/Howler/Howl", calm(1), [3, 3, 3], [6, 3, 3])
    assert ([damage(state, other.id) for other in others], energy(state)) == ([{"stability": 1}, {}, {}], 4)
    assert (
        "nobody within Long" in planned(fitted("Howler", mutant(), at=Range.DISTANT), "ada", "use/Howler/Howl").refusal
    )


def test_glue_holds_one_near_target_for_each_ep_until_a_roll_at_minus_1():
    deed, others = "use/Riot Control/Spray glue", (foe(programs={"Force": 2}), foe("Bo"), foe("Cy"))
    state = passing(done(fitted("Riot Control", *others), "ada", deed, "2", calm(2), "bo"), 1)
    assert ([conditions(state, other.id) for other in others], energy(state)) == ([["Glued"], ["Glued"], []], 3)
    assert "Glued" in planned(state, "foe", "retreat").refusal
    assert planned(state, "foe", "free/foe/Glued").pool == Pool(5, 2 - 1)
    assert conditions(done(state, "foe", "free/foe/Glued", 1), "foe") == []
    assert "reaches Near" in planned(fitted("Riot Control", at=Range.SHORT), "ada", deed).refusal


def test_tear_gas_leaves_the_living_only_maneuvers_for_d6_turns():
    deed = "use/Riot Control/Release tear gas"
    state = done(fitted("Riot Control", mutant(), at=Range.SHORT), "ada", deed, calm(1), [3, 3, 3], [2])
    assert energy(state) == 4
    assert ["Gassed" in planned(passing(state, n), "mutant", "Scan").refusal for n in (1, 3, 5)] == [True, True, False]
    assert not planned(passing(state, 1), "mutant", "retreat").refusal
    assert conditions(done(fitted("Riot Control", mutant()), "ada", deed, calm(1), 1), "mutant") == []
    assert "nobody within Short" in planned(fitted("Riot Control", mutant(), at=Range.LONG), "ada", deed).refusal


# Getting about


@pytest.mark.parametrize(("module", "use"), ESCAPES)
def test_an_escape_takes_an_ep_and_no_roll(module, use):
    state = done(fitted(module, foe(), foe("Bo"), at=TOUCHING), "ada", f"use/{module}/{use}", calm(1))
    assert (state.fight.ids, energy(state)) == (["foe", "bo"], 4)


@pytest.mark.parametrize(("module", "use"), [*ESCAPES, ("Jetpack", "Fly"), ("Mining Drill", "Tunnel")])
def test_no_module_moves_a_robot_whose_servos_are_broken(module, use):
    assert "cannot move" in planned(fitted(module, damage={"servos": 5}), "ada", f"use/{module}/{use}").refusal


def test_a_jetpack_hops_from_arms_length_as_far_as_short_range():
    hop = fitted("Jetpack", at=TOUCHING), "ada", "use/Jetpack/Fly", calm(1)
    assert keys(asks(*hop)) == ["Near", "Short"]
    state, notes = told(*hop, "Short")
    assert (state.range_between("ada", "foe"), energy(state)) == ("Short", 4)
    assert "20 to 30 meters" in left_to_gm(notes)


def test_a_jetpack_lands_on_an_enemy_within_short_range_in_time_to_assault_it():
    deed = "use/Jetpack/Fly onto an enemy"
    state = done(fitted("Jetpack", at=Range.SHORT), "ada", deed, calm(1))
    assert (spent(state, "ada"), energy(state)) == ((False, 1), 4)
    assert damage(done(state, "ada", "attack", "no", 1, SERVOS, subject="Unarmed"), "foe") == {"servos": 1}
    assert "reaches Short" in planned(fitted("Jetpack", at=Range.LONG), "ada", deed).refusal


@pytest.mark.parametrize(("ep", "choice", "end"), [(1, [], "Near"), (2, ["Long"], "Long")])
def test_a_drill_goes_as_far_as_on_the_surface_for_an_ep_a_maneuver(ep, choice, end):
    tunnel = fitted("Mining Drill", at=Range.SHORT), "ada", "use/Mining Drill/Tunnel"
    assert keys(asks(*tunnel)) == ["1", "2"]
    state = done(*tunnel, str(ep), calm(ep), *choice)
    assert (state.range_between("ada", "foe"), spent(state, "ada"), energy(state)) == (end, (False, ep), 5 - ep)


def test_a_sensor_pulse_does_away_with_darkness():
    start, throw = dark(fitted("Sensor Pulse", at=Range.SHORT)), {"subject": "Thrown Scrap"}
    assert "In the dark" in planned(start, "ada", "attack", **throw).refusal
    state = passing(done(start, "ada", "use/Sensor Pulse/Feel through the dark", calm(1)), 2)
    assert (asks(state, "ada", "attack", **throw).why, energy(state)) == ("Shoot", 4)


# The drone


@pytest.fixture
def launched():
    """The drone is up."""
    return passing(done(fitted("Hover Drone"), "ada", "use/Hover Drone/Launch the drone"), 1)


def test_a_hover_drone_acts_on_its_owners_turn_at_no_cost_in_time(launched):
    assert [(c.id, c.initiative) for c in launched.fight.order] == [("ada", 6), ("npc-1", 6), ("foe", 5)]
    assert (spent(launched, "ada"), energy(launched)) == ((False, 0), 5)
    assert launched.sheet("npc-1").attributes == {"servos": 1, "stability": 3, "processor": 3}


@pytest.mark.parametrize("deed", ["attack", "Scan", "Infiltrate"])
def test_each_action_of_a_hover_drone_costs_its_owner_an_ep(launched, deed):
    assert asks(launched, "npc-1", deed, calm(1)).pool == Pool(3, 3)
    assert energy(done(launched, "npc-1", deed, calm(1), 0)) == 4


def test_a_hover_drones_laser_does_1_damage_and_cannot_be_pushed(launched):
    assert damage(done(launched, "npc-1", "attack", calm(1), 1, SERVOS), "foe") == {"servos": 1}
    assert asked(doing(launched, "npc-1", "attack"), calm(1), [3] * 6) is None


def test_a_hover_drone_has_no_other_action(launched):
    assert list(launched.sheet("npc-1").weapons) == ["Light Laser"]
    with pytest.raises(Refusal, match="not something that"):
        done(launched, "npc-1", "Force")


def test_control_circuit_takes_the_next_action_from_its_player_and_a_module_costs_the_controller(tmp_path):
    robots, dice = (bare("A", modules=["Control Circuit"]), bare("B", modules=["Chainsaw"])), Script([3], [3])
    with campaign_of(tmp_path / "game", *robots, dice=dice) as campaign:
        campaign.act(actions.Do(id="a", deed="use/Control Circuit/Dictate its next action"))
        saw = actions.Do(id="b", deed="use/Chainsaw/Cut a way through")
        with pytest.raises(Refusal, match="is Controlled"):
            campaign.seat("b").act(saw)
        campaign.act(saw)
        assert [sheet.energy for sheet in campaign.view().scene.sheets] == [3, 4]
        campaign.seat("b").act(saw)
