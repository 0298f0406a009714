"""The battle of Mechatron-7 as it stands: the units on the map, and how they may move."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import Literal, Self

from pydantic import NonNegativeInt, PositiveInt

from mechatron.odds.clash import Clash, clash
from mechatron.refusal import Refusal, allows
from mechatron.rulebook.battle import BattleRules, Side, Troop
from mechatron.rulebook.values import Value

Ending = Literal["conquest", "gigalodon"]


class Unit(Value):
    """One marker on the battle map: its kind of troop, where it stands, and its losses."""

    marker: str  # such as MUT3
    troop: Troop
    place: str
    losses: NonNegativeInt = 0
    moved: bool = False

    def power(self, rules: BattleRules) -> int:
        """Return the Attack Power that is left.

        It is at least 1, so that a correction of the figures defeats nobody.
        """
        return max(1, rules.troops[self.troop].attack_power - self.losses)

    def side(self, rules: BattleRules) -> Side:
        return rules.troops[self.troop].side


class Battle(Value):
    """The state of the battle of Mechatron-7: its units, its turn, who holds which district, and any ending."""

    units: tuple[Unit, ...] = ()
    defeated: tuple[Unit, ...] = ()
    turn: PositiveInt = 1
    side: Side = Side.ATTACKERS  # that is acting
    fought: tuple[str, ...] = ()  # the districts whose combat roll this side has made in this turn
    held: tuple[str, ...] = ()  # by the attackers
    sacked: dict[str, int] = {}  # each district that they have ever held, and the DEV points that it cost
    ending: Ending | None = None
    lair: str | None = None  # where the Gigalodon's caller is
    flooded: bool = False  # the final protocol has been carried out

    def unit(self, marker: str) -> Unit:
        for unit in self.units:
            if unit.marker == marker:
                return unit
        raise Refusal(f"There is no unit {marker} on the map.")

    def at(self, place: str, side: Side, rules: BattleRules) -> list[Unit]:
        return [unit for unit in self.units if unit.place == place and unit.side(rules) is side]

    def power(self, place: str, side: Side, rules: BattleRules) -> int:
        return sum(unit.power(rules) for unit in self.at(place, side, rules))

    def contested(self, place: str, rules: BattleRules) -> bool:
        return all(self.at(place, side, rules) for side in Side)

    def combats(self, rules: BattleRules) -> list[str]:
        """Return the districts that are still due a combat roll before the other side acts."""
        due = (place for place in rules.districts if place not in self.fought and self.contested(place, rules))
        return [] if self.ending else list(due)

    def odds(self, place: str, rules: BattleRules) -> Clash:
        """Return the odds of a combat roll in this district, for the side that is acting."""
        return clash(self.power(place, self.side, rules), self.power(place, self.side.other, rules))

    def mutants_left(self, rules: BattleRules) -> int:
        """Return the number of mutant units that are left, counting any that have yet to arrive."""
        later = (force for force in rules.forces.values() for turn in force.turns if turn > self.turn)
        here = sum(unit.troop is Troop.MUTANTS for unit in self.units)
        return here + sum(force.units.get(Troop.MUTANTS, 0) for force in later)

    def strays(self) -> list[Unit]:
        """Return the monsters that have no mutants with them."""
        escorted = {unit.place for unit in self.units if unit.troop is Troop.MUTANTS}
        return [unit for unit in self.units if unit.troop is Troop.MONSTERS and unit.place not in escorted]

    def why_still(self, unit: Unit, rules: BattleRules) -> str | None:
        """Return what keeps a unit from moving now, or None if it can move."""
        reasons = {
            "the battle is over": bool(self.ending),
            "it never moves": not unit.troop.mobile,
            f"the {self.side} are acting": unit.side(rules) is not self.side,
            "it has moved in this turn": unit.moved,
            "the combat rolls have begun": bool(self.fought),
            "there is an enemy in its district": self.contested(unit.place, rules),
        }
        return next((reason for reason, holds in reasons.items() if holds), None)

    def movable(self, rules: BattleRules) -> list[Unit]:
        return [unit for unit in self.units if not self.why_still(unit, rules)]

    def moves(self, rules: BattleRules) -> Iterator[tuple[tuple[str, ...], str]]:
        """Yield the legal moves of each unit alone, and of all that stand together: their markers, and where to."""
        movable = self.movable(rules)
        for place in dict.fromkeys(unit.place for unit in movable):
            stack = tuple(unit.marker for unit in movable if unit.place == place)
            for markers, to in product(dict.fromkeys([stack, *zip(stack)]), rules.neighbors(place)):
                if allows(self.moved, markers, to, rules):
                    yield markers, to

    def moved(self, markers: Sequence[str], to: str, rules: BattleRules) -> Self:
        """Return the battle with these units in another district. They go together, so monsters keep their escort."""
        if not (units := [self.unit(marker) for marker in markers]):
            raise Refusal("Choose the units that move.")
        for unit in units:
            if reason := self.why_still(unit, rules):
                raise Refusal(f"{unit.marker} cannot move: {reason}.")
            if to not in rules.neighbors(unit.place):
                raise Refusal(f"{unit.marker} has no way from {rules.called(unit.place)} to {rules.called(to)}.")
        after = self.with_units(unit.but(place=to, moved=True) for unit in units)
        if strays := after.strays():
            raise Refusal(f"{strays[0].marker} must have a mutant unit with it.")
        return after

    def with_units(self, changed: Iterable[Unit]) -> Self:
        new = {unit.marker: unit for unit in changed}
        return self.but(units=tuple(new.get(unit.marker, unit) for unit in self.units))

    def without(self, unit: Unit) -> Self:
        others = tuple(other for other in self.units if other.marker != unit.marker)
        return self.but(units=others, defeated=(*self.defeated, unit))

    def check_under_way(self) -> None:
        if self.ending:
            raise Refusal("The battle is over.")
