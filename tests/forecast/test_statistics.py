"""With dice of their own, the two engines agree with each other and with exact values."""

from collections import Counter
from dataclasses import replace
from math import comb, sqrt

import numpy as np
import pytest

from mechatron import forecast
from mechatron.campaign.demo import demo_robots
from mechatron.dice import RandomDice
from mechatron.forecast import Member, Tactics, fast, reference
from mechatron.forecast.fast.turns import roll_initiative
from mechatron.forecast.outcomes import Cost
from mechatron.play import Conflict
from mechatron.play.scene import Combatant
from mechatron.rulebook import Range
from tests.forecast.lineups import house, side, versus
from tests.table import bare, pontiac, rani

SIGMAS = 4
DUELLISTS = """
[homebrew.bestiary.{name}]
attributes = {{ servos = 5, stability = {stability}, processor = {processor}, network = 2 }}
armor = {armor}
programs = {{ Shoot = 2 }}
gear = [{{ name = "Gun {name}", mounted = true }}]
effects = [{{ kind = "sets", figure = "pincers", to = 0 }}, {{ kind = "confines" }}]
[homebrew.weapons."Gun {name}"]
program = "Shoot"
bonus = {bonus}
damage = 2
range = "Short"
"""


def duel(push):
    """A fires first, nothing modifies a roll, banes are taken as damage, and only Stability 0 puts one out."""
    a = DUELLISTS.format(name="A", stability=4, processor=3, armor=6, bonus=2)
    b = DUELLISTS.format(name="B", stability=2, processor=2, armor=4, bonus=3)
    tactics = {"push": push, "pay": "damage", "out_if_disarmed": False, "closes_in": False}
    sides = (side(**tactics).but(members=(Member(who=name, id=name),)) for name in "AB")
    encounter = versus(*sides, rules=house({}, a + b))
    order = Combatant(id="A", initiative=2), Combatant(id="B", initiative=1)
    conflict = Conflict(order=order, queue=("A", "B"), starting_range=Range.NEAR)
    return replace(encounter, scene=encounter.scene.but(conflict))


def by_reference(encounter, fights, seed=1):
    dice = RandomDice(seed)
    return reference.outcomes([reference.Fight(encounter, dice).play_out() for _ in range(fights)])


def by_fast(encounter, fights, seed=1):
    lineup = fast.LineUp(reference.Fight(encounter, RandomDice(0)))
    assert not fast.gaps(lineup)
    return fast.play(lineup, fights, fast.Dice(seed))


def near(count, of, chance):
    return abs(count / of - chance) <= SIGMAS * sqrt(chance * (1 - chance) / of)


@pytest.mark.parametrize(("engine", "fights"), [(by_fast, 400_000), (by_reference, 500)])
@pytest.mark.parametrize(("push", "exact"), [("always", [0.745398881971, 0.227886697534]), ("never", [0.839271480909])])
@pytest.mark.slow
def test_the_duel(engine, fights, push, exact):
    wins = np.bincount(engine(duel(push), fights).winner, minlength=3)
    assert all(near(count, fights, chance) for count, chance in zip(wins, exact, strict=False)), wins / fights


def largest_gap(slow, quick):
    """Between the means of any figure of the fights, in standard errors."""

    def figures(ends):
        return np.vstack([ends.winner == 0, ends.turns, ends.pools, *ends.costs[Cost.ENERGY :], ends.costs[Cost.OUT]])

    few, many = figures(slow), figures(quick)
    error = np.sqrt((many.var(axis=1) + 1 / few.shape[1]) / few.shape[1])
    return (np.abs(few.mean(axis=1) - many.mean(axis=1)) / error).max()


SAW = bare("Saw", Assault=3, modules=["Chainsaw", "Reactive Armor"], functions=["SWAT Tactics"], energy=8)
LINE_UPS = {
    "guards in cover, by surprise": versus(side("Guard Robot", cover="Furniture"), "2 Guard Robot", surprise=1),
    "a charge": versus(side(pontiac(), SAW), "Razorback", Range.LONG),
    "drones and a mutant": versus(side(rani(), target="random"), "Digamax Hoverdrone, Beast Mutant", Range.NEAR),
}


