"""Moving between range bands, cover, getting up, and leaving a conflict."""

from mechatron.dice import Note, Procedure, Source
from mechatron.dice.procedure import confirm
from mechatron.play import gate, rolls
from mechatron.play.damage import hazards
from mechatron.play.deed import Intent
from mechatron.play.energy.activation import enhancements, offer
from mechatron.play.situations import Situation
from mechatron.play.stage import Actor, pick_some
from mechatron.refusal import Refusal
from mechatron.robot import Condition
from mechatron.robot.unit import Status
from mechatron.rulebook import Event, Range

RULE = "Range and movement"


def step_cost(actor: Actor, start: Range, end: Range) -> int:
    """Return the maneuvers that it takes to move between two range bands that are next to each other."""
    return 1 if Range.SHORT.reaches(start) and Range.SHORT.reaches(end) else actor.rules.conflict.long_step_maneuvers


def place(actor: Actor, other: Actor, distance: Range) -> None:
    """Put a unit at this range from another.

    Its range to each of the rest becomes the longer of this range and the other's range to them.
    """
    if actor.combatant:
        scene, conflict = actor.stage.scene, actor.stage.fight
        for id in conflict.ids:
            if id != actor.id:
                farther = max(distance, scene.range_between(other.id, id), key=lambda leg: leg.band)
                conflict = conflict.with_range(actor.id, id, farther)
        actor.stage.fight = conflict
    actor.after(Event.MOVE)


def distance_to(actor: Actor, other: Actor) -> Range:
    """Return the range between two units, or refuse unless both are in the conflict."""
    if not (distance := actor.range_to(other)):
        raise Refusal("Ranges are only tracked in a conflict.")
    return distance


def step(actor: Actor, other: Actor, way: int) -> Procedure[None]:
    """Move a unit one band nearer to another (-1) or farther (1). An Accelerator makes each maneuver count for more."""
    start = distance_to(actor, other)
    gate.check_can_move(actor)
    if (end := start.steps(way)) is start:
        raise Refusal(f"{actor} is already at {start} from {other}.")
    worth = cost = step_cost(actor, start, end)
    if any(enhancements(actor, "speeds")):
        gate.spend_maneuvers(actor, "Moving")
        worth = 1 + (yield from offer(actor, "speeds", "Move at speed?"))[1]
        if 0 < cost - worth <= gate.maneuvers_left(actor):
            gate.count_maneuvers(actor, cost - worth)
            worth = cost
    else:
        gate.spend_maneuvers(actor, f"Moving from {start} to {end}", cost)
    end = start
    while end.steps(way) is not end and worth >= step_cost(actor, end, end.steps(way)):
        worth, end = worth - step_cost(actor, end, end.steps(way)), end.steps(way)
    if end is start or actor.sheet.condition(Status.REBOOTING):
        yield Note.of(RULE, "falls-short", who=actor)
        return
    place(actor, other, end)
    yield Note.of(RULE, "moves", who=actor, other=other, start=start, end=end)
    yield from hazards.stumble(actor)


def take_cover(actor: Actor, kind: str) -> Procedure[None]:
    """Spend a maneuver to put a unit behind this kind of cover."""
    gate.check_can_move(actor)
    gate.spend_maneuvers(actor, "Taking cover")
    actor.lift(*actor.sheet.conditions(Status.COVER))
    actor.impose(Condition(name=Status.COVER, detail=kind, value=actor.rules.conflict.cover[kind]))
    yield Note.of("Cover", "takes-cover", who=actor, cover=kind.lower(), rating=actor.rules.conflict.cover[kind])


def get_up(actor: Actor) -> Procedure[None]:
    """Spend a maneuver to get a prone unit to its feet."""
    gate.check_can_move(actor, despite=Status.PRONE)
    gate.spend_maneuvers(actor, "Getting up")
    actor.lift(*actor.sheet.conditions(Status.PRONE))
    yield Note.of("Close combat", "gets-up", who=actor)


def flee(actor: Actor, intent: Intent) -> Procedure[None]:
    """Spend a unit's action on leaving the conflict. That takes a Move roll, unless every enemy is Distant or out."""
    gate.check_can_move(actor)
    ranges = (distance_to(actor, enemy) for enemy in actor.enemies if not enemy.sheet.out)
    nearest = min(ranges, key=lambda distance: distance.band, default=Range.DISTANT)
    if nearest is Range.DISTANT:
        yield from rolls.act(actor)
        yield from leave(actor)
        return
    modification = Source(f"Enemy at {nearest}", actor.rules.conflict.flee_modification.at(nearest))
    successes = yield from rolls.roll(actor, "Move", intent, modification, holding=[Situation.SPEED])
    if not successes:
        yield Note.of("Fleeing", "pinned-down", who=actor)
    for saved in (yield from get_through(actor, successes)):
        yield from leave(saved)


def get_through(actor: Actor, successes: int) -> Procedure[list[Actor]]:
    """Return who gets through on a unit's roll: each extra success brings a friend, and a lone one can go to one."""
    friends = [ally for ally in actor.allies if not ally.sheet.barring("movement")]
    if not successes or not friends:
        return [actor] * bool(successes)
    if successes > 1:
        return [actor, *(yield from pick_some(actor, "Stunts", "Who comes along?", friends, successes - 1))]
    if (yield from confirm(actor, "Stunts", "One success. Give it up to a friend?", "Give it up", no="Keep it")):
        return (yield from pick_some(actor, "Stunts", "Who gets it?", friends, 1)) or [actor]
    return [actor]


def leave(actor: Actor) -> Procedure[None]:
    """Take a unit and its drones out of the conflict."""
    for unit in [
        actor,
        *(other for other in actor.stage.combatants if other.sheet.npc and other.sheet.npc.owner == actor.id),
    ]:
        if unit.combatant:
            unit.after(Event.CONFLICT)
            unit.stage.fight = unit.stage.fight.without(unit.id)
            yield Note.of("Fleeing", "leaves-conflict", who=unit, able=not unit.sheet.out)
