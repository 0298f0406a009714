from collections import Counter
from itertools import product

import pytest

from mechatron.dice.procedure import at_random
from mechatron.play.damage import systems
from mechatron.rulebook import Attribute
from tests.table import befalling, noted, npc, outcome, played, rani


def suffer(sheet, points, **how):
    return (yield from befalling(sheet, systems.suffer, points, **how))[0]


def scores(sheet):
    return tuple(sheet.attributes.values())


def test_the_books_example_of_the_damage_roll():
    (note,) = played(suffer(rani(), 3), [3]).notes
    assert (note.rule, str(note.roll)) == ("Damage roll", "D[3]")
    assert noted([note], "attribute-falls", who="rani", damage=3, attribute="Stability", before=4, left=1)


@pytest.mark.parametrize(
    ("face", "hit"), [(1, "servos"), (2, "servos"), (3, "stability"), (4, "processor"), (5, "network")]
)
def test_each_face_hits_its_system(face, hit):
    assert outcome(suffer(rani(), 2), [face]).robot.damage == {hit: 2}


def test_excess_damage_is_rolled_for_again():
    progress = played(suffer(rani(), 6), [5], [4], [1])
    assert scores(progress.result) == (4, 4, 0, 0)
    assert [note.rule for note in progress.notes].count("Broken attribute") == 2


def test_a_broken_attribute_is_rerolled():
    assert scores(outcome(suffer(rani(damage={"network": 2}), 1), [5], [5], [3])) == (5, 3, 3, 0)


@pytest.mark.parametrize(("face", "module"), [(3, "Wire System"), (4, "Chainsaw")])
def test_one_point_breaks_a_module_picked_at_random_and_the_rest_goes_on(face, module):
    sheet = outcome(suffer(rani(), 3), [6], [face], [1])
    assert (sheet.robot.broken_modules, scores(sheet)) == ((module,), (3, 4, 3, 2))


def test_the_last_module_needs_no_pick_and_after_it_a_six_is_rerolled():
    sheet = outcome(suffer(rani(broken_modules=["Chainsaw"]), 2), [6], [6], [4])
    assert (sheet.working_modules, scores(sheet)) == ([], (5, 4, 2, 2))


def test_a_robot_is_deactivated_when_every_attribute_is_broken_whatever_its_modules():
    assert not outcome(suffer(rani(), 13), [1], [3], [4], [5]).deactivated
    progress = played(suffer(rani(), 99), [1], [3], [4], [5])
    assert progress.result.deactivated
    assert progress.result.working_modules == ["Wire System", "Chainsaw"]
    assert progress.notes[-1].rule == "Deactivated"


def test_damage_to_one_attribute_needs_no_roll_and_its_excess_is_lost():
    assert scores(outcome(suffer(rani(), 9, only=Attribute.STABILITY))) == (5, 0, 3, 2)


@pytest.mark.parametrize(
    ("names", "dice", "share"), [("ab", 1, 3), ("abcd", 1, 1), ("abcdef", 1, 1), ("abcdefg", 2, 5)]
)
def test_a_random_pick_is_fair_and_asks_again_for_what_is_left_over(names, dice, share):
    throws = product(range(1, 7), repeat=dice)
    picks = Counter(played(at_random("Rani", "Which", names), faces).result for faces in throws)
    assert picks == Counter(dict.fromkeys(names, share) | {None: 6**dice - share * len(names)})


@pytest.mark.parametrize(("face", "hit"), list(enumerate(["servos"] * 3 + ["stability"] * 2, 1)))
def test_a_drone_has_its_own_table(face, hit):
    assert outcome(suffer(npc("Digamax Hoverdrone"), 1), [face]).unit.damage == {hit: 1}


def test_a_six_breaks_a_drones_weapon():
    sheet = outcome(suffer(npc("Digamax Hoverdrone"), 2), [6], [1])
    assert (sheet.weapons["Stun Gun"].broken, sheet.unit.damage) == (True, {"servos": 1})


def test_a_drone_is_deactivated_when_the_attributes_that_it_has_are_broken():
    assert outcome(suffer(npc("Lumadrone"), 2), [1], [4]).deactivated


def test_a_drone_with_a_processor_uses_the_usual_table_and_rerolls_what_it_lacks():
    assert outcome(suffer(npc("Hover Drone"), 1), [5], [4]).unit.damage == {"processor": 1}


def test_resilience_is_the_damage_that_one_point_takes_and_it_adds_up():
    dented = outcome(suffer(npc("Annihilator"), 9))
    assert (dented.unit.damage, outcome(suffer(dented, 12), [1]).unit.damage) == ({}, {"servos": 2})


@pytest.mark.parametrize(("points", "out"), [(2, ""), (3, "broken"), (9, "broken")])
def test_the_living_take_all_damage_on_strength_with_no_roll(points, out):
    sheet = outcome(suffer(npc("Typical Mutant"), points))
    assert (sheet.unit.damage, sheet.out) == ({"servos": min(points, 3)}, out)


@pytest.mark.parametrize("attribute", [Attribute.STABILITY, Attribute.PROCESSOR, Attribute.NETWORK])
def test_trauma_that_breaks_a_creature_puts_it_out_for_a_d6_of_hours(attribute):
    progress = played(suffer(npc("Typical Mutant"), 3, only=attribute), [4])
    assert progress.result.out == "broken"
    assert noted(progress.notes[-1:], "is-broken-for-hours", hours=4)
