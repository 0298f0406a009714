import pytest

from mechatron import Pool
from mechatron.campaign import actions
from mechatron.rulebook import Range
from tests.table import Game, bare, fight, scene


def workshop(**b):
    return Game(scene(bare("A", Manufacture=3, Recycle=3), bare("B", **b)))


def made(device, *stunts):
    return workshop().do("a", "Manufacture", 1 + len(stunts), *stunts, subject=device)


@pytest.mark.parametrize(("outside", "energy"), [(False, 4), (True, 5)])
@pytest.mark.parametrize("successes", [0, 1])
def test_scrap_costs_one_ep_in_the_collective_whether_or_not_the_device_works(outside, energy, successes):
    game = workshop().act(actions.Travel(outside=outside)).change("a", online=False)
    game.do("a", "Manufacture", successes, subject="Scrap Club")
    assert (game.pools, game["a"].energy, len(game["a"].unit.gear)) == ([Pool(5, 3)], energy, successes)


@pytest.mark.parametrize(("stunts", "left"), [([], 0), (["Durable"], 1)])
def test_a_device_falls_apart_after_one_use_unless_it_is_durable(stunts, left):
    game = made("Scrap Knife", *stunts).do("a", "attack", "no", 1, [1])
    assert (game["b"].unit.damage, len(game["a"].unit.gear)) == ({"servos": 2}, left)


def test_stunts_improve_a_weapon():
    sheet = made("Scrap Laser", "Handier", "Deadlier", "Longer range", "Crank", "Lean")["a"]
    tool = sheet.weapons["Scrap Laser"]
    assert (tool.bonus, tool.weapon.damage, tool.weapon.range) == (2, 3, Range.LONG)
    assert (sheet.unit.gear[0].power, sheet.load - bare("A", Recycle=1).load) == ("crank", 0.5)


@pytest.mark.parametrize(
    ("device", "own"),
    [
        ("Scrap Club", {"Handier", "Deadlier"}),
        ("Scrap Laser", {"Handier", "Deadlier", "Longer range", "Crank"}),
        ("Home-Made Rifle", {"Handier", "Deadlier", "Longer range", "Extra barrel"}),
        ("Explosives", {"Bigger blast", "Trigger"}),
        ("Binoculars", {"Handier"}),
        ("Wagon", set()),
    ],
)
def test_a_device_is_offered_the_stunts_that_fit_it(device, own):
    assert set(workshop().offers("a", "Manufacture", 2, subject=device)) == own | {"Durable", "Lean", "Easy to mount"}


def test_no_stunt_takes_a_weapon_beyond_long_range():
    assert "Longer range" not in workshop().offers("a", "Manufacture", 3, "Longer range", subject="Scrap Laser")


def test_each_bigger_blast_adds_three():
    assert made("Explosives", "Bigger blast", "Bigger blast")["a"].belongings["Explosives"].gain("blast_power") == 6


def test_a_device_can_be_made_easy_to_mount():
    assert made("Scrap Club", "Easy to mount").pool("a", "mount") == Pool(2, 1)


@pytest.mark.parametrize(("successes", "power"), [(0, "E-pack"), (1, "crank")])
def test_any_energy_weapon_can_be_fitted_with_a_crank(successes, power):
    game = workshop(gear=["Scrap Club", "Laser Pistol"]).do("a", "crank", "yes", successes)
    assert (game.pools, [item.power for item in game["b"].unit.gear]) == ([Pool(5, 3)], ["E-pack", power])


@pytest.mark.parametrize("deed", ["Manufacture", "crank", "trade"])
def test_these_take_hours(deed):
    a = bare("A", Manufacture=1, Recycle=1, gear=["Laser Pistol"])
    Game(fight(a, bare("B"))).refuses("takes hours", "a", deed)


def overclocked(successes, **b):
    return workshop(**b).do("a", "overclock", "yes", successes, target="b", subject="Scan")


def test_overclocking_buys_a_die_for_each_success_at_an_ep_each_for_one_roll():
    game = overclocked(2)
    assert (game.do("b", "Move", 0).pools, game["b"].energy) == ([Pool(4)], 5)
    assert (game.do("b", "Scan", 0).pools, game["b"].energy, game.pool("b", "Scan")) == ([Pool(3, 2)], 3, Pool(3))


def test_overclocking_with_the_last_ep_puts_a_robot_to_sleep_only_after_its_roll():
    game = overclocked(2, energy=2)
    assert (game.do("b", "Scan", 1).pools, game["b"].asleep) == ([Pool(3, 2)], True)


def test_an_overclocked_robot_that_has_since_spent_its_ep_gets_no_bonus():
    game = overclocked(2).change("b", energy=1)
    assert (game.do("b", "Scan", 1).pools, game["b"].energy) == ([Pool(3)], 1)


def test_a_robot_that_cannot_pay_in_full_gets_no_bonus():
    game = overclocked(3, energy=2)
    assert (game["b"].energy, game.pool("b", "Scan")) == (2, Pool(3))


