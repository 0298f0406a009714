import pytest

from mechatron import Pool, Refusal
from mechatron.campaign import actions
from mechatron.play.deeds import deeds
from mechatron.play.stage import Stage
from mechatron.rulebook import Range, book
from tests.entries.playing import (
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
    spent,
    told,
)
from tests.table import fight, npc, planned, scene

BUILDING = ["Repair", "Manufacture"]
BANK = "use/Energy Bank/Fill or draw"
ROLLS = {"Repair": "tinker"} | {name: name for name in ("Manufacture", "Datamine", "Scan", "Infiltrate")}  # their deeds


def carrying(*items, **fields):
    return scene(bot(gear=items, **fields))


def energy(state):
    return state.sheet("ada").energy


def test_no_item_does_nothing():
    assert idle("items") == []


def test_the_21_artifacts_have_their_technology_weight_and_electronics():
    artifacts = {name: (a.technology, a.weight, a.electronic) for name, a in book().gear.items() if a.artifact}
    assert artifacts == {
        "Battle Saw": (70, "normal", True),
        "Chewing Gum": (10, "tiny", False),
        "Electronic Tools": (50, "normal", False),
        "Energy Bank": (60, "normal", False),
        "E-Pack": (60, "tiny", False),
        "Laser Pistol": (50, "light", True),
        "Laser Rifle": (50, "normal", True),
        "Laser Welder": (70, "light", True),
        "Lock Bolt": (80, "light", True),
        "Maser Pistol": (80, "light", True),
        "Nanocarbon Tape": (40, "tiny", False),
        "Nutrition Pills": (30, "tiny", False),
        "Plasma Rifle": (90, "normal", True),
        "Power Tool": (40, "light", True),
        "Robogoggles": (90, "normal", True),
        "Rubber Band": (20, "tiny", False),
        "Stun Baton": (60, "normal", True),
        "Stun Gun": (60, "light", True),
        "Thermal Sight": (60, "tiny", True),
        "Tool Drone": (70, "normal", True),
        "Vibro Knife": (70, "light", True),
    }


@pytest.mark.parametrize(
    ("item", "programs", "bonus"),
    [
        ("Chewing Gum", BUILDING, 1),
        ("Electronic Tools", ["Repair"], 2),
        ("Laser Welder", BUILDING, 3),
        ("Nanocarbon Tape", BUILDING, 3),
        ("Power Tool", BUILDING, 2),
        ("Robogoggles", ["Datamine"], 2),
        ("Rubber Band", ["Manufacture"], 1),
        ("Tool Drone", BUILDING, 3),
        ("Binoculars", ["Scan"], 1),
        ("Camouflage", ["Infiltrate"], 2),
        ("Device", list(ROLLS), 1),
    ],
)
def test_a_tool_gives_gear_dice_to_its_own_programs(item, programs, bonus):
    state = carrying(item, programs={"Manufacture": 1})
    assert [program for program, deed in ROLLS.items() if planned(state, "ada", deed).tools] == programs
    for program in programs:
        assert asks(state, "ada", ROLLS[program], tool=item).pool.gear == bonus


def test_a_recycled_tool_has_a_gear_die_for_each_success_and_lasts_one_roll():
    state = done(carrying(programs={"Recycle": 1}), "ada", "Recycle", 2, "Handier", subject="tool")
    assert asks(state, "ada", "Force", tool="Recycled Tool").pool == Pool(5, 0, 2)
    assert gear(done(state, "ada", "Force", 0, tool="Recycled Tool"), "ada") == []


@pytest.mark.parametrize("item", ["Chewing Gum", "Nanocarbon Tape"])
def test_gum_and_tape_last_for_d6_uses(item):
    state = done(carrying(item), "ada", "tinker", 1, [2], tool=item)
    assert gear(state, "ada") == [item]
    assert gear(done(state, "ada", "tinker", 1, tool=item), "ada") == []


def test_a_bottle_holds_2d6_nutrition_pills():
    state, notes = told(carrying("Nutrition Pills"), "ada", "use/Nutrition Pills/Make a ration", [3, 4])
    assert state.sheet("ada").unit.gear[0].uses == 7 - 1
    assert "who gets fed" in left_to_gm(notes)


