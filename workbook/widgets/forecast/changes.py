"""The changes that Compare offers for one member of a side."""

from collections.abc import Iterator
from typing import NamedTuple

from mechatron.forecast import Encounter, Side, Tactics
from mechatron.forecast.arena import sheet_of
from workbook.widgets.forecast.wording import TACTICS


class Change(NamedTuple):
    group: str
    label: str
    side: Side  # with the change made


def changes(encounter: Encounter, index: int, member: int) -> dict[str, Change]:
    """Return the changes for one member of a side, by keys that stay the same while the line-up does."""
    return {f"{change.group}/{change.label}": change for change in _changes(encounter, encounter.sides[index], member)}


def _changes(encounter: Encounter, side: Side, member: int) -> Iterator[Change]:
    rules, sheet = encounter.scene.rules, sheet_of(encounter.scene, side.members[member])
    own = [*sheet.unit.modules, *(thing.item.name for thing in sheet.belongings.values() if thing.as_weapon)]
    for name in own:
        yield Change("What it has", f"Without the {name}", side.refitted(member, name))
    weapons = [name for name in rules.weapons if name in rules.gear]
    for group, names in ("Weapons", weapons), ("Mutations" if sheet.living else "Modules", sheet.module_catalogue):
        yield from (Change(group, f"With the {name}", side.refitted(member, name)) for name in names if name not in own)
    for name, setting in TACTICS.items():
        for value, words in setting.options.items():
            if (tactics := Tactics.model_validate(dict(side.tactics) | {name: value})) != side.tactics:
                yield Change("Its side’s tactics", f"{setting.label}: {words}", side.but(tactics=tactics))
