"""Moving between range bands, cover, getting up, and leaving a conflict."""

from itertools import pairwise

from mechatron.dice import Note, Procedure, Source
from mechatron.dice.procedure import confirm
from mechatron.play import gate, rolls
from mechatron.play.damage import hazards
from mechatron.play.deed import Intent
from mechatron.play.energy.activation import enhancements, offer
from mechatron.play.ground import longest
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


def maneuvers_between(actor: Actor, start: Range, end: Range) -> int:
    """Return how many maneuvers it would take to go from one range band to another on foot."""
    low, high = sorted([start.band, end.band])
    return sum(step_cost(actor, *step) for step in pairwise(list(Range)[low : high + 1]))


def place(actor: Actor, other: Actor, distance: Range) -> None:
    """Put a unit at this range from another.

    Its range to each of the rest becomes the longer of this range and the other's range to them.
    Among named places it is then in the other's place or that far off from it, and Arm's Length stays between the two.
    """
    if actor.combatant:
        scene, least = actor.stage.scene, distance
        if scene.ground.places:
            theirs, least = scene.position(other.id), longest(distance, Range.NEAR)
            scene = scene.but(scene.ground.with_position(actor.id, theirs.but(off=longest(least, theirs.off))))
        conflict = scene.fight.without_ranges(actor.id) if scene.ground.places else scene.fight
        for id in conflict.ids:
            farther = distance if id == other.id else longest(least, scene.range_between(other.id, id))
            if id != actor.id and not (scene.ground.places and farther is scene.usual_range(actor.id, id)):
                conflict = conflict.with_range(actor.id, id, farther)
        actor.stage.scene = scene.but(conflict)
    actor.after(Event.MOVE)


def distance_to(actor: Actor, other: Actor) -> Range:
    """Return the range between two units, or refuse unless both are in the conflict."""
    if not (distance := actor.range_to(other)):
        raise Refusal("Ranges are only tracked in a conflict.")
    return distance


def step(actor: Actor, other: Actor, way: int) -> Procedure[None]:
    """Move a unit one band nearer to another (-1) or farther (1)."""
    start = distance_to(actor, other)
    if start.steps(way) is start:
        gate.check_can_move(actor)
        raise Refusal(f"{actor} is already at {start} from {other}.")
    if (end := (yield from pace(actor, start, way))) is not start:
        place(actor, other, end)
        yield Note.of(RULE, "moves", who=actor, other=other, start=start, end=end)
        yield from hazards.stumble(actor)


def can_pace(actor: Actor, start: Range, way: int) -> bool:
    """Return whether a unit has the maneuvers left to move one band from `start` on foot."""
    return step_cost(actor, start, start.steps(way)) <= gate.maneuvers_left(actor)


def pace(actor: Actor, start: Range, way: int) -> Procedure[Range]:
    """Spend the maneuvers to move one band, and return the band that it gets to. An Accelerator takes it farther."""
    gate.check_can_move(actor)
    worth = cost = step_cost(actor, start, end := start.steps(way))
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
        return start
    return end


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
