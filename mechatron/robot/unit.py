"""Anyone who can act, as it is stored: what it has, and what has happened to it. `Sheet` works out the rest."""

import re
import unicodedata
from enum import StrEnum
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from mechatron import limits
from mechatron.rulebook import Attribute
from mechatron.rulebook.terms import LivingAttribute
from mechatron.rulebook.values import ByName, Value

_UNPRINTABLE = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff]")  # surrogates, and controls but the line end


def tidy(name: str) -> str:
    """Return a name on one line with single spaces, or refuse one that is too long."""
    limits.within(len(name.strip()), limits.NAME_CHARACTERS, "characters in a name")
    return " ".join(unicodedata.normalize("NFC", _UNPRINTABLE.sub(" ", name)).split())


def prose(text: str) -> str:
    """Return a note with plain line ends and no control characters, or refuse one that is too long."""
    limits.within(len(text), limits.NOTE_CHARACTERS, "characters in a note")
    lines = "\n".join(unicodedata.normalize("NFC", text).splitlines())
    return _UNPRINTABLE.sub(" ", lines).strip()


def _not_a_flag(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("this should be a number")
    return value


Name = Annotated[str, AfterValidator(tidy)]
Names = Annotated[tuple[Name, ...], Field(max_length=limits.ITEMS)]
Text = Annotated[str, AfterValidator(prose)]
Count = Annotated[int, Field(ge=0, le=limits.DICE), BeforeValidator(_not_a_flag)]
Power = Literal["E-pack", "own power", "Energy Bank", "crank"]


E_PACK = "E-Pack"


class Item(ByName):
    """Something carried. A file may give just its name."""

    name: Name
    wear: Count = 0  # Gear Bonus lost
    lasting_wear: Count = 0  # how much of that no repair brings back
    place: Literal["carried", "held", "mounted", "stashed", "dropped", "gone"] = "carried"
    power: Power = "E-pack"  # if it is an energy weapon
    fired: Count = 0  # shots since it was loaded or cranked, or 1 for a drained E-pack
    uses: Count | None = None  # uses, bullets or stored EP; None until they are first counted
    improvements: Names = ()
    fragile: bool = False  # it falls apart after one use
    understood: bool = True

    @property
    def drained(self) -> bool:
        """Whether this is a spare E-pack that has no charge left."""
        return self.name == E_PACK and self.fired > 0


class Status(StrEnum):
    """The conditions that a rule names. `data/conditions.toml` has these, and those that only entries name."""

    ACTION_FORGONE = "Action forgone"
    ADDICTED = "Addicted"
    AIMING = "Aiming"
    BACKED_UP = "Backed up"
    CALCULATED = "Calculated"
    CONTROLLED = "Controlled"
    COORDINATED = "Coordinated"
    COVER = "In cover"
    DISORIENTED = "Disoriented"
    DONE_TODAY = "Done today"
    GRAPPLED = "Grappled"
    HIGH = "High"
    IMMUNE = "Immune"
    INFECTED = "Infected"
    LOCKED_DOWN = "Locked down"
    MEMORY_WIPED = "Memory wiped"
    MUDDLED = "Muddled"
    NO_LOCK = "No lock"
    OVERCLOCKED = "Overclocked"
    OVERWATCH = "On overwatch"
    PRONE = "Prone"
    REBOOTING = "Rebooting"
    RECOVERING = "Recovering"
    SHUT_OFF = "Shut off"
    STUMPED = "Stumped"
    SUPERCHARGED = "Supercharged"
    TAG = "Tag"
    TARGETING = "Targeting"
    UNSEEN = "Unseen"


class Condition(Value):
    """A state that a unit is in, such as prone or infected. `data/conditions.toml` says what it does."""

    name: Name
    other: str | None = None  # the id of whoever it concerns: the holder, the target, the planner
    detail: str = ""  # the module, virus, program or task that it concerns
    attribute: Attribute | None = None
    value: int = 0  # a modification, cover's rating, hours to wait, or a level
    count: int = 0  # extra damage, rolls so far, or EP that are owed
    turns: int | None = None  # how many of its own it still has to sit out
    tool: str = ""  # with which a repair failed

    @model_validator(mode="before")
    @classmethod
    def _from_format_1(cls, table: Any) -> Any:
        """Split the tool off the end of the `detail`, where robot files and campaigns of format 1 have it."""
        stumped = isinstance(table, dict) and table.get("name") == Status.STUMPED
        parts = stumped and re.fullmatch(r"(.*?), with the (.*)\.", str(table.get("detail")))
        return table | {"detail": parts[1], "tool": parts[2]} if parts else table


class Unit(Value):
    """What robots and NPCs both store: a name, functions, modules and gear, damage and conditions."""

    name: Name
    functions: Names = ()
    modules: Names = ()  # or mutations
    gear: Annotated[tuple[Item, ...], Field(max_length=limits.ITEMS)] = ()

    damage: dict[Attribute, Count] = {}
    armor_lost: Count = 0
    broken_modules: Names = ()
    conditions: tuple[Condition, ...] = ()
    online: bool = True


class OwnFigures(Value):
    """The figures in which one NPC differs from its stat block."""

    hierarchy: Count | None = None
    attributes: dict[Attribute | LivingAttribute, Count] = {}
    armor: Count | None = None
    programs: dict[Name, Count] = {}  # or skills

    @property
    def figures(self) -> "OwnFigures | None":
        """These four keys alone, or None if they change nothing."""
        own = OwnFigures(**{key: getattr(self, key) for key in OwnFigures.model_fields})
        return None if own == OwnFigures() else own


class Npc(Unit):
    """One of the GM's robots or creatures, or a player's drone. Its figures are its stat block's, or its `own`."""

    stat_block: Name  # none for one that was made from nothing
    own: OwnFigures | None = None
    online: bool = False
    friendly: bool = False  # it is on the players' side
    hidden: bool = False  # the players do not know that it is there
    named: bool = False  # the GM has given it a name, in place of its stat block’s and a number
    owner: str | None = None  # the id of whoever commands it
    tactic: Name = ""  # one of the rulebook's, by which its turns are played
    dents: Count = 0  # damage that has not yet added up to its Resilience
    withered: dict[Attribute, Count] = {}  # points lost for good

    notes: Text = ""
    tags: Names = ()
    picture: Name = ""
    role: Name = ""  # its name in an adventure, by which that finds it again
    left_in: str | None = None  # the key of the place where it stayed behind
    edited: bool = False  # the GM has changed it, if only in its modules or gear
    last_in: str = ""  # the name of the last place where it was with the party
    met: str | None = None  # its id among those whom the players have met
    serial: int = 0  # tells it from the campaign's other NPCs, while its id changes as it hides, leaves and returns

    @property
    def kind(self) -> str:
        """What the players take it for, by which it is drawn, sorted and grouped. A name hides its stat block."""
        return self.name if self.named else self.stat_block

    @property
    def lasting(self) -> bool:
        """Whether the GM has made it someone, so that it is kept when it leaves."""
        return bool(self.named or self.edited or self.own or self.notes or self.tags or self.picture)

    def __str__(self) -> str:
        return self.name
