"""No verdict rests on too few fights, and a fight that cannot be played is not reported as one."""

from itertools import groupby

import pytest

from mechatron import forecast
from mechatron.forecast import Encounter, Estimate, Run, runs
from mechatron.forecast.chances import Chance, Sharpening
from mechatron.forecast.results import SHARP, TOO_FEW
from tests.forecast.lineups import side, versus
from tests.table import WRECKED, bare, fight, npc, pontiac

GUARDS = versus("2 Guard Robot", "2 Guard Robot")
SLOW_WALKOVER = versus(side("2 Sentinel", stunts="disarm"), "Toy Robot")


def test_there_is_no_verdict_until_it_is_within_three_points():
    few, enough = (forecast.fight(GUARDS, fights=fights, seed=1) for fights in (900, 1100))
    assert (few.verdict, few.is_sharp, few.wins[0].margin > 0.03) == (TOO_FEW, False, True)
    assert (enough.verdict, enough.is_sharp, enough.wins[0].margin < 0.03) == ("An even fight", True, True)
    assert forecast.fight("Chef Robot", "3 Sentinel", fights=40).verdict == TOO_FEW


def test_a_usual_run_of_the_reference_is_long_enough_for_any_share():
    fights = runs.USUAL["reference"]
    assert max(Estimate.share(count, fights).margin for count in range(fights + 1)) <= SHARP


@pytest.mark.slow
def test_the_reference_rests_as_soon_as_it_has_a_verdict_and_tells_of_it_seldom():
    *earlier, last = Run(SLOW_WALKOVER, seed=1)
    assert (last.engine, last.verdict, last.planned) == ("reference", "A walkover for 2 × Sentinel", last.fights)
    assert {found.verdict for found in earlier} == {TOO_FEW}
    told = [fights for fights, _ in groupby(found.fights for found in Sharpening(SLOW_WALKOVER))]
    assert (told[0], told[-1]) == (earlier[0].fights, last.fights)
    assert 2 < len(told) < len(earlier)


def test_the_even_number_of_a_balance_rests_on_enough_fights():
    found = forecast.balance(versus("3 Guard Robot", "Guard Robot"), fights=20, seed=1)
    assert (found.even, found.is_even, found.tried[3].is_sharp) == (3, True, True)


@pytest.mark.parametrize("swarm", ["Drone Tornado", "Trash Bugs", "Worm Swarm", "Zone Rats"])
def test_a_side_with_nothing_that_harms_a_swarm_is_told_so(swarm):
    found = forecast.fight(Encounter.under_way(fight(pontiac(), npc(swarm))))
    assert (found.verdict, found.is_foregone) == (f"The party cannot harm {swarm}", True)
    assert Chance.of(found) == Chance(wins=Estimate(0, 0, 0), over=False)


def test_a_swarm_is_fought_by_one_that_has_the_means():
    found = forecast.fight(versus(side(bare("A", modules=["Energy Pulse"], energy=8)), "Zone Rats"), fights=3, seed=1)
    assert (found.hopeless, found.is_foregone, found.turns.value >= 1) == ([], False, True)


def test_a_swarm_is_named_even_if_there_are_others_to_fight():
    found = forecast.fight("Sentinel", "Toy Robot, 2 Zone Rats", fights=2, seed=1)
    assert (found.hopeless[0], found.is_foregone) == ("Sentinel cannot harm Zone Rats", False)


def test_a_fight_that_is_won_is_over():
    state = fight(pontiac(), npc("Guard Robot", damage=WRECKED))
    found = forecast.fight(Encounter.under_way(state), fights=1)
    assert found.verdict == "Nobody is left to fight for the enemy"
    assert Chance.of(found) == Chance(wins=Estimate(1, 1, 1), over=True)
