"""Laying out named places, going from one to another, and the cover that they offer."""

from dataclasses import replace

from mechatron.dice import Note, Procedure
from mechatron.play.conflict import movement
from mechatron.play.damage import hazards
from mechatron.play.ground import Ground, Place, Position, longest
from mechatron.play.stage import Actor, Stage
from mechatron.refusal import Refusal
from mechatron.rulebook import Event, Range
from mechatron.rulebook.names import find


def lay_out(stage: Stage, ground: Ground) -> Procedure[None]:
    """Give the scene these places. From then on they set the ranges, but a pair that stands together stays close."""
    kinds = stage.rules.conflict.cover
    places = tuple(p.but(cover=p.cover and find(p.cover, kinds, "kind of cover")) for p in ground.places)
    scene = stage.scene = stage.scene.but(ground.but(places=places))
    if scene.conflict and places:

        def is_close(one: str, other: str, distance: Range) -> bool:
            return Range.NEAR.reaches(distance) and scene.position(one) == scene.position(other)

        rows = scene.conflict.ranges.items()
        ranges = {one: {to: at for to, at in row.items() if is_close(one, to, at)} for one, row in rows}
        stage.fight = scene.conflict.but(ranges=ranges)
    yield _once_seen(stage, Note.of(movement.RULE, "laid-out", places=[place.name for place in places]))


def rearrange(stage: Stage, ground: Ground) -> Procedure[None]:
    """Lay out a change to the places, after which whoever was in one that is still there has not moved.

    A second place is the exception: it is where the enemy begins.
    """
    old, names = stage.scene.ground.places, [place.name for place in ground.places]
    were = {actor: stage.scene.position(actor.id) for actor in stage.cast if old and names}
    for actor, was in were.items():
        if old[1:] and was.place in names:
            ground = ground.with_position(actor.id, ground.positions.get(actor.id, was))
    yield from lay_out(stage, ground)
    for actor, was in were.items():
        if len(names) != len(old) and stage.scene.position(actor.id) != was:  # and so not just under a new name
            actor.after(Event.MOVE)


def put(actor: Actor, place: Place) -> Procedure[None]:
    """Put a unit in a place, with no maneuver. One that is already there stays as it is."""
    if actor.stage.scene.position(actor.id) != (there := Position(place=place.name)):
        _arrive(actor, there)
    yield _once_seen(actor.stage, Note.of(movement.RULE, "is-in", who=actor, place=place.name))


def range_to(actor: Actor, place: Place) -> Range:
    """Return how far a unit is from those who are in a place."""
    scene = actor.stage.scene
    return scene.ground.range_between(scene.position(actor.id), Position(place=place.name))


def elsewhere(actor: Actor) -> list[Place]:
    """Return the places that a unit is not in, the nearest first."""
    scene = actor.stage.scene
    others = (place for place in scene.ground.places if Position(place=place.name) != scene.position(actor.id))
    return sorted(others, key=lambda place: range_to(actor, place).band)


def maneuvers_to(actor: Actor, place: Place) -> int:
    """Return the maneuvers that it takes to reach another place on foot, with one to get clear of an enemy."""
    return _is_engaged(actor) + movement.maneuvers_between(
        actor, longest(range_to(actor, place), Range.SHORT), Range.NEAR
    )


def go(actor: Actor, place: Place) -> Procedure[None]:
    """Move a unit to a place. If that is too far it gets a range band nearer, or just clear of an enemy."""
    if place not in elsewhere(actor):
        raise Refusal(f"{actor} is already at {place.name}.")
    start = longest(range_to(actor, place), Range.SHORT)
    if _is_engaged(actor):
        yield from movement.pace(actor, Range.ARMS_LENGTH, 1)
        _arrive(actor, actor.stage.scene.position(actor.id))
        yield Note.of(movement.RULE, "gets-clear", who=actor)
        if not movement.can_pace(actor, start, -1):
            yield from hazards.stumble(actor)
            return
    if (end := (yield from movement.pace(actor, start, -1))) is start:
        return
    _arrive(actor, Position(place=place.name, off=longest(end, Range.NEAR)))
    yield Note.of(movement.RULE, "goes-to", who=actor, place=place.name, range=None if Range.NEAR.reaches(end) else end)
    yield from hazards.stumble(actor)


def cover_at_hand(actor: Actor) -> list[str]:
    """Return the kinds of cover that a unit can take. Among places that is its own place's, and elsewhere any."""
    scene = actor.stage.scene
    if not (actor.combatant and scene.ground.places):
        return sorted(actor.rules.conflict.cover, key=lambda kind: kind != scene.setting.cover)
    position = scene.position(actor.id)
    kind = scene.ground.place(position.place).cover
    return [kind] if kind in actor.rules.conflict.cover and position.off is Range.NEAR else []


def _is_engaged(actor: Actor) -> bool:
    return any(actor.range_to(enemy) is Range.ARMS_LENGTH and not enemy.sheet.out for enemy in actor.enemies)


def _arrive(actor: Actor, position: Position) -> None:
    stage = actor.stage
    stage.scene = stage.scene.but(stage.scene.ground.with_position(actor.id, position))
    if actor.combatant:
        stage.fight = stage.fight.without_ranges(actor.id)
    actor.after(Event.MOVE)


def _once_seen(stage: Stage, note: Note) -> Note:
    """Return a note of the places, which is for the GM alone until a conflict shows them to the players."""
    return note if stage.scene.conflict else replace(note, known_to="gm")
