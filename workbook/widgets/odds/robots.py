"""Filling in a question from a saved robot."""

from typing import NamedTuple

from mechatron import Pool, Sheet
from mechatron.play import Scene, Stage, rolls
from mechatron.play.damage.armor import Protection
from mechatron.rulebook import Range
from mechatron.rulebook.entries import Weapon
from workbook.widgets.odds.question import Question


class Use(NamedTuple):
    """One of a robot's programs, bare or with a weapon."""

    pool: Pool
    weapon: Weapon | None


def uses(scene: Scene, sheet: Sheet) -> dict[str, Use]:
    """Each roll that the robot can make as it is now, by label: its weapons first."""

    def pool(program: str, label: str = "") -> Pool:
        return sheet.pool(program, sheet.weapons.get(label), *rolls.modifications(Stage(scene)[sheet.id], program))

    armed = {
        f"{tool.weapon.program}: {label}": Use(pool(tool.weapon.program, label), tool.weapon)
        for label, tool in sheet.weapons.items()
        if tool.weapon and not tool.broken
    }
    return armed | {program.name: Use(pool(program.name), None) for program in sheet.programs}


def as_roller(asked: Question, sheet: Sheet, use: Use) -> Question:
    asked = asked.but(pool=use.pool, pushes=sheet.pushes, energy=sheet.energy)
    if not use.weapon:
        return asked.but(weapon="")
    asked = with_weapon(asked, use.weapon).but(pool=use.pool)  # the robot's own may be worn
    return asked.but(damage=sheet.weapon_damage(use.weapon))


def as_target(asked: Question, sheet: Sheet) -> Question:
    its = Protection.of(sheet)
    asked = asked.but(cover=its.cover or asked.cover, armor=its.plating, worn=its.worn, padding=its.padding)
    scores = {attribute.value: score for attribute, score in sheet.attributes.items()}
    return asked.but(modules=len(sheet.working_modules), **scores)


def with_weapon(asked: Question, weapon: Weapon) -> Question:
    """With the weapon's Gear Dice and damage, and near enough to use it."""
    distance = asked.range if weapon.range.reaches(asked.range) else weapon.range
    if weapon.ranged and distance is Range.ARMS_LENGTH and weapon.range.reaches(Range.NEAR):
        distance = Range.NEAR  # it was only that close for the last weapon's sake
    pool = Pool(asked.pool.base, asked.pool.program, weapon.bonus)
    return asked.but(weapon=weapon.name, damage=weapon.damage, range=distance, pool=pool)
