"""The shape of `data/companions/exp.toml`."""

from mechatron.companions.data import Row, RuleSet, Table, load
from mechatron.companions.formula import Formula
from mechatron.rulebook.values import Figures, Value


class Result(Row):
    """A line of an attack table."""

    system: str | None = None
    levels: int = 1
    power: str | None = None
    rolls: int = 0
    on: str = ""
    restarts: bool = False
    referee: bool = False


class Kind(Row):
    """A line of a table of weapons, ramming surfaces or defences."""

    damage: Formula | None = None
    for_speed: Formula | None = None
    rounds: Formula | None = None
    retrievable: bool = False
    referee: bool = False


class Reach(Value):
    """How a system's range follows from an attribute's score or prime."""

    of: str
    prime: bool = False
    times: int = 1
    unit: str = "hexes"


class SystemRules(Figures):
    """The figures of one kind of offensive system."""

    text: str = ""
    type: str = ""
    stacks: bool = False
    only_one: bool = False
    table: str | None = None
    choices: tuple[str, ...] = ()
    first_if_under: str | None = None  # the dice pick among the choices, against this attribute
    range: Reach | None = None
    damage: Formula | None = None
    intensity: Formula | None = None
    each_level: Formula | None = None
    for_each_prime: str | None = None
    save: str | None = None
    duration: Formula | None = None
    rounds: int | None = None
    organic: bool = False
    vapour: bool = False
    kills: bool = False


class Power(Figures):
    """What powering a weapon changes in its damage, its chance to hit and its save."""

    times: int = 1
    extra: Formula = Formula.parse("0")
    to_hit: int = 0
    to_hit_robots: int = 0
    save: str | None = None  # it turns damage into an intensity, resisted with this
    duration: Formula | None = None


class Ramming(Figures):
    """The figures for ramming, and the levels at which it becomes free and safe."""

    free_at: int
    safe_at: int
    to_hit: int
    speed_for_a_die: int
    difficulties: tuple[int, ...]
    difficulty: int


class Jet(Figures):
    """The figures for the poison of a lethal jet."""

    damage: Formula
    left: dict[str, int]
    units_to_live: int


class Rolls(Figures):
    """The dice for tables, checks and attributes."""

    table: Formula
    check: Formula
    prime: Formula
    scores: dict[str, tuple[Formula, ...]]


class Rules(RuleSet):
    """All of `data/companions/exp.toml`."""

    tables: dict[str, Table[Result]]
    systems: dict[str, SystemRules]
    kinds: dict[str, Table[Kind]]
    powers: dict[str, Power]
    ramming: Ramming
    jet: Jet
    dice: Rolls


RULES = load("exp", Rules)
ATTRIBUTES = tuple(RULES.dice.scores)
RAMMING = "Ramming"
