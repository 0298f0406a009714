import pytest

from mechatron import Pool
from mechatron.rulebook import book
from tests.entries.playing import (
    SERVOS,
    asks,
    bot,
    conditions,
    damage,
    done,
    foe,
    idle,
    left_to_gm,
    mutant,
    passing,
    told,
)
from tests.table import fight, planned, scene

RAIN, SPORES = "Acid Rain/Caught in the rain", "Smog Bloom/Walks through the spores"
MINES, MORASS = "Unexploded Ordnance/Crosses the field", "Zone Morass/Comes to the crust"


def test_none_of_the_four_phenomena_does_nothing():
    assert (len(book().phenomena), idle("phenomena")) == (4, [])


@pytest.mark.parametrize(
    ("phenomenon", "modification"),
    [("Acid Rain", 0), ("Smog Bloom", -1), ("Unexploded Ordnance", 1), ("Zone Morass", 1)],
)
def test_a_phenomenon_modifies_the_roll_to_analyze_it(phenomenon, modification):
    assert asks(scene(bot()), "ada", "Analyze", subject=phenomenon).pool == Pool(3, modification)


def test_acid_rain_rolls_six_base_dice_each_turn_until_a_move_finds_shelter():
    state = done(fight(foe(), bot()), "foe", RAIN, [6, 6, 3, 3, 3, 1], SERVOS)
    assert damage(state, "foe") == {"servos": 2}
    state = passing(state, 2, [6, 3, 3, 3, 3, 3], SERVOS)
    assert (damage(state, "foe"), asks(state, "foe", "free/foe/In acid rain").why) == ({"servos": 3}, "Move")
    assert damage(passing(done(state, "foe", "free/foe/In acid rain", 1), 2), "foe") == {"servos": 3}


@pytest.mark.parametrize("program", ["Repair", "Clean"])
def test_a_smog_bloom_adds_three_dice_for_overheating_until_a_repair_or_a_clean(program):
    state, notes = told(scene(bot(modules=["Chainsaw"], programs={program: 1})), "ada", SPORES)
    assert "what cannot be seen" in left_to_gm(notes)
    assert asks(state, "ada", "use/Chainsaw/Cut a way through").pool == Pool(0, 0, 1 + 3)
    assert asks(state, "ada", "free/ada/Clogged").why == program
    assert asks(done(state, "ada", "free/ada/Clogged", 1), "ada", "use/Chainsaw/Cut a way through").pool.gear == 1


def test_a_smog_bloom_is_harmless_to_the_living():
    assert "does nothing to" in planned(scene(mutant()), "mutant", SPORES).refusal


def test_ordnance_goes_off_with_blast_power_10_on_a_failed_move():
    field = scene(foe()), "foe", MINES
    assert (asks(*field).why, damage(done(*field, 1), "foe")) == ("Move", {})
    assert damage(done(*field, 0, [6, 6, *[3] * 8], SERVOS), "foe") == {"servos": 2 + 1}  # it is at Arm's Length


def test_a_scan_spots_a_morass():
    crust = scene(bot()), "ada", MORASS
    assert asks(*crust).why == "Scan"
    assert [conditions(done(*crust, successes), "ada") for successes in (1, 0)] == [[], ["Sinking"]]


@pytest.mark.parametrize(("last_try", "lost"), [(1, False), (0, True)])
def test_a_morass_allows_three_tries_to_force_a_way_out(last_try, lost):
    state = done(scene(bot()), "ada", MORASS, 0)
    assert asks(state, "ada", "free/ada/Sinking").why == "Force"
    for successes in 0, 0, last_try:
        state = done(state, "ada", "free/ada/Sinking", successes)
    assert (state.sheet("ada").deactivated, conditions(state, "ada")) == (lost, [])
