"""The one clock: the passing of hours, days and game sessions, and the way to the Outside."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from mechatron import collective
from mechatron.dice import Note, Procedure
from mechatron.play import conditions
from mechatron.play.damage import fever
from mechatron.play.energy import charging
from mechatron.play.scene import Setting
from mechatron.play.stage import Actor, Stage
from mechatron.play.uses import drugs
from mechatron.refusal import Refusal
from mechatron.robot.unit import Status
from mechatron.rulebook import Attribute, Event

HOURS_IN_A_DAY = 24


def until_tomorrow(setting: Setting) -> int:
    """Return the hours that are left of the day."""
    return HOURS_IN_A_DAY - setting.hours % HOURS_IN_A_DAY


def pass_hours(stage: Stage, hours: int, *, ration: bool = False) -> Procedure[None]:
    """Move the clock on. Each day that ends takes its energy, after which the robots may draw their `ration`.

    >>> from mechatron import robot
    >>> from mechatron.dice import run
    >>> from mechatron.play import Scene
    >>> stage = Stage(Scene({"rani": robot.load("data/demo/rani.json").but(energy=5)}))
    >>> run(pass_hours(stage, 30))
    >>> stage["rani"].sheet.energy, until_tomorrow(stage.scene.setting)
    (4, 18)
    """
    stage.scene.check_peace()
    if hours != HOURS_IN_A_DAY:
        yield Note.of("Time", "hours-pass", hours=hours, one=hours == 1)
    while hours:
        left = until_tomorrow(stage.scene.setting)
        stretch = min(hours, left)
        hours -= stretch
        stage.scene = stage.scene.but(stage.scene.setting.but(hours=stage.scene.setting.hours + stretch))
        for actor in stage.cast:
            yield from _live_through(actor, stretch)
        if stretch == left:
            yield from _end_day(stage, ration=ration)


def start_session(stage: Stage, present: Sequence[str]) -> Procedure[None]:
    """Begin a game session with the robots that are `present`, on which the size of the GM's pool depends."""
    scene = stage.scene
    if scene.setting.present is not None:
        raise Refusal(f"Game session {scene.collective.session} has already begun.")
    if not (robots := {id: scene.sheet(id).robot for id in present}):
        raise Refusal("A game session takes at least one player’s robot.")
    those = replace(scene, robots=robots, setting=scene.setting.but(pool=None))
    pool = those.pool if those.zone_pool is None else those.zone_pool
    stage.scene = scene.but(scene.setting.but(pool=pool, present=tuple(robots)))
    yield Note.of("Time", "present", who=[stage[id] for id in robots])
    yield Note.of("The GM’s pool", "pool-starts", energy=pool)


def arrive(robot: Actor) -> Procedure[None]:
    """Let a latecomer take part in the game session. The GM's pool stays as it is."""
    if robot.id in robot.stage.scene.present or not robot.sheet.robot:
        raise Refusal(f"{robot} is already at this game session.")
    robot.stage.scene = robot.stage.scene.joined_by(robot.sheet)
    yield Note.of("Time", "present", who=[robot.stage[id] for id in robot.stage.scene.present])


def end_session(stage: Stage) -> Procedure[None]:
    """End a game session: the Collective decays, while there is one, and the GM's pool starts afresh."""
    scene = stage.scene
    if scene.fallen:
        decayed = scene.collective.but(session=scene.collective.session + 1)
        yield Note.of("Time", "session-ends", session=scene.collective.session)
    else:
        decayed = yield from collective.end_session(scene.collective, scene.rules, scene.story.decay_dice(scene.rules))
    stage.scene = stage.scene.but(decayed, stage.scene.setting.but(pool=stage.scene.zone_pool, present=None))
    for actor in stage.cast:
        actor.after(Event.SESSION)


def travel(stage: Stage, *, outside: bool) -> Procedure[None]:
    """Take everyone to the Outside, where the network does not reach, or back to the Collective."""
    if not outside:
        stage.scene.check_dome()
    stage.scene = stage.scene.but(stage.scene.setting.but(outside=outside))
    for actor in stage.cast:
        block = actor.sheet.block
        actor.sheet = actor.sheet.but(online=stage.scene.networked and (not block or block.networked))
    yield Note.of("Being online", "travels", outside=outside)


def connect(stage: Stage, *, network: bool) -> Procedure[None]:
    """Cut everyone off from the network, or let it reach them again. A robot that was offline by choice stays so."""
    if network is (setting := stage.scene.setting).network:
        return
    online = tuple(id for id, robot in stage.scene.robots.items() if robot.online and not network)
    stage.scene = stage.scene.but(setting.but(network=network, cut_off=online))
    for actor in stage.cast:
        wants = block.networked if (block := actor.sheet.block) else actor.id in setting.cut_off
        actor.sheet = actor.sheet.but(online=stage.scene.networked and wants)
    if stage.scene.in_the_collective:
        yield Note.of("Being online", "network", network=network)


def _live_through(actor: Actor, hours: int) -> Procedure[None]:
    for condition, rule in conditions.with_rules(actor.sheet):
        if rule.escape and Event.HOUR in rule.ends:
            yield Note.of(rule.name, "condition-ends", who=actor, condition=condition.name)
    actor.after(Event.HOUR)
    for trauma in actor.sheet.conditions(Status.RECOVERING):
        actor.lift(trauma)
        if not trauma.attribute or actor.sheet.deactivated:
            continue
        if trauma.value > hours:
            actor.impose(trauma.but(value=trauma.value - hours))
        elif lost := actor.sheet.unit.damage.get(trauma.attribute):
            actor.sheet = actor.sheet.damaged(trauma.attribute, -lost)
            yield Note.of("Living creatures", "recovers", who=actor, attribute=actor.sheet.word(trauma.attribute))
    yield from drugs.wear_off(actor, hours)
    yield from fever.pass_hours(actor, hours)


def _end_day(stage: Stage, *, ration: bool) -> Procedure[None]:
    """End a day: robots use up energy and take in any sunlight, and the living get over their trauma."""
    figures = stage.rules.energy
    sunlight = figures.sunlight if stage.scene.setting.outside else 0
    yield Note.of("Time", "day-passes", drain=figures.daily_drain, sunlight=sunlight)
    for actor in (actor for actor in stage.cast if not actor.sheet.deactivated):
        yield from drugs.crave(actor)
        actor.after(Event.DAY)
        sheet = actor.sheet
        if not sheet.npc and (change := sunlight - min(figures.daily_drain, sheet.energy)):
            yield from charging.gain(actor, change, "Energy")
        lasting = {Attribute.SERVOS, *(trauma.attribute for trauma in sheet.conditions(Status.RECOVERING))}
        if sheet.living and sheet.unit.damage.keys() - lasting:
            actor.sheet = sheet.but(damage={a: lost for a, lost in sheet.unit.damage.items() if a in lasting})
            yield Note.of("Living creatures", "gets-over-trauma", who=actor)
    if ration:
        with suppress(Refusal):  # nobody needs it, or there is no station
            yield from charging.draw_ration(stage)
