"""Playing one action on a scene, from start to finish."""

from collections.abc import Callable
from contextlib import suppress

from mechatron.dice import Procedure
from mechatron.play import conditions
from mechatron.play.conflict import turns
from mechatron.play.scene import Scene
from mechatron.play.stage import Foiled, Stage


def perform(scene: Scene, rule: Callable[[Stage], Procedure[None]]) -> Procedure[Scene]:
    """Play a rule, and tidy up after it. A rule that refuses does so before it asks for anything."""
    stage = Stage(scene)
    with suppress(Foiled):
        yield from rule(stage)
    if conflict := stage.scene.conflict:
        if not conflict.order:
            yield from turns.end(stage)
        elif conflict.queue[:1] != (stage.called,):
            yield from turns.call_next(stage)
    yield from conditions.release(stage)
    for id, unit in (*stage.scene.robots.items(), *stage.scene.npcs.items()):
        if any(item.place == "gone" for item in unit.gear):
            stage[id].sheet = stage[id].sheet.but(gear=tuple(item for item in unit.gear if item.place != "gone"))
    return stage.scene
