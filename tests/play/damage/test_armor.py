import pytest

from mechatron.dice import Kind
from mechatron.play.damage.armor import absorb
from mechatron.play.damage.harm import Harm
from mechatron.rulebook import Cause
from tests.table import asked, befalling, outcome, rani


def test_the_books_example_of_armor():
    sheet, through = outcome(befalling(rani(), absorb, Harm(4)), [6, 1, 2, 3, 4, 5])
    assert (through, sheet.armor) == (3, 5)


@pytest.mark.parametrize(("damage", "through", "armor"), [(3, 2, 2), (1, 0, 3)])
def test_banes_wear_armor_only_if_damage_gets_through(damage, through, armor):
    sheet, left = outcome(befalling(rani(armor_lost=3), absorb, Harm(damage)), [6, 1, 4])
    assert (left, sheet.armor) == (through, armor)


def test_spare_successes_do_not_heal():
    assert outcome(befalling(rani(), absorb, Harm(1)), [6] * 6) == (rani(), 0)


@pytest.mark.parametrize(("armor_lost", "damage"), [(6, 2), (0, 0)])
def test_nothing_is_rolled_without_armor_or_without_damage(armor_lost, damage):
    assert outcome(befalling(rani(armor_lost=armor_lost), absorb, Harm(damage)))[1] == damage


@pytest.mark.parametrize(("cause", "dice"), [(Cause.CLOSE, 8), (Cause.FALL, 8), (Cause.RANGED, 6)])
def test_rubberized_adds_dice_in_close_combat_and_in_a_fall(cause, dice):
    assert asked(befalling(rani(functions=["Rubberized"]), absorb, Harm(2, (cause,)))).counts == {Kind.GEAR: dice}


def test_armor_wears_no_further_than_zero():
    sheet, _ = outcome(
        befalling(rani(functions=["Rubberized"], armor_lost=5), absorb, Harm(2, (Cause.CLOSE,))), [1, 1, 1]
    )
    assert (sheet.armor, sheet.robot.armor_lost) == (0, 6)
