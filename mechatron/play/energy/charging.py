"""Getting Energy Points and passing them on."""

from mechatron.dice import Note, Procedure
from mechatron.play import conditions, rolls
from mechatron.play.damage import fever
from mechatron.play.stage import Actor, Stage
from mechatron.refusal import Refusal
from mechatron.robot import Condition
from mechatron.robot.unit import Status

RATION = "Drawing the ration"


def room(actor: Actor, most: int) -> int:
    """Return how many of `most` EP a unit has room for. For an NPC, the GM's pool takes them all."""
    return most if actor.sheet.npc else min(most, actor.sheet.energy_cap - actor.sheet.energy)


def pay(actor: Actor, energy: int) -> Procedure[None]:
    """Spend EP on something that no rule prices."""
    actor.sheet.check_active()
    actor.sheet.check_can_pay(energy, "That")
    return gain(actor, -energy, "Energy", spent=energy)


def gain(actor: Actor, energy: int, rule: str = "Charging", *, spent: int | None = None) -> Procedure[None]:
    """Give a unit EP, or take them if the number is negative, and tell whether it wakes up or falls asleep."""
    before, asleep = actor.sheet.energy, actor.sheet.asleep
    actor.charge(energy)
    kind = "pool-changes" if actor.sheet.npc else "energy-changes"  # a player’s drone draws on it too
    capped = actor.sheet.energy < before + energy
    yield Note.of(rule, kind, who=actor, before=before, after=actor.sheet.energy, capped=capped, spent=spent)
    if asleep and not actor.sheet.asleep:
        actor.impose(Condition(name=Status.REBOOTING, turns=1))
        yield Note.of("Sleep mode", "wakes-up", who=actor)
    elif actor.sheet.asleep and not asleep:
        yield Note.of("Sleep mode", "falls-asleep", who=actor)


def draw_ration(stage: Stage) -> Procedure[None]:
    """Charge each player's robot up to the ration at a charging station, which it can do once a day."""
    if not stage.scene.in_the_collective:
        raise Refusal("There is no charging station in the Outside.")
    if not stage.scene.setting.charging:
        raise Refusal("There is no charging station that the robots can get to here.")
    ration = stage.scene.collective.ration(stage.rules)
    robots = [stage[sheet.id] for sheet in stage.scene.sheets if sheet.energy < ration and not sheet.deactivated]
    if not robots:
        raise Refusal(f"No robot has less than the ration of {ration} EP.")
    if not (due := [robot for robot in robots if not conditions.done_today(robot, RATION)]):
        raise Refusal("The ration can be drawn once a day, and it has been.")
    for robot in due:
        yield from draw(robot)


def draw(robot: Actor) -> Procedure[None]:
    """Charge a player's robot up to the ration, unless it has that much or has drawn it today."""
    short = robot.stage.scene.collective.ration(robot.rules) - robot.sheet.energy
    if short <= 0 or robot.sheet.npc or conditions.done_today(robot, RATION):
        yield Note.of("Charging", "no-ration", who=robot)
        return
    robot.impose(Condition(name=Status.DONE_TODAY, detail=RATION))
    yield from gain(robot, short)


def transfer(actor: Actor, other: Actor, energy: int) -> Procedure[None]:
    """Spend a unit's action on giving EP to another by cable, which machine fever can cross in either direction."""
    if actor.sheet.living or (actor.sheet.npc and other.sheet.npc):
        raise Refusal("Only a robot has EP to give, and NPCs already share theirs.")
    if actor.sheet.npc and not actor.sheet.secret:
        raise Refusal(f"{actor} has no EP of its own to give.")
    if not energy:
        raise Refusal("A transfer takes at least 1 EP.")
    actor.sheet.check_can_pay(energy, "The transfer")
    if room(other, energy) < energy:
        raise Refusal(f"{other} has room for {room(other, energy)} EP.")
    actor.check_reaches(other, actor.rules.energy.cable_range, "The cable")
    yield from rolls.act(actor)
    yield from gain(actor, -energy, "Energy")
    yield from gain(other, energy, "Energy")
    yield from fever.contact(actor, other)
