"""The one gate: whether a unit can act, move, roll, pay or trade now, and the time that this takes.

A turn gives one action and one maneuver, or two maneuvers. Outside a conflict nothing is counted.
"""

from typing import Literal, TypeAlias

from mechatron.play.scene import SNEAK_TURN
from mechatron.play.stage import Actor
from mechatron.refusal import Refusal, allows
from mechatron.robot import Condition, Tool
from mechatron.robot.unit import Status
from mechatron.rulebook import Attribute, Event, Trait

Takes: TypeAlias = Literal[
    "action",
    "action at any time",  # this turn's, whether its place in the order is still to come or has passed
    "saved action",  # the one that overwatch has set aside
    "free action",  # one that takes no more of the turn, such as a defense or sneaking up
    "hours",
    "no time",
]


def maneuvers_left(actor: Actor) -> int:
    """Return how many maneuvers a unit can still make this turn, if it takes no more action."""
    combatant = actor.combatant
    return actor.rules.conflict.maneuvers - (combatant.maneuvers + combatant.acted if combatant else 0)


def has_action(actor: Actor) -> bool:
    """Return whether a unit can still take its action this turn."""
    combatant = actor.combatant
    return not (combatant and combatant.acted) and maneuvers_left(actor) > 0


def held_by(actor: Actor) -> list[Actor]:
    """Return those whom a unit has in a grapple."""
    held = [id for id, c in actor.stage.scene.conditions if c.other == actor.id and c.name == Status.GRAPPLED]
    return [other for other in actor.company if other.id in held] if held else []


def is_up(actor: Actor) -> bool:
    """Return whether it is a combatant's go. A hidden one holds its action, so its go lasts from its place onward."""
    if not (combatant := actor.combatant):
        return False
    return (combatant.sneaking or _place_has_come(actor)) if actor.hidden else actor.stage.fight.current == actor.id


def _place_has_come(hidden: Actor) -> bool:
    """Return whether the turn has reached a hidden combatant's place in the order.

    The turn does not stop after its last visible go, so one that comes later still is up from that go onward.
    """
    conflict, able = hidden.stage.fight, {other.id for other in hidden.stage.in_order if not other.sheet.out}
    ids, waiting = conflict.ids, able.intersection(conflict.queue)
    ahead = ids[: ids.index(hidden.id)]
    if conflict.turn == SNEAK_TURN:
        return False
    if able.issubset(ahead):
        return len(waiting) <= 1 or conflict.turn > SNEAK_TURN + 1
    return waiting.isdisjoint(ahead)


def is_to_come(actor: Actor) -> bool:
    """Return whether a combatant has yet to finish its go in this turn. A hidden one's lasts until the turn ends."""
    return bool(actor.combatant) and (actor.hidden or actor.id in actor.stage.fight.queue)


def check_up(actor: Actor) -> None:
    """Refuse if a unit cannot act, or is in a conflict in which it is not its go."""
    actor.sheet.check_active()
    if actor.combatant and not is_up(actor):
        if actor.hidden:
            raise Refusal(f"{actor} can act once its place in the order has come. You will be reminded.")
        raise Refusal(f"It is {actor.stage[actor.stage.fight.current]}’s turn, not {actor}’s.")


def check_unbarred(actor: Actor, *what: str, despite: str = "") -> None:
    """Refuse if one of a unit's conditions bars any of these things, other than the one that it acts `despite`."""
    if condition := actor.sheet.barring(*what, despite=despite):
        raise Refusal(f"{actor} cannot do that: {condition}. {actor.rules.conditions[condition].about}")


def check_hands_free(actor: Actor) -> None:
    """Refuse bodily effort to a unit that is grappling someone, or has a condition that bars it."""
    check_unbarred(actor, "exertion")
    if held := held_by(actor):
        raise Refusal(f"{actor} is grappling {held[0]}, and must let go first.")


def check_can_move(actor: Actor, despite: str = "") -> None:
    """Refuse if a unit cannot move, as when it is held, lamed or on the ground. It may move `despite` one condition."""
    check_unbarred(actor, "movement", despite=despite)
    check_hands_free(actor)
    if actor.sheet.has(Trait.IMMOBILE):
        raise Refusal(f"{actor} cannot move.")
    for attribute in Attribute.SERVOS, Attribute.STABILITY:
        if actor.sheet.attributes.get(attribute) == 0:
            raise Refusal(f"{actor} cannot move: its {actor.sheet.word(attribute)} is broken.")


def check_can_roll(actor: Actor, program: str, tool: Tool | None = None, *, unbarred: bool = False) -> None:
    """Refuse a program that a unit cannot roll now. If it has to be `unbarred`, a condition can forbid it too."""
    actor.sheet.check_can_use(program, tool)
    if unbarred:
        check_unbarred(actor, program)
    if program == "Move":
        check_can_move(actor)


