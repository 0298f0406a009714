import pytest

from mechatron import Refusal
from mechatron.robot import SparePart
from mechatron.robot.party import ALONE, Party
from mechatron.robot.refitting import fit, salvage, seat, seats, swapped
from mechatron.rulebook import Location, book
from tests.table import outcome, rani

HEAD, TORSO, LEGS = Location
SCRAP = {"head": "Scrap Head", "torso": "Scrap Torso", "undercarriage": "Scrap Legs"}
VEGA = "Odessa Vega 1.5"


def rattle(**fields):
    return rani(**{"name": "Rattle", "chassis": SCRAP, "modules": ["Howler", "Jetpack", "Tentacles"]} | fields)


def test_modules_sit_in_the_parts_that_have_slots():
    assert seats(rani()) == {"Wire System": HEAD, "Chainsaw": LEGS}
    assert seats(seat(rani(), "Chainsaw", HEAD)) == {"Wire System": LEGS, "Chainsaw": HEAD}
    with pytest.raises(Refusal, match="torso has no module slot"):
        seat(rani(), "Chainsaw", TORSO)


def test_a_new_part_changes_the_scores_and_the_old_one_takes_its_module_with_it():
    sheet = outcome(fit(rani(spare_parts=["Solun “Emina”"]), "Solun “Emina”"))
    assert (list(sheet.scores.values()), sheet.armor) == ([3, 3, 4, 4], 4)
    assert sheet.robot.modules == ("Chainsaw",)
    assert sheet.robot.spare_parts == (SparePart(name=VEGA, modules=["Wire System"]),)


def test_putting_the_old_part_back_brings_its_module_as_it_was():
    before = rani(spare_parts=["Scrap Head"], broken_modules=["Wire System"], armor_lost=2)
    after = outcome(fit(outcome(fit(before, "Scrap Head")), VEGA))
    assert (seats(after), after.whole_modules, after.armor) == (seats(before), ["Chainsaw"], 4)


@pytest.mark.parametrize(
    ("fields", "part", "reason"),
    [({"damage": {"network": 1}}, "Scrap Head", "Repair its Network first"), ({}, "Scrap Legs", "no spare Scrap Legs")],
)
def test_a_part_needs_an_intact_robot_that_owns_it(fields, part, reason):
    with pytest.raises(Refusal, match=reason):
        outcome(fit(rani(spare_parts=["Scrap Head"], **fields), part))


def test_swapped_parts_take_their_modules_along_broken_or_not():
    one, other = swapped(rani(broken_modules=["Wire System"]), VEGA, rattle(), "Scrap Head")
    assert (one.robot.chassis.head, other.robot.chassis.head) == ("Scrap Head", VEGA)
    assert seats(one) == {"Howler": HEAD, "Jetpack": HEAD, "Chainsaw": LEGS}
    assert seats(other) == {"Wire System": HEAD, "Tentacles": TORSO}
    assert (one.robot.broken_modules, other.robot.broken_modules) == ((), ("Wire System",))


def test_new_robots_can_swap_modules():
    one, other = swapped(rani(), "Chainsaw", rattle(), "Howler")
    assert (seats(one)["Howler"], seats(other)["Chainsaw"]) == (LEGS, HEAD)
    assert ("Chainsaw" in one.robot.modules, "Howler" in other.robot.modules) == (False, False)


@pytest.mark.parametrize(
    ("ours", "theirs", "fields", "reason"),
    [
        (VEGA, "Scrap Legs", {}, "a head for a head"),
        (VEGA, "Howler", {}, "a head for a head"),
        (VEGA, "Scrap Head", {"damage": {"servos": 1}}, "Rattle must be intact"),
        ("Chainsaw", "Howler", {"in_play": True}, "has to be taken out"),
    ],
)
def test_a_swap_outside_the_rules_is_refused(ours, theirs, fields, reason):
    with pytest.raises(Refusal, match=reason):
        swapped(rani(), ours, rattle(**fields), theirs)


@pytest.mark.parametrize(("held", "inside"), [([], ("Holo-Projector",)), (["Holo-Projector"], ())])
def test_a_salvaged_part_has_its_module_unless_the_party_has_one(held, inside):
    sheet = outcome(salvage(rani(), book().bestiary["Toy Robot"], HEAD, Party([rattle(modules=held)])))
    assert sheet.robot.spare_parts == (SparePart(name="Toy Robot head", modules=inside),)


def test_only_a_starred_model_can_be_salvaged_and_each_part_once():
    toy = book().bestiary["Toy Robot"]
    with pytest.raises(Refusal, match="no head that would fit"):
        outcome(salvage(rani(), toy.but(salvageable=False), HEAD, ALONE))
    with pytest.raises(Refusal, match="Rattle already has"):
        outcome(salvage(rani(), toy, HEAD, Party([rattle(spare_parts=["Toy Robot head"])])))


@pytest.mark.parametrize(("location", "moved"), [("head", False), ("undercarriage", True)])
def test_a_swap_leaves_a_broken_chainsaw_broken_and_a_whole_one_whole(location, moved):
    one, other = rani(broken_modules=["Chainsaw"]), rattle(modules=["Chainsaw"], seats={"Chainsaw": "undercarriage"})
    pair = swapped(one, getattr(one.robot.chassis, location), other, SCRAP[location])
    assert ["Chainsaw" in sheet.robot.broken_modules for sheet in pair] == [not moved, moved]


def test_a_swap_cannot_leave_a_robot_with_two_chainsaws():
    one, other = rani(broken_modules=["Chainsaw"]), rattle(modules=["Chainsaw"], seats={"Chainsaw": "head"})
    with pytest.raises(Refusal, match="already has the module Chainsaw"):
        swapped(one, one.robot.chassis.head, other, SCRAP["head"])
