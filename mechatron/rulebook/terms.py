"""The book's fixed vocabulary."""

from enum import StrEnum
from functools import cached_property
from typing import Self

from mechatron.rulebook.names import fold


class Term(StrEnum):
    """A closed set of words, each of which is recognized whatever its case, spaces or punctuation."""

    @cached_property
    def label(self) -> str:
        return self.value[0].upper() + self.value[1:]

    @classmethod
    def _missing_(cls, value: object) -> Self | None:
        return next((term for term in cls if fold(term) == fold(str(value))), None)


class Standing(Term):
    """How sure we are of a figure."""

    PRINTED = "printed"  # it stands in the book's text
    DERIVED = "derived"  # it follows from the book's wording or examples
    PUBLIC = "public"  # a public fan tool gives it
    ASSUMED = "assumed"  # our guess
    HOUSE = "house"  # the GM's own, in a campaign's house rules


class Attribute(Term):
    """One of a robot's four scores, each of which gives Base Dice."""

    SERVOS = "servos"
    STABILITY = "stability"
    PROCESSOR = "processor"
    NETWORK = "network"


class Location(Term):
    """Where a part goes in a chassis."""

    HEAD = "head"
    TORSO = "torso"
    UNDERCARRIAGE = "undercarriage"


class Dev(Term):
    """One of the Collective's Development Levels."""

    ENERGY = "energy"
    PRODUCTION = "production"
    DEFENSE = "defense"
    INFORMATION = "information"


class Range(Term):
    """The range bands, nearest first."""

    ARMS_LENGTH = "Arm's Length"
    NEAR = "Near"
    SHORT = "Short"
    LONG = "Long"
    DISTANT = "Distant"

    @cached_property
    def band(self) -> int:
        return list(Range).index(self)

    def reaches(self, distance: "Range") -> bool:
        return distance.band <= self.band

    def steps(self, by: int) -> "Range":
        """Return the band that is this many farther off, or nearer if negative. It stops at the first and last."""
        bands = list(Range)
        return bands[max(0, min(self.band + by, len(bands) - 1))]


class LivingAttribute(Term):
    """What a living creature has in place of each of a robot's attributes."""

    STRENGTH = "strength"
    AGILITY = "agility"
    WITS = "wits"
    EMPATHY = "empathy"
    INSTINCT = "instinct"

    @property
    def counterpart(self) -> Attribute:
        return [*Attribute, Attribute.NETWORK][list(LivingAttribute).index(self)]


class Nature(Term):
    """What kind of being a unit is."""

    ROBOT = "robot"  # drones too
    HUMAN = "human"  # human mutants too: robots are built to obey them
    ANIMAL = "animal"  # a mutant animal that thinks and speaks
    MONSTER = "monster"


class Weight(Term):
    """How much of a load an item is."""

    TINY = "tiny"
    LIGHT = "light"
    NORMAL = "normal"
    HEAVY = "heavy"


class Cause(Term):
    """What damage comes from, which matters to armor, modules and swarms."""

    CLOSE = "close combat"
    RANGED = "ranged attacks"
    ENERGY = "energy weapons"
    EMP = "EMP"
    FIRE = "fire"
    ACID = "acid"
    EXPLOSION = "explosions"
    FALL = "falls"
    PULSE = "energy pulses"
    CLEANING = "cleaning"


class Trait(Term):
    """Something that a unit either has or lacks."""

    NIGHT_VISION = "night vision"
    NIGHT_SIGHTS = "night sights"  # for shooting only
    COMMAND_OVERRIDE = "command override"
    DEAF_TO_ARGUMENT = "deaf to argument"
    PICKS_SYSTEM = "picks the system"
    DECOY = "decoy module"
    POWER_SAVER = "power saver"
    QUICK_MOUNT = "quick mount"
    MENDS_ELECTRONICS = "mends electronics"
    PSIONIC = "psionic"
    IMMOBILE = "immobile"
    SWARM = "swarm"


class Event(Term):
    """What can end a condition."""

    ROLL = "roll"  # the roll that it modifies
    ACTION = "action"
    MANEUVER = "maneuver"
    MOVE = "move"
    DAMAGE = "damage"
    ASSAULTED = "assaulted"
    TURN = "turn"
    CONFLICT = "conflict"
    HOUR = "hour"
    DAY = "day"
    SESSION = "session"
