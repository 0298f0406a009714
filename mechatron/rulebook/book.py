"""Loading `data/` into a `Rulebook`. Each field is the file of that name."""

import tomllib
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Self

from pydantic import Field, ValidationError

from mechatron.refusal import Refusal
from mechatron.rulebook import entries, outside, tables
from mechatron.rulebook.battle import BattleRules
from mechatron.rulebook.effects import adjusted
from mechatron.rulebook.entries import Catalogue
from mechatron.rulebook.house.rules import HouseRules
from mechatron.rulebook.mentions import mentions
from mechatron.rulebook.terms import Attribute, Standing
from mechatron.rulebook.values import Mistake, Value, dotted, first_fault

_PACKAGE = Path(__file__).parent.parent
# A wheel carries data/ inside the package; a checkout keeps it beside.
DATA = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parent / "data"


class Rulebook(Value):
    """Every table and figure of the game, under a campaign's house rules if it has any."""

    parts: Catalogue[entries.Part]
    models: Catalogue[entries.Model]
    programs: Catalogue[entries.Program]
    functions: Catalogue[entries.Function]
    modules: Catalogue[entries.Capability]
    mutations: Catalogue[entries.Capability]
    weapons: Catalogue[entries.Weapon]
    items: Catalogue[entries.Gear]
    improvements: Catalogue[entries.Improvement]
    conditions: Catalogue[entries.ConditionRule]
    viruses: Catalogue[entries.Virus]
    phenomena: Catalogue[entries.Phenomenon]
    bestiary: Catalogue[entries.StatBlock]
    npcs: Catalogue[entries.StatBlock]  # the campaign's, which are spoilers
    tactics: Catalogue[entries.Tactic]
    creation: tables.CreationRules
    development: tables.DevelopmentRules
    prices: tables.Prices
    sheet: tables.SheetRules
    rolls: tables.RollRules
    pushing: tables.PushingRules
    printed_odds: tables.PrintedOdds
    conflict: tables.ConflictRules
    logic: tables.LogicRules
    special: tables.SpecialRules
    energy: tables.EnergyRules
    hazards: tables.HazardRules
    collective: tables.CollectiveRules
    story: tables.StoryTables  # which are spoilers too
    options: tables.Options
    zone: outside.ZoneRules
    battle: BattleRules
    settlement: outside.SettlementRules

    house_rules: HouseRules = Field(default=HouseRules(), exclude=True)  # that it was made with; not a file
    salvaged: dict[str, entries.Part] = Field(default={}, exclude=True)  # from stat blocks that a player's lacks

    @cached_property
    def gear(self) -> dict[str, entries.Gear]:
        """Every weapon and item that a robot can carry, by name."""
        return {name: weapon for name, weapon in self.weapons.items() if not weapon.always_at_hand} | self.items

    @cached_property
    def stat_blocks(self) -> dict[str, entries.StatBlock]:
        return self.bestiary | self.npcs

    @cached_property
    def blank_block(self) -> entries.StatBlock:
        """The stat block of an NPC that is made from nothing."""
        attributes = dict.fromkeys(Attribute, self.sheet.blank_attribute)
        return entries.StatBlock(name="NPC", about="", standing=Standing.ASSUMED, attributes=attributes)

    @cached_property
    def any_part(self) -> dict[str, entries.Part]:
        """The parts that a new robot can have, and those that can be salvaged in play."""
        from_wrecks = {part.name: part for block in self.stat_blocks.values() for part in block.salvage}
        return self.salvaged | from_wrecks | self.parts

    def as_homebrew(self, block: entries.StatBlock) -> entries.StatBlock:
        """Return a stat block to copy. The book's totals count its functions, which a homebrew's own figures do not."""
        listed = block.functions if block.name in book().stat_blocks else ()
        effects = [effect for name in listed for effect in self.functions[name].effects]
        rank = block.hierarchy and max(0, block.hierarchy - adjusted("hierarchy", 0, effects))
        return block.but(armor=max(0, block.armor - adjusted("armor", 0, effects)), hierarchy=rank)

    def but(self, **changes: object) -> Self:
        """Return a copy with these changes, and without the properties that were cached from the old tables."""
        copy = super().but(**changes)
        for key in copy.__dict__.keys() - type(self).model_fields:
            del copy.__dict__[key]
        return copy

    def __hash__(self) -> int:
        """Hash the house rules alone, since dicts have no hash. This lets a rulebook be a key of `lru_cache`."""
        return hash(self.house_rules.figures)

    def __repr__(self) -> str:
        return "<Rulebook>"


@cache
def book() -> Rulebook:
    """Return the rulebook as the package ships it, without house rules.

    >>> book().models["Security Robot"].hierarchy
    4
    >>> book().hazards.standing_of("fall_from").label
    'Assumed'
    """
    return load(DATA)


def load(folder: Path) -> Rulebook:
    """Read a folder of data files and return its rulebook. A mistake is refused with its file and key."""
    files = {name: read(name, folder) for name, field in Rulebook.model_fields.items() if not field.exclude}
    try:
        return checked(files)
    except Mistake as mistake:
        raise Refusal(f"{mistake.keys[0]}.toml: {dotted(mistake.keys[1:])}: {mistake.fault}") from mistake


def read(name: str, folder: Path = DATA) -> dict[str, Any]:
    """Return the tables of one data file, given its name without `.toml`."""
    try:
        return tomllib.loads((folder / f"{name}.toml").read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise Refusal(f"{name}.toml: {error}") from error


def checked(files: dict[str, Any]) -> Rulebook:
    """Return the rulebook that these files' tables make, or raise a `Mistake` at the first bad key or name."""
    try:
        rules = Rulebook.model_validate(files)
    except ValidationError as error:
        raise Mistake(*first_fault(error)) from error
    for keys, names, known in mentions(rules):
        for name in names:
            if name not in known:
                raise Mistake(keys, f"“{name}” is not in the rulebook")
    return rules
