"""Living with a condition: what it does each turn, getting out of it, and its end."""

from mechatron.dice import Note, Procedure, Source
from mechatron.play import gate, rolls
from mechatron.play.damage.harm import Harm, inflict, roll_damage
from mechatron.play.damage.systems import destroy
from mechatron.play.deed import Intent
from mechatron.play.stage import Actor, Stage
from mechatron.refusal import Refusal
from mechatron.robot import Condition, Sheet
from mechatron.robot.unit import Status
from mechatron.rulebook.entries import ConditionRule, Escape


def with_rules(sheet: Sheet) -> list[tuple[Condition, ConditionRule]]:
    """Return each of a unit's conditions that the rulebook knows, paired with its rule."""
    known = sheet.rules.conditions
    return [(condition, known[condition.name]) for condition in sheet.unit.conditions if condition.name in known]


def take_toll(actor: Actor) -> Procedure[None]:
    """Deal the damage and charge the EP that a unit's conditions cost it at the start of a turn."""
    for condition, rule in with_rules(actor.sheet):
        yield from _harm(actor, rule)
        if not (upkeep := actor.sheet.energy_cost(rule.upkeep)):
            continue
        if paid := actor.sheet.energy >= upkeep:
            actor.charge(-upkeep)
            yield Note.of(rule.name, "keeps-up", who=actor, energy=upkeep)
        if not paid or not actor.sheet.energy:
            actor.lift(condition)
            yield Note.of(rule.name, "cannot-keep-up", who=actor)


def kept_up(sheet: Sheet) -> list[Condition]:
    """Return the conditions that a unit pays EP each turn to keep."""
    return [condition for condition, rule in with_rules(sheet) if rule.upkeep]


def switch_off(actor: Actor, condition: Condition) -> Procedure[None]:
    """End a condition that a unit pays to keep. It only has to stop paying, which it can do at any time."""
    actor.lift(condition)
    yield Note.of(condition.name, "switches-off", who=actor)


def escapable(actor: Actor, victim: Actor) -> list[Condition]:
    """Return the conditions that a unit can try to free the victim from, who may be the unit itself."""
    return [c for c, rule in with_rules(victim.sheet) if rule.escape and (actor is victim or rule.escape.others_may)]


def escape_program(actor: Actor, escape: Escape) -> str:
    """Return the program that gives a unit its best chance of an escape, or the first if it can roll none."""
    return rolls.best_program(actor, escape.programs) or escape.programs[0]


def break_free(actor: Actor, victim: Actor, condition: Condition, intent: Intent) -> Procedure[None]:
    """Spend a unit's action on one roll to free the victim, who may be the unit itself, from a condition."""
    rule = actor.rules.conditions[condition.name]
    assert rule.escape
    escape, program = rule.escape, escape_program(actor, rule.escape)
    if escape.needs > 1:
        check_not_today(actor, rule.name)
    holder = actor.stage[condition.other] if escape.opposed and condition.other else None
    against = (holder, rolls.oppose(holder, program, actor)) if holder else None
    source = Source(rule.name, escape.by + condition.value)
    free = (
        yield from rolls.roll(actor, program, intent, source, bodily=True, escaping=actor is victim, against=against)
    ) > 0
    if escape.needs > 1:
        actor.impose(Condition(name=Status.DONE_TODAY, detail=rule.name))
    count = condition.count + (free if escape.needs > 1 else 1)
    victim.lift(condition)
    if free and count >= escape.needs:
        yield Note.of(rule.name, "is-rid", who=victim)
    elif escape.tries and count >= escape.tries:
        destroy(victim)
        yield Note.of(rule.name, "is-lost", who=victim)
    else:
        victim.impose(condition.but(count=count))
        yield Note.of(
            rule.name,
            "is-not-rid",
            who=victim,
            made=count,
            needs=escape.needs * (escape.needs > 1),
            tries=escape.tries and escape.tries - count,
        )
        if not victim.combatant:  # where no turns are counted, a failed try stands for one
            yield from _harm(victim, rule)


def let_go(actor: Actor) -> Procedure[None]:
    """Release everyone whom a unit has in a grapple."""
    for victim in gate.held_by(actor):
        victim.lift(*(held for held in victim.sheet.conditions(Status.GRAPPLED) if held.other == actor.id))
        yield Note.of("Grappling", "lets-go", who=actor, other=victim)


def done_today(actor: Actor, what: str) -> bool:
    """Return whether a unit has already done something that is allowed once a day."""
    return any(done.detail == what for done in actor.sheet.conditions(Status.DONE_TODAY))


def check_not_today(actor: Actor, what: str) -> None:
    """Refuse something that is allowed once a day, if the unit has already done it today."""
    if done_today(actor, what):
        raise Refusal(f"{what}: that can be tried once a day, and {actor} has had its go.")


def release(stage: Stage) -> Procedure[None]:
    """End each condition whose holder is gone or out, and each that counts turns for a unit outside a conflict."""
    for id in dict(stage.scene.conditions):
        actor = stage[id]
        for condition, rule in with_rules(actor.sheet):
            if rule.held and not _holds(actor, condition):
                actor.lift(condition)
                yield Note.of(rule.name, "condition-ends", who=actor)
            elif condition.turns is not None and not actor.combatant:
                actor.lift(condition)


def _holds(actor: Actor, condition: Condition) -> bool:
    """Return whether the other unit in a condition still keeps it going.

    A hold takes a holder that is there and can act. A Target lasts until one of the two is down for good.
    """
    present = actor.stage.cast if condition.name == Status.TARGETING else actor.around
    other = next((other for other in present if other.id == condition.other), None)
    if not other or actor.sheet.deactivated:
        return False
    return not other.sheet.out or (condition.name == Status.TARGETING and other.sheet.out == "asleep")


def _harm(actor: Actor, rule: ConditionRule) -> Procedure[None]:
    if (rule.damage or rule.base_dice) and not actor.sheet.deactivated:
        points = rule.damage + ((yield from roll_damage(actor, rule.name, rule.base_dice)) if rule.base_dice else 0)
        if rule.damage:
            yield Note.of(rule.name, "takes-damage", who=actor, damage=points)
        yield from inflict(actor, Harm(points, rule.causes))
