"""The uses that move a unit, within a conflict or out of it."""

from mechatron.dice import Note, Option, Procedure
from mechatron.dice.procedure import pick
from mechatron.play import gate
from mechatron.play.conflict import movement
from mechatron.play.energy.activation import Ability, Effect
from mechatron.play.stage import Actor
from mechatron.play.uses.kinds import rule_for
from mechatron.refusal import Refusal
from mechatron.rulebook import Range, uses
from mechatron.rulebook.uses import Deliberate


@rule_for("moves")
def moves(actor: Actor, used: Ability[uses.Moves], target: Actor) -> tuple[None, Effect]:
    """Return no limit, and the effect of a use that moves its user some range bands, or right up to the target."""
    gate.check_can_move(actor)
    start, bands = actor.range_to(target), used.use.bands

    def effect(times: int) -> Procedure[None]:
        end = Range.ARMS_LENGTH
        if start and bands:
            ends = (at for at in Range if 0 < movement.maneuvers_between(actor, start, at) <= bands * times)
            options = {Option(at, f"To {at}"): at for at in ends} or {Option(start, start): start}
            end = yield from pick(actor, used.source, f"Where to, from {target}?", options)
        movement.place(actor, target, end)
        yield Note.of(movement.RULE, "rushes", who=actor, other=target, range=end if start or not bands else None)

    return None, effect


@rule_for("escapes")
def escapes(actor: Actor, used: Ability[Deliberate], target: Actor) -> tuple[None, Effect]:
    """Return no limit, and the effect of a use that takes its user out of the conflict."""
    if not actor.combatant:
        raise Refusal("There is no conflict to get out of.")
    gate.check_can_move(actor)
    return None, lambda times: movement.leave(actor)
