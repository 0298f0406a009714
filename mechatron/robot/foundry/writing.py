"""A robot as a Foundry actor."""

import json
from collections.abc import Iterator
from typing import Any

from mechatron.robot.document import document_of
from mechatron.robot.foundry import terms
from mechatron.robot.foundry.markup import html
from mechatron.robot.gear import Belonging
from mechatron.robot.sheet import Sheet
from mechatron.rulebook import Location
from mechatron.rulebook.entries import Entry

Document = dict[str, Any]


def dumps(sheet: Sheet) -> str:
    """Return a robot as the JSON text of a Foundry actor.

    The actor's flags hold the whole robot, so that reading can tell what has been edited in Foundry since.

    >>> from mechatron.robot import Robot
    >>> actor = json.loads(dumps(Sheet(Robot.blank().but(name="Tin"))))
    >>> actor["name"], actor["type"]
    ('Tin', 'robot')
    """
    actor = {
        "name": terms.actor_name(sheet.robot),
        "type": "robot",
        "system": _system(sheet),
        "items": [*_chassis(sheet), *_skills(sheet), *_talents(sheet), *_abilities(sheet), *_gear(sheet)],
        "flags": {terms.FLAG: document_of(sheet.robot)},
    }
    return json.dumps(actor, ensure_ascii=False, indent=2) + "\n"


def left_in_flags(sheet: Sheet) -> list[str]:
    """Return, in words, each thing about this robot that Foundry keeps but does not show."""
    robot, gear = sheet.robot, sheet.robot.gear
    hidden = {
        "which part each module is in": robot.seats,
        "spare modules": robot.spare_modules or any(part.modules for part in robot.spare_parts),
        "what XP has bought": robot.advances,
        "lost armor": robot.armor_lost,
        "conditions": robot.conditions,
        "being offline": not robot.online,
        "being in play": robot.in_play,
        "which items are held or mounted": any(item.place in ("held", "mounted") for item in gear),
        "dropped and lost items": not all(map(terms.listed, gear)),
        "wear on items other than weapons": any(item.wear and item.name not in sheet.rules.weapons for item in gear),
        "lasting wear": any(item.lasting_wear for item in gear),
        "ammunition and uses": any(item.fired or item.uses is not None for item in gear),
        "how weapons are powered": any(item.power != "E-pack" for item in gear),
        "improvements": any(item.improvements for item in gear),
        "which items are fragile": any(item.fragile for item in gear),
        "which items are not understood": not all(item.understood for item in gear),
    }
    return [label for label, has in hidden.items() if has]


def _system(sheet: Sheet) -> Document:
    robot = sheet.robot
    return {
        "creatureType": "robot",
        "role": robot.model or "",
        "specificType": robot.personality,
        "rank": str(sheet.hierarchy),
        "attributes": {
            word: {"value": sheet.scores[attribute], "max": sheet.full_attributes[attribute]}
            for attribute, word in terms.ATTRIBUTES.items()
        },
        "resource_points": {"value": sheet.energy, "max": sheet.energy_cap},
        "armorrating": {"value": sheet.armor},
        "xp": {"value": str(robot.xp)},
        "party": [{"value": terms.party_line(each), "isBuddy": each.buddy} for each in robot.relationships],
        "hate": robot.hate,
        "protect": robot.protect,
        "dream": robot.dream,
        "appearance": {"value": html(robot.appearance)},
        "description": "",
        "notes": html(robot.notes),
    }


def _chassis(sheet: Sheet) -> Iterator[Document]:
    robot = sheet.robot
    fitted = [(name, at) for at in Location if (name := robot.chassis.at(at))]
    for name, fitted_at in [*fitted, *((spare.name, None) for spare in robot.spare_parts)]:
        part = sheet.rules.any_part.get(name)
        figures = terms.part_figures(part) if part else {}
        location = fitted_at or (part.location if part else "")
        yield _item(name, "chassis", location=location, **figures, equipped=bool(fitted_at), stashed=not fitted_at)


def _skills(sheet: Sheet) -> Iterator[Document]:
    """Yield a robot's programs as items, the basic ones even at level 0, since Foundry rolls from the item."""
    for name, program in sheet.rules.programs.items():
        if sheet.level(name) or not program.special:
            yield _item(
                name,
                "skill",
                skillKey=terms.skill_key(name),
                value=sheet.level(name),
                attribute=terms.ATTRIBUTES[program.attribute],
                creatureType="mutant" if name in terms.SHARED_WITH_MUTANTS else "robot",
            )


def _talents(sheet: Sheet) -> Iterator[Document]:
    for name in sheet.robot.functions:
        function = sheet.rules.functions.get(name)
        yield _item(
            name, "talent", effect=_about(function), roleType="general" if function and function.general else "role"
        )


def _abilities(sheet: Sheet) -> Iterator[Document]:
    for name in sheet.robot.modules:
        yield _item(
            name, "ability", effect=_about(sheet.rules.modules.get(name)), broken=name in sheet.robot.broken_modules
        )


def _gear(sheet: Sheet) -> Iterator[Document]:
    things = {thing.slot: thing for thing in sheet.belongings.values()}
    for slot, item in enumerate(sheet.robot.gear):
        if terms.listed(item):
            kind, figures = _gear_figures(things[slot]) if slot in things else ("gear", {})
            entry = _item(item.name, kind, **figures, quantity=1, stashed=item.place == "stashed")
            yield {"_id": terms.gear_id(slot)} | entry


def _gear_figures(thing: Belonging) -> tuple[str, Document]:
    weight = {"weight": terms.WEIGHTS[thing.weight]}
    if not (tool := thing.as_weapon) or not (weapon := tool.weapon):
        return "artifact" if thing.entry.artifact else "gear", weight
    return "weapon", weight | {
        "bonus": {"value": tool.bonus, "max": terms.max_bonus(thing)},
        "damage": weapon.damage,
        "category": "ranged" if weapon.ranged else "melee",
        "range": terms.RANGES[weapon.range],
    }


def _item(name: str, kind: str, **system: object) -> Document:
    return {"name": name, "type": kind, "system": system}


def _about(entry: Entry | None) -> str:
    return html(entry.about) if entry else ""
