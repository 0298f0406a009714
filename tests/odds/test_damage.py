from collections import Counter
from fractions import Fraction
from math import sqrt

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mechatron import Pool, Refusal, odds
from mechatron.dice import RandomDice, run
from mechatron.play.damage.systems import suffer
from mechatron.rulebook import Attribute
from tests.odds.brute_force import exactly, table
from tests.table import befalling, rani

ROBOT, DRONE = [0, 0, 1, 2, 3, 4], [0, 0, 0, 1, 1, 4]  # the column that each face hits
scores = st.tuples(*[st.integers(0, 3)] * 4)


def by_the_book(damage, left, faces):
    """{what is left: chance}, one roll of the table at a time."""
    if not damage or not any(left[:4]):
        return {left: Fraction(1)}
    outcomes, hits = Counter(), [system for system in faces if left[system]]
    for system in hits:
        taken = 1 if system == 4 else min(damage, left[system])
        after = tuple(points - taken * (index == system) for index, points in enumerate(left))
        outcomes.update({end: p / len(hits) for end, p in by_the_book(damage - taken, after, faces).items()})
    return outcomes


def losses(damage, left, faces=ROBOT):
    ends = by_the_book(damage, left, faces)
    return {tuple(before - after for before, after in zip(left, end, strict=True)): p for end, p in ends.items()}


def named(attributes):
    return dict(zip(Attribute, attributes, strict=False))


@given(st.integers(0, 16), scores, st.integers(0, 2))
def test_the_damage_roll_agrees_with_fractions(damage, attributes, modules):
    frame = odds.damage_roll(damage, named(attributes), modules)
    assert frame.columns == ["servos", "stability", "processor", "network", "modules", "probability"]
    assert table(frame) == exactly(losses(damage, (*attributes, modules)))


def test_a_drone_has_its_own_table():
    assert table(odds.damage_roll(3, named([2, 3]), 1)) == exactly(losses(3, (2, 3, 0, 0, 1), DRONE))


def test_damage_to_one_attribute_loses_its_excess():
    assert table(odds.damage_roll(9, named([5, 4, 3, 2]), 2, only=Attribute.STABILITY)) == {(0, 4, 0, 0, 0): 1}


def test_it_takes_the_odds_of_an_attack():
    attack, expected = odds.attack(Pool(3, 1, 1), damage=2, armor=2, pushes=1), Counter()
    for damage, _, chance in attack.rows():
        expected.update({lost: chance * p for lost, p in losses(damage, (2, 1, 1, 1, 1)).items()})
    assert table(odds.damage_roll(attack, named([2, 1, 1, 1]), 1)) == exactly(dict(expected))


def test_real_play_agrees_within_sampling_error():
    sheet, dice, runs, seen = rani(), RandomDice(3), 2000, Counter()
    for _ in range(runs):
        after, _ = run(befalling(sheet, suffer, 4), dice)
        lost = [sheet.attributes[a] - after.attributes[a] for a in Attribute]
        seen[(*lost, len(sheet.working_modules) - len(after.working_modules))] += 1
    exact = table(odds.damage_roll(4, sheet.attributes, len(sheet.working_modules)))
    assert seen.keys() <= exact.keys()
    for lost, chance in exact.items():
        assert seen[lost] / runs == pytest.approx(chance, abs=4 * sqrt(chance * (1 - chance) / runs))


@pytest.mark.parametrize(
    ("damage", "servos", "modules", "reason"),
    [(-1, 1, 0, "Damage must be"), (1, -1, 0, "Servos must be"), (1, 1, 101, "limit is 100 points")],
)
def test_an_impossible_query_is_refused(damage, servos, modules, reason):
    with pytest.raises(Refusal, match=reason):
        odds.damage_roll(damage, named([servos, 1, 1, 1]), modules)
