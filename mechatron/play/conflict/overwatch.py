"""Waiting with a weapon ready, to shoot first."""

from contextlib import suppress

from mechatron.dice import Note, Option, Procedure
from mechatron.dice.procedure import confirm, pick
from mechatron.play import gate, rolls
from mechatron.play.conflict import attacks
from mechatron.play.conflict.attacks import Attack
from mechatron.play.energy.activation import check_commanded
from mechatron.play.stage import Actor, Foiled
from mechatron.refusal import Refusal, allows
from mechatron.robot import Condition
from mechatron.robot.unit import Status
from mechatron.rulebook import Range

RULE = "Overwatch"


def assume(actor: Actor) -> Procedure[None]:
    """Put a unit on overwatch, which takes a maneuver and sets its action aside for the shot."""
    gate.check_hands_free(actor)
    actor.sheet.check_can_use("Shoot")
    if close := [
        enemy for enemy in actor.enemies if not enemy.sheet.out and actor.range_to(enemy) is Range.ARMS_LENGTH
    ]:
        raise Refusal(f"{close[0]} is at Arm’s Length, which is too close for overwatch.")
    gate.spend_maneuvers(actor, "Overwatch")
    gate.spend(actor, "action")
    actor.impose(Condition(name=Status.OVERWATCH))
    yield Note.of(RULE, "on-overwatch", who=actor)


def watchers(actor: Actor) -> list[Actor]:
    """Return the enemies on overwatch that could shoot a unit."""
    if not actor.combatant or all(c.name != Status.OVERWATCH for _, c in actor.stage.scene.conditions):
        return []
    return [enemy for enemy in actor.enemies if enemy.sees(actor) and _shots(enemy, actor)]


def interrupt(actor: Actor) -> Procedure[None]:
    """Let each enemy on overwatch shoot a unit before it does what it has declared."""
    for watcher in watchers(actor):
        options: dict[Option, Attack | None] = {Option("no", "Hold fire"): None}
        options |= {
            Option(shot.label, f"Shoot: {shot.label}", "if it is in the arc"): shot for shot in _shots(watcher, actor)
        }
        if actor.sheet.out or not (shot := (yield from pick(watcher, RULE, f"{actor} is about to act.", options))):
            continue
        replies = _shots(actor, watcher)
        question = f"{watcher} is about to shoot. Try to shoot first?"
        tries = replies and (yield from confirm(actor, RULE, question, "Try", "an opposed Scan roll"))
        if tries and not (yield from _is_quicker(watcher, actor)):
            yield from _shoot(replies[0])
        if watcher.sheet.condition(Status.OVERWATCH):
            yield from _shoot(shot)


def _is_quicker(watcher: Actor, other: Actor) -> Procedure[bool]:
    """Make the opposed Scan roll between two on overwatch, and return whether the watcher wins it."""
    if not gate.can_roll(watcher, "Scan"):
        return False
    against = other, rolls.oppose(other, "Scan", watcher)
    return (yield from rolls.roll(watcher, "Scan", takes="no time", role="aside", against=against)) > 0


def _shoot(shot: Attack) -> Procedure[None]:
    if attacks.is_legal(shot) and allows(check_commanded, shot.attacker):
        yield Note.of(RULE, "shoots-first", who=shot.attacker)
        with suppress(Foiled):
            yield from attacks.attack(shot)


def _shots(watcher: Actor, target: Actor) -> list[Attack]:
    if not watcher.sheet.condition(Status.OVERWATCH) or not (distance := watcher.range_to(target)):
        return []
    if not allows(check_commanded, watcher):
        return []
    guns = (label for label, tool in watcher.sheet.weapons.items() if tool.weapon and tool.weapon.program == "Shoot")
    return [shot for label in guns if attacks.is_legal(shot := Attack(watcher, target, label, distance))]
