from collections import Counter
from fractions import Fraction
from itertools import count, pairwise
from math import comb, sqrt

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mechatron import Pool, Refusal, odds
from mechatron.dice import RandomDice, Source, run
from mechatron.odds.rolls import banes
from mechatron.robot import PushChoice, use
from tests.benchmarks import icepool_workloads
from tests.odds import brute_force
from tests.odds.brute_force import exactly, table
from tests.table import pontiac

SMALL_POOLS = [Pool.parse(text) for text in ["0b", "1b", "2p", "2n", "2g", "2b 2p 1g", "2b 2n 1g", "1b 3n"]]
pools = st.builds(Pool, st.integers(0, 20), st.integers(-10, 10), st.integers(0, 6))


def mean(frame, column):
    return (frame[column] * frame["probability"]).sum()


@pytest.mark.parametrize(
    ("pool", "pushes", "percent"), [("5b", 1, 80.35), ("5p", 1, 83.85), ("3b 2p", 1, 81.83), ("5b", 0, 59.81)]
)
def test_the_odds_of_five_dice_depend_on_their_kinds(pool, pushes, percent):
    assert round(100 * odds.chance(Pool.parse(pool), pushes), 2) == percent


@pytest.mark.parametrize(("pool", "pushes", "chance"), [("3b 1n", 0, 157 / 432), ("4b 2n 1g", 1, 0.638384268844)])
def test_known_chances_with_negative_dice(pool, pushes, chance):
    assert odds.chance(Pool.parse(pool), pushes) == exactly(chance)


@pytest.mark.parametrize(
    ("pool", "pushes", "figures"),
    [
        ("5b 3p 2g", 1, [0.965675165325, 1.898158002142, 0.269175971483, 0.107670388593]),
        ("10b 5p 3g", 2, [0.999768768494, 3.101496460284, 0.127612828298, 0.038283848489]),
    ],
)
def test_known_chances_and_means(pool, pushes, figures):
    frame = odds.roll(Pool.parse(pool), pushes)
    means = [mean(frame, column) for column in ("successes", "base_banes", "gear_banes")]
    assert [frame.filter(frame["successes"] > 0)["probability"].sum(), *means] == exactly(figures)


@pytest.mark.parametrize(("counts", "pushes"), [((5, 3, 2), 1), ((6, 2, 2), 3)])
def test_a_roll_agrees_with_icepool(counts, pushes):
    die = icepool_workloads.pool(*counts, pushes)
    expected = {tuple(outcome): die.probability(outcome) for outcome in die}
    assert table(odds.roll(Pool(*counts), pushes)) == exactly(expected)


@pytest.mark.slow
def test_chances_agree_with_icepool():
    frame = odds.chances(base=range(1, 13), program=range(-3, 9), gear=range(4))
    assert frame.columns == ["base", "program", "gear", "unpushed", "pushed"]
    expected = icepool_workloads.w3()
    assert [row[:3] for row in frame.rows()] == list(expected)
    assert [p for row in frame.rows() for p in row[3:]] == exactly([p for pair in expected.values() for p in pair])


@pytest.mark.parametrize("pool", SMALL_POOLS, ids=str)
@pytest.mark.parametrize(("pushes", "until"), [(0, 1), (1, 0), (1, 1), (3, 1), (2, 2), (2, 9)])
def test_a_roll_agrees_with_brute_force(pool, pushes, until):
    assert table(odds.roll(pool, pushes, until)) == exactly(brute_force.roll(pool, pushes, until))
    assert odds.chance(pool, pushes, until) == exactly(brute_force.chance(pool, pushes, until))


def test_the_last_push_allowed_agrees_with_brute_force():
    assert table(odds.roll(Pool(2, -1, 1), 10, 2)) == exactly(brute_force.roll(Pool(2, -1, 1), 10, 2))


@pytest.mark.parametrize(("pool", "pushes", "until"), [(Pool(2, 1, 1), 1, 1), (Pool(2, -1, 2), 2, 2), (Pool(), 1, 1)])
def test_the_banes_of_a_roll_that_had_to_be_pushed_agree_with_brute_force(pool, pushes, until):
    kept = brute_force.chance(pool, 0, until)
    costs = Counter({(0, 0): -kept})
    for (_, base, gear), chance in brute_force.roll(pool, pushes, until).items():
        costs[base, gear] += chance
    found = banes(pool, pushes, until)
    assert {cell: found[cell] for cell in costs} == exactly({cell: p / (1 - kept) for cell, p in costs.items()})


def test_a_roll_that_is_never_pushed_has_no_banes_to_tell_of():
    with pytest.raises(Refusal, match="never pushed"):
        banes(Pool(3), pushes=0)


def test_a_hundred_dice_pushed_ten_times_agree_with_fractions():
    """Wanting more successes than there are dice, the roller always pushes, so each die goes its own way."""
    locks = (1 - Fraction(4, 6) ** 11) / 2  # on a 6, and as often on a 1
    expected = {
        (sixes, ones, 0): comb(100, sixes) * comb(100 - sixes, ones) * locks ** (sixes + ones) * (1 - 2 * locks) ** rest
        for sixes in range(101)
        for ones, rest in enumerate(range(100 - sixes, -1, -1))
    }
    assert table(odds.roll(Pool(100), pushes=10, until=101)) == pytest.approx(expected, rel=1e-12, abs=0)


