"""The robots in their settlement: working on its projects, and drawing on its power."""

from dataclasses import dataclass

from mechatron.collective.settlement import RULE, Project, Settlement, advance
from mechatron.dice import Note, Procedure
from mechatron.dice.procedure import d6
from mechatron.play import conditions, rolls
from mechatron.play.energy import charging
from mechatron.play.stage import Actor, Stage
from mechatron.refusal import Refusal
from mechatron.robot import Condition
from mechatron.robot.unit import Status

POWER = "Drawing on the Power Plant"


@dataclass(frozen=True)
class Hand:
    """What a robot can do for a project now."""

    id: str
    name: str
    program: str | None  # the best that it has for the job
    chance: float
    idle: str | None  # what keeps it from working, if anything does


def hand(actor: Actor, settlement: Settlement, project: Project) -> Hand:
    """Return what a robot can do for a project now: its best program and its chance, or what keeps it from working."""
    program, idle = rolls.best_program(actor, project.programs), None
    if actor.sheet.out:
        idle = f"is {actor.sheet.out}"
    elif not settlement.rolls_left(actor.id, actor.stage.scene.collective.session, actor.rules):
        idle = "has done its work for this game session"
    elif not program:
        idle = f"cannot {' or '.join(project.programs) or 'help with this'}"
    return Hand(actor.id, actor.name, program, rolls.chance(actor, program) if program else 0, idle)


def work(actor: Actor, settlement: Settlement, name: str) -> Procedure[None]:
    """Roll a robot's best program for a project, and add the work that its successes give."""
    project, stage = settlement.under_way(name), actor.stage
    stage.scene.check_peace()
    if reason := (its := hand(actor, settlement, project)).idle:
        raise Refusal(f"{actor} {reason}.")
    successes = yield from rolls.roll(actor, its.program or "", takes="hours")
    points = successes * actor.rules.settlement.work_per_success
    settlement = yield from advance(settlement.worked(actor.id, stage.scene.collective.session), name, points)
    stage.scene = stage.scene.but(settlement)


def draw_power(stage: Stage, settlement: Settlement) -> Procedure[None]:
    """Charge each robot of the party at the settlement's Power Plant, which it can do once a day."""
    if not (dice := settlement.power_dice(stage.rules)):
        raise Refusal(f"{settlement.name} has no Power Plant.")
    due = [robot for robot in stage.party if charging.room(robot, 1) and not conditions.done_today(robot, POWER)]
    if not due:
        raise Refusal("Every robot is full, or has been charged there today.")
    for robot in due:
        robot.impose(Condition(name=Status.DONE_TODAY, detail=POWER))
        roll = yield from d6(robot, "EP gained", dice)
        yield Note.of(RULE, "power-plant", roll, who=robot, energy=sum(roll.faces))
        yield from charging.gain(robot, sum(roll.faces))
