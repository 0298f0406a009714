"""Defending against an attack in close combat."""

from contextlib import suppress

from mechatron.dice import Note, Option, Procedure
from mechatron.dice.notes import UNSEEN, counted
from mechatron.dice.procedure import pick
from mechatron.play import gate, rolls
from mechatron.play.conflict import stunts
from mechatron.play.conflict.blows import harm_of
from mechatron.play.damage.hazards import wound
from mechatron.play.energy.activation import check_commanded, enhancements, offer
from mechatron.play.gear import ammunition, pincers
from mechatron.play.scene import SNEAK_TURN
from mechatron.play.stage import Actor, Foiled
from mechatron.refusal import allows
from mechatron.robot import Tool
from mechatron.robot.unit import Status
from mechatron.rulebook import Range

RULE = "Defense"


def declare(defender: Actor, attacker: Actor) -> Procedure[Tool | None]:
    """Ask a unit whether it defends, before the attacker rolls. Return the weapon that it defends with, or None."""
    sheet, combatant = defender.sheet, defender.combatant
    again = bool(combatant and combatant.defended)
    unaware = bool(combatant) and defender.stage.fight.turn == SNEAK_TURN
    if unaware or not _can_defend(defender):
        return None
    if again and not any(enhancements(defender, "defends again")):
        return None
    options: dict[Option, Tool | None] = {Option("no", "Take the blow"): None}
    for tool in filter(lambda tool: _parries(defender, tool), sheet.weapons.values()):
        cost = "takes EP" if again else "costs its next action" if combatant else "it cannot attack meanwhile"
        hint = f"{rolls.chance(defender, 'Assault', tool=tool):.0%} for a success, {cost}"
        options[Option(tool.label, f"Defend: {tool.label}", hint)] = tool
    question = f"{attacker.name if defender.sees(attacker) else UNSEEN} attacks. Defend?"
    if not (chosen := (yield from pick(defender, RULE, question, options))):
        return None
    if again and not (yield from offer(defender, "defends again", "It has already defended. Pay to again?"))[1]:
        return None
    if not again:
        gate.lose_next_action(defender)
    defender.mark(defended=True)
    defender.lift(*defender.sheet.conditions(Status.AIMING))
    yield Note.of(RULE, "defends", who=defender, costs_action=bool(combatant and not again))
    return chosen


def defend(defender: Actor, attacker: Actor, tool: Tool, successes: int, distance: Range) -> Procedure[int]:
    """Roll the defense against an attack with so many successes, spend its stunts, and return the successes left."""
    left, taken = 0, list[str]()
    if _can_defend(defender):  # the module that let it defend again may have put it out
        with suppress(Foiled):
            left = yield from rolls.roll(
                defender, "Assault", takes="free action", role="aside", weapon=tool, until=successes
            )
    reaches = tool.weapon and tool.weapon.range.reaches(distance) and not defender.sheet.barring("Assault")
    while True:
        parried = min(left, successes)
        options = [Option("parry", f"Cancel {counted(parried, 'success')}", f"of {successes}")] * bool(parried)
        harm = harm_of(defender, attacker, tool)
        if reaches and harm.points and "counter" not in taken and not ammunition.lacks(defender.sheet, tool):
            options.append(Option("counter", "Strike back", f"for {harm.points} damage"))
        if not (
            stunt := (yield from stunts.spend(defender, left, options + stunts.tactical(defender, attacker, taken)))
        ):
            return successes
        taken.append(stunt)
        left -= parried if stunt == "parry" else 1
        if stunt == "parry":
            successes -= parried
            yield Note.of(RULE, "parries", who=defender, successes=parried)
        elif stunt == "counter":
            yield Note.of(RULE, "strikes-back", who=defender, damage=harm.points)
            yield from ammunition.spend_shot(defender, tool)
            yield from wound(attacker, harm)
        else:
            yield from stunts.take(defender, attacker, stunt)


def _can_defend(defender: Actor) -> bool:
    free = not (defender.sheet.barring("actions", "exertion") or gate.held_by(defender))
    return free and gate.can_roll(defender, "Assault") and allows(check_commanded, defender)


def _parries(defender: Actor, tool: Tool) -> bool:
    """Return whether a tool is a close combat weapon that is in hand and working."""
    weapon = tool.weapon
    if not weapon or weapon.ranged or weapon.only_against or weapon.charge_from or tool.broken:
        return False
    thing = None if tool.slot is None else pincers.belonging(defender, tool.slot)
    return not thing or (
        pincers.is_ready(thing) and thing.item.understood and not ammunition.lacks(defender.sheet, tool)
    )
