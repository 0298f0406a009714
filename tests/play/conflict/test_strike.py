import pytest

from mechatron import Pool, Refusal
from mechatron.play.conflict.strike import Strike, aim_bonus
from mechatron.play.damage.armor import Protection
from mechatron.rulebook import Range, book


def strike(weapon, distance=Range.ARMS_LENGTH, protection=Protection(cover=5, plating=4), **how):  # noqa: B008
    """What it adds to the pool, and its cover and armor."""
    found = Strike.of(book().weapons[weapon], distance, protection, book(), **how)
    return sum(source.dice for source in found.modifications), found.cover, found.armor


@pytest.mark.parametrize(("from_cover", "modification"), [(False, 0), (True, 1)])
def test_the_books_example_aims_a_maser_at_short_range(from_cover, modification):
    assert strike("Maser Pistol", Range.SHORT) == (-1, 5, 4)
    assert strike("Maser Pistol", Range.SHORT, aim=aim_bonus(book(), from_cover=from_cover))[0] == modification


def test_range_aim_and_cover_do_not_count_in_close_combat():
    assert strike("Battle Saw", aim=1) == (0, 0, 4)


def test_a_vibro_knife_ignores_armor():
    assert strike("Vibro Knife")[2] == 0


def test_a_stun_gun_passes_worn_armor_but_not_plating():
    layers = Protection(plating=1, worn=3)
    assert [strike(weapon, Range.NEAR, layers)[2] for weapon in ("Stun Gun", "Laser Pistol")] == [1, 3]


def test_a_weapon_that_does_no_damage_gains_none_from_stunts():
    bolt = Strike.of(book().weapons["Lock Bolt"], Range.ARMS_LENGTH, Protection(), book())
    assert bolt.outcomes(Pool(9), 1, book())["damage"].to_list() == [0]


@pytest.mark.parametrize(
    ("weapon", "reason"),
    [("Maser Pistol", "reaches Short, and the target is at Long"), ("Cleaning Gear", "only works on a swarm")],
)
def test_an_attack_that_cannot_work_is_refused(weapon, reason):
    with pytest.raises(Refusal, match=reason):
        strike(weapon, Range.LONG if weapon == "Maser Pistol" else Range.NEAR)
