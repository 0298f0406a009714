"""A drug that lends EP for some hours, and that a robot can come to depend on."""

from mechatron.dice import Note, Procedure
from mechatron.dice.procedure import d6
from mechatron.play import conditions, rolls
from mechatron.play.energy.activation import Ability, Effect
from mechatron.play.energy.charging import gain, room
from mechatron.play.stage import Actor
from mechatron.play.uses.kinds import rule_for
from mechatron.refusal import Refusal
from mechatron.robot import Condition
from mechatron.robot.unit import Status
from mechatron.rulebook.entries import Gear
from mechatron.rulebook.uses import Intoxicates


@rule_for("intoxicates")
def intoxicates(actor: Actor, used: Ability[Intoxicates], target: Actor) -> tuple[None, Effect]:
    """Return no limit, and the effect of a drug: it lends EP, and its user rolls Question against the habit.

    An addict gets nothing but relief for the day.
    """
    if actor.sheet.living:
        raise Refusal(f"{used.label} is code, and does nothing for flesh and blood.")

    def effect(times: int) -> Procedure[None]:
        actor.impose(Condition(name=Status.DONE_TODAY, detail=used.source))
        if any(habit.detail == used.source for habit in actor.sheet.conditions(Status.ADDICTED)):
            yield Note.of(used.source, "relieved", who=actor)
            return
        hours, lent = (yield from d6(actor, "Hours", used.use.lasts_dice)), room(actor, used.use.gain)
        owed = lent + sum(high.count for high in actor.sheet.conditions(Status.HIGH) if high.detail == used.source)
        actor.impose(Condition(name=Status.HIGH, detail=used.source, value=sum(hours.faces), count=owed))
        yield Note.of(used.source, "high", hours, who=actor, hours=sum(hours.faces))
        yield from gain(actor, lent, used.source)
        if not (yield from rolls.resist(actor, ["Question"])):
            actor.impose(Condition(name=Status.ADDICTED, detail=used.source, value=used.use.withdrawal))
            yield Note.of(used.source, "addicted", who=actor, drug=used.source)

    return None, effect


def dose(actor: Actor, drug: Gear) -> Procedure[None]:
    """Have a robot take a drug that it does not carry, willingly or not."""
    for use in drug.uses:
        if isinstance(use, Intoxicates) and not actor.sheet.living:
            yield from intoxicates(actor, Ability(drug.name, "item", use), actor)[1](1)


def wear_off(actor: Actor, hours: int) -> Procedure[None]:
    """Count down each high by so many hours, and take back the EP of one that ends."""
    for high in actor.sheet.conditions(Status.HIGH):
        actor.lift(high)
        if high.value > hours:
            actor.impose(high.but(value=high.value - hours))
        elif not actor.sheet.deactivated:
            yield Note.of(high.detail, "condition-ends", who=actor, condition=high.name)
            yield from gain(actor, -high.count, high.detail)


def crave(actor: Actor) -> Procedure[None]:
    """At the end of a day, take EP from an addict that has had no dose."""
    for habit in actor.sheet.conditions(Status.ADDICTED):
        if not conditions.done_today(actor, habit.detail):
            yield Note.of(habit.detail, "craves", who=actor, drug=habit.detail)
            yield from gain(actor, -habit.value, habit.detail)