def test_a_large_mixed_pool_agrees_with_icepool():
    assert table(odds.roll(Pool(24, 5, 3), pushes=2)) == exactly(icepool_workloads.w2b_tuned())


def test_an_empty_grid_has_its_columns():
    assert odds.chances(base=[]).shape == (0, 5)


def test_chances_agree_with_brute_force():
    for base, program, gear, *chances in odds.chances(range(3), range(-2, 3), range(2)).rows():
        assert chances == exactly([brute_force.chance(Pool(base, program, gear), pushes) for pushes in (0, 1)])


@pytest.mark.parametrize("pool", SMALL_POOLS, ids=str)
@pytest.mark.parametrize(("defender", "pushes"), [(Pool(), 1), (Pool(2, 1), 0), (Pool(2, -1), 2)], ids=str)
def test_an_opposed_roll_agrees_with_brute_force(pool, defender, pushes):
    frame = odds.opposed(pool, defender, pushes)
    assert frame.columns == ["margin", "probability"]
    assert table(frame) == exactly(brute_force.opposed(pool, defender, pushes))


@given(pools, st.integers(0, 10), st.integers(0, 5))
def test_probabilities_are_positive_and_sum_to_one(pool, pushes, until):
    for frame in odds.roll(pool, pushes, until), odds.opposed(pool, Pool(until), pushes):
        assert frame["probability"].min() > 0
        assert frame["probability"].sum() == exactly(1)


@given(pools, st.integers(0, 9), st.integers(1, 4))
def test_another_push_another_base_die_or_a_lower_bar_never_hurts(pool, pushes, until):
    usual = odds.chance(pool, pushes, until) - 1e-12
    assert odds.chance(pool, pushes + 1, until) >= usual
    assert odds.chance(Pool(pool.base + 1, pool.program, pool.gear), pushes, until) >= usual
    assert odds.chance(pool, pushes, until - 1) >= usual


def test_a_better_modification_always_helps():
    frame = odds.chances(base=[4], program=range(-10, 11))
    assert all(worse < better for column in ("unpushed", "pushed") for worse, better in pairwise(frame[column]))


@pytest.mark.slow
@pytest.mark.parametrize(("modification", "functions", "until"), [(0, [], 1), (-1, ["Overdrive"], 2), (-4, [], 1)])
def test_real_play_agrees_within_sampling_error(modification, functions, until):
    sheet, source, dice, runs = pontiac(functions=functions), Source("GM", modification), RandomDice(7), 2000
    maser = sheet.weapons["Maser Pistol"]

    def player(request):
        if isinstance(request, PushChoice):
            return "push" if request.roll.successes < until else "keep"
        return request.options[0].key

    rolls = [run(use(sheet, "Shoot", source, tool=maser), dice, player)[1] for _ in range(runs)]
    frame = odds.roll(sheet.pool("Shoot", maser, source), sheet.pushes, until)
    for column in "successes", "base_banes", "gear_banes":
        seen = Counter(getattr(roll, column) for roll in rolls)
        for value in range(3):
            chance = frame.filter(frame[column] == value)["probability"].sum()
            assert seen[value] / runs == pytest.approx(chance, abs=4 * sqrt(chance * (1 - chance) / runs))


@pytest.mark.parametrize("pool", [Pool(100), Pool(0, 100), Pool(0, -100), Pool(40, 30, 30), Pool(40, -30, 30)], ids=str)
def test_the_limits_themselves_are_answered(pool):
    assert odds.roll(pool, pushes=10, until=30)["probability"].sum() == exactly(1)
    assert odds.opposed(pool, Pool(8), pushes=10)["probability"].sum() == exactly(1)
    assert odds.chances([pool.base], [pool.program], [pool.gear])["pushed"].item() == exactly(odds.chance(pool, 1))


@pytest.mark.parametrize(
    ("query", "reason"),
    [
        (lambda: odds.roll(Pool(5), pushes=11), "limit is 10 pushes"),
        (lambda: odds.opposed(Pool(5), Pool(5), pushes=11), "limit is 10 pushes"),
        (lambda: odds.roll(Pool(5), pushes=-1), "pushes must be a whole number"),
        (lambda: odds.chance(Pool(5), pushes=1.5), "pushes must be a whole number"),
        (lambda: odds.chance(Pool(5), until=-1), "successes wanted must be a whole number"),
        (lambda: odds.chances([50], [-50], [1]), "limit is 100 dice"),
        (lambda: odds.chances(count()), "limit is 100 dice"),
        (lambda: odds.chances([-1]), "Base Dice must be a whole number"),
    ],
)
def test_a_query_past_the_limits_is_refused(query, reason):
    with pytest.raises(Refusal, match=reason):
        query()
