from dataclasses import replace

import pytest

from mechatron import Pool, Refusal
from mechatron.campaign import actions, gm, life
from mechatron.play.programs import repairs
from mechatron.play.rolls import UNAIDED
from mechatron.robot import refitting
from tests.table import WRECKED, Game, bare, befalling, npc, played, scene

TOOL = "Power Tool"


def workshop(mechanic=None, **patient):
    return Game(scene(bare("A", Repair=2, **{"armor_lost": 0} | patient), mechanic or bare("B", Repair=1, gear=[TOOL])))


def test_the_books_example_of_rani_repairing_itself():
    game = workshop(damage={"stability": 4}).do("a", "Repair", 2)
    assert (game.pools, game["a"].scores["stability"], game["a"].energy) == ([Pool(2, 2)], 2, 3)


def test_it_is_the_repairer_that_pays_and_only_for_what_is_restored():
    game = workshop(damage={"servos": 2}).do("b", "Repair", 1, target="a").do("b", "Repair", 3, target="a")
    assert (game["a"].unit.damage, game["a"].energy, game["b"].energy) == ({}, 5, 3)


def test_a_repairer_restores_no_more_than_it_can_pay_for():
    game = workshop(damage={"servos": 4}, energy=2).do("a", "Repair", 4)
    assert (game["a"].unit.damage, game["a"].asleep) == ({"servos": 2}, True)


def test_a_broken_network_takes_another_robot():
    game = workshop(damage={"network": 2}).refuses("Network is broken", "a", "Repair")
    assert game.do("b", "Repair", 1, target="a")["a"].scores["network"] == 1


def test_the_deactivated_are_past_repair():
    workshop(damage=WRECKED).refuses("not a possible target", "b", "Repair", target="a")


def test_a_failed_repair_waits_for_a_new_tool_or_a_higher_level():
    game = workshop(damage={"servos": 2}).do("b", "Repair", 0, target="a")
    game.refuses("has failed at this", "b", "Repair", target="a").do("b", "Repair", 0, target="a", tool=TOOL)
    game.refuses("has failed at this", "b", "Repair", target="a", tool=TOOL)
    assert game["b"].energy == 5
    assert game.change("b", programs={"Repair": 2}).pool("b", "Repair", target="a") == Pool(2, 2)


def test_a_module_takes_one_success_and_one_ep():
    game = workshop(modules=["Chainsaw"], broken_modules=["Chainsaw"]).do("a", "Repair", 3)
    assert (game["a"].working_modules, game["a"].energy) == (["Chainsaw"], 4)


def test_what_was_mended_and_breaks_again_is_a_new_repair():
    game = workshop(modules=["Chainsaw"], broken_modules=["Chainsaw"]).do("a", "Repair", 0)
    game.do("b", "Repair", 1, target="a").change("a", broken_modules=("Chainsaw",))
    assert game.pool("a", "Repair", target="a") == Pool(2, 2)


def test_armor_is_repaired_to_its_full_rating():
    assert workshop(armor_lost=4).do("a", "Repair", 1)["a"].armor == 6


def test_a_wiped_memory_is_restored_by_another_robot():
    game = workshop(conditions=[{"name": "Memory wiped"}]).refuses("needs someone else", "a", "Repair")
    assert not game.do("b", "Repair", 1, target="a").has("a", "Memory wiped")


@pytest.mark.parametrize(("wear", "successes", "bonus"), [(2, 1, 3), (3, 1, 3), (2, 0, 1), (3, 0, None)])
def test_repairing_gear_restores_its_bonus_and_a_failure_makes_the_loss_permanent(wear, successes, bonus):
    game = workshop(gear=[{"name": "Laser Pistol", "wear": wear}]).do("a", "Repair", successes)
    assert (getattr(game["a"].weapons.get("Laser Pistol"), "bonus", None), game["a"].energy) == (bonus, 5)
    game.refuses("nothing to work on", "a", "Repair", target="a")


def test_a_later_repair_does_not_bring_back_what_was_lost_for_good():
    game = workshop(gear=[{"name": "Laser Pistol", "wear": 2, "lasting_wear": 1}]).do("a", "Repair", 3)
    assert game["a"].weapons["Laser Pistol"].bonus == 2


@pytest.mark.parametrize(("successes", "places", "load"), [(1, ["mounted"], 1), (0, [], 0)])
def test_mounting_is_a_repair_roll_and_a_failure_destroys_the_item(successes, places, load):
    sheet = workshop(gear=["Scrap Club"]).do("a", "mount", successes)["a"]
    assert ([item.place for item in sheet.unit.gear], sheet.load) == (places, load)


def test_a_module_goes_into_a_free_slot_or_comes_out_with_a_repair_roll():
    game = workshop(modules=["Chainsaw", "Howler"], spare_modules=["Jetpack"])
    game.refuses("no free module slot", "a", "install", subject="Jetpack")
    game.do("a", "install", 1, subject="Howler").do("a", "install", 1, subject="Jetpack")
    assert game["a"].unit.modules == ("Chainsaw", "Jetpack")
    assert game["a"].robot.spare_modules == ("Howler",)


