import pytest
from mechatron.odds.strike import Strike

from mechatron import Pool, Refusal
from mechatron.rulebook import Range, book


def strike(weapon, distance, aim=False):
    return Strike.of(Pool(3, 2, 2), book().weapons.get(weapon), distance, aim=aim, cover=5, armor=4, rules=book())


def test_the_books_example_aims_a_maser_at_short_range():
    assert strike("Maser Pistol", Range.SHORT) == Strike(Pool(3, 1, 2), cover=5, armor=4)
    assert strike("Maser Pistol", Range.SHORT, aim=True).pool == Pool(3, 2, 2)


def test_with_no_weapon_named_it_is_a_shot_that_reaches():
    assert strike(None, Range.DISTANT) == Strike(Pool(3, -1, 2), cover=5, armor=4)


def test_range_aim_and_cover_do_not_count_in_close_combat():
    assert strike("Battle Saw", Range.ARMS_LENGTH, aim=True) == Strike(Pool(3, 2, 2), cover=0, armor=4)


def test_a_vibro_knife_ignores_armor():
    assert strike("Vibro Knife", Range.ARMS_LENGTH).armor == 0


def test_a_target_out_of_reach_is_refused():
    with pytest.raises(Refusal, match="Maser Pistol reaches Short, and the target is at Long"):
        strike("Maser Pistol", Range.LONG)