@pytest.mark.parametrize(("tools", "modification"), [([], -3), (["Electronic Tools"], 0), (["Tool Drone"], 0)])
def test_the_living_need_tools_to_repair_electronics(tools, modification):
    state = scene(mutant(gear=tools), bot(gear=[{"name": "Laser Pistol", "wear": 1}]))
    assert planned(state, "mutant", "Repair", target="ada").pool == Pool(2, modification)


@pytest.mark.parametrize(("item", "left"), [("E-Pack", ["E-Pack"]), ("Battery", [])])
def test_a_cell_is_drained_for_d6_ep(item, left):
    state = done(carrying(item), "ada", f"use/{item}/Drain it", [4])
    assert (energy(state), gear(state, "ada")) == (9, left)


def test_a_glued_robot_cannot_use_an_item():
    state = fight(bot(gear=[{"name": "E-Pack", "place": "held"}], conditions=[{"name": "Glued"}]), foe())
    with pytest.raises(Refusal, match="Glued"):
        done(state, "ada", "use/E-Pack/Drain it", [4])


@pytest.mark.parametrize(
    ("item", "use", "answers"),
    [
        ("E-Pack", "Drain it", [[4]]),
        ("Battery", "Drain it", [[4]]),
        ("Siren", "Sound it", []),
        ("Nutrition Pills", "Make a ration", [[3, 4]]),
    ],
)
def test_using_an_item_in_hand_with_no_roll_is_a_maneuver(item, use, answers):
    state = fight(bot(gear=[{"name": item, "place": "held"}]), foe())
    assert spent(done(state, "ada", f"use/{item}/{use}", *answers), "ada") == (False, 1)


def test_an_e_pack_reloads_an_energy_weapon():
    state = fight(bot(gear=[{"name": "Laser Pistol", "fired": 1}, "E-Pack"]), foe())
    assert "drained" in planned(state, "ada", "attack", subject="Laser Pistol").refusal
    state = done(state, "ada", "reload")
    assert (planned(state, "ada", "attack", subject="Laser Pistol").refusal, gear(state, "ada")) == (
        "",
        ["Laser Pistol", "E-Pack"],
    )


def test_a_generator_gives_1_ep_an_hour():
    state, notes = told(carrying("Generator"), "ada", "use/Generator/Run it for an hour")
    assert energy(state) == 6
    assert "whether it has fuel" in left_to_gm(notes)


def test_an_energy_bank_takes_up_to_5_ep_as_an_action_and_gives_them_back():
    start = fight(bot(gear=["Energy Bank"], energy=8), foe())
    assert keys(asks(start, "ada", BANK)) == ["-1", "-2", "-3", "-4", "-5"]
    state = done(start, "ada", BANK, "-5")
    assert (energy(state), spent(state, "ada")) == (3, (True, 0))
    assert energy(done(scene(state.sheet("ada")), "ada", BANK, "+2")) == 5


def test_a_weapon_on_an_energy_bank_draws_1_ep_a_shot():
    state = done(scene(bot(gear=["Laser Pistol", {"name": "Energy Bank", "uses": 1}]), foe()), "ada", "bank")
    state = done(state, "ada", "attack", 0, subject="Laser Pistol")
    assert energy(state) == 5
    assert "no charged Energy Bank" in planned(state, "ada", "attack", subject="Laser Pistol").refusal


def test_a_thermal_sight_shoots_in_the_dark_but_does_not_light_the_way():
    state = dark(fight(bot(gear=["Laser Rifle", "Thermal Sight"]), foe(), at=Range.SHORT))
    assert (asks(state, "ada", "attack").why, asks(state, "ada", "advance").why) == ("Shoot", "Move")


