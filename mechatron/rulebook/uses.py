"""The vocabulary in which `data/` says what can be done with a module, function, item or mutation."""

from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field, NonNegativeInt, PositiveInt

from mechatron.rulebook.terms import Attribute, Cause, Range
from mechatron.rulebook.values import ConditionName, Figures, ProgramName, StatBlockName, any_kind_of

Moment = Literal[
    "boosts",  # a modification to a roll
    "backs up",  # a roll with the undamaged attribute
    "quickens",  # initiative
    "speeds",  # more maneuvers' worth of movement
    "strikes again",
    "defends again",
    "adds damage",  # to an unarmed hit
    "grapples",  # on a hit in close combat
    "blocks",  # damage
    "shields",  # from all of an attack's damage
]


class Use(Figures):
    """Something that can be done with an entry. A new kind is a `Deliberate` subclass in this file, or a `Moment`."""

    name: str
    kind: str
    ep: NonNegativeInt = 0
    scales: bool = False  # its EP may be paid many times over, for as many times the effect
    decides: str = ""  # what is left for the GM to judge


class Enhances(Use):
    """An enhancing or reactive use, which is offered at the moment when it could help."""

    kind: Moment
    by: PositiveInt = 1
    programs: tuple[ProgramName, ...] = ()  # none means any
    against: Cause | None = None
    maneuver: bool = False  # it costs one


class Deliberate(Use):
    """A use that its owner chooses to make, like an action."""

    takes: Literal["action", "maneuver", "no time", "hours"] = "action"
    hour_dice: NonNegativeInt = 0
    roll: tuple[ProgramName, ...] = ()  # the user must succeed with one of these programs
    target: Literal["self", "anyone", "robot", "living", "monster", "psionic", "grappled"] = "self"
    range: Range = Range.DISTANT
    resisted_by: tuple[ProgramName, ...] = ()  # a target that succeeds with one of these programs is spared
    daily: bool = False
    outside: bool = False
    consumed: bool = False


class Judged(Deliberate):
    """A use whose effect the GM decides. It may roll `dice` for a number `of` something, per success."""

    kind: Literal["judged"]
    decides: Annotated[str, Field(min_length=1)]
    dice: NonNegativeInt = 0
    of: str = ""


class Affects(Deliberate):
    """A use that does damage, causes a condition, or both."""

    kind: Literal["affects"]
    reach: Literal["one", "one for each EP", "all"] = "one"
    damage: NonNegativeInt = 0
    base_dice: NonNegativeInt = 0  # each success is a point of damage
    own_weapon: bool = False  # the target's best weapon does it, and adds its own damage
    only_damages: Attribute | None = None
    ignores_armor: bool = False
    causes: tuple[Cause, ...] = ()
    condition: ConditionName | None = None
    turn_dice: NonNegativeInt = 0  # for how long the condition lasts
    loses_action: bool = False
    needs_no_sight: bool = False


class Explodes(Deliberate):
    """A use that sets off an explosion."""

    kind: Literal["explodes"]
    blast_power: PositiveInt
    damage: PositiveInt = 1
    destroys_user: bool = False  # and adds its EP to the Blast Power


class Moves(Deliberate):
    """A use that moves its owner `bands` range bands, or right up to the target if it gives none."""

    kind: Literal["moves"]
    bands: PositiveInt | None = None


class Mends(Deliberate):
    """A use that restores damage, a module or a broken attribute."""

    kind: Literal["mends"]
    what: Literal["damage", "module", "broken attribute"]
    by: PositiveInt = 1


class Charges(Deliberate):
    """A use that gives EP."""

    kind: Literal["charges"]
    gain: NonNegativeInt = 0
    dice: NonNegativeInt = 0
    worked_with: tuple[ProgramName, ...] = ()  # someone must succeed with one of these programs
    effort: NonNegativeInt = 0  # the EP that the work costs a robot
    drains: bool = False  # the item is left empty, and can be refilled


class Intoxicates(Deliberate):
    """A drug that lends EP for some hours. A user that fails a Question roll is addicted."""

    kind: Literal["intoxicates"]
    gain: NonNegativeInt
    lasts_dice: PositiveInt
    withdrawal: NonNegativeInt  # the EP that an addict loses on a day without it


class Refills(Deliberate):
    """A use that refills a drained E-pack, for `dice` of EP."""

    kind: Literal["refills"]
    dice: PositiveInt


class Stores(Deliberate):
    """A use that puts EP into an item, or takes it out."""

    kind: Literal["stores"]
    capacity: PositiveInt


class Deploys(Deliberate):
    """A use that sends out a drone. That is free: the cost is for each action that the drone takes."""

    kind: Literal["deploys"]
    stat_block: StatBlockName


class Plain(Deliberate):
    """A use that needs no figures beyond those of any deliberate use."""

    kind: Literal["escapes", "disables", "shifts damage", "stands in"]


if TYPE_CHECKING:
    AnyUse = Enhances | Deliberate
else:
    AnyUse = any_kind_of(Use)
