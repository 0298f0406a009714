"""The shape of each file in `data/` that holds the figures of a rule."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, ConfigDict, Field, NonNegativeFloat, NonNegativeInt, PositiveInt, field_validator

from mechatron.rulebook.entries import Catalogue, Entry
from mechatron.rulebook.terms import Attribute, Cause, Dev, Range, Weight
from mechatron.rulebook.values import Figures, GearName, ProgramName, Value


class CreationRules(Figures):
    """The figures for creating a robot."""

    program_points: NonNegativeInt
    highest_program_level: PositiveInt
    lowest_special_level: NonNegativeInt
    functions: NonNegativeInt
    serial_letters: PositiveInt
    serial_digits: PositiveInt


class DevelopmentRules(Figures):
    """The figures for earning and spending XP."""

    xp_per_question: NonNegativeInt
    xp_cost: PositiveInt
    highest_level: PositiveInt
    function_energy: NonNegativeInt
    questions: tuple[str, ...]


class Prices(Figures):
    """What goods and services cost, in EP."""

    module: NonNegativeInt
    part: NonNegativeInt
    scrap_part: NonNegativeInt
    selling_percent: NonNegativeInt
    attribute_repair: NonNegativeInt
    module_repair: NonNegativeInt
    virulence_per_ep: PositiveInt
    goods: dict[GearName, NonNegativeInt]
    treats: dict[str, NonNegativeInt]


class AmmunitionLoad(Figures):
    """The most bullets or arrows that still count as an item of each weight."""

    tiny: NonNegativeInt
    light: NonNegativeInt
    normal: NonNegativeInt

    def weight(self, count: int) -> Weight:
        most = {Weight.TINY: self.tiny, Weight.LIGHT: self.light, Weight.NORMAL: self.normal}
        return next((weight for weight in most if count <= most[weight]), Weight.HEAVY)


class SheetRules(Figures):
    """The usual figures on a robot's sheet, before any effect changes them."""

    energy_cap: NonNegativeInt
    carry_multiplier: NonNegativeInt
    initiative_dice: PositiveInt
    pushes: NonNegativeInt
    pincers: NonNegativeInt
    overload_damage: NonNegativeInt
    blank_attribute: PositiveInt
    load: dict[Weight, NonNegativeFloat]
    ammunition_load: AmmunitionLoad


class RollRules(Figures):
    """The modifications for help and difficulty, and the figures of repairs."""

    help_bonus: NonNegativeInt
    most_helpers: NonNegativeInt
    group_bonus: NonNegativeInt
    repair_energy: NonNegativeInt
    electronics_modification: int
    difficulty: dict[str, int]


class Options(Figures):
    """The rulings that a campaign may turn the other way."""

    surprise_lasts: bool
    installing_needs_a_roll: bool
    functions_bound_by_model: bool


class PushingRules(Figures):
    """What each bane costs in a pushed roll."""

    energy_per_bane: PositiveInt
    damage_per_bane: PositiveInt
    wear_per_bane: NonNegativeInt


class PrintedOdds(Figures):
    """The chance of a success in percent, for one die, two dice and so on."""

    unpushed: Annotated[tuple[NonNegativeInt, ...], Field(min_length=1)]
    pushed: Annotated[tuple[NonNegativeInt, ...], Field(min_length=1)]


class RangeModifications(Figures):
    """A modification to a roll for each range band."""

    arms_length: int
    near: int
    short: int
    long: int
    distant: int

    def at(self, distance: Range) -> int:
        modification: int = getattr(self, distance.name.lower())
        return modification


System = Attribute | Literal["module", "module or weapon"]
OneForEachFace = tuple[System, System, System, System, System, System]


class DamageRoll(Figures):
    """The system that each face of a D6 hits, for a robot and for a drone."""

    robot: OneForEachFace
    drone: OneForEachFace

    @field_validator("robot")
    @classmethod
    def _reaches_every_attribute(cls, table: OneForEachFace) -> OneForEachFace:
        if not set(Attribute) <= set(table):
            raise ValueError("every attribute needs a face, or damage could be rerolled for ever")
        return table


class ConflictRules(Figures):
    """The figures of turns, attacks, cover and damage."""

    maneuvers: PositiveInt
    long_step_maneuvers: PositiveInt
    surprise_bonus: int
    ambush_bonus: int
    sneak_stunt: int
    aim_bonus: int
    aim_bonus_in_cover: int
    grapple_bonus: int
    disarm_initiative: NonNegativeInt
    damage_stunt: NonNegativeInt
    initiative_stunt: NonNegativeInt
    blocked_per_success: NonNegativeInt
    armor_wear_per_bane: NonNegativeInt
    hand_over_range: Range
    hurl_range: Range
    swarms_harmed_by: tuple[Cause, ...]
    range_modification: RangeModifications
    sneak_modification: RangeModifications
    flee_modification: RangeModifications
    cover: dict[str, NonNegativeInt]
    damage_roll: DamageRoll


class LogicRules(Figures):
    """The figures of logic conflicts."""

    usual_hierarchy: NonNegativeInt
    hierarchy_step: NonNegativeInt
    factor: NonNegativeInt
    speaking_range: Range
    stunt_damage: NonNegativeInt
    stunt_trauma: NonNegativeInt
    factors_for: tuple[str, ...]
    factors_against: tuple[str, ...]


