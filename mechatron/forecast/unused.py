"""What a combatant has that could matter in a fight, but that its tactics never use. A forecast says so."""

from collections.abc import Iterator

from mechatron.play.conflict import arsenal
from mechatron.play.conflict.tactics import Tactics
from mechatron.play.energy.activation import abilities
from mechatron.robot import Sheet
from mechatron.rulebook import Trait
from mechatron.rulebook.effects import Grants, Pins
from mechatron.rulebook.uses import Affects, Charges, Deliberate, Enhances, Intoxicates, Judged, Stores, Use

_LIGHT = Grants(kind="grants", trait=Trait.NIGHT_VISION)
_PEACEFUL = ("Clean", "Manipulate", "Manufacture", "Recycle")  # the special programs that would not sway a fight


def unused(sheet: Sheet, tactics: Tactics, *, dark: bool = False) -> list[str]:
    """Return the names of what a unit has that could sway a fight, but that these tactics never use."""
    found = list(abilities(sheet, Use))
    taken = {used.source for used in found if _is_used(used.use, tactics)}
    names = [used.source for used in found if used.source not in taken and _could_matter(sheet, used.use, dark)]
    names += [name for name, _ in sheet.effects(Pins)]
    names += [p.name for p in sheet.programs if p.special and p.name not in (*_PEACEFUL, *tactics.programs)]
    return list(dict.fromkeys([*names, *_weapons(sheet)]))


def _is_used(use: Use, tactics: Tactics) -> bool:
    if isinstance(use, Deliberate):
        return tactics.modules == "freely" and arsenal.is_an_attack(use)
    return use.kind in tactics.moments


def _could_matter(sheet: Sheet, use: Use, dark: bool) -> bool:
    if isinstance(use, Enhances):
        return not use.programs or any(t.weapon and t.weapon.program in use.programs for t in sheet.weapons.values())
    if isinstance(use, Affects) and use.condition and not use.damage:
        only_lights = sheet.rules.conditions[use.condition].effects == (_LIGHT,)
        return dark or not only_lights
    return (
        isinstance(use, Deliberate)
        and use.takes != "hours"
        and not isinstance(use, Judged | Charges | Stores | Intoxicates)
    )


def _weapons(sheet: Sheet) -> Iterator[str]:
    for weapon in (tool.weapon for tool in sheet.weapons.values() if tool.weapon):
        if not sheet.weapon_damage(weapon) or weapon.only_against == "unaware":
            yield weapon.name
        elif weapon.full_auto:
            yield f"full auto with the {weapon.name}"
