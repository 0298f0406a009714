"""Whom a side cannot harm at all, such as a swarm. A forecast says so, since its figures would only show a rout."""

from mechatron.forecast.reference import Fight
from mechatron.play.conflict.conduct import is_armed
from mechatron.play.stage import Actor, Stage


def beyond_harm(fight: Fight, side: int) -> tuple[str, ...]:
    """Return the enemies that no attack of this side can harm as a fight begins. NPCs are named by their kind."""
    stage, tactics = Stage(fight.arena), fight.encounter.sides[side].tactics
    able = [stage[id] for id in fight.arena.sides if fight.tactics(id).margin(fight.arena.sheet(id))]
    ours = [actor for actor in able if fight.arena.sides[actor.id] == side]
    if not ours or any(_kind(actor) in fight.encounter.drawn_at_random for actor in ours):  # another draw may have one
        return ()
    theirs = {_kind(actor): actor for actor in able if fight.arena.sides[actor.id] != side}
    return tuple(kind for kind, enemy in theirs.items() if not any(is_armed(one, tactics, {enemy: 1}) for one in ours))


def _kind(actor: Actor) -> str:
    return actor.sheet.block.name if actor.sheet.block else actor.sheet.name
