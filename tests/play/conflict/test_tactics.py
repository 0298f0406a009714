"""The small choices that tactics make."""

import pytest

from mechatron.dice import Choice, Option
from mechatron.play.conflict.tactics import Tactics
from mechatron.play.damage.harm import Harm, inflict
from mechatron.robot import use
from mechatron.rulebook import Attribute
from tests.table import asked, attacking, bare, befalling, npc


def decided(request, **tactics):
    return Tactics(**tactics).decide(request)


@pytest.mark.parametrize(
    ("energy", "faces", "tactics", "key"),
    [
        (1, [1, 3], {}, "push"),
        (1, [6, 3], {}, "keep"),
        (1, [1, 3], {"push": "never"}, "keep"),
    ],
)
def test_a_miss_is_pushed(energy, faces, tactics, key):
    assert decided(asked(use(bare("A", energy=energy, damage={"stability": 2}), "Shoot"), faces), **tactics) == key


@pytest.mark.parametrize(
    ("energy", "tactics", "key"),
    [(1, {}, "keep"), (2, {}, "push"), (2, {"pay": "damage"}, "keep"), (1, {"push": "always"}, "push")],
)
def test_but_not_if_the_banes_that_show_would_put_it_out(energy, tactics, key):
    shooter = bare("A", Shoot=1, energy=energy, damage={"stability": 2})
    assert decided(asked(use(shooter, "Shoot"), [1, 1, 3]), **tactics) == key


@pytest.mark.parametrize(
    ("energy", "tactics", "key"),
    [(5, {}, "2"), (2, {}, "1"), (1, {}, "0"), (2, {"reserve": 0}, "2"), (5, {"pay": "damage"}, "0")],
)
def test_a_push_is_paid_in_energy_but_never_a_players_last(energy, tactics, key):
    request = asked(use(bare("A", energy=energy), "Shoot"), [1, 1, 3, 3], "push", [3, 3])
    assert decided(request, **tactics) == key


def test_npcs_spend_their_pool_to_the_last():
    guard = npc("Guard Robot").charged(2)
    assert decided(asked(use(guard, "Shoot"), [1, 1, 3, 3], "push", [3, 3])) == "2"


@pytest.mark.parametrize(
    ("harm", "tactics", "key"),
    [
        (Harm(3), {}, "no"),
        (Harm(5), {}, "Reactive Armor/2"),
        (Harm(9), {}, "Reactive Armor/4"),
        (Harm(9, only=Attribute.NETWORK), {}, "no"),
        (Harm(3), {"modules": "freely"}, "Reactive Armor/3"),
        (Harm(5), {"modules": "never"}, "no"),
    ],
)
def test_a_protective_module_stops_just_enough_of_a_hit_that_could_put_it_out(harm, tactics, key):
    assert decided(asked(befalling(bare("A", modules=["Reactive Armor"]), inflict, harm)), **tactics) == key


@pytest.mark.parametrize(
    ("energy", "tactics", "key"), [(5, {}, "Chainsaw/1"), (5, {"stake": 3}, "Chainsaw/3"), (1, {}, "no")]
)
def test_a_damaging_module_takes_the_stake(energy, tactics, key):
    blow = attacking(bare("A", modules=["Chainsaw"], energy=energy), bare("B"), "Unarmed")
    assert decided(asked(blow, "no", [6, 3, 3, 3, 3], "keep"), **tactics) == key


def test_what_changes_the_story_is_left_to_the_gm():
    assert Tactics().decide(Choice("A", "Protect", "Step in?", (Option("no", "No"), Option("yes", "Protect")))) is None
