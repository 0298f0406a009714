"""The shape of each catalogue in `data/`: the files that list things by name."""

from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import BeforeValidator, Field, NonNegativeInt, PositiveInt, model_validator

from mechatron.rulebook.effects import AnyEffect
from mechatron.rulebook.terms import Attribute, Cause, Event, LivingAttribute, Location, Nature, Range, Weight
from mechatron.rulebook.uses import AnyUse
from mechatron.rulebook.values import (
    ByName,
    ConditionName,
    Figures,
    FunctionName,
    GearName,
    ModuleName,
    MutationName,
    ProgramName,
    Value,
)


class Entry(Value):
    """A named row of a catalogue, with a one-line description."""

    name: str
    about: str


def _named(rows: Any) -> Any:
    if not isinstance(rows, dict):
        return rows
    return {name: {"name": name} | row if isinstance(row, dict) else row for name, row in rows.items()}


Row = TypeVar("Row", bound=Entry)
Catalogue = Annotated[dict[str, Row], BeforeValidator(_named)]


class Capability(Entry):
    """An entry that has effects or uses. Modules and mutations have no other keys."""

    effects: tuple[AnyEffect, ...] = ()
    uses: tuple[AnyUse, ...] = ()


class Part(Entry, Figures):
    """A head, torso or undercarriage for a robot's chassis."""

    location: Location
    shape: str
    attributes: Annotated[dict[Attribute, NonNegativeInt], Field(min_length=len(Attribute))]
    module_slots: NonNegativeInt
    armor: NonNegativeInt
    scrap: bool = False  # there is one for every robot that wants it


class Model(Entry, Figures):
    """A model that a player's robot can be, with what a new one starts with."""

    paint: Annotated[str, Field(pattern="^#[0-9a-fA-F]{6}$")]
    hierarchy: NonNegativeInt
    special_program: ProgramName
    functions: tuple[FunctionName, ...]
    gear: tuple[Annotated[tuple[GearName, ...], Field(min_length=1)], ...]
    serial_number: bool = True


class Stunt(Value):
    """Something that an extra success with a program can buy."""

    name: str
    kind: Literal["told", "friend", "throw"] = (
        "told"  # the GM tells what comes of it; it spares a friend; it does damage
    )
    repeats: bool = False


class Program(Capability):
    """A basic or special program, with the attribute that it is rolled with."""

    attribute: Attribute
    special: bool = False
    skill: str | None = None  # what the living have in its place
    success: str
    failure: str
    stunts: tuple[Stunt, ...] = ()


class Function(Capability):
    """A secondary function."""

    general: bool = False


class Gear(Capability, Figures):
    """An item that can be carried."""

    weight: Weight = Weight.NORMAL
    pincers: NonNegativeInt = 1
    armor: NonNegativeInt = 0  # if worn
    use_dice: NonNegativeInt = 0  # for how many uses or bullets it comes with
    artifact: bool = False
    electronic: bool = False
    technology: NonNegativeInt | None = None  # the DEV that a settlement needs to understand it
    manufactured: bool = False


class Weapon(Gear):
    """A weapon, whether it is carried or is part of a body."""

    program: Literal["Assault", "Shoot", "Clean"]
    bonus: NonNegativeInt
    damage: NonNegativeInt
    range: Range
    always_at_hand: bool = False
    unarmed: bool = False
    energy: bool = False
    ammunition: Literal["bullets", "arrows"] | None = None
    shots: PositiveInt | None = None  # before it must be reloaded
    full_auto: bool = False
    blast_power: NonNegativeInt = 0
    causes: tuple[Cause, ...] = ()
    ignores_armor: bool = False
    pierces: NonNegativeInt = 0
    only_damages: Attribute | None = None  # and passes worn armor
    condition: ConditionName | None = None  # that a hit leaves
    attaches: bool = False  # and so is used up by a hit
    only_against: Literal["robot", "swarm", "unaware"] | None = None
    charge_from: Range | None = None
    decides: str = ""  # what a hit leaves for the GM to judge

    @property
    def ranged(self) -> bool:
        return self.program != "Assault"


class Improvement(Entry, Figures):
    """A stunt of Manufacture or Recycle, which stays with the item."""

    fits: Literal["any", "tool", "weapon", "ranged weapon", "energy weapon", "firearm", "explosive"] = "any"
    repeats: bool = False
    durable: bool = False
    crank: bool = False
    lighter: bool = False
    bonus: NonNegativeInt = 0
    damage: NonNegativeInt = 0
    bands: NonNegativeInt = 0
    shots: NonNegativeInt = 0
    blast_power: NonNegativeInt = 0
    mounting: NonNegativeInt = 0


class Test(Value):
    """A roll that a condition calls for, made with the best of these programs."""

    programs: Annotated[tuple[ProgramName, ...], Field(min_length=1)]
    by: int = 0