def _number_or_range(figure: object) -> object:
    if type(figure) is not int and figure not in list(Range):
        raise ValueError(f"this should be a whole number or one of {', '.join(Range)}")
    return figure


class SpecialRules(Figures):
    """The figures of the special programs.

    The file may add any whole number or range, which a rule reads with `number` or `distance`. A house rule cannot
    make such a number negative unless the file does. Declare a figure here only to give it other bounds.
    """

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, Annotated[int | Range, BeforeValidator(_number_or_range)]]

    target_bonus: int
    target_exposure: int
    target_stunt_bonus: NonNegativeInt
    target_stunt_initiative: NonNegativeInt
    target_stunt_damage: NonNegativeInt
    clean_area: PositiveInt
    coordinate_team: PositiveInt
    coordinate_bonus: NonNegativeInt
    coordinate_failure: int
    calculate_range: Range
    calculate_stunt: NonNegativeInt
    scrap_energy: NonNegativeInt
    overclock_bonus: NonNegativeInt
    overclock_damage: NonNegativeInt
    improved_range: Range
    recycled_bonus: NonNegativeInt
    recycled_damage: NonNegativeInt
    trade_energy: NonNegativeInt
    protect_range: Range
    protect_per_success: NonNegativeInt

    def number(self, key: str) -> int:
        """Return the whole number that the file has under this key."""
        return int(getattr(self, key))

    def distance(self, key: str) -> Range:
        """Return the range that the file has under this key."""
        return Range(getattr(self, key))


Overheating = Literal["Fatal Error", "Glitch", "Crossed Wires", "Bluescreen", "Memory Wipe", "Power Surge"]
Misfire = Literal["Amok", "Backfire", "Drain", "Lockdown", "Changed looks", "Supercharge"]


class EnergyRules(Figures):
    """The figures for gaining and spending EP, with the tables for overheating and misfire."""

    daily_drain: NonNegativeInt
    sunlight: NonNegativeInt
    shot: NonNegativeInt
    cable_range: Range
    dice_per_ep: NonNegativeInt
    saved: NonNegativeInt
    controlled_module: NonNegativeInt
    glitch_multiplier: PositiveInt
    surge_multiplier: PositiveInt
    overheating: tuple[Overheating, Overheating, Overheating, Overheating, Overheating, Overheating]
    misfire: tuple[Misfire, Misfire, Misfire, Misfire, Misfire, Misfire]

    @field_validator("overheating")
    @classmethod
    def _has_a_result_that_always_applies(cls, table: tuple[str, ...]) -> tuple[str, ...]:
        if set(table) <= {"Crossed Wires", "Power Surge"}:
            raise ValueError("Crossed Wires and Power Surge alone could be rerolled for ever")
        return table


class HazardRules(Figures):
    """The figures of darkness, falls, explosions, viruses and trauma."""

    darkness_damage: NonNegativeInt
    darkness_reach: Range
    fall_from: PositiveInt
    fall_subtraction: NonNegativeInt
    damage_per_success: NonNegativeInt
    blast_point_blank: NonNegativeInt
    blast_reaches_short: PositiveInt
    blast_short_reduction: NonNegativeInt
    shrapnel_damage: PositiveInt
    virus_damage: NonNegativeInt
    recovery_dice: PositiveInt


class Band(Figures):
    """A row of the online table."""

    lowest: NonNegativeInt
    ration: NonNegativeInt
    modification: int


class CollectiveRules(Figures):
    """The figures of the Collective's Development Levels, with the online table."""

    starting_level: NonNegativeInt
    decay_dice: PositiveInt
    work_order_dice: PositiveInt
    online: tuple[Band, ...]
    programs: dict[Dev, tuple[ProgramName, ...]]

    @field_validator("online")
    @classmethod
    def _covers_every_level(cls, bands: tuple[Band, ...]) -> tuple[Band, ...]:
        if not any(band.lowest == 0 for band in bands):
            raise ValueError("one band must start at 0")
        return tuple(sorted(bands, key=lambda band: -band.lowest))

    def band(self, level: int) -> Band:
        """Return the row of the online table for a Development Level."""
        return next(band for band in self.online if level >= band.lowest)

    def benefit(self, dev: Dev, level: int) -> int:
        """Return what a DEV gives at this level: the modification to its programs, or else the ration."""
        return self.band(level).modification if dev in self.programs else self.band(level).ration


class PrintedWorkOrder(Entry):
    """A work order of the book's campaign, with the DEV that it affects."""

    dev: Dev


class KeyEvent(Entry, Figures):
    """A key event of the book's campaign, with what it costs the DEVs."""

    after_work_orders: NonNegativeInt = 0  # that the book advises playing first
    optional: bool = False  # the later events do not wait for it
    drop_dice: NonNegativeInt = 0
    decay_dice: NonNegativeInt = 0


class StoryTables(Value):
    """The work orders and key events of the book's campaign."""

    work_orders: Catalogue[PrintedWorkOrder]
    key_events: Catalogue[KeyEvent]
