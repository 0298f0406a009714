"""The passing of hours, days and game sessions, and the way to the Outside."""

from collections.abc import Sequence
from dataclasses import replace

from mechatron import collective
from mechatron.dice import Note, Procedure
from mechatron.play.damage import fever
from mechatron.play.energy import charging
from mechatron.play.stage import Actor, Stage
from mechatron.refusal import Refusal
from mechatron.robot.unit import Status
from mechatron.rulebook import Attribute, Event

HOURS_IN_A_DAY = 24


def pass_hour(stage: Stage, hours: int = 1) -> Procedure[None]:
    stage.scene.check_peace()
    yield Note.of("Time", "hours-pass", hours=hours, one=hours == 1)
    for actor in stage.cast * hours:
        actor.after(Event.HOUR)
        yield from _recover(actor)
        yield from fever.pass_hours(actor, 1)


def pass_day(stage: Stage, hours: int = HOURS_IN_A_DAY) -> Procedure[None]:
    """Robots use up energy and take in any sunlight, and the living get over their trauma.

    `hours` are those of the day that have not been passed one by one.
    """
    stage.scene.check_peace()
    figures = stage.rules.energy
    sunlight = figures.sunlight if stage.scene.setting.outside else 0
    yield Note.of("Time", "day-passes", drain=figures.daily_drain, sunlight=sunlight)
    for actor in stage.cast:
        actor.after(Event.HOUR, Event.DAY)
        sheet = actor.sheet
        if sheet.deactivated:
            continue
        if not sheet.npc and (change := sunlight - min(figures.daily_drain, sheet.energy)):
            yield from charging.gain(actor, change, "Energy")
        if sheet.living and sheet.unit.damage.keys() - {Attribute.SERVOS}:
            actor.sheet = sheet.but(damage={a: lost for a, lost in sheet.unit.damage.items() if a is Attribute.SERVOS})
            yield Note.of("Living creatures", "gets-over-trauma", who=actor)
        yield from fever.pass_hours(actor, hours)


def start_session(stage: Stage, present: Sequence[str]) -> Procedure[None]:
    """The GM's pool depends on who has come."""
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


def end_session(stage: Stage) -> Procedure[None]:
    """The Collective decays, while there is one, and the GM's pool starts afresh."""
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
    """The network does not reach the Outside."""
    stage.scene = stage.scene.but(stage.scene.setting.but(outside=outside))
    for actor in stage.cast:
        if outside or not actor.sheet.npc:
            actor.sheet = actor.sheet.but(online=not outside)
    yield Note.of("Being online", "travels", outside=outside)


def _recover(actor: Actor) -> Procedure[None]:
    for trauma in actor.sheet.conditions(Status.RECOVERING):
        actor.lift(trauma)
        if not trauma.attribute or actor.sheet.deactivated:
            continue
        if trauma.value > 1:
            actor.impose(trauma.but(value=trauma.value - 1))
        elif lost := actor.sheet.unit.damage.get(trauma.attribute):
            actor.sheet = actor.sheet.damaged(trauma.attribute, -lost)
            yield Note.of("Living creatures", "recovers", who=actor, attribute=actor.sheet.word(trauma.attribute))