@pytest.mark.parametrize(("use", "ep"), [("Light the way", 1), ("Run it on an E-pack", 0)])
def test_a_flashlight_gives_an_hour_of_light(use, ep):
    start, throw = dark(scene(bot(gear=["Flashlight"]), foe())), {"subject": "Thrown Scrap"}
    state = done(start, "ada", f"use/Flashlight/{use}")
    assert "In the dark" in planned(start, "ada", "attack", **throw).refusal
    assert (planned(state, "ada", "attack", **throw).refusal, energy(state)) == ("", 5 - ep)
    assert conditions(finished(actions.PassTime(span="hour").play(state)).result, "ada") == []


@pytest.mark.parametrize(
    ("bomb", "power", "harm"),
    [
        ({"name": "Explosives"}, 6, 2),
        ({"name": "Shrapnel Bomb"}, 6, 3),
        ({"name": "Explosives", "improvements": ["Bigger blast"]}, 9, 2),
    ],
)
def test_a_bomb_explodes_once(bomb, power, harm):
    thrower = [0] * (power > 6)  # a large blast reaches Short range
    blast, deed = [6, 6, *[3] * (power - 2)], f"use/{bomb['name']}/Set it off"
    state = done(fight(bot(gear=[bomb]), foe(), at=Range.SHORT), "ada", deed, 1, blast, SERVOS, *thrower)
    assert (damage(state, "foe"), gear(state, "ada")) == ({"servos": harm + 1}, [])  # it is at Arm's Length


@pytest.mark.parametrize(("plating", "armor"), [(0, 3), (2, 3), (6, 6)])
def test_scrap_armor_is_3_unless_the_plating_is_better(plating, armor):
    assert asks(carrying("Scrap Armor", armor_lost=6 - plating), "ada", "damage").pool == Pool(0, 0, armor)


@pytest.mark.parametrize(
    ("item", "use", "question"),
    [
        ("Siren", "Sound it", "who hears it"),
        ("Scrap Raft", "Cross the water", "how the crossing goes"),
        ("Wagon", "Haul a load", "how much it takes"),
        ("Balloon", "Take off", "a few hundred meters"),
    ],
)
def test_a_device_that_the_gm_judges_can_be_made_and_works_once(item, use, question):
    state = done(carrying(programs={"Manufacture": 1}), "ada", "Manufacture", 1, subject=item)
    state, notes = told(state, "ada", f"use/{item}/{use}")
    assert question in left_to_gm(notes)
    assert gear(state, "ada") == []


def test_only_a_robot_can_drain_an_e_pack():
    state = scene(npc("Typical Mutant", "mutant", gear=["E-Pack"]), npc("Guard Robot", "guard", gear=["E-Pack"]))
    assert "cannot be charged" in planned(state, "mutant", "use/E-Pack/Drain it").refusal
    assert done(state, "guard", "use/E-Pack/Drain it", [4]).pool == 14


def test_no_deed_is_offered_on_what_is_stashed():
    def offered(gear):
        actor = Stage(scene(bot(gear=gear, programs={"Manufacture": 1}), foe()))["ada"]
        listed = {
            key: deed.subjects and list(deed.subjects(actor)) for key, deed in deeds(actor).items() if key != "stock"
        }
        return listed, actor.sheet.load, actor.sheet.tools("Repair")

    for name in book().gear:
        assert offered([{"name": name, "place": "stashed", "wear": 1, "fired": 1, "understood": False}]) == offered([])


def test_the_bullets_of_a_stashed_weapon_can_still_be_counted():
    state = done(scene(bot(gear=[{"name": "Scrap Rifle", "place": "stashed"}])), "ada", "stock", amount=4)
    assert state.sheet("ada").unit.gear[0].uses == 4


def test_a_stashed_e_pack_is_no_spare_and_a_stashed_weapon_is_not_recharged_or_restored():
    drained = {"name": "Laser Pistol", "fired": 1}
    state = scene(bot(gear=[drained, {"name": "E-Pack", "place": "stashed"}]))
    assert "no charged E-Pack" in planned(state, "ada", "reload").refusal
    state = scene(bot(functions=["Battery Charger"], gear=[drained | {"place": "stashed"}]))
    assert "no drained E-pack" in planned(state, "ada", "use/Battery Charger/Refill an E-pack").refusal
    assert done(state, "ada", "restore").sheet("ada").unit.gear == state.sheet("ada").unit.gear
