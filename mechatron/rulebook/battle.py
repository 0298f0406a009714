"""The shape of `battle.toml`: the troops, where and when they arrive, and the map."""

from collections.abc import Iterator
from typing import Annotated, Self

from pydantic import Field, NonNegativeInt, PositiveInt, model_validator

from mechatron import limits
from mechatron.rulebook.outside import Pack
from mechatron.rulebook.terms import Dev, Term
from mechatron.rulebook.values import Figures, StatBlockName

SEA = "sea"  # the water outside the harbor, which is no district


class Side(Term):
    """One of the two sides in the battle."""

    ATTACKERS = "attackers"
    DEFENDERS = "defenders"

    @property
    def other(self) -> "Side":
        return Side.DEFENDERS if self is Side.ATTACKERS else Side.ATTACKERS


class Troop(Term):
    """A kind of unit in the battle."""

    MUTANTS = "mutants"
    MONSTERS = "monsters"
    SCRAP_ROBOTS = "scrap_robots"
    METHUSALEM = "methusalem"
    AVENGERS = "avengers"
    CIVILIANS = "civilians"
    DRONES = "drones"

    @property
    def mobile(self) -> bool:
        return self not in (Troop.CIVILIANS, Troop.DRONES)


class TroopRule(Figures):
    """The figures of one kind of unit."""

    name: str
    marker: str
    side: Side
    attack_power: PositiveInt
    armor: NonNegativeInt


class Repeats(Figures):
    """How many waves of a force arrive, and how many turns apart."""

    waves: PositiveInt
    every: PositiveInt


class Force(Figures):
    """A group of units, with the district and the turn in which it arrives."""

    name: str
    district: str
    turn: PositiveInt
    units: dict[Troop, NonNegativeInt]
    repeats: Repeats | None = None

    @property
    def turns(self) -> range:
        """The turns in which a wave of this force arrives."""
        waves, every = (self.repeats.waves, self.repeats.every) if self.repeats else (1, 1)
        return range(self.turn, self.turn + waves * every, every)


class District(Figures):
    """One district on the battle map."""

    name: str
    ruins: bool = False  # and so it has no civilians
    devs: tuple[Dev, ...] = ()
    borders: tuple[str, ...] = ()  # those with a higher number


class BattleRules(Figures):
    """The figures, troops and map of the battle of Mechatron-7."""

    harbor: str
    dev_dice: NonNegativeInt
    gigalodon_at: NonNegativeInt
    collapse_dice: NonNegativeInt
    collapse_damage: PositiveInt
    leaders: dict[StatBlockName, Pack]
    troops: Annotated[dict[Troop, TroopRule], Field(min_length=len(Troop))]
    forces: dict[str, Force]
    districts: dict[str, District]

    def neighbors(self, place: str) -> list[str]:
        """Return the districts that a unit can reach from this place. None leads back into the water."""
        if place == SEA:
            return [self.harbor]
        own = self.districts[place].borders
        return [other for other, district in self.districts.items() if other in own or place in district.borders]

    def called(self, place: str) -> str:
        """Return what a place is called in a sentence."""
        return "the water" if place == SEA else f"District {place}"

    def toggled(self, one: str, other: str) -> tuple[str, tuple[str, ...]]:
        """Open or close the border between two districts. Return the one that lists it, and its new list."""
        lower, higher = sorted([one, other], key=list(self.districts).index)
        borders = {*self.districts[lower].borders} ^ {higher}
        return lower, tuple(district for district in self.districts if district in borders)

    @model_validator(mode="after")
    def _can_be_fought(self) -> Self:
        for fault in self._faults():
            raise ValueError(fault)
        return self

    def _faults(self) -> Iterator[str]:
        numbers = list(self.districts)
        for place in self.harbor, *(force.district for force in self.forces.values() if force.district != SEA):
            if place not in numbers:
                yield f"there is no district “{place}”: they run from {numbers[0]} to {numbers[-1]}"
        for force in (force for force in self.forces.values() if force.district == SEA):
            if any(self.troops[troop].side is Side.DEFENDERS for troop in force.units):
                yield "only attackers come from the water"
        for index, (number, district) in enumerate(self.districts.items()):
            if not set(district.borders) <= set(numbers[index + 1 :]):
                yield f"District {number} lists only its borders with the higher numbers, up to {numbers[-1]}"
            if len(set(district.devs)) < len(district.devs):
                yield f"District {number} names a DEV twice"
        reached = [self.harbor]
        for place in reached:
            reached += [other for other in self.neighbors(place) if other not in reached]
        if cut_off := [number for number in numbers if number not in reached]:
            yield f"there would be no way from the harbor to District {cut_off[0]}"
        for side in Side:
            power = sum(self.troops[troop].attack_power for troop in self._muster() if self.troops[troop].side is side)
            if power > limits.BATTLE_DICE:
                yield f"the limit is {limits.BATTLE_DICE} Attack Power on a side, and the {side} would have {power:,}"

    def _muster(self) -> Iterator[Troop]:
        """Yield every unit that could come to stand in one district."""
        yield Troop.CIVILIANS
        for force in self.forces.values():
            for troop, number in force.units.items():
                yield from [troop] * number * len(force.turns)