def test_a_players_robot_installs_only_its_spares_and_an_npc_anything():
    game = workshop(npc("Guard Robot"), spare_modules=["Howler"]).refuses(
        "no module called", "a", "install", subject="Jetpack"
    )
    with pytest.raises(Refusal, match="no spare Jetpack"):
        played(befalling(game["a"], lambda actor: repairs.install(actor, actor, "Jetpack", UNAIDED)))
    assert game.do("a", "install", 1, subject="Howler")["a"].robot.in_play
    assert "Jetpack" in game.do("npc", "install", 1, subject="Jetpack")["npc"].unit.modules


def test_a_module_that_is_taken_out_stays_broken_and_the_others_stay_where_they_were():
    game = workshop(modules=["Chainsaw", "Howler"], broken_modules=["Chainsaw"])
    before = refitting.seats(game["a"])
    robot = game.do("a", "install", 1, subject="Chainsaw")["a"].robot
    assert (robot.spare_modules, robot.broken_modules, robot.in_play) == (("Chainsaw",), ("Chainsaw",), True)
    assert robot.seats == {"Howler": before["Howler"]}
    sheet = game.do("a", "install", 1, subject="Chainsaw")["a"]
    assert (sheet.robot.seats, sheet.working_modules) == (before, ["Howler"])


def test_a_failed_installation_waits_for_a_higher_level_whatever_the_tool():
    game = workshop().change("b", spare_modules=("Jetpack", "Howler")).do("b", "install", 0, subject="Jetpack")
    game.refuses(r"needs a higher level\.", "b", "install", subject="Jetpack", tool=TOOL)
    assert game.pool("b", "install", subject="Howler") == Pool(2, 1)


def test_as_an_option_installing_needs_no_roll():
    state = scene(bare("A", spare_modules=["Jetpack"]))
    state = replace(state, rules=state.rules.but(options=state.rules.options.but(installing_needs_a_roll=False)))
    assert Game(state).do("a", "install", subject="Jetpack")["a"].unit.modules == ("Jetpack",)


@pytest.mark.parametrize("successes", [0, 1])
def test_a_living_mechanic_has_one_roll_until_the_robot_is_damaged_again(successes):
    game = workshop(npc("Typical Mutant"), damage={"servos": 3, "stability": 1})
    game.do("npc", "Repair", successes, target="a")
    assert (game.pools, game["a"].scores["servos"], game.state.pool) == ([Pool(2, -3)], 2 + successes, 10)
    game.refuses("one roll", "npc", "Repair", target="a", subject="Stability").do("a", "damage", 0, [1])
    assert game.pool("npc", "Repair", target="a", subject="Stability") == Pool(2, -3)


def test_the_living_are_healed_by_the_living_and_not_repaired():
    game = Game(scene(bare("A"), npc("Typical Mutant", "hurt", damage={"stability": 3}), npc("Typical Mutant")))
    game.refuses("flesh and blood", "a", "Repair", target="hurt").do("npc", "Repair", 1, target="hurt")
    assert (game.pools, game["hurt"].out) == ([Pool(2)], "")


def test_a_repair_restores_a_point_for_each_success_across_attributes():
    game = workshop(damage={"servos": 1, "stability": 3}).do("a", "Repair", 3, subject="Servos")
    assert (game["a"].unit.damage, game["a"].energy) == ({"stability": 1}, 2)
    game = workshop(damage={"servos": 1, "stability": 3, "processor": 1}).do(
        "a", "Repair", 2, "Processor", subject="Servos"
    )
    assert game["a"].unit.damage == {"stability": 3}


@pytest.mark.parametrize(
    "mended",
    [life.Buy(id="a", kind="service", name="Repair a point of Servos"), gm.Override(id="a", figure="servos", value=5)],
)
def test_a_failed_repair_does_not_bar_repairing_later_damage(mended):
    game = workshop(damage={"servos": 1}).do("a", "Repair", 0).refuses("has failed", "a", "Repair")
    game.act(mended).act(gm.Override(id="a", figure="servos", value=4))
    assert game.do("a", "Repair", 1)["a"].unit.damage == {}


def test_one_robot_can_mount_connect_and_install_on_another():
    game = workshop(gear=["Laser Pistol"], spare_modules=["Howler"])
    for deed in "mount", "connect", "install":
        game.do("b", deed, "yes", 1, target="a")
    [pistol] = game["a"].unit.gear
    assert (pistol.place, pistol.power, game["a"].unit.modules, game.rollers) == (
        "mounted",
        "own power",
        ("Howler",),
        ["B"],
    )


@pytest.mark.parametrize("deed", ["Repair", "mount"])
def test_nobody_risks_another_players_weapon_unasked(deed):
    game = workshop(gear=[{"name": "Laser Pistol", "wear": 3}])
    asking = played(actions.Do(id="b", deed=deed, target="a").play(game.state)).request
    assert (asking.unit, len(game.do("b", deed, "no", target="a")["a"].unit.gear)) == ("a", 1)
    assert game.do("b", deed, "yes", 0, target="a")["a"].unit.gear == ()


def test_spare_successes_do_not_get_round_a_failed_repair():
    game = workshop(damage={"servos": 1, "stability": 1}).do("a", "Repair", 0, subject="Servos")
    assert game.do("a", "Repair", 3, subject="Stability")["a"].unit.damage == {"servos": 1}


def test_spare_successes_on_a_secret_npc_ask_its_repairer_nothing():
    patient = npc("Guard Robot", damage={"servos": 1, "stability": 1, "network": 1})
    assert workshop(patient).do("a", "Repair", 2, target="npc")["npc"].unit.damage == {"network": 1}
