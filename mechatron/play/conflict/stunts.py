"""Spending the extra successes of an attack, and those of a defense."""

from collections.abc import Sequence

from mechatron.dice import Choice, Note, Option, Procedure
from mechatron.dice.notes import counted
from mechatron.dice.procedure import choose, pick, to
from mechatron.play.gear import pincers
from mechatron.play.stage import Actor
from mechatron.robot import Condition
from mechatron.robot.unit import Status
from mechatron.rulebook import Trait


def spend(actor: Actor, stunts: int, options: Sequence[Option]) -> Procedure[str]:
    """Ask a unit to spend one of its stunts on one of these options, and return the key, or "" if it can take none."""
    if not stunts or not options:
        return ""
    question = f"Spend {counted(stunts, 'stunt')}"
    return (yield from choose(Choice(rule="Stunts", question=question, options=tuple(options), **to(actor))))


def tactical(actor: Actor, opponent: Actor, taken: list[str], *also: str) -> list[Option]:
    """Return the stunts that attack and defense share, and "shove" or "grapple" if `also` named, less those `taken`."""
    figures, solid = actor.rules.conflict, not opponent.sheet.has(Trait.SWARM)
    prone, pinned = opponent.sheet.condition(Status.PRONE), opponent.sheet.condition(Status.GRAPPLED)
    options = {
        Option("initiative", f"+{figures.initiative_stunt} initiative", "from the next turn"): actor.combatant,
        Option("disarm", "Disarm", f"and it loses {figures.disarm_initiative} initiative"): pincers.held(opponent),
        Option("topple", "Knock down", "getting up takes a maneuver"): solid and not prone,
        Option("shove", "Push back", "the GM decides where to"): solid and "shove" in also,
        Option("grapple", "Grapple", "it must break free to do anything"): solid and "grapple" in also and not pinned,
    }
    return [option for option, possible in options.items() if possible and option.key not in taken]


def take(actor: Actor, opponent: Actor, stunt: str) -> Procedure[None]:
    """Carry out one of the `tactical` stunts against an opponent, given its key."""
    figures = actor.rules.conflict
    match stunt:
        case "initiative":
            actor.gain_initiative(figures.initiative_stunt)
            yield Note.of("Stunts", "gains-initiative", who=actor, initiative=figures.initiative_stunt)
        case "disarm":
            options = {Option(thing.label, thing.label): thing for thing in pincers.held(opponent)}
            thing = yield from pick(actor, "Stunts", f"What does {actor.name_for(opponent)} drop?", options)
            opponent.change_item(thing.slot, place="dropped")
            opponent.gain_initiative(-figures.disarm_initiative)
            yield Note.of("Stunts", "disarmed", who=opponent, item=thing.label, initiative=figures.disarm_initiative)
        case "topple":
            opponent.impose(Condition(name=Status.PRONE))
            yield Note.of("Stunts", "knocked-down", who=opponent)
        case "shove":
            yield Note.of("Stunts", "pushed-back", who=opponent)
        case "grapple":
            yield from grapple(actor, opponent)


def grapple(actor: Actor, opponent: Actor, escape: int = 0) -> Procedure[None]:
    """Put an opponent in a unit's grapple. `escape` modifies its rolls to break free."""
    opponent.impose(Condition(name=Status.GRAPPLED, other=actor.id, value=escape))
    yield Note.of("Grappling", "pins", who=actor, other=opponent)
