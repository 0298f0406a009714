"""Having an item in hand, and using it up."""

from mechatron import limits
from mechatron.dice import Note, Procedure
from mechatron.dice.notes import counted
from mechatron.dice.procedure import d6
from mechatron.play import gate
from mechatron.play.stage import Actor
from mechatron.refusal import Refusal
from mechatron.robot.gear import Belonging
from mechatron.rulebook.entries import Weapon


def belonging(actor: Actor, slot: int) -> Belonging:
    """Return the item in this slot of a unit's gear."""
    return actor.sheet.by_slot[slot]


def held(actor: Actor) -> list[Belonging]:
    """Return the items that a unit has in its pincers."""
    return [thing for thing in actor.sheet.belongings.values() if thing.item.place == "held"]


def is_ready(thing: Belonging) -> bool:
    """Return whether an item can be used with no maneuver: it is held, mounted, or at hand and takes no pincers."""
    return thing.item.place in ("held", "mounted") or (thing.at_hand and not thing.entry.pincers)


def ready(actor: Actor, slot: int) -> Procedure[None]:
    """Make an item ready for use. Taking it in hand is a maneuver, and puts away whatever is in its way."""
    thing, pincers = belonging(actor, slot), actor.sheet.pincers
    if not thing.item.understood:
        raise Refusal(f"{actor} does not yet understand the {thing.label}. That takes a Datamine roll.")
    if not is_ready(thing):
        if thing.entry.pincers > pincers:
            raise Refusal(
                f"The {thing.label} takes {counted(thing.entry.pincers, 'pincer')}, and {actor} has {pincers}."
            )
        yield from take_in_hand(actor, thing, f"Getting out the {thing.label}")


def take_in_hand(actor: Actor, thing: Belonging, what: str) -> Procedure[None]:
    """Spend a maneuver, called `what`, to take an item in hand, putting away whatever is in its way."""
    gate.spend_maneuvers(actor, what)
    stowed = []
    while held(actor) and sum(other.entry.pincers for other in [*held(actor), thing]) > actor.sheet.pincers:
        stowed.append(held(actor)[0].label)
        actor.change_item(held(actor)[0].slot, place="carried")
    actor.change_item(thing.slot, place="held" if 0 < thing.entry.pincers <= actor.sheet.pincers else "carried")
    yield Note.of("Pincers", "takes-in-hand", who=actor, item=thing.label, stowed=stowed)


def count_uses(actor: Actor, slot: int) -> Procedure[int | None]:
    """Return the uses or bullets that an item has left, rolled when they first matter, or None if it never runs out."""
    thing = belonging(actor, slot)
    if thing.item.uses is None and thing.entry.use_dice:
        roll = yield from d6(actor, f"What is left of the {thing.label}", thing.entry.use_dice)
        actor.change_item(slot, uses=min(sum(roll.faces), limits.DICE))
        yield Note.of(
            thing.entry.name,
            "uses-counted",
            roll,
            who=actor,
            item=thing.label,
            uses=sum(roll.faces),
            weapon=isinstance(thing.entry, Weapon),
        )
    return actor.sheet.unit.gear[slot].uses


def use_up(actor: Actor, slot: int) -> Procedure[None]:
    """Count one use of an item: a fragile one falls apart, and one that runs out has a use less."""
    thing = belonging(actor, slot)
    if thing.item.fragile:
        actor.change_item(slot, place="gone")
        yield Note.of("Gear breaks", "falls-apart", who=actor, item=thing.label)
    elif thing.entry.use_dice and not isinstance(thing.entry, Weapon):
        left = max(0, ((yield from count_uses(actor, slot)) or 0) - 1)
        actor.change_item(slot, uses=left, place=thing.item.place if left else "gone")
        yield Note.of(thing.entry.name, "uses-left", who=actor, item=thing.label, uses=left)
