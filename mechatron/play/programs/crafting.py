"""The special programs that make things: Manufacture with its overclocking, and Recycle."""

from collections.abc import Iterator
from dataclasses import replace

from mechatron import limits
from mechatron.dice import Note, Option, Procedure
from mechatron.dice.procedure import d6
from mechatron.play import conditions, rolls
from mechatron.play.conflict import stunts
from mechatron.play.damage.systems import suffer
from mechatron.play.deed import Deed, Intent
from mechatron.play.energy import charging
from mechatron.play.programs import offers
from mechatron.play.stage import Actor
from mechatron.robot import Condition, Item
from mechatron.robot.gear import Belonging
from mechatron.robot.unit import Status
from mechatron.rulebook.effects import Equips
from mechatron.rulebook.entries import Gear, Improvement, Weapon
from mechatron.rulebook.uses import Explodes

RECYCLED_TOOL, RECYCLED_WEAPON, HANDIER = "Recycled Tool", "Blunt Instrument", "Handier"
TRADING = "Scrap trading"


@offers("Manufacture")
def _manufacturing(actor: Actor, plain: Deed) -> Iterator[Deed]:
    devices = {Option(entry.name, entry.name): entry for entry in actor.rules.gear.values() if entry.manufactured}
    yield replace(plain, play=lambda deed: manufacture(actor, deed.subject, deed.intent), subjects=lambda _: devices)
    yield replace(
        plain,
        key="overclock",
        label="Overclock",
        hint="Manufacture, for a bonus to one roll",
        play=lambda deed: overclock(actor, deed.target, deed.subject, deed.intent),
        targets=[
            actor,
            *(ally for ally in actor.allies if not ally.sheet.living and not (ally.sheet.npc and ally.sheet.npc.owner)),
        ],
        subjects=lambda robot: {Option(each.name, each.name): each.name for each in robot.sheet.programs},
        subject_label="Program",
        risk=lambda deed: f"The bonus to {deed.subject} costs you EP, and a failure damages you.",
    )
    if owners := [owner for owner in [actor, *actor.allies] if _crankable(owner)]:
        yield replace(
            plain,
            key="crank",
            label="Fit a crank",
            hint="Manufacture, so that an energy weapon needs no E-pack",
            play=lambda deed: fit_crank(actor, deed.target, deed.subject, deed.intent),
            targets=owners,
            subjects=lambda owner: {Option(thing.label, thing.label): thing for thing in _crankable(owner)},
            subject_label="Weapon",
            risk=lambda deed: f"Your {deed.subject.label} will have to be cranked after each shot.",
        )


@offers("Recycle")
def _recycling(actor: Actor, plain: Deed) -> Iterator[Deed]:
    finds = {Option("tool", "A tool"): RECYCLED_TOOL, Option("weapon", "A weapon"): RECYCLED_WEAPON}
    yield replace(plain, play=lambda deed: recycle(actor, deed.subject, deed.intent), subjects=lambda _: finds)
    yield replace(
        plain, key="trade", label="Trade scrap", hint="Recycle, once a day", play=lambda deed: trade(actor, deed.intent)
    )


def manufacture(actor: Actor, device: Gear, intent: Intent) -> Procedure[None]:
    """Roll Manufacture to make a device, with improvements for the stunts.

    Its scrap has to be bought in the Collective, and lies about in the Outside.
    """
    price = actor.rules.special.scrap_energy * actor.stage.scene.in_the_collective
    actor.sheet.check_can_pay(price, "The scrap")
    actor.sheet.check_room_for_an_item()

    def buy_scrap() -> Procedure[None]:
        if price:
            yield Note.of("Manufacture", "scrap-costs", who=actor, energy=price)
            yield from charging.gain(actor, -price, "Energy")

    if not (successes := (yield from rolls.roll(actor, "Manufacture", intent, takes="hours", meanwhile=buy_scrap()))):
        yield rolls.outcome(actor, "Manufacture", False)
        return
    blank = Item(name=device.name, fragile=True, uses=0 if isinstance(device, Weapon) and device.ammunition else None)
    item = yield from _improve(actor, blank, successes - 1, recycled=False)
    batch = yield from d6(actor, "How many", actor.sheet.figure("batch_dice"))
    number = min(sum(batch.faces) or 1, limits.ITEMS - len(actor.sheet.unit.gear))
    actor.sheet = actor.sheet.but(gear=actor.sheet.unit.gear + (item,) * number)
    yield Note.of(
        "Manufacture", "makes", batch if batch.dice else None, who=actor, number=number, item=_described(item)
    )


def _crankable(owner: Actor) -> list[Belonging]:
    things = (thing for thing in owner.sheet.belongings.values() if thing.at_hand and thing.item.power != "crank")
    return [thing for thing in things if isinstance(thing.entry, Weapon) and thing.entry.energy]