@pytest.mark.parametrize("encounter", LINE_UPS.values(), ids=LINE_UPS)
@pytest.mark.slow
def test_the_engines_agree(encounter):
    assert largest_gap(by_reference(encounter, 200), by_fast(encounter, 40_000)) < SIGMAS


@pytest.mark.slow
def test_the_comparison_fails_when_one_rule_differs():
    encounter = versus("Guard Robot", "Guard Robot")
    changed = versus("Guard Robot", "Guard Robot", rules=house({("conflict", "armor_wear_per_bane"): 2}))
    slow = by_reference(encounter, 300)
    assert largest_gap(slow, by_fast(encounter, 40_000)) < SIGMAS < largest_gap(slow, by_fast(changed, 40_000))


def test_initiative_falls_as_in_the_reference():
    encounter = versus(side(SAW, pontiac()), side("2 Guard Robot", rani()), surprise=1)
    dice, lineup = RandomDice(1), fast.LineUp(first := reference.Fight(encounter, RandomDice(0)))
    leaders = [group[0].actor.id for group in lineup.groups]
    slow = Counter()
    for _ in range(1200):
        order = reference.Fight(encounter, dice, first.before).arena.fight.ids
        slow.update(enumerate(id for id in order if id in leaders))
    quick = roll_initiative(lineup, 200_000, fast.Dice(1)).argsort(axis=0)
    for place, groups in enumerate(quick):
        assert all(near(slow[place, id], 1200, (groups == at).mean()) for at, id in enumerate(leaders))


@pytest.mark.parametrize("who", ["4 Guard Robot", "Razorback, Guard Robot", side(rani(), pontiac())])
def test_equal_sides_win_equally_often(who):
    found = forecast.fight(versus(who, who), fights=60_000, seed=2)
    decided = int(found.tally.endings[:2].sum())
    assert near(int(found.tally.endings[0].sum()), decided, 0.5)


@pytest.mark.parametrize("count", [0, 1, 5, 17, 100])
def test_a_handful_of_dice_has_the_right_odds(count):
    sixes, ones = fast.Dice(1).roll(np.full(rolls := 200_000, count, np.int8))
    for six, one in {(0, 0), (count // 6, count // 6), (min(1, count), 0), (count // 4, count // 8)}:
        chance = comb(count, six) * comb(count - six, one) * 4 ** (count - six - one) / 6**count
        assert near(int(((sixes == six) & (ones == one)).sum()), rolls, chance)


def test_the_dice_of_one_fight_say_nothing_of_another_s():
    """Else the sum over many fights would vary more than their intervals allow for."""
    dice, counts, rolls = fast.Dice(1), np.full(50_000, 8, np.int8), 800
    sums = np.array([np.add(*dice.roll(counts)).sum() for _ in range(rolls)])
    assert abs(sums.var() / (counts.sum() * 2 / 9) - 1) < SIGMAS * sqrt(2 / rolls)


@pytest.mark.slow
def test_the_default_defending_wins_more_than_never_or_always():
    def share(defends):
        party = side(*demo_robots().values(), defends=defends)
        return forecast.fight(versus(party, "4 Guard Robot, Razorback", Range.ARMS_LENGTH), fights=20_000, seed=1).wins[
            0
        ]

    assert share(Tactics().defends).low > max(share("never").high, share("always").high)


def test_a_die_that_is_rerolled_is_fair_among_the_other_faces():
    dice = fast.Dice(1)
    faces, picks = np.bincount(dice.face(np.full(90_000, 0b100101))), np.bincount(dice.below(np.full(90_000, 3)))
    assert faces.nonzero()[0].tolist() == [1, 4, 32]
    assert all(near(count, 90_000, 1 / 3) for count in (*faces[faces > 0], *picks))


def test_the_intervals_hold_the_truth_about_as_often_as_they_claim():
    samples = (by_fast(duel("never"), 1000 * 200).winner == 0).reshape(1000, 200).sum(axis=1)
    shares = [forecast.Estimate.share(int(wins), 200) for wins in samples]
    assert near(sum(share.low <= 0.839271480909 <= share.high for share in shares), 1000, 0.95)
