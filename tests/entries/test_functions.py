import pytest

from mechatron import Pool
from mechatron.campaign import actions
from mechatron.play.deeds import deed_of
from mechatron.play.stage import Stage
from mechatron.rulebook import Range, book
from tests.entries.playing import (
    MODULE,
    SERVOS,
    asks,
    bot,
    conditions,
    damage,
    dark,
    done,
    finished,
    foe,
    gear,
    idle,
    keys,
    left_to_gm,
    mutant,
    passing,
    progress,
    spent,
    told,
)
from tests.table import WRECKED, asked, doing, fight, noted, planned, scene

TOUCHING = Range.ARMS_LENGTH
CRANK, BASK = "use/Crank Generator/Have it cranked", "use/Solar Panels/Bask"
DETONATE = "use/Self-Destruct Mechanism/Self-destruct"


def having(function, **fields):
    return bot(functions=[function], **fields)


def energy(state, id="ada"):
    return state.sheet(id).energy


def test_none_of_the_43_functions_does_nothing():
    functions = book().functions.values()
    assert (len(functions), sum(function.general for function in functions), idle("functions")) == (43, 20, [])


# Bonuses


@pytest.mark.parametrize(
    ("function", "program", "situation", "bonus"),
    [
        ("IR Camera", "Scan", "for something warm", 1),
        ("Telescopic Eye", "Scan", "for visual detail", 1),
        ("Deep Data", "Datamine", "in a large data system", 1),
        ("Hydraulic Crane", "Force", "to lift", 2),
        ("Extra Plating", "Move", "for speed or agility", -1),
    ],
)
def test_a_function_modifies_a_roll_when_the_gm_says_that_it_applies(function, program, situation, bonus):
    roll = scene(having(function)), "ada", program
    assert planned(*roll).situations == {situation: f"{bonus:+}"}
    assert (asks(*roll).pool.program, asks(*roll, situations=[situation]).pool.program) == (0, bonus)


def test_a_battle_commander_has_plus_1_to_coordinate_a_fight():
    team = having("Battle Commander", programs={"Coordinate": 1}), bot("Bo")
    assert asks(fight(*team, mutant()), "ada", "Coordinate").pool == Pool(2, 1 + 1)
    assert asks(scene(*team), "ada", "Coordinate").pool == Pool(2, 1)


def test_coordination_support_has_plus_2_to_calculate_a_coordinated_action():
    aide = having("Coordination Support", programs={"Calculate": 1})
    state = scene(aide, bot("Bo"), bot("Chief", programs={"Coordinate": 1}))
    assert asks(state, "ada", "Calculate", target="bo").pool == Pool(3, 1)
    state = done(state, "chief", "Coordinate", "nobody", 1, target="bo")
    assert asks(state, "ada", "Calculate", target="bo").pool == Pool(3, 1 + 2)


@pytest.mark.parametrize(("job", "bonus"), [("Servos", 1), ("Scrap Club", 0)])
def test_mounted_tools_give_plus_1_to_repair_a_robot_and_nothing_else(job, bonus):
    state = scene(having("Mounted Tools"), bot("Bo", damage={"servos": 1}, gear=[{"name": "Scrap Club", "wear": 1}]))
    assert planned(state, "ada", "Repair", target="bo", subject=job).pool == Pool(2, bonus)


def test_an_ultimate_clerk_gives_plus_2_to_the_one_whom_it_helps_to_manipulate():
    state = scene(having("Ultimate Clerk"), bot("Bo", programs={"Manipulate": 1}), mutant())
    assert planned(state, "bo", "Manipulate", target="mutant", helpers=["ada"]).pool == Pool(2, 1 + 2)


@pytest.mark.parametrize(("sneaker", "bonus"), [(foe(), 1), (mutant(id="foe"), 0)], ids=["robot", "mutant"])
def test_a_robo_alarm_gives_plus_1_to_scan_for_a_sneaking_robot(sneaker, bonus):
    assert asks(scene(having("Robo-Alarm"), sneaker), "foe", "opposed", subject="Infiltrate").pool == Pool(3, bonus)


@pytest.mark.parametrize(("distance", "bonus"), [(Range.SHORT, 1), (Range.LONG, 0)])
def test_a_robo_alarm_reaches_short_range(distance, bonus):
    state = fight(foe(), having("Robo-Alarm"), at=distance)
    assert asks(state, "foe", "opposed", subject="Infiltrate").pool == Pool(3, bonus)
    sneak = actions.StartConflict(
        ids=("ada", "foe"), distance=Range.LONG, opening="sneak", attackers=("foe",), approach=distance
    )
    assert progress(sneak.play(scene(having("Robo-Alarm"), foe()))).request.pool == Pool(3, bonus)


