"""One action and one maneuver, or two maneuvers. Outside a conflict nothing is counted."""

from mechatron.play.scene import SNEAK_TURN
from mechatron.play.stage import Actor
from mechatron.refusal import Refusal
from mechatron.robot import Condition
from mechatron.robot.unit import Status
from mechatron.rulebook import Attribute, Event, Trait


def maneuvers_left(actor: Actor) -> int:
    """How many it can still make, if it takes no more action."""
    combatant = actor.combatant
    return actor.rules.conflict.maneuvers - (combatant.maneuvers + combatant.acted if combatant else 0)


def has_action(actor: Actor) -> bool:
    return not (actor.combatant and actor.combatant.acted) and maneuvers_left(actor) > 0


def held_by(actor: Actor) -> list[Actor]:
    """Whoever it has in a grapple."""
    return [
        other for other in actor.company if any(c.other == actor.id for c in other.sheet.conditions(Status.GRAPPLED))
    ]


def is_up(actor: Actor) -> bool:
    """Whether it is this combatant's go. A hidden one holds its action, so its go lasts from its place onward."""
    if not (combatant := actor.combatant):
        return False
    return (combatant.sneaking or _place_has_come(actor)) if actor.hidden else actor.stage.fight.current == actor.id


def _place_has_come(hidden: Actor) -> bool:
    """The turn does not stop after its last visible go, so one that comes later still is up from that go onward."""
    conflict, able = hidden.stage.fight, {other.id for other in hidden.stage.in_order if not other.sheet.out}
    ids, waiting = conflict.ids, able.intersection(conflict.queue)
    ahead = ids[: ids.index(hidden.id)]
    if conflict.turn == SNEAK_TURN:
        return False
    if able.issubset(ahead):
        return len(waiting) <= 1 or conflict.turn > SNEAK_TURN + 1
    return waiting.isdisjoint(ahead)


def is_to_come(actor: Actor) -> bool:
    """Whether this combatant has yet to finish its go in this turn. A hidden one's does not end before the turn."""
    return bool(actor.combatant) and (actor.hidden or actor.id in actor.stage.fight.queue)


def check_up(actor: Actor) -> None:
    actor.sheet.check_active()
    if actor.combatant and not is_up(actor):
        if actor.hidden:
            raise Refusal(f"{actor} can act once its place in the order has come. You will be reminded.")
        raise Refusal(f"It is {actor.stage[actor.stage.fight.current]}’s turn, not {actor}’s.")


def check_unbarred(actor: Actor, *what: str) -> None:
    if condition := actor.sheet.barring(*what):
        raise Refusal(f"{actor} cannot do that: {condition}. {actor.rules.conditions[condition].about}")


def check_hands_free(actor: Actor) -> None:
    """For whatever takes bodily movement."""
    check_unbarred(actor, "exertion")
    if held := held_by(actor):
        raise Refusal(f"{actor} is grappling {held[0]}, and must let go first.")


def check_can_move(actor: Actor) -> None:
    check_unbarred(actor, "movement")
    check_hands_free(actor)
    if actor.sheet.has(Trait.IMMOBILE):
        raise Refusal(f"{actor} cannot move.")
    for attribute in Attribute.SERVOS, Attribute.STABILITY:
        if actor.sheet.attributes.get(attribute) == 0:
            raise Refusal(f"{actor} cannot move: its {actor.sheet.word(attribute)} is broken.")


def check_leisure(actor: Actor) -> None:
    actor.sheet.check_active()
    if actor.combatant:
        raise Refusal("That takes hours, so it has to wait until the conflict is over.")


def spend_action(actor: Actor, *, out_of_turn: bool = False) -> None:
    """An action `out_of_turn` is this turn's, whether its place in the order is still to come or has passed."""
    if not out_of_turn:
        check_up(actor)
    elif actor.combatant and actor.stage.fight.turn == SNEAK_TURN and actor.id not in actor.stage.fight.queue:
        raise Refusal(f"{actor} has no action until the first turn begins.")
    actor.sheet.check_active()
    check_unbarred(actor, "actions")
    if not has_action(actor):
        raise Refusal(f"{actor} has no action left this turn.")
    if actor.combatant and actor.combatant.sneaking:
        actor.mark(sneaking=False)
    else:
        actor.mark(acted=True)
    actor.after(Event.ACTION)


def spend_maneuvers(actor: Actor, what: str, count: int = 1) -> None:
    check_up(actor)
    check_unbarred(actor, "maneuvers")
    if combatant := actor.combatant:
        if actor.stage.fight.turn == SNEAK_TURN or (actor.hidden and not _place_has_come(actor)):
            raise Refusal(f"{what} is a maneuver, and a sneak attack gives only an action.")
        if count > maneuvers_left(actor):
            cost = "a maneuver" if count == 1 else f"{count} maneuvers"
            raise Refusal(f"{what} takes {cost}, and {actor} has {maneuvers_left(actor) or 'none'} left this turn.")
        actor.mark(maneuvers=combatant.maneuvers + count)
        if not has_action(actor):  # so none is saved for the shot
            actor.lift(*actor.sheet.conditions(Status.OVERWATCH))
    actor.after(Event.MANEUVER)


def lose_next_action(actor: Actor) -> None:
    """This turn's if that is still to come, or else the next turn's."""
    if actor.combatant:
        to_come = is_to_come(actor) and has_action(actor)
        actor.mark(**{"acted" if to_come else "owes_action": True})


def forgo_action(actor: Actor) -> None:
    """Note that its action is gone although it has done nothing in the turn itself."""
    if actor.combatant:
        actor.impose(Condition(name=Status.ACTION_FORGONE))


def has_acted(actor: Actor) -> bool:
    return bool(actor.combatant and actor.combatant.acted) and not actor.sheet.condition(Status.ACTION_FORGONE)


def turns_to_next(actor: Actor) -> int:
    """How many turns of its own it must sit out, to be back for its turn in the next round."""
    return int(is_to_come(actor))
