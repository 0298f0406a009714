"""Cover and armor, and their wear."""

from collections.abc import Collection
from operator import attrgetter

from mechatron.dice import Kind, Note, Pool, Procedure, Source
from mechatron.dice.procedure import throw
from mechatron.play.stage import Actor
from mechatron.robot import Sheet
from mechatron.robot.gear import Belonging
from mechatron.robot.unit import Status
from mechatron.rulebook import Cause


def cover_rating(sheet: Sheet, causes: Collection[Cause]) -> int:
    cover = sheet.condition(Status.COVER)
    return cover.value if cover and Cause.RANGED in causes else 0


def worn_armor(sheet: Sheet) -> Belonging | None:
    """What it wears, if that is better than its own armor. The two never add up."""
    worn = (thing for thing in sheet.belongings.values() if thing.at_hand and thing.armor > sheet.armor)
    return max(worn, key=attrgetter("armor"), default=None)


def armor_pool(sheet: Sheet, causes: Collection[Cause] = (), pierces: int = 0, *, stuns: bool = False) -> Pool:
    """The Gear Dice that protect a unit. Worn armor is no use against what `stuns`."""
    worn = None if stuns else worn_armor(sheet)
    padding = sheet.figure("padding") if Cause.CLOSE in causes or Cause.FALL in causes else 0
    armor = Source(worn.label, worn.armor, Kind.GEAR) if worn else Source("Armor", sheet.armor, Kind.GEAR)
    return Pool.of(
        armor, Source("Padding", padding, Kind.GEAR), Source("Pierced", -min(pierces, armor.dice), Kind.GEAR)
    )


def shelter(actor: Actor, damage: int, causes: Collection[Cause]) -> Procedure[int]:
    """Roll its cover, and return the damage that gets through."""
    if not (cover := actor.sheet.condition(Status.COVER)):
        return damage
    pool = Pool.of(Source(cover.detail, cover_rating(actor.sheet, causes), Kind.GEAR))
    through, wear = yield from _layer(actor, "Cover", pool, cover.value, damage)
    actor.lift(cover)
    if wear < cover.value:
        actor.impose(cover.but(value=cover.value - wear))
    return through


def absorb(
    actor: Actor, damage: int, causes: Collection[Cause] = (), pierces: int = 0, *, stuns: bool = False
) -> Procedure[int]:
    """Roll its armor, and return the damage that gets through."""
    sheet = actor.sheet
    worn, pool = None if stuns else worn_armor(sheet), armor_pool(sheet, causes, pierces, stuns=stuns)
    through, wear = yield from _layer(actor, "Armor", pool, worn.armor if worn else sheet.armor, damage)
    if worn:
        actor.change_item(worn.slot, wear=worn.item.wear + wear)
    elif wear:
        actor.sheet = sheet.but(armor_lost=sheet.full_armor - sheet.armor + wear)
    return through


def _layer(actor: Actor, rule: str, pool: Pool, rating: int, damage: int) -> Procedure[tuple[int, int]]:
    """Returns what gets through, and the wear. Banes wear a layer only if something gets through it."""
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
