"""The special programs that set up a later roll: Target, Coordinate and Calculate."""

from collections.abc import Iterator
from dataclasses import replace

from mechatron.dice import Note, Option, Procedure
from mechatron.play import gate, rolls, situations
from mechatron.play.conflict import stunts, turns
from mechatron.play.damage import hazards
from mechatron.play.deed import Deed, Intent
from mechatron.play.programs import offers
from mechatron.play.scene import SNEAK_TURN
from mechatron.play.situations import Situation
from mechatron.play.stage import Actor, pick_some
from mechatron.refusal import Refusal
from mechatron.robot import Condition
from mechatron.robot.unit import Status
from mechatron.rulebook import Range


@offers("Target")
def _targeting(actor: Actor, plain: Deed) -> Iterator[Deed]:
    yield replace(plain, play=lambda deed: target(actor, deed.target, deed.intent), targets=actor.others)


@offers("Coordinate")
def _coordinating(actor: Actor, plain: Deed) -> Iterator[Deed]:
    yield replace(plain, play=lambda deed: coordinate(actor, deed.target, deed.intent), targets=team_for(actor))


@offers("Calculate")
def _calculating(actor: Actor, plain: Deed) -> Iterator[Deed]:
    yield replace(plain, play=lambda deed: calculate(actor, deed.target, deed.intent), targets=[*actor.allies, actor])


def target(actor: Actor, enemy: Actor, intent: Intent) -> Procedure[None]:
    """Roll Target to lock on to an enemy, for a bonus to attacks on it. After a failure it has to be a band closer."""
    program, figures = actor.sheet.program("Target"), actor.rules.special
    band = (actor.range_to(enemy) or Range.DISTANT).band
    if any(lost.other == enemy.id and band >= lost.value for lost in actor.sheet.conditions(Status.NO_LOCK)):
        raise Refusal(f"{actor} has failed to Target {enemy}, and must wait until it is a range band closer.")
    if hazards.blind(actor):
        raise Refusal(f"{actor} cannot see {enemy} in the dark.")
    if not (successes := (yield from rolls.roll(actor, program.name, intent, bodily=False))):
        actor.impose(Condition(name=Status.NO_LOCK, other=enemy.id, value=band))
        yield rolls.outcome(actor, program.name, False)
        return
    bonus, damage = figures.target_bonus, 0
    options = [Option("bonus", f"+{figures.target_stunt_bonus} to hit")]
    options += [Option("damage", f"+{figures.target_stunt_damage} damage", "on every hit")]
    options += [Option("initiative", f"+{figures.target_stunt_initiative} initiative")] * bool(actor.combatant)
    for left in range(successes - 1, 0, -1):
        stunt = yield from stunts.spend(actor, left, options)
        options = [option for option in options if option.key != stunt or stunt == "bonus"]
        bonus += figures.target_stunt_bonus * (stunt == "bonus")
        damage += figures.target_stunt_damage * (stunt == "damage")
        actor.gain_initiative(figures.target_stunt_initiative * (stunt == "initiative"))
    actor.lift(*actor.sheet.conditions(Status.TARGETING))
    actor.impose(Condition(name=Status.TARGETING, other=enemy.id, value=bonus, count=damage))
    yield Note.of(
        program.name, "targets", who=actor, other=enemy, bonus=bonus, damage=damage, exposure=figures.target_exposure
    )


def team_for(actor: Actor) -> list[Actor]:
    """Return the allies that could still keep to a unit's plan: they can hear it, and have their action to come."""
    waiting = (a for a in actor.allies if not a.combatant or gate.is_to_come(a))
    return [ally for ally in waiting if not ally.sheet.out and ally.sheet.communicates and gate.has_action(ally)]


def coordinate(actor: Actor, first: Actor, intent: Intent) -> Procedure[None]:
    """Roll Coordinate for a team, which then acts in the order picked, on the coordinator's initiative."""
    figures = actor.rules.special
    if actor.combatant and actor.stage.fight.turn != SNEAK_TURN:
        done = (other for other in [actor, *actor.company] if not gate.is_to_come(other) and not other.sheet.out)
        if early := next(done, None):
            raise Refusal(f"A plan is made at the start of a turn, and {early} has already had its go.")
        if early := next(filter(gate.has_acted, actor.company), None):
            raise Refusal(f"A plan is made at the start of a turn, and {early} has already acted.")
    team, holding = [first], [Situation.PLANNING_A_FIGHT] * bool(actor.combatant)

    def gather() -> Procedure[None]:
        gate.forgo_action(actor)  # so that another can still make a plan of its own
        others, question = [ally for ally in team_for(actor) if ally is not first], "Who acts next in the plan?"
        team.extend((yield from pick_some(actor, "Coordinate", question, others, figures.coordinate_team - 1)))

    planning = rolls.roll(actor, "Coordinate", intent, takes="action at any time", holding=holding, meanwhile=gather())
    if successes := (yield from planning):
        for member in team:
            member.impose(
                Condition(name=Status.COORDINATED, other=actor.id, value=successes * figures.coordinate_bonus)
            )
        if actor.combatant:
            turns.queue_after(actor, team)
        yield Note.of("Coordinate", "plan-works", who=actor, team=team, bonus=successes * figures.coordinate_bonus)
    elif actor.combatant:
        for member in team:
            member.impose(Condition(name=Status.MUDDLED, value=figures.coordinate_failure))
        yield Note.of("Coordinate", "plan-fails", who=actor, team=team, modification=figures.coordinate_failure)
    else:
        yield rolls.outcome(actor, "Coordinate", False)


def break_plan(actor: Actor) -> Procedure[None]:
    """Have a unit stray from its plan, which costs the whole team any bonus that they have not yet used."""
    planners = [plan.other for plan in actor.sheet.conditions(Status.COORDINATED)]
    for member in actor.stage.cast:
        member.lift(*(plan for plan in member.sheet.conditions(Status.COORDINATED) if plan.other in planners))
    yield Note.of("Coordinate", "strays", who=actor)


def calculate(actor: Actor, friend: Actor, intent: Intent) -> Procedure[None]:
    """Roll Calculate, at any point in the turn, for the next action that a friend takes."""
    figures = actor.rules.special
    actor.check_reaches(friend, figures.calculate_range, "Calculate")
    if friend is not actor:
        actor.sheet.check_communicates()
        friend.sheet.check_communicates()
    if Situation.COORDINATED in situations.asked_about(actor, "Calculate"):
        yield from rolls.leave_out(friend, "whether it is keeping to a plan")
    holding = [Situation.COORDINATED] * bool(friend.sheet.condition(Status.COORDINATED))
    if not (
        successes := (yield from rolls.roll(actor, "Calculate", intent, takes="action at any time", holding=holding))
    ):
        yield rolls.outcome(actor, "Calculate", False)
        return
    bonus = (successes - 1) * figures.calculate_stunt
    friend.impose(Condition(name=Status.CALCULATED, value=bonus))
    yield Note.of("Calculate", "calculated", who=friend, other=actor, bonus=bonus)
