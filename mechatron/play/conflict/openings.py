"""How a conflict begins: in the open, by surprise, with a sneak attack, or from ambush."""

from collections.abc import Sequence
from typing import Literal

from mechatron.dice import Note, Procedure, Source
from mechatron.dice.procedure import in_secret
from mechatron.play import gate, rolls
from mechatron.play.conflict import initiative, movement, turns
from mechatron.play.energy.activation import check_commanded
from mechatron.play.gear import pincers
from mechatron.play.ground import nearest
from mechatron.play.scene import SNEAK_TURN, Conflict, Scene
from mechatron.play.situations import Situation
from mechatron.play.stage import Actor, Stage
from mechatron.refusal import Refusal, allows
from mechatron.robot import Condition
from mechatron.robot.unit import Status
from mechatron.rulebook import Range

Opening = Literal["open", "surprise", "sneak", "ambush"]


def start(
    stage: Stage,
    ids: Sequence[str],
    distance: Range = Range.SHORT,
    opening: Opening = "open",
    attackers: Sequence[str] = (),
    approach: Range = Range.ARMS_LENGTH,
) -> Procedure[None]:
    """Begin a conflict between these units, `distance` apart, and roll initiative.

    The `attackers` have the `opening`. In a sneak attack or an ambush they first try to sneak to `approach`.
    If the scene has places, those set the ranges, and whoever is already as close as `approach` stays where it is.
    """
    if stage.scene.conflict:
        raise Refusal("A conflict is already under way. End it first.")
    stage.scene.check_room_in_conflict(len(ids))
    actors = [stage[id] for id in dict.fromkeys(ids)]
    if len(actors) < 2:
        raise Refusal("A conflict takes at least two combatants.")
    seen = [actor for actor in actors if not actor.hidden]
    if not seen:
        raise Refusal("All of these are hidden. They need no conflict to act, so reveal one or add a robot.")
    if all(actor.sheet.out for actor in seen):
        raise Refusal("None of these can act: each is asleep, broken or deactivated.")
    first = [actor for actor in actors if actor.id in attackers and opening != "open"]
    if opening != "open" and len(first) in (0, len(actors)):
        raise Refusal("Choose who takes the others by surprise: some of the combatants, but not all.")
    # The hidden have their opening apart, so that the table's is just what it would be without them.
    openly, secretly = seen_attackers(stage.scene, ids, [a.id for a in first]), [a for a in first if a.hidden]
    first, watchers = [actor for actor in seen if actor.id in openly], [actor for actor in seen if actor not in first]
    sneaking, how = opening in ("sneak", "ambush"), (watchers, distance, approach, opening)
    for sneaker in first + secretly if sneaking else ():
        _check_can_sneak(sneaker)
        if opening == "sneak" and approach is not distance:
            gate.check_can_move(sneaker)
    sneakers = first if sneaking and first and (yield from _sneak(first, *how)) else []
    lurkers = secretly if sneaking and secretly and (yield from in_secret(_sneak(secretly, *how))) else []
    for actor in actors:
        _arm(actor)
    rolled = yield from initiative.roll_all(stage, actors, first + secretly if opening == "surprise" else ())
    order = tuple(combatant for combatant in rolled if stage[combatant.id] in seen)
    stage.fight = Conflict(
        order=order,
        unseen=tuple(c.but(sneaking=stage[c.id] in lurkers) for c in rolled if c not in order),
        queue=tuple(combatant.id for combatant in order if not sneakers or combatant.id in openly),
        turn=SNEAK_TURN if sneakers else SNEAK_TURN + 1,
        free_for_all=len({stage.scene.on_players_side(actor.id) for actor in seen}) == 1,
        starting_range=distance,
    )
    for attacker in sneakers + lurkers:
        victims = [victim for victim in watchers if not attacker.allied(victim)]
        if not stage.scene.ground.places:
            for victim in victims:
                stage.fight = stage.fight.with_range(attacker.id, victim.id, approach)
        elif victims and not any(attacker.reaches(victim, approach) for victim in victims):
            mark = min(victims, key=lambda victim: movement.distance_to(attacker, victim).band)
            movement.place(attacker, mark, approach)
    yield from turns.call_next(stage)


def seen_attackers(scene: Scene, ids: Sequence[str], attackers: Sequence[str]) -> list[str]:
    """Return those who have the opening as the table sees it, which is nobody if either party to it is all hidden."""
    seen = {id for id in ids if not scene.sheet(id).hidden}
    return [id for id in attackers if id in seen] if seen - set(attackers) else []


def can_sneak(actor: Actor) -> bool:
    """Return whether a unit can take part in a sneak attack or an ambush."""
    return allows(_check_can_sneak, actor)


def _check_can_sneak(actor: Actor) -> None:
    gate.check_can_roll(actor, "Infiltrate", unbarred=True)
    check_commanded(actor)


def _sneak(
    sneakers: list[Actor], watchers: list[Actor], distance: Range, approach: Range, opening: Opening
) -> Procedure[bool]:
    """Return whether the sneakers get close unseen, for which each has to beat the best Scan among the watchers."""
    figures = sneakers[0].rules.conflict
    scene = sneakers[0].stage.scene
    victims = [w for w in watchers if not w.allied(sneakers[0])] or watchers
    ends = dict.fromkeys(sneakers, approach)
    if scene.ground.places:
        starts = {one: nearest(*(scene.usual_range(one.id, victim.id) for victim in victims)) for one in sneakers}
        ends = {sneaker: nearest(start, approach) for sneaker, start in starts.items()}
        distance, approach = nearest(*starts.values()), nearest(*ends.values())
    if not distance.reaches(approach):
        raise Refusal(f"They start at {distance}, so they cannot sneak up to {approach}.")
    ambush = [Source("Ambush", figures.ambush_bonus)] * (opening == "ambush")
    telltale = min(sneakers, key=lambda sneaker: sneaker.sheet.living)  # a robot, if there is one
    best, margins = 0, {}
    for watcher in watchers:
        if not watcher.allied(sneakers[0]) or all(watcher.allied(other) for other in watchers + sneakers):
            best = max(best, (yield from rolls.oppose(watcher, "Scan", telltale, sneaking=True, distance=approach)))
    for sneaker, end in ends.items():
        margins[sneaker] = yield from rolls.roll(
            sneaker,
            "Infiltrate",
            None,
            Source(f"To {end}", figures.sneak_modification.at(end)),
            *ambush,
            takes="free action",
            holding=[Situation.HIDING],
            against=("the watch", best),
        )
        if margins[sneaker] <= 0:
            yield Note.of("Sneak attack", "spotted", who=sneaker, range=distance)
            return False
    for sneaker, margin in margins.items():
        if margin > 1:
            sneaker.impose(Condition(name=Status.UNSEEN, value=(margin - 1) * figures.sneak_stunt))
    yield Note.of("Sneak attack", "sneaks-up", who=sneakers, range=approach)
    return True


def _arm(actor: Actor) -> None:
    """Put a unit's first usable weapon in its pincers as a fight begins, unless it is holding something."""
    for thing in actor.sheet.belongings.values():
        usable = thing.item.place == "carried" and thing.item.understood and thing.entry.pincers <= actor.sheet.pincers
        if thing.as_weapon and usable and not pincers.held(actor):
            actor.change_item(thing.slot, place="held")
