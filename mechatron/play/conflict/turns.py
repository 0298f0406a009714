"""Whose turn it is, holding an action, and joining or ending a conflict."""

from collections.abc import Sequence
from dataclasses import replace

from mechatron.dice import Note, Procedure
from mechatron.play import conditions, gate
from mechatron.play.conflict import initiative, movement
from mechatron.play.scene import Combatant
from mechatron.play.stage import Actor, Stage
from mechatron.refusal import Refusal
from mechatron.rulebook import Event, Range

RULE = "The turn"


def next_turn(stage: Stage) -> Procedure[None]:
    """Pass to the next combatant that can act. After the last, a new turn begins."""
    actor = stage[stage.fight.current]
    if actor.sheet.out and _all_are_out(stage):
        raise Refusal("Nobody is left who can act. End the conflict.")
    _count_down(actor)
    stage.fight = stage.fight.but(queue=stage.fight.queue[1:])
    yield from call_next(stage)


def call_next(stage: Stage) -> Procedure[None]:
    """Bring on the first in the queue that can act. If nobody can, the turn stays with one that cannot."""
    while not (queue := stage.fight.queue) or (actor := stage[queue[0]]).sheet.out:
        if not queue:
            yield from _new_turn(stage)
        elif _all_are_out(stage):
            return
        else:
            _count_down(actor)
            stage.fight = stage.fight.but(queue=queue[1:])
    _lift_expired(actor)
    stage.called = actor.id
    yield Note.of(RULE, "is-up", who=actor)
    if hidden := holding(stage):
        yield Note.of(RULE, "holding", holding=hidden)


def holding(stage: Stage) -> list[Actor]:
    """Return the hidden NPCs that could act now. They never hold up the table, so the GM has to be reminded."""
    if not (stage.scene.conflict and stage.fight.unseen):
        return []
    hidden = (actor for actor in stage.combatants if actor.hidden and not actor.sheet.out)
    return [actor for actor in hidden if gate.is_up(actor) and gate.has_action(actor)]


def can_wait_for(actor: Actor) -> list[Actor]:
    """Return the combatants that a unit could hold its action for: those still to come in this turn that can act."""
    later = (actor.stage[id] for id in actor.stage.fight.queue if id != actor.id)
    return [] if actor.hidden else [other for other in later if not other.sheet.out]


def hold(actor: Actor, until_after: Actor) -> Procedure[None]:
    """Hold a unit's action until after another's go. The lower initiative stays for the rest of the conflict."""
    gate.check_up(actor)
    mine, theirs, conflict = actor.combatant, until_after.combatant, actor.stage.fight
    assert mine
    assert theirs
    if mine.maneuvers or not gate.has_action(actor):
        raise Refusal(f"{actor} has already begun its turn.")
    waiting = mine.but(initiative=min(mine.initiative, theirs.initiative))
    order = [combatant for combatant in conflict.order if combatant != mine]
    order.insert(order.index(theirs) + 1, waiting)
    actor.stage.fight = conflict.but(order=tuple(order))
    queue_after(until_after, [actor])
    yield Note.of("Holding an action", "waits", who=actor, other=until_after, initiative=waiting.initiative)


def queue_after(leader: Actor, followers: Sequence[Actor]) -> None:
    """Move the followers to right after their leader in this turn.

    The hidden have no place in the queue, and move nobody in it.
    """
    ids = [follower.id for follower in followers if not (follower.hidden or leader.hidden)]
    queue = [id for id in leader.stage.fight.queue if id not in ids]
    at = queue.index(leader.id) + 1 if leader.id in queue else len(queue)
    leader.stage.fight = leader.stage.fight.but(queue=(*queue[:at], *ids, *queue[at:]))


def join(stage: Stage, actors: Sequence[Actor]) -> Procedure[None]:
    """Bring latecomers into the conflict. They roll initiative, and act this turn if their place has not yet passed."""
    stage.scene.check_room_in_conflict(len(actors))
    for new in (yield from initiative.roll_all(stage, actors)):
        conflict = stage.fight
        stage.fight = conflict.but(unseen=(*conflict.unseen, new)) if stage[new.id].hidden else conflict.joined_by(new)
    take_sides(stage)


def take_sides(stage: Stage, *attackers: Actor) -> None:
    """End a free-for-all once both sides are in the order, or one of them has attacked from hiding."""
    if len({stage.scene.on_players_side(actor.id) for actor in [*stage.in_order, *attackers]}) > 1:
        stage.fight = stage.fight.but(free_for_all=False)


def follow(owner: Actor, drone: Actor) -> None:
    """Put a drone in its owner's conflict, if there is one, right after the owner in the order and right beside it."""
    if mine := owner.combatant:
        stage, among = owner.stage, "unseen" if owner.hidden else "order"
        stage.scene.check_room_in_conflict(1)
        order = list(getattr(stage.fight, among))
        order.insert(order.index(mine) + 1, Combatant(id=drone.id, initiative=mine.initiative))
        stage.fight = stage.fight.but(**{among: tuple(order)})
        movement.place(drone, owner, Range.ARMS_LENGTH)
        queue_after(owner, [drone])


def end(stage: Stage) -> Procedure[None]:
    """End the conflict, and the conditions that last only as long as it does."""
    standing, fallen = ([a for a in stage.in_order if bool(a.sheet.out) is out] for out in (False, True))
    yield Note.of(RULE, "conflict-ends", turn=stage.fight.turn, standing=standing, fallen=fallen)
    for actor in stage.combatants:
        actor.after(Event.CONFLICT)
    stage.scene = replace(stage.scene, conflict=None)


def _all_are_out(stage: Stage) -> bool:
    return all(stage[combatant.id].sheet.out for combatant in stage.fight.order)


def _count_down(actor: Actor) -> None:
    for condition in actor.sheet.unit.conditions:
        if condition.turns:
            actor.impose(condition.but(turns=condition.turns - 1))


def _lift_expired(actor: Actor) -> None:
    for condition in actor.sheet.unit.conditions:
        if condition.turns == 0:
            actor.lift(condition)


def _new_turn(stage: Stage) -> Procedure[None]:
    conflict = stage.fight
    yield Note.of(RULE, "turn-begins", turn=conflict.turn + 1)
    fresh, unseen = (
        [
            Combatant(id=c.id, initiative=c.initiative + c.next_initiative, acted=c.owes_action, quarry=c.quarry)
            for c in combatants
        ]
        for combatants in (conflict.order, conflict.unseen)
    )
    order = yield from initiative.ranked(stage, fresh, [c.id for c in conflict.order if c.next_initiative])
    queue = tuple(c.id for c in order)
    stage.fight = conflict.but(order=tuple(order), unseen=tuple(unseen), queue=queue, turn=conflict.turn + 1)
    for hidden in unseen:  # whose go ends with the turn
        _count_down(stage[hidden.id])
        _lift_expired(stage[hidden.id])
    for actor in stage.combatants:
        actor.after(Event.TURN)
        if not gate.has_action(actor):
            gate.forgo_action(actor)
        yield from conditions.take_toll(actor)
