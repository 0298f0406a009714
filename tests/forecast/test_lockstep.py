"""Given the same dice, the two engines play the same fight: the same costs to the point, and not a die more."""

import random
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from mechatron.dice import RandomDice
from mechatron.forecast import Encounter, Run, reference
from mechatron.forecast.fast import arrays, fights, harm, turns
from mechatron.play.ground import Ground, Position
from mechatron.robot import Condition
from mechatron.rulebook import Range
from tests.forecast.lineups import HOUSE_FIGURES, any_plain, demo, house, side, versus
from tests.forecast.lockstep import begun, both_ways, taken_up
from tests.table import bare, fight, npc, pontiac


def same(encounters, fights=1):
    """Returns the notes of all the fights, so that a test can show that it met the rules that it is about."""
    notes = []
    for seed, encounter in enumerate(encounters):
        slow, fast, log = both_ways(encounter, seed, fights)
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
        "defends",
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


def test_defending_in_close_combat():
    def brawl(seed):
        encounter = any_plain(seed)
        first, second = (each.but(tactics=each.tactics.but(defends="always")) for each in encounter.sides)
        saws = bare("Saw", Assault=4, gear=[{"name": "Battle Saw", "power": "own power"}, "Scrap Spear"], energy=4)
        sides = first, second if seed % 2 else side(saws, saws, "Rhinoceros", defends="always", reserve=0)
        return replace(encounter, sides=sides, distance=Range.NEAR, terms=encounter.terms.but(turns=5))

    log = " ".join(same(map(brawl, range(3000, 3030))))
    assert [words for words in ["cancels", "strikes back", "knocked", "gets up"] if words not in log] == []


def under_way(seed):
    """A fight in the middle of a turn, with all the states that are common then."""
    chance, encounter = random.Random(seed), any_plain(seed)
    played = reference.Fight(replace(encounter, terms=encounter.terms.but(turns=1)), RandomDice(seed)).play_out()
    conflict, states = played.arena.fight, [("Prone", 0), ("Aiming", 2), ("Tag", 0)]
    conflict = conflict.but(queue=tuple(conflict.ids[chance.randrange(len(conflict.ids)) :]))
    for id in conflict.ids:
        marks = {name: chance.random() < 0.2 for name in ("acted", "owes_action", "defended")}
        conflict = conflict.with_combatant(id, **marks, maneuvers=chance.choice([0, 0, 0, 1, 2]))
        sheet = played.arena.sheet(id)
        more = [Condition(name=name, value=value) for name, value in states if chance.random() < 0.4]
        more += [Condition(name="Rebooting", turns=int(id in conflict.queue))] * (chance.random() < 0.1)
        kept = (condition for condition in sheet.unit.conditions if condition.name not in {c.name for c in more})
        played.arena = played.arena.but(sheet.but(conditions=(*kept, *more)))
    played.arena = played.arena.but(conflict)
    return taken_up(replace(encounter, terms=encounter.terms.but(turns=4)), played)


def test_a_fight_taken_up_in_the_middle_of_a_turn():
    assert "gets up" in " ".join(same(map(under_way, range(2000, 2040))))


def recalling(seed):
    """With sides that share out their enemies, or keep to them, or both."""
    chance, encounter = random.Random(seed), under_way(seed) if seed % 2 else any_plain(seed)
    encounter = versus("2 Razorback, 2 Guard Robot", "5 Guard Robot", turns=5) if seed % 5 == 0 else encounter
    for index, old in enumerate(encounter.sides):
        habits = {name: old.tactics.target != "random" and chance.random() < 0.6 for name in ("spreads", "remembers")}
        encounter = encounter.with_side(index, old.but(tactics=old.tactics.but(**habits)))
    return encounter


def test_sharing_out_the_enemies_and_keeping_to_them():
    assert same(map(recalling, range(5000, 5040)))


def among_places(seed):
    hunter, prey = bare("A", Assault=5, gear=["Stun Baton"], energy=10), side("4 Guard Robot", closes_in=False)
    hunt = versus(side(hunter, hunter, hunter), prey)  # each has to get clear of the one that it has stunned
    chance, encounter = random.Random(seed), begun(hunt if seed % 2 else any_plain(seed), seed)
    names, ids = ["the door", "the gantry", "the pit"], encounter.scene.fight.ids
    ground = Ground(places=names).with_range(*names[:2], chance.choice(list(Range)[1:]))
    for id in ids:
        off = chance.choice([Range.NEAR] * 4 + [Range.SHORT, Range.LONG])
        ground = ground.with_position(id, Position(place=chance.choice(names), off=off))
    conflict = encounter.scene.fight.with_range(*chance.sample(ids, 2), chance.choice(list(Range)))
    return replace(encounter, scene=encounter.scene.but(conflict, ground), terms=encounter.terms.but(turns=5))


@pytest.mark.slow
def test_a_fight_among_named_places():
    log = " ".join(same(map(among_places, range(4000, 4030))))
    assert [words for words in ["closes in", "gets clear", "the gantry"] if words not in log] == []


def test_a_campaign_s_fight_stays_fast_with_places_tags_and_a_fallen_grenadier():
    burning = pontiac(conditions=[{"name": "Tag", "detail": "on fire", "turns": 2}, {"name": "Prone"}])
    state = fight(burning, npc("Guard Robot"), npc("Class III Avenger", "avenger", damage={"stability": 99}))
    encounter = Encounter.under_way(state.but(Ground(places=["the door", "the gantry"])))
    assert Run(encounter).engine == "fast"
    assert same([encounter] * 3)


@pytest.mark.parametrize(("every", "thinned"), [(2, np.inf), (7, np.inf), (7, 2)], ids=["flags", "a list", "a copy"])
def test_many_fights_at_once_are_played_as_one_is(monkeypatch, every, thinned):
    """The engine has other ways with many fights. Some are over from the start, and nothing may happen in those."""
    line_up, outcomes = turns._line_up, fights.Fights.outcomes

    def mostly_over(many):
        line_up(many).up[np.arange(many.count) % every != 0] = fights.OVER
        return many

    def checked(many):
        ends = outcomes(many)
        if many.count > arrays.MANY:
            assert not ends.costs[2:, :, 1].any()
            assert not ends.pools[:, 1].any()
        return ends

    monkeypatch.setattr(turns, "_line_up", mostly_over)
    monkeypatch.setattr(turns, "_THINNED", thinned)
    monkeypatch.setattr(fights.Fights, "outcomes", checked)
    same([make(seed + every) for seed in range(0, 60, 10) for make in (under_way, among_places)], fights=14 * 75 + 1)


def test_it_fails_when_one_rule_is_changed_in_one_engine(monkeypatch):
    layer = harm._layer

    def never_wears(*arguments):
        through, wear = layer(*arguments)
        return through, wear * 0

    monkeypatch.setattr(harm, "_layer", never_wears)
    with pytest.raises(AssertionError, match="seed"):
        same([demo()] * 3)