def test_failed_overclocking_damages_the_programs_attribute():
    assert overclocked(0, armor_lost=0)["b"].unit.damage == {"processor": 1}


@pytest.mark.parametrize(
    ("fields", "deed", "answers"),
    [
        ({"modules": ["Chainsaw"]}, "use/Chainsaw/Cut a way through", [[3, 3]]),
        ({"gear": [{"name": "Laser Pistol", "power": "own power"}]}, "attack", [0]),
        ({"damage": {"servos": 1}}, "Repair", [1]),
        ({"gear": ["Flashlight"]}, "use/Flashlight/Light the way", []),
        (
            {"functions": ["Battery Charger"], "gear": [{"name": "Laser Pistol", "fired": 1}]},
            "use/Battery Charger/Refill an E-pack",
            [[1]],
        ),
    ],
)
def test_until_its_roll_an_overclocked_robot_pays_twice_the_ep(fields, deed, answers):
    assert overclocked(1, **fields).do("b", deed, *answers)["b"].energy == 5 - 2


@pytest.mark.parametrize(
    ("answers", "bonus", "left"), [([1], 1, 0), ([3, "Handier", "Handier"], 3, 0), ([3, "Durable"], 2, 1)]
)
def test_a_recycled_tool_has_the_successes_as_its_bonus_and_one_of_them_can_make_it_last(answers, bonus, left):
    game = workshop().do("a", "Recycle", *answers, subject="tool").do("a", "Force", 0, tool="Recycled Tool")
    assert (game.pools, len(game["a"].unit.gear)) == ([Pool(5, 0, bonus)], left)


def test_a_failed_recycle_finds_nothing_and_in_a_conflict_is_an_action():
    game = Game(fight(bare("A", Recycle=1), bare("B"))).do("a", "Recycle", 0).refuses("no action left", "a", "Scan")
    assert game["a"].unit.gear == ()


def test_a_recycled_weapon_improves_to_plus_two_and_damage_three():
    stunts = "Handier", "Deadlier", "Deadlier"
    assert workshop().offers("a", "Recycle", 5, *stunts, subject="weapon") == ["Durable", "Longer range"]
    tool = workshop().do("a", "Recycle", 5, *stunts, "Longer range", subject="weapon")["a"].weapons["Blunt Instrument"]
    assert (tool.bonus, tool.weapon.damage, tool.weapon.range) == (2, 3, Range.NEAR)


@pytest.mark.parametrize(("successes", "energy"), [(0, 5), (2, 6)])
def test_scrap_is_traded_once_a_day(successes, energy):
    game = workshop().do("a", "trade", successes).refuses("once a day", "a", "trade")
    assert game["a"].energy == energy
    assert game.wait("day").pool("a", "trade") == Pool(3, 3)


def test_the_collection_is_a_heavy_item_and_takes_three_good_days_to_replace():
    game = workshop()
    assert (game["a"].load, game.do("a", "impose", subject="Collection lost")["a"].load) == (2, 0)
    for successes in 1, 0, 2, 1:
        game.refuses("Collection lost", "a", "Recycle").wait("day").do("a", "free/a/Collection lost", successes)
        game.refuses("once a day|not something", "a", "free/a/Collection lost")
    assert game.pool("a", "Recycle") == Pool(3, 3)


@pytest.mark.parametrize(("energy", "left", "running"), [(5, 3, True), (1, 1, False)])
def test_an_overclocked_robot_pays_twice_the_upkeep_or_loses_what_it_kept_up(energy, left, running):
    conditions = [{"name": "Overclocked", "detail": "Scan"}, {"name": "Backed up", "attribute": "servos"}]
    game = Game(fight(bare("A", energy=energy, damage={"servos": 5}, conditions=conditions), bare("B"))).next(2)
    assert (game["a"].energy, game.has("a", "Backed up")) == (left, running)


def test_only_a_bigger_blast_can_be_taken_twice_in_manufacture():
    assert {"Handier", "Deadlier"}.isdisjoint(
        workshop().offers("a", "Manufacture", 4, "Handier", "Deadlier", subject="Scrap Club")
    )
    assert "Bigger blast" in workshop().offers("a", "Manufacture", 3, "Bigger blast", subject="Explosives")


@pytest.mark.parametrize(("bands", "program"), [(1, "Assault"), (2, "Shoot")])
def test_a_recycled_weapon_that_reaches_past_near_uses_shoot(bands, program):
    game = workshop().do("a", "Recycle", 1 + bands, *["Longer range"] * bands, subject="weapon")
    assert game["a"].weapons["Blunt Instrument"].weapon.program == program


def test_the_scrap_is_paid_for_before_the_roll_so_that_no_push_can_spend_its_price():
    game = workshop().change("a", energy=1).do("a", "Manufacture", [1, *[3] * 7], "push", 1, subject="Scrap Club")
    assert (game["a"].energy, game["a"].unit.damage) == (0, {"servos": 1})