def test_a_firewall_gives_plus_2_against_a_virus():
    assert asks(scene(having("Firewall")), "ada", "fever", [6, 3, 3], subject="Dirty Code/servos").pool == Pool(3, 2)


# Figures on the sheet


def test_a_top_tier_unit_has_2_more_hierarchy():
    argument = planned(scene(having("Top-Tier Unit"), foe()), "ada", "Interact")
    assert (having("Top-Tier Unit").hierarchy - foe().hierarchy, argument.pool) == (2, Pool(2, 2))


def test_backup_power_holds_12_ep():
    cells = {"energy": 9, "gear": ["E-Pack"]}
    drained = (
        done(scene(b), "ada", "use/E-Pack/Drain it", [6]) for b in (bot(**cells), having("Backup Power", **cells))
    )
    assert list(map(energy, drained)) == [10, 12]


@pytest.mark.parametrize(("functions", "capacity"), [([], 5 * 2), (["Cargo Lift"], 5 * 4)])
def test_a_cargo_lift_carries_four_items_for_each_point_of_servos(functions, capacity):
    assert bot(functions=functions).carrying_capacity == capacity


def test_extra_plating_adds_3_armor():
    assert asks(scene(having("Extra Plating")), "ada", "damage").pool == Pool(0, 0, 6 + 3)


@pytest.mark.parametrize(("cause", "armor"), [("close combat", 8), ("falls", 8), ("ranged attacks", 6), ("fire", 6)])
def test_rubberized_adds_2_armor_against_blows_and_falls(cause, armor):
    assert asks(scene(having("Rubberized")), "ada", "damage", subject=cause).pool == Pool(0, 0, armor)


@pytest.mark.parametrize(
    ("cause", "answers", "harm"), [("fire", [], {}), ("energy weapons", [0, SERVOS], {"servos": 1})]
)
def test_resistant_stops_fire_but_not_energy_weapons(cause, answers, harm):
    assert damage(done(scene(having("Resistant")), "ada", "damage", *answers, subject=cause), "ada") == harm


def test_swat_tactics_keep_the_higher_of_two_initiative_dice():
    start = actions.StartConflict(ids=("ada", "foe")).play(scene(having("SWAT Tactics"), foe()))
    assert [combatant.initiative for combatant in finished(start, [2, 5], [4]).result.fight.order] == [5, 4]


def test_overdrive_pushes_twice():
    roll, miss = (scene(having("Overdrive")), "ada", "Force"), [3] * 5
    assert keys(asked(doing(*roll), miss, "push", miss)) == ["push", "keep"]
    assert asked(doing(*roll), miss, "push", miss, "push", miss) is None


def test_mass_production_makes_d6_items():
    state = scene(having("Mass Production", programs={"Manufacture": 1}))
    assert gear(done(state, "ada", "Manufacture", 1, [4], subject="Scrap Club"), "ada") == ["Scrap Club"] * 4


def test_a_weapons_rig_mounts_a_weapon_in_one_action_with_no_roll():
    start = fight(having("Weapons Rig", gear=["Laser Rifle", "Power Tool"]), foe())
    state = done(start, "ada", "mount", subject="Laser Rifle")
    assert (state.sheet("ada").unit.gear[0].place, spent(state, "ada")) == ("mounted", (True, 0))
    assert "takes hours" in planned(start, "ada", "mount", subject="Power Tool").refusal


# In a fight


def test_command_override_takes_no_order_from_a_human():
    assert "Command Override" in planned(scene(having("Command Override"), mutant()), "mutant", "Manipulate").refusal
    assert not planned(scene(bot(), mutant()), "mutant", "Manipulate").refusal
    assert not planned(scene(having("Command Override"), foe()), "foe", "Interact").refusal


def test_an_ir_camera_attacks_and_moves_in_the_dark_as_by_day():
    state = dark(fight(having("IR Camera"), foe(), at=Range.SHORT))
    assert asks(state, "ada", "attack", subject="Thrown Scrap").why == "Shoot"
    assert done(state, "ada", "advance").range_between("ada", "foe") == "Near"


def test_robot_anatomy_picks_the_system_that_is_hit():
    blow = fight(having("Robot Anatomy"), foe(modules=["Howler"]), at=TOUCHING), "ada", "attack", "no", 1
    assert keys(asks(*blow)) == ["servos", "stability", "processor", "network", "Howler"]
    assert damage(done(*blow, "network"), "foe") == {"network": 1}


def test_robot_anatomy_can_pick_a_dummy_module():
    blow = fight(having("Robot Anatomy"), foe(functions=["Dummy Module"]), at=TOUCHING), "ada", "attack", "no", 1
    assert done(*blow, "Dummy Module").sheet("foe").unit.broken_modules == ("Dummy Module",)


