"""Where one entry of the rulebook names another."""

from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING, TypeAlias

from mechatron.rulebook import effects, entries, uses
from mechatron.rulebook.house.rules import Keys
from mechatron.rulebook.terms import Nature

if TYPE_CHECKING:
    from mechatron.rulebook.book import Rulebook

Mention: TypeAlias = tuple[Keys, Collection[str], Collection[str]]
BARS = ("actions", "maneuvers", "movement", "exertion", "everything")


def mentions(rules: "Rulebook") -> Iterator[Mention]:
    """Each key that names other entries: the key, the names, and the catalogue that must have them."""
    for file, table in rules:
        for name, entry in table.items() if isinstance(table, dict) else ():
            yield from _of_entry(rules, (file, name), entry)
    yield from _of_the_zone(rules)
    yield ("prices", "goods"), rules.prices.goods, rules.gear
    for dev, programs in rules.collective.programs.items():
        yield ("collective", "programs", dev), programs, rules.programs


def _of_the_zone(rules: "Rulebook") -> Iterator[Mention]:
    for name, threat in rules.zone.threats.items():
        yield (
            ("zone", "threats", name),
            [*threat.npcs, *([threat.pack.stat_block] if threat.pack else [])],
            rules.stat_blocks,
        )
        yield ("zone", "threats", name), threat.pack.one_of if threat.pack else (), rules.weapons
        yield ("zone", "threats", name), [threat.phenomenon] if threat.phenomenon else [], rules.phenomena
    for name, followers in rules.battle.leaders.items():
        yield ("battle", "leaders", name), [name, followers.stat_block], rules.stat_blocks
    for name, project in rules.settlement.projects.items():
        yield ("settlement", "projects", name, "programs"), project.programs, rules.programs


def _of_entry(rules: "Rulebook", at: Keys, entry: entries.Entry) -> Iterator[Mention]:
    if isinstance(entry, entries.Capability):
        yield from _of_capability(rules, at, entry)
    match entry:
        case entries.Model():
            yield (*at, "special_program"), [entry.special_program], rules.programs
            yield (*at, "functions"), entry.functions, rules.functions
            yield (*at, "gear"), [item for choice in entry.gear for item in choice], rules.gear
        case entries.Weapon(condition=str(condition)):
            yield (*at, "condition"), [condition], rules.conditions
        case entries.ConditionRule():
            yield (*at, "bars"), entry.bars, [*BARS, *rules.programs]
            for key, test in ("escape", entry.escape), ("before_acting", entry.before_acting):
                yield (*at, key), test.programs if test else (), rules.programs
        case entries.StatBlock():
            skills = [program.skill for program in rules.programs.values() if program.skill]
            yield (*at, "programs"), entry.programs, rules.programs if entry.nature is Nature.ROBOT else skills
            yield (*at, "functions"), entry.functions, rules.functions
            yield (*at, "modules"), entry.modules, rules.modules
            yield (*at, "mutations"), entry.mutations, rules.mutations
            yield (*at, "gear"), [item.name for item in entry.gear], rules.gear
            for name, weapon in entry.weapons.items():
                yield from _of_entry(rules, (*at, "weapons", name), weapon)


def _of_capability(rules: "Rulebook", at: Keys, entry: entries.Capability) -> Iterator[Mention]:
    for effect in entry.effects:
        if isinstance(effect, effects.Modifies | effects.Aids):
            yield (*at, "effects"), [effect.program], rules.programs
        elif isinstance(effect, effects.Equips):
            yield (*at, "effects"), effect.programs, rules.programs
    key = (*at, "uses")
    for use in entry.uses:
        yield key, use.programs if isinstance(use, uses.Enhances) else use.roll + use.resisted_by, rules.programs
        match use:
            case uses.Affects(condition=str(condition)):
                yield key, [condition], rules.conditions
            case uses.Charges():
                yield key, use.worked_with, rules.programs
            case uses.Deploys():
                yield key, [use.stat_block], rules.stat_blocks
