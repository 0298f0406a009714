"""The reference engine: the ordinary rules, with every choice made by tactics. It can play anything, slowly."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from mechatron.dice import Choice, Dice, Driver, Note, Procedure, play, run
from mechatron.forecast.arena import Arena, muster
from mechatron.forecast.encounter import Encounter
from mechatron.forecast.outcomes import DRAW, Cost, Outcomes
from mechatron.play.conflict import conduct, openings, overwatch, turns
from mechatron.play.conflict.tactics import DEFAULTS, Tactics
from mechatron.play.perform import perform
from mechatron.play.stage import Actor, Stage
from mechatron.robot import Sheet
from mechatron.rulebook import Trait
from mechatron.rulebook.effects import Grants


@dataclass(frozen=True)
class Step:
    """A part of a fight, for its log."""

    turn: int
    title: str
    notes: tuple[Note, ...]
    fallen: tuple[str, ...] = ()  # the names of those whom it put out


class Fight:
    """One fight. It rolls initiative at once, unless the encounter is already under way."""

    def __init__(self, encounter: Encounter, dice: Driver, arena: Arena | None = None) -> None:
        """Set up a fight. `arena` is the encounter's, if that has already been mustered."""
        self.encounter, self.dice = encounter, dice
        self.before = self.arena = arena or run(muster(encounter), dice)
        self.log: list[Step] = []
        self.disarmed: set[str] = set()  # and so out
        self.fled: set[str] = set()  # and so out of the fight, but not broken
        self.turn = 0  # the last in which anyone was up, counting from where the fight was taken up
        self._tactics = {id: self._tactics_of(id) for id in self.arena.sides}
        self._margins = self._standing()
        if not self.arena.conflict:
            first = [id for id, side in self.arena.sides.items() if side == encounter.surprise]
            ids = list(self.arena.sides)
            opening: openings.Opening = "surprise" if first else "open"
            self._play(
                "Initiative",
                partial(openings.start, ids=ids, distance=encounter.distance, opening=opening, attackers=first),
            )
        self._first_turn = self.arena.fight.turn
        for id in [id for id in self._margins if self._is_disarmed(id)]:
            self._disarm(id)

    def tactics(self, id: str) -> Tactics:
        return self._tactics[id]

    def margin(self, id: str) -> int:
        return self._margins.get(id, 0)

    @property
    def standing(self) -> set[int]:
        """The sides that are still in the fight."""
        return {self.arena.sides[id] for id in self._margins}

    @property
    def winner(self) -> int:
        return next(iter(standing)) if len(standing := self.standing) == 1 else DRAW

    def play_out(self) -> "Fight":
        while len(self.standing) > 1:
            if (turn := self.arena.fight.turn - self._first_turn + 1) > self.encounter.terms.turns:
                break
            self.turn, id = turn, self.arena.fight.current
            if self.margin(id) and self._is_disarmed(id):
                self._disarm(id)
            elif self.margin(id):
                self._play(self.arena.sheet(id).name, partial(self._take_turn, id))
            if len(self.standing) > 1 and id not in self.fled:  # or else the turn has passed already
                self._play("A new turn", turns.next_turn)
        return self

    def costs(self, id: str) -> dict[Cost, int]:
        before, after = self.before.sheet(id), self.arena.sheet(id)
        damage = max(0, sum(before.scores.values()) - sum(after.scores.values()))
        modules = len(before.whole_modules) - len(after.whole_modules)
        return {
            Cost.OUT: not self.margin(id) and id not in self.fled,
            Cost.DEACTIVATED: after.deactivated,
            Cost.ENERGY: 0 if after.npc else before.energy - after.energy,
            Cost.DAMAGE: damage,
            Cost.WEAR: max(0, _unworn(before) - _unworn(after)),
            Cost.REPAIRS: 0 if after.living else (damage + modules) * after.rules.rolls.repair_energy,
        }

    def _tactics_of(self, id: str) -> Tactics:
        """Return the tactics of a unit's side, under any tactic that the GM has given it."""
        npc, sides = self.arena.npcs.get(id), self.encounter.sides
        return sides[self.arena.sides[id]].tactics.under(self.arena.rules.tactics.get(npc.tactic) if npc else None)

    def _standing(self) -> dict[str, int]:
        """Return those who are still in the fight, each with its margin."""
        sheet, gone = self.arena.sheet, self.disarmed | self.fled
        return {id: margin for id, its in self._tactics.items() if id not in gone and (margin := its.margin(sheet(id)))}

    def _enemies(self, actor: Actor) -> conduct.Enemies:
        sides, stage = self.arena.sides, actor.stage
        return {stage[id]: margin for id, margin in self._margins.items() if sides[id] != sides[actor.id]}

    def _is_disarmed(self, id: str) -> bool:
        tactics, actor = self.tactics(id), Stage(self.arena)[id]
        if not tactics.out_if_disarmed or tactics.would_flee(actor.sheet):
            return False
        disarmed = bool(enemies := self._enemies(actor)) and not conduct.is_armed(actor, tactics, enemies)
        actor.stage.close()
        return disarmed

    def _disarm(self, id: str) -> None:
        self.disarmed.add(id)
        del self._margins[id]
        sheet = self.arena.sheet(id)
        note = Note.of(turns.RULE, "cannot-harm", who=sheet)
        self.log.append(Step(self.arena.fight.turn, sheet.name, (note,), (sheet.name,)))

    def _take_turn(self, id: str, stage: Stage) -> Procedure[None]:
        return conduct.take_turn(stage[id], self.tactics(id), self._enemies(stage[id]))

    def _play(self, title: str, rule: Callable[[Stage], Procedure[None]]) -> None:
        progress = play(perform(self.arena, rule), self.dice, self._decide)
        assert isinstance(progress.result, Arena)
        before, was, self.arena = self._margins, self.arena, progress.result
        if len(self.arena.fight.order) + len(self.fled) < len(self.arena.sides):
            self.fled = self.arena.sides.keys() - self.arena.fight.ids
        if self.fled or self.arena.npcs is not was.npcs or self.arena.robots is not was.robots:
            self._margins = self._standing()
        # The log's headings say whose turn it is.
        if notes := tuple(note for note in progress.notes if note.rule != turns.RULE):
            fallen = (id for id in before if id not in self._margins and id not in self.fled)
            names = tuple(self.arena.sheet(id).name for id in fallen)
            self.log.append(Step(self.arena.fight.turn, title, notes, names))

    def _decide(self, request: Dice | Choice) -> str | None:
        """Answer a choice by the unit's tactics.

        There is no GM to ask, so a watcher always shoots, a dummy always takes the hit, and the rest is plain.
        """
        assert isinstance(request, Choice)
        if not request.unit:
            return DEFAULTS.plainly(request)
        keys, tactics = [option.key for option in request.options], self.tactics(request.unit)
        if request.rule == overwatch.RULE or request.rule in _decoys(self.arena.sheet(request.unit)):
            return keys[1]
        if keys[0] == "1" and tactics.decide(request) is None:  # how much goes into a module
            return keys[: tactics.stake][-1]
        return tactics.plainly(request)


def outcomes(fights: list[Fight]) -> Outcomes:
    """Return how these finished fights ended, in the form that both engines report in."""
    costs = [[list(fight.costs(id).values()) for id in fight.arena.sides] for fight in fights]
    return Outcomes(
        winner=np.array([fight.winner for fight in fights]),
        turns=np.array([fight.turn for fight in fights]),
        costs=np.array(costs).T,
        pools=np.array([np.subtract(fight.before.pools, fight.arena.pools) for fight in fights]).T,
    )


def _unworn(sheet: Sheet) -> int:
    """Return the points of armor and Gear Bonus that a unit has left to lose."""
    things = sheet.belongings.values()
    return sheet.armor + sum(thing.armor + (thing.as_weapon.bonus if thing.as_weapon else 0) for thing in things)


def _decoys(sheet: Sheet) -> Iterator[str]:
    return (name for name, effect in sheet.effects(Grants) if effect.trait is Trait.DECOY)