def fit_crank(actor: Actor, owner: Actor, thing: Belonging, intent: Intent) -> Procedure[None]:
    """Roll Manufacture to fit a crank to the owner's energy weapon, so that it needs no E-pack."""
    if (yield from rolls.roll(actor, "Manufacture", intent, takes="hours")):
        owner.change_item(thing.slot, power="crank", fired=0)
        yield Note.of("Crank", "crank-fitted", who=owner, item=thing.label)
    else:
        yield rolls.outcome(actor, "Manufacture", False)


def overclock(actor: Actor, robot: Actor, program: str, intent: Intent) -> Procedure[None]:
    """Roll Manufacture to give a robot a bonus to one roll for a program, which costs it EP. A failure damages it."""
    figures, attribute = actor.rules.special, robot.sheet.program(program).attribute
    if not (successes := (yield from rolls.roll(actor, "Manufacture", intent))):
        yield Note.of("Overclocking", "burns-out", who=robot)
        yield from suffer(robot, figures.overclock_damage, attribute)
    elif (bonus := successes * figures.overclock_bonus) > robot.sheet.energy:
        yield Note.of("Overclocking", "cannot-overclock", who=robot, energy=bonus)
    else:
        robot.impose(Condition(name=Status.OVERCLOCKED, detail=program, value=bonus, count=bonus))
        yield Note.of("Overclocking", "overclocked", who=robot, bonus=bonus, program=program)


def recycle(actor: Actor, name: str, intent: Intent) -> Procedure[None]:
    """Roll Recycle to dig a tool or a weapon out of the scrap.

    A tool's Gear Bonus is the successes that are not spent on making it last. A weapon's extra ones are stunts.
    """
    actor.sheet.check_room_for_an_item()
    if not (successes := (yield from rolls.roll(actor, "Recycle", intent, bodily=True))):
        yield rolls.outcome(actor, "Recycle", False)
        return
    found = Item(name=name, fragile=True, improvements=(HANDIER,) * (name == RECYCLED_TOOL))
    item = yield from _improve(actor, found, successes - 1, recycled=True)
    actor.sheet = actor.sheet.with_new_item(item)
    yield Note.of("Recycle", "digs-out", who=actor, item=_described(item))


def trade(actor: Actor, intent: Intent) -> Procedure[None]:
    """Roll Recycle to earn EP by trading scrap, which a unit can try once a day."""
    conditions.check_not_today(actor, TRADING)
    successes = yield from rolls.roll(actor, "Recycle", intent, takes="hours", bodily=True)
    actor.impose(Condition(name=Status.DONE_TODAY, detail=TRADING))
    yield Note.of("Recycle", "trades-scrap", who=actor, energy=actor.rules.special.trade_energy * bool(successes))
    if successes:
        yield from charging.gain(actor, actor.rules.special.trade_energy, "Energy")


def _described(item: Item) -> str:
    notes = [*item.improvements, *["good for one use"] * item.fragile]
    return f"{item.name} ({', '.join(notes).lower()})"


def _improve(actor: Actor, item: Item, left: int, *, recycled: bool) -> Procedure[Item]:
    while True:
        thing = Belonging(item.name, 0, item, actor.rules.gear[item.name], actor.rules)
        fitting = [i for i in actor.rules.improvements.values() if _fits(i, thing, recycled=recycled)]
        if not (name := (yield from stunts.spend(actor, left, [Option(i.name, i.name, i.about) for i in fitting]))):
            return item
        taken, left = actor.rules.improvements[name], left - 1
        item = item.but(
            improvements=(*item.improvements, name),
            fragile=item.fragile and not taken.durable,
            power="crank" if taken.crank else item.power,
        )


def _fits(improvement: Improvement, thing: Belonging, *, recycled: bool) -> bool:
    figures, tool = thing.rules.special, thing.as_weapon
    weapon = tool.weapon if tool else None
    repeats = not improvement.durable if recycled else improvement.repeats
    if improvement.name in thing.item.improvements and not repeats:
        return False
    if improvement.bands:  # junk can be given reach of any kind, and a made weapon only if it shoots
        return bool(weapon and (recycled or weapon.ranged) and weapon.range.band < figures.improved_range.band)
    if recycled and weapon:
        room = thing.full_bonus < figures.recycled_bonus, weapon.damage < figures.recycled_damage
        return improvement.durable or bool(improvement.bonus and room[0]) or bool(improvement.damage and room[1])
    if recycled:
        return improvement.durable or bool(improvement.bonus)
    return {
        "any": True,
        "tool": bool(weapon) or any(isinstance(effect, Equips) for effect in thing.entry.effects),
        "weapon": bool(weapon),
        "ranged weapon": bool(weapon and weapon.ranged),
        "energy weapon": bool(weapon and weapon.energy),
        "firearm": bool(weapon and weapon.ammunition),
        "explosive": any(isinstance(use, Explodes) for use in thing.entry.uses),
    }[improvement.fits]
