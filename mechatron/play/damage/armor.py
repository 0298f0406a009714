"""Cover and armor, and their wear."""

from dataclasses import dataclass
from functools import lru_cache
from operator import attrgetter
from typing import TYPE_CHECKING, Self

from mechatron.dice import Kind, Note, Pool, Procedure, Source
from mechatron.dice.procedure import throw
from mechatron.play.stage import Actor
from mechatron.robot import Sheet
from mechatron.robot.gear import Belonging
from mechatron.robot.unit import Status
from mechatron.rulebook import Cause

if TYPE_CHECKING:
    from mechatron.play.damage.harm import Harm


@dataclass(frozen=True)
class Protection:
    """The ratings of all that stands between a unit and damage. Its own `plating` and `worn` armor never add up."""

    cover: int = 0
    plating: int = 0
    worn: int = 0
    padding: int = 0  # against blows and falls alone

    @classmethod
    def of(cls, sheet: Sheet) -> Self:
        """Return the protection that a unit has now."""
        cover, worn = sheet.condition(Status.COVER), _best_worn(sheet)
        return cls(cover.value if cover else 0, sheet.armor, worn.armor if worn else 0, sheet.figure("padding"))

    def cover_against(self, harm: "Harm") -> int:
        """Return the Gear Dice that cover gives, which are none unless the harm is from a ranged attack."""
        return self.cover if Cause.RANGED in harm.causes else 0

    def relies_on_worn(self, harm: "Harm") -> bool:
        """Return whether worn armor is rolled in place of the plating. It is no use against a stun weapon."""
        return self.worn > self.plating and not harm.only

    def armor_against(self, harm: "Harm", worn: str = "Worn armor") -> Pool:
        """Return the Gear Dice that armor gives against this harm. `worn` is the label for worn armor."""
        if harm.ignores_armor:
            return Pool()
        label, rating = (worn, self.worn) if self.relies_on_worn(harm) else ("Armor", self.plating)
        padding = self.padding if Cause.CLOSE in harm.causes or Cause.FALL in harm.causes else 0
        return _gear_dice((label, rating), ("Padding", padding), ("Pierced", -min(harm.pierces, rating)))


@lru_cache(maxsize=256)
def _gear_dice(*layers: tuple[str, int]) -> Pool:
    return Pool.of(*(Source(name, dice, Kind.GEAR) for name, dice in layers))


def shelter(actor: Actor, harm: "Harm") -> Procedure[int]:
    """Roll a unit's cover against some harm, and return the damage that gets through."""
    if not (cover := actor.sheet.condition(Status.COVER)):
        return harm.points
    pool = _gear_dice((cover.detail, Protection.of(actor.sheet).cover_against(harm)))
    through, wear = yield from _layer(actor, "Cover", pool, cover.value, harm.points)
    actor.lift(cover)
    if wear < cover.value:
        actor.impose(cover.but(value=cover.value - wear))
    return through


def absorb(actor: Actor, harm: "Harm") -> Procedure[int]:
    """Roll a unit's armor against some harm, and return the damage that gets through."""
    sheet, protection = actor.sheet, Protection.of(actor.sheet)
    worn = _best_worn(sheet) if protection.relies_on_worn(harm) else None
    pool = protection.armor_against(harm, worn.label if worn else "")
    through, wear = yield from _layer(actor, "Armor", pool, worn.armor if worn else sheet.armor, harm.points)
    if worn:
        actor.change_item(worn.slot, wear=worn.item.wear + wear)
    elif wear:
        actor.sheet = sheet.but(armor_lost=sheet.full_armor - sheet.armor + wear)
    return through


def _best_worn(sheet: Sheet) -> Belonging | None:
    worn = [thing for thing in sheet.belongings.values() if thing.armor and thing.at_hand]
    return max(worn, key=attrgetter("armor")) if worn else None


def _layer(actor: Actor, rule: str, pool: Pool, rating: int, damage: int) -> Procedure[tuple[int, int]]:
    """Roll one layer of protection, and return the damage that gets through and the wear.

    Banes wear a layer only if something gets through it.
    """
    if not pool.size or not damage:
        return damage, 0
    figures, roll = actor.rules.conflict, (yield from throw(actor, rule, pool))
    through = max(0, damage - roll.successes * figures.blocked_per_success)
    wear = min(rating, roll.banes(Kind.GEAR) * figures.armor_wear_per_bane) if through else 0
    yield Note.of(
        rule,
        "armor-stops",
        roll,
        pool.sources,
        who=actor,
        layer=rule.lower(),
        stopped=damage - through,
        damage=damage,
        wear=wear,
        left=rating - wear,
    )
    return through, wear
