"""Playing one action on a scene, from start to finish."""

from collections.abc import Callable
from contextlib import suppress

from mechatron.dice import Procedure
from mechatron.dice.procedure import in_secret
from mechatron.play import conditions, uses
from mechatron.play.conflict import turns
from mechatron.play.gear import artifacts
from mechatron.play.programs import repairs
from mechatron.play.scene import Scene
from mechatron.play.stage import Foiled, Stage
from mechatron.play.story import effects


def perform(scene: Scene, rule: Callable[[Stage], Procedure[None]]) -> Procedure[Scene]:
    """Play a rule on a scene, tidy up after it, and return the new scene. A rule refuses before it asks for anything.

    >>> from mechatron.dice import run
    >>> from mechatron.play.world import clock
    >>> run(perform(Scene({}), lambda stage: clock.pass_hours(stage, 3))).setting.hours
    3
    """
    stage = Stage(scene)
    with suppress(Foiled):
        yield from rule(stage)
    for actor, module, times in stage.crossed:
        with suppress(Foiled):
            crossing = uses.cross_wires(actor, module, times)
            yield from in_secret(crossing) if actor.hidden else crossing
    if conflict := stage.scene.conflict:
        if not conflict.order:
            yield from turns.end(stage)
        elif conflict.queue[:1] != (stage.called,):
            yield from turns.call_next(stage)
    for _ in range(max(1, scene.conflict.turn), stage.fight.turn) if scene.conflict and stage.scene.conflict else ():
        with suppress(Foiled):
            yield from effects.pass_turn(stage)
        if stage[stage.fight.current].sheet.out:
            yield from turns.call_next(stage)
    yield from conditions.release(stage)
    yield from artifacts.explain(stage)
    repairs.forget_failures(stage)
    for id in stage.scene.with_gear_gone:
        sheet = stage[id].sheet
        stage[id].sheet = sheet.but(gear=tuple(item for item in sheet.unit.gear if item.place != "gone"))
    return stage.close()
