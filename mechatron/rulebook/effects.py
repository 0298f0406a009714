"""The vocabulary in which `data/` says what something does just by being there. `uses` has the rest."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Literal

from pydantic import NonNegativeInt, PositiveInt

from mechatron.rulebook.terms import Cause, Range, Trait
from mechatron.rulebook.values import Figures, ProgramName, Value, any_kind_of

SheetFigure = Literal[
    "armor",
    "batch_dice",  # D6s of items that one Manufacture roll makes
    "carry_multiplier",
    "energy_cap",
    "energy_multiplier",  # on the EP that any action takes
    "hierarchy",
    "initiative_dice",
    "load",
    "overheat_dice",
    "padding",  # armor against blows and falls alone
    "pincers",
    "pushes",
    "unarmed_damage",
    "virus_defense",
]


class Effect(Value):
    """Something that is always on. Each subclass in this file is a kind that `data/` and homebrew can use."""

    kind: str


class Raises(Effect, Figures):
    """An effect that adds to a figure on the sheet."""

    kind: Literal["raises"]
    figure: SheetFigure
    by: int


class Sets(Effect, Figures):
    """An effect that replaces a figure on the sheet."""

    kind: Literal["sets"]
    figure: SheetFigure
    to: int


class Modifies(Effect, Figures):
    """A modification to a program: always, or `when` a situation holds."""

    kind: Literal["modifies"]
    program: ProgramName
    by: int
    when: str = ""
    within: Range | None = None  # of the opponent, in an opposed roll


class Aids(Effect, Figures):
    """A modification that its owner gives to another's roll, as a helper."""

    kind: Literal["aids"]
    program: ProgramName
    by: int


class Equips(Effect, Figures):
    """An item's Gear Bonus."""

    kind: Literal["equips"]
    programs: tuple[ProgramName, ...] = ()  # none means any
    bonus: NonNegativeInt
    when: str = ""


class Pins(Effect, Figures):
    """An Assault that grapples and does no damage."""

    kind: Literal["pins"]
    by: int
    escape: int


class Sprays(Effect, Figures):
    """An explosion around whoever's armor is pierced."""

    kind: Literal["sprays"]
    blast_power: PositiveInt
    cause: Cause


class Grants(Effect):
    """An effect that gives its owner a trait."""

    kind: Literal["grants"]
    trait: Trait


class Immune(Effect):
    """An effect that stops all damage from one cause."""

    kind: Literal["immune"]
    to: Cause


class Confines(Effect):
    """An effect that lets its owner roll only the programs in which it has a level."""

    kind: Literal["confines"]


if TYPE_CHECKING:
    AnyEffect = Effect
else:
    AnyEffect = any_kind_of(Effect)


def adjusted(figure: SheetFigure, usual: int, effects: Iterable[Effect]) -> int:
    """Return a figure on the sheet under these effects, given its usual value. It is set first, then raised."""
    raised = 0
    for effect in effects:
        if isinstance(effect, Sets) and effect.figure == figure:
            usual = effect.to
        elif isinstance(effect, Raises) and effect.figure == figure:
            raised += effect.by
    return usual + raised