def test_a_chopping_tool_does_2_damage_unarmed():
    state = done(fight(having("Chopping Tool"), foe(), at=TOUCHING), "ada", "attack", "no", 1, SERVOS)
    assert damage(state, "foe") == {"servos": 2}


def test_an_armlock_pins_at_plus_2_for_no_damage_and_is_broken_at_minus_2():
    pin = fight(having("Armlock"), foe(), at=TOUCHING), "ada", "attack", "no"
    assert (asks(*pin).pool, asks(*pin, switches=["Pin"]).pool) == (Pool(5), Pool(5, 2))
    state = passing(done(*pin, 1, switches=["Pin"]), 1)
    assert (conditions(state, "foe"), damage(state, "foe")) == (["Grappled"], {})
    assert planned(state, "foe", "free/foe/Grappled").pool == Pool(5, -2)


@pytest.mark.parametrize(("rolls", "lost"), [([0], False), ([1, 1], False), ([1, 0], True)])
def test_a_trash_blower_costs_a_target_that_fails_to_force_its_action(rolls, lost):
    blower, deed = having("Trash Blower", programs={"Clean": 2}), "use/Trash Blower/Blow it over"
    blast = fight(blower, foe(), at=Range.NEAR), "ada", deed
    assert (asks(*blast).why, asks(*blast, 1).why) == ("Clean", "Force")
    state = done(*blast, *rolls)
    assert (spent(state, "foe"), damage(state, "foe"), energy(state)) == ((lost, 0), {}, 5)
    assert "reaches Near" in planned(fight(blower, foe(), at=Range.SHORT), "ada", deed).refusal


def test_a_dummy_module_takes_one_hit_in_place_of_a_real_one():
    state = done(scene(having("Dummy Module", modules=["Howler"])), "ada", "damage", 0, MODULE, "yes")
    assert state.sheet("ada").working_modules == ["Howler"]
    assert done(state, "ada", "damage", 0, MODULE).sheet("ada").working_modules == []


def test_a_scrap_companion_only_scans_and_takes_its_owners_maneuver():
    state = passing(done(fight(having("Scrap Companion"), foe()), "ada", "use/Scrap Companion/Call the companion"), 1)
    companion = state.sheet("npc-1")
    assert (list(companion.attributes.values()), [p.name for p in companion.programs]) == ([1, 2, 2, 1], ["Scan"])
    assert asks(state, "npc-1", "Scan").pool == Pool(2, 2)
    state = done(state, "npc-1", "Scan", 0)
    assert (spent(state, "ada"), energy(state)) == ((False, 1), 5)


@pytest.mark.parametrize("harm", [{}, WRECKED], ids=["whole", "deactivated"])
def test_self_destruction_has_blast_power_9_and_a_point_for_each_ep_left(harm):
    bomber = having("Self-Destruct Mechanism", energy=3, damage=harm)
    state = done(fight(foe(), bomber, at=Range.NEAR), "ada", DETONATE, [6, 6, *[3] * 10], SERVOS)
    assert (damage(state, "foe"), state.sheet("ada").deactivated) == ({"servos": 2}, True)
    assert "nothing left" in planned(state, "ada", DETONATE).refusal


def test_a_sleeping_robot_cannot_self_destruct():
    assert "sleeps" in planned(scene(having("Self-Destruct Mechanism", energy=0)), "ada", DETONATE).refusal


# Energy


@pytest.mark.parametrize(("dice", "left"), [([3, 3], 4), ([6, 3], 5), ([6, 6], 5)])
def test_a_power_saver_rolls_a_die_more_for_overheating_and_a_success_saves_1_ep(dice, left):
    state = scene(having("Power Saver", modules=["Chainsaw"]))
    assert energy(done(state, "ada", "use/Chainsaw/Cut a way through", dice)) == left


def test_a_waste_recycler_makes_1_ep_in_d6_hours():
    state, notes = told(scene(having("Waste Recycler")), "ada", "use/Waste Recycler/Digest rubbish", [4])
    assert energy(state) == 6
    assert noted(notes, "takes-hours", hours=4)


def test_a_combustion_engine_makes_1_ep_from_a_dose():
    state, notes = told(scene(having("Combustion Engine")), "ada", "use/Combustion Engine/Burn a dose of fuel")
    assert energy(state) == 6
    assert "whether there is fuel" in left_to_gm(notes)


@pytest.mark.parametrize(("worker", "successes", "after"), [("bo", 1, (6, 4)), ("bo", 0, (5, 4)), ("ada", 1, (5, 5))])
def test_a_crank_gives_1_ep_and_costs_a_robot_that_turns_it_1(worker, successes, after):
    state = done(scene(having("Crank Generator"), bot("Bo")), "ada", CRANK, worker, successes)
    assert (energy(state), energy(state, "bo")) == after