class Escape(Test):
    """The roll that ends a condition."""

    opposed: bool = False  # by whoever holds it
    others_may: bool = False
    tries: PositiveInt | None = None  # before the victim is lost
    needs: PositiveInt = 1  # successful rolls


class ConditionRule(Capability, Figures):
    """What a condition does to whoever is in it, and what ends it."""

    bars: tuple[str, ...] = ()  # "actions", "maneuvers", "movement", "exertion", "everything", or a program
    ends: tuple[Event, ...] = ()
    escape: Escape | None = None
    before_acting: Test | None = None
    modifies: bool = False  # its value modifies rolls
    held: bool = False  # it ends when whoever caused it is gone
    damage: NonNegativeInt = 0  # each turn
    base_dice: NonNegativeInt = 0  # of damage each turn
    causes: tuple[Cause, ...] = ()
    upkeep: NonNegativeInt = 0  # EP each turn
    quiet: bool = False  # bookkeeping, kept off the unit's card
    imposed: bool = False  # the GM may simply put a unit in it


class Phenomenon(Capability, Figures):
    """A hazard of the Zone that is not a creature."""

    analyze: int


class Virus(Entry, Figures):
    """A kind of machine fever."""

    virulence: PositiveInt
    hours: PositiveInt  # between its attacks


class Carried(ByName):
    """An item in a stat block. A file may give just its name."""

    name: GearName
    mounted: bool = False
    uses: NonNegativeInt | None = None


class Salvage(Value):
    """The figures of one part of a stat block's chassis."""

    attributes: dict[Attribute, NonNegativeInt] = {}
    module_slots: NonNegativeInt = 0
    armor: NonNegativeInt = 0


class StatBlock(Capability, Figures):
    """The figures of a kind of NPC: a robot, a drone or a living creature."""

    group: str = "Homebrew"
    nature: Nature = Nature.ROBOT
    attributes: Annotated[dict[Attribute | LivingAttribute, NonNegativeInt], Field(min_length=1)]
    armor: NonNegativeInt = 0
    hierarchy: NonNegativeInt | None = None
    self_aware: bool = False  # as is any robot with a level in Question
    offline: bool = False  # it is a robot with a Network that is not connected to the Collective's
    resilience: PositiveInt = 1
    pushes: bool = True  # but a monster never does
    analyze: int | None = None
    programs: dict[ProgramName, NonNegativeInt] = {}  # or skills
    functions: tuple[FunctionName, ...] = ()
    modules: tuple[ModuleName, ...] = ()
    mutations: tuple[MutationName, ...] = ()
    random_functions: NonNegativeInt = 0
    random_mutations: NonNegativeInt = 0
    gear: tuple[Carried, ...] = ()
    weapons: Catalogue[Weapon] = {}  # its own, which are part of its body
    also: str = ""  # what else it has, that no rule reads
    parts: dict[Location, Salvage] = {}
    salvageable: bool = False

    @model_validator(mode="after")
    def _attributes_suit_its_nature(self) -> Self:
        kind = Attribute if self.nature is Nature.ROBOT else LivingAttribute
        if not all(isinstance(attribute, kind) for attribute in self.attributes):
            raise ValueError(f"the attributes of a {self.nature} are {', '.join(kind)}")
        return self

    @property
    def networked(self) -> bool:
        """Whether it is online while it is in the Collective."""
        return Attribute.NETWORK in self.attributes and not self.offline

    @property
    def salvage(self) -> list[Part]:
        """The parts that a player's robot can take from its wreck."""
        return [
            Part(
                name=f"{self.name} {location}",
                about=f"Salvaged from {self.name}.",
                standing=self.standing_of("parts"),
                location=location,
                shape="",
                attributes=dict.fromkeys(Attribute, 0) | part.attributes,
                module_slots=part.module_slots,
                armor=part.armor,
            )
            for location, part in self.parts.items()
            if self.salvageable
        ]

    @property
    def words(self) -> dict[Attribute, Attribute | LivingAttribute]:
        """Its own name for each attribute that it has, such as Strength for Servos."""
        own = {word if isinstance(word, Attribute) else word.counterpart: word for word in self.attributes}
        return {attribute: own[attribute] for attribute in Attribute if attribute in own}


class Conduct(Value):
    """How a unit goes about its turn when nobody chooses for it: whom it goes for, and how it moves."""

    target: Literal["weakest", "strongest", "nearest", "random"] = "weakest"  # of the enemies in reach
    spreads: bool = False  # before that, one at Arm's Length, and then one that the fewest of its friends have gone for
    remembers: bool = False  # it keeps to the last one, unless only others are in reach
    closes_in: bool = True  # when no weapon reaches
    charges: bool = False  # only a close combat weapon counts as reaching
    takes_cover: bool = False  # with a maneuver that is left over
    aims: bool = False  # the same
    flees: Literal["never", "when hurt", "at once"] = "never"


class Tactic(Entry, Conduct):
    """A way to fight that the GM can give to an NPC."""