def can_roll(actor: Actor, program: str) -> bool:
    """Return whether a unit can make a roll for a program that something else forces on it."""
    return allows(check_can_roll, actor, program)


def check_at_rest(actor: Actor) -> None:
    """Refuse to give anything to a unit, or to work on it, while it is in a conflict or once it is deactivated."""
    if actor.sheet.deactivated:
        raise Refusal(f"{actor} is {actor.sheet.out} for good.")
    if actor.combatant:
        raise Refusal(f"{actor} is in a conflict, so that has to wait.")


def check_leisure(actor: Actor) -> None:
    """Refuse what takes hours to a unit that is in a conflict, or that cannot act."""
    actor.sheet.check_active()
    if actor.combatant:
        raise Refusal("That takes hours, so it has to wait until the conflict is over.")


def check_can_trade(actor: Actor, *, at_the_market: bool = False) -> None:
    """Refuse a trade by a unit that cannot act or is fighting. Only the Collective has a market, with usual prices."""
    check_at_rest(actor)
    actor.sheet.check_active()
    if at_the_market and not actor.stage.scene.in_the_collective:
        raise Refusal("There is no market in the Outside. If someone there will trade, the GM names the price.")


def spend(actor: Actor, takes: Takes, *, bodily: bool = False) -> None:
    """Use up the time that something takes, or refuse if the unit has not got it. What is `bodily` takes free limbs."""
    if takes == "action":
        check_up(actor)
    actor.sheet.check_active()
    if takes in ("no time", "free action"):
        return
    if bodily:
        check_hands_free(actor)
    check_unbarred(actor, "actions")
    if takes == "hours":
        check_leisure(actor)
    elif takes == "saved action":
        if actor.combatant and actor.id not in actor.stage.fight.queue[1:]:  # or else it was last turn's
            actor.mark(acted=True)
    elif combatant := actor.combatant:
        if takes != "action" and actor.stage.fight.turn == SNEAK_TURN and actor.id not in actor.stage.fight.queue:
            raise Refusal(f"{actor} has no action until the first turn begins.")
        if not has_action(actor):
            raise Refusal(f"{actor} has no action left this turn.")
        actor.mark(**{"sneaking": False} if combatant.sneaking else {"acted": True})
    actor.after(Event.ACTION)


def spend_maneuvers(actor: Actor, what: str, count: int = 1) -> None:
    """Use up `count` of a unit's maneuvers, or refuse if it cannot make them now. `what` names them in the refusal."""
    check_up(actor)
    check_unbarred(actor, "maneuvers")
    if actor.combatant:
        if actor.stage.fight.turn == SNEAK_TURN or (actor.hidden and not _place_has_come(actor)):
            raise Refusal(f"{what} is a maneuver, and a sneak attack gives only an action.")
        if count > maneuvers_left(actor):
            cost = "a maneuver" if count == 1 else f"{count} maneuvers"
            raise Refusal(f"{what} takes {cost}, and {actor} has {maneuvers_left(actor) or 'none'} left this turn.")
    count_maneuvers(actor, count)


def count_maneuvers(actor: Actor, count: int = 1) -> None:
    """Use up maneuvers that a unit is known to have, which spoils its aim."""
    if combatant := actor.combatant:
        actor.mark(maneuvers=combatant.maneuvers + count)
        if not has_action(actor):  # so none is saved for the shot
            actor.lift(*actor.sheet.conditions(Status.OVERWATCH))
    actor.after(Event.MANEUVER)


def lose_next_action(actor: Actor) -> None:
    """Take away a unit's action: this turn's if that is still to come, or else the next turn's."""
    actor.lift(*actor.sheet.conditions(Status.OVERWATCH))  # none is saved for the shot
    if actor.combatant:
        to_come = is_to_come(actor) and has_action(actor)
        actor.mark(**{"acted" if to_come else "owes_action": True})


def forgo_action(actor: Actor) -> None:
    """Record that a combatant's action is gone although it has done nothing in this turn itself."""
    if actor.combatant:
        actor.impose(Condition(name=Status.ACTION_FORGONE))


def has_acted(actor: Actor) -> bool:
    """Return whether a combatant has taken its action in this turn, and not merely forgone it."""
    return bool(actor.combatant and actor.combatant.acted) and not actor.sheet.condition(Status.ACTION_FORGONE)


def turns_to_next(actor: Actor) -> int:
    """Return how many goes of its own a unit must sit out, so as to be back for its go in the next turn."""
    return int(is_to_come(actor))
