"""What the GM may simply decide about a unit, with no roll."""

from typing import Literal

from mechatron import limits
from mechatron.dice import Note, Procedure
from mechatron.play.conflict import movement
from mechatron.play.energy import charging
from mechatron.play.gear import handling
from mechatron.play.stage import Actor
from mechatron.refusal import Refusal
from mechatron.robot import Condition, Item
from mechatron.robot.gear import Belonging, acquired
from mechatron.robot.unit import Status
from mechatron.rulebook import Attribute, Range
from mechatron.rulebook.entries import Gear
from mechatron.rulebook.names import find

RULE = "GM’s call"


def restore(actor: Actor) -> Procedure[None]:
    """Undo a unit's damage, wear and conditions, and charge a player's robot up to the ration."""
    gear = (item if item.place == "stashed" else _as_new(item) for item in actor.sheet.unit.gear)
    actor.sheet = actor.sheet.but(damage={}, armor_lost=0, broken_modules=(), conditions=(), gear=tuple(gear))
    yield Note.of(RULE, "restored", who=actor)
    if actor.sheet.npc:
        actor.sheet = actor.sheet.but(dents=0)
    elif (short := actor.stage.scene.collective.ration(actor.rules) - actor.sheet.energy) > 0:
        actor.charge(short)


def set_energy(actor: Actor, points: int) -> Procedure[None]:
    """Set a robot's EP, or for an NPC the GM's pool, to so many points."""
    return charging.gain(actor, points - actor.sheet.energy, RULE)


def give(actor: Actor, entry: Gear, found: str | None = None) -> Procedure[None]:
    """Give a unit an item, which may have been `found` in a sector.

    For a player's robot, an artifact has to be understood, unless one like it already is on that side.
    """
    side = (other.sheet.unit for other in [actor, *actor.allies])
    handling.receive(actor, Item(name=entry.name) if actor.sheet.npc else acquired(entry, side))
    yield Note.of(RULE, "gets", who=actor, item=entry.name, found=found)


def give_module(actor: Actor, name: str) -> Procedure[None]:
    """Give a player's robot a spare module, which it has yet to install."""
    actor.sheet = actor.sheet.but(spare_modules=(*actor.sheet.robot.spare_modules, name))
    yield Note.of(RULE, "gets", who=actor, item=name)


def take(actor: Actor, thing: Belonging) -> Procedure[None]:
    """Take an item from a unit for good."""
    actor.change_item(thing.slot, place="gone")
    yield Note.of(RULE, "loses", who=actor, item=thing.label)


def stock(actor: Actor, thing: Belonging, number: int) -> Procedure[None]:
    """Set the number of uses or bullets that an item has left."""
    actor.change_item(thing.slot, uses=number)
    yield Note.of(RULE, "stocked", who=actor, item=thing.label, uses=number)


def impose(actor: Actor, name: str) -> Procedure[None]:
    """Put a unit in the condition of this name."""
    actor.impose(Condition(name=name))
    yield Note.of(name, "condition", who=actor, condition=name, effect=actor.rules.conditions[name].about)


def lift(actor: Actor, condition: Condition) -> Procedure[None]:
    """End one of a unit's conditions."""
    actor.lift(condition)
    name = condition.detail if condition.name == Status.TAG else condition.name
    yield Note.of(RULE, "condition-ends", who=actor, condition=name)


def tag(actor: Actor, text: str, turns: int | None = None) -> Procedure[None]:
    """Give a unit a free tag, such as "on fire", which no rule reads. It may last only so many of the unit's turns."""
    if not text:
        raise Refusal("Type the tag first.")
    if turns and not actor.combatant:
        raise Refusal(f"{actor} is not in a conflict, where turns are counted. Tag it without a number of turns.")
    actor.lift(*_tags(actor, text))
    limits.within(len(actor.sheet.conditions(Status.TAG)) + 1, limits.TAGS, "tags on a unit")
    actor.impose(Condition(name=Status.TAG, detail=text, turns=turns))
    yield Note.of(RULE, "tagged", who=actor, tag=text, turns=turns)


def untag(actor: Actor, text: str) -> Procedure[None]:
    """Take a free tag off a unit, if it has it."""
    for found in _tags(actor, text):
        actor.lift(found)
        yield Note.of(RULE, "untagged", who=actor, tag=found.detail)


def _tags(actor: Actor, text: str) -> list[Condition]:
    return [found for found in actor.sheet.conditions(Status.TAG) if found.detail.casefold() == text.casefold()]


def set_range(actor: Actor, other: Actor, distance: Range) -> Procedure[None]:
    """Put a unit at this range from another, with no maneuver."""
    movement.place(actor, other, distance)
    yield Note.of(RULE, "is-at", who=actor, other=other, range=distance)


def change_sides(actor: Actor) -> Procedure[None]:
    """Move an NPC to the players' side, or away from it."""
    scene = actor.stage.scene
    friendly = not scene.on_players_side(actor.id)
    if scene.ground.places:  # it stays where it is, and not where its new side begins
        actor.stage.scene = scene.but(scene.ground.with_position(actor.id, scene.position(actor.id)))
    actor.sheet = actor.sheet.but(friendly=friendly)
    yield Note.of(RULE, "changes-sides", who=actor, friendly=friendly)


def _as_new(item: Item) -> Item:
    return item.but(wear=0, lasting_wear=0, fired=0, place="carried" if item.place == "dropped" else item.place)


def override(actor: Actor, figure: Attribute | Literal["armor", "energy", "initiative"], value: int) -> Procedure[None]:
    """Set a unit's attribute, armor, EP or initiative to a value. A new initiative counts from the next turn."""
    sheet = actor.sheet
    if figure == "energy":
        yield from set_energy(actor, max(0, value))
        return
    if figure == "initiative":
        if not (combatant := actor.combatant):
            raise Refusal(f"{actor} is not in a conflict.")
        actor.mark(next_initiative=value - combatant.initiative)
        yield Note.of(RULE, "initiative-set", who=actor, initiative=value)
        return
    if figure == "armor":
        word, before, full = "armor", sheet.armor, sheet.full_armor
        after = sheet.but(armor_lost=full - value)
    else:
        word, before, full = sheet.word(figure), sheet.scores.get(figure, 0), sheet.full_attributes.get(figure, 0)
        after = sheet.damaged(figure, before - value)
    if not 0 <= value <= full:
        raise Refusal(f"{actor}’s {word} runs from 0 to {full}.")
    actor.sheet = after
    yield Note.of(RULE, "figure-set", who=actor, figure=word, before=before, after=value)


def break_module(actor: Actor, name: str, *, broken: bool) -> Procedure[None]:
    """Mark one of a unit's modules as broken, or as whole again."""
    module = find(name, actor.sheet.unit.modules, f"module in {actor}")
    actor.sheet = actor.sheet.with_module_broken(module) if broken else actor.sheet.with_module_mended(module)
    yield Note.of(RULE, "module-set", who=actor, module=module, broken=broken)