def test_a_friend_can_crank_a_sleeper_awake():
    sleeper = having("Crank Generator", energy=0)
    state = done(scene(sleeper, mutant(friendly=True)), "ada", CRANK, 1)
    assert (energy(state), state.pool) == (1, 10)
    assert "Nobody here can" in planned(scene(sleeper), "ada", CRANK).refusal
    assert "sleeps" in planned(fight(bot("Bo"), sleeper, mutant()), "ada", CRANK).refusal


def test_solar_panels_give_d6_ep_once_a_day_in_the_outside():
    state = scene(having("Solar Panels", energy=2))
    assert "only works in the Outside" in planned(state, "ada", BASK).refusal
    state = done(state.but(state.setting.but(outside=True)), "ada", BASK, [4])
    assert energy(state) == 6
    assert "once a day" in planned(state, "ada", BASK).refusal
    assert not planned(finished(actions.PassTime(span="day").play(state)).result, "ada", BASK).refusal


@pytest.mark.parametrize(("face", "left", "drained"), [(4, 1, 0), (6, 5, 1)])
def test_a_battery_charger_refills_an_e_pack_for_d6_ep(face, left, drained):
    state = scene(having("Battery Charger", gear=[{"name": "Laser Pistol", "fired": 1}]))
    state = done(state, "ada", "use/Battery Charger/Refill an E-pack", [face])
    assert (energy(state), state.sheet("ada").unit.gear[0].fired) == (left, drained)


# For the GM to judge


@pytest.mark.parametrize(
    ("function", "use", "ep", "question"),
    [
        ("Appearance Morph", "Change your looks", 0, "who is taken in"),
        ("Battery Charger", "Charge a battery", 1, "what the battery will run"),
        ("Flotation Device", "Inflate", 0, "four humans, or some 800 pounds"),
        ("Interpreter", "Learn a language", 0, "what is being said"),
        ("Psi-Alarm", "Check the alarm", 0, "within Short range"),
        ("Sirens", "Sound the alarm", 0, "district or sector"),
    ],
)
def test_a_function_that_the_gm_judges_says_what_to_decide_and_never_overheats(function, use, ep, question):
    state, notes = told(scene(having(function)), "ada", f"use/{function}/{use}")
    assert energy(state) == 5 - ep
    assert question in left_to_gm(notes)


@pytest.mark.parametrize(
    ("function", "use", "program", "answers", "kind", "facts"),
    [
        ("Analyzing Unit", "Test for Rot", "Analyze", [1], "gm-decides", {"what": "whether there is Rot in it"}),
        ("Infiltrator", "Study a group", "Manipulate", [1, [5]], "takes-hours", {"hours": 5}),
        ("Robo-Chef", "Cook the Rot out", "Analyze", [2, [4, 5]], "comes-to", {"amount": 9, "of": "clean rations"}),
    ],
)
def test_a_function_that_takes_a_roll_works_only_on_a_success(function, use, program, answers, kind, facts):
    deed = scene(having(function, programs={"Manipulate": 1})), "ada", f"use/{function}/{use}"
    assert asks(*deed).why == program
    assert noted(told(*deed, *answers)[1], kind, **facts)
    failed = told(*deed, 0)[1]
    assert noted(failed, kind) == noted(failed, "gm-decides") == []


def test_after_an_infiltrators_hours_the_gm_says_what_it_has_learned():
    state = scene(having("Infiltrator", programs={"Manipulate": 1}))
    notes = told(state, "ada", "use/Infiltrator/Study a group", 1, [5])[1]
    assert [note.kind for note in notes[-2:]] == ["takes-hours", "gm-decides"]
    assert "which hidden quarrels" in left_to_gm(notes)


@pytest.mark.parametrize(
    ("function", "use", "observer", "program"),
    [
        ("Human Features", "Pass a close look", foe(), "Scan"),
        ("Human Features", "Pass a close look", mutant(), "Scout"),
        ("Dummy Module", "Bluff with it", foe(), "Datamine"),
    ],
)
def test_a_disguise_holds_until_a_roll_sees_through_it(function, use, observer, program):
    deed = scene(having(function), observer), "ada", f"use/{function}/{use}"
    assert (asks(*deed).who, asks(*deed).why) == (observer.name, program)
    assert ["taken for" in left_to_gm(told(*deed, successes)[1]) for successes in (0, 1)] == [True, False]


def test_the_list_of_weapons_shows_the_unarmed_damage_that_a_function_gives():
    actor = Stage(scene(having("Chopping Tool"), foe()))["ada"]
    hints = {option.key: option.hint for option in deed_of(actor, "attack").subjects(actor)}
    assert "damage 2" in hints["Unarmed"]
