"""Given the same dice, the two engines play the same fight: the same costs to the point, and not a die more."""

from collections import Counter
from dataclasses import replace

import pytest

from mechatron.dice import RandomDice
from mechatron.forecast import Run, reference
from mechatron.forecast.fast import harm
from mechatron.rulebook import Range
from tests.forecast.lineups import HOUSE_FIGURES, any_plain, demo, house, side, versus
from tests.forecast.lockstep import both_ways, taken_up
from tests.table import bare


def same(encounters):
    """Returns the notes of all the fights, so that a test can show that it met the rules that it is about."""
    notes = []
    for seed, encounter in enumerate(encounters):
        slow, fast, log = both_ways(encounter, seed)
        assert fast == slow, f"seed {seed}"
        notes += log
    assert not [note for note in notes if note.kind == "stymied"]
    return list(map(str, notes))


@pytest.mark.slow
def test_line_ups_made_at_random():
    log = " ".join(same(map(any_plain, range(220))))
    met = [
        "pushes the roll",
        "Gear bane",
        "is drained",
        "is ready again",
        "in hand, and puts away",
        "closes in",
        "moves, and its range",
    ]
    met += ["cover stops", "wears down", "Fire the plates".lower(), "Rev the saw".lower(), "Deflect".lower(), "aims"]
    met += [
        "breaks Robot",
        "is broken",
        "deactivated for good",
        "is good for",
        "draws 1 EP",
        "saves 1 EP",
        "and is out",
    ]
    assert [words for words in met if words not in log] == []


def test_under_house_rules():
    rules = house(HOUSE_FIGURES)
    assert len(same(any_plain(seed, rules) for seed in range(1000, 1080))) > 1000


@pytest.mark.slow
def test_every_result_of_overheating():
    modules = ["Reactive Armor", "Chainsaw", "EMP Protection"]
    brawler = bare("A", Assault=2, modules=modules, energy=10, damage={"stability": 2})
    gunner = brawler.but(name="B", modules=modules[:1], gear=bare("B", gear=["Maser Pistol"]).unit.gear)
    sides = side(brawler, brawler, stake=2, reserve=0), side(gunner, brawler.but(functions=("Power Saver",)))
    encounter = versus(*sides, Range.ARMS_LENGTH, rules=house({("energy", "dice_per_ep"): 3}))
    results = Counter(note.split(": ")[1] for note in same([encounter] * 80) if note.startswith("Overheating"))
    assert all(results[result] >= 3 for result in encounter.scene.rules.energy.overheating)


def test_the_demo():
    assert len(same([demo()] * 10)) > 300


def test_a_fight_taken_up_in_the_middle_of_a_turn():
    encounters = []
    for seed in range(30):
        encounter = any_plain(seed + 2000)
        fight = reference.Fight(replace(encounter, terms=encounter.terms.but(turns=1)), RandomDice(seed)).play_out()
        conflict, last = fight.arena.fight, fight.arena.fight.ids[-1]
        conflict = conflict.but(queue=tuple(conflict.ids[seed % 2 :])).with_combatant(last, owes_action=True)
        fight.arena = fight.arena.but(
            conflict.with_combatant(conflict.current, maneuvers=seed % 3, acted=seed % 5 == 0)
        )
        encounters.append(taken_up(encounter, fight))
    plain = [encounter for encounter in encounters if not Run(encounter).gaps]
    assert len(plain) >= 25
    same(plain)


def test_it_fails_when_one_rule_is_changed_in_one_engine(monkeypatch):
    layer = harm._layer

    def never_wears(*arguments):
        through, wear = layer(*arguments)
        return through, wear * 0

    monkeypatch.setattr(harm, "_layer", never_wears)
    with pytest.raises(AssertionError, match="seed"):
        same([demo()] * 3)
