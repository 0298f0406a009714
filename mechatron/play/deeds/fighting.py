"""The deeds of a fight: attacking, and moving."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from mechatron.dice import Option, Procedure
from mechatron.dice.notes import counted
from mechatron.play import conditions, gate
from mechatron.play.conflict import attacks, movement, overwatch, places, turns, victory
from mechatron.play.deed import Deed
from mechatron.play.gear import ammunition
from mechatron.play.ground import Place
from mechatron.play.programs import planning
from mechatron.play.stage import Actor
from mechatron.refusal import Refusal
from mechatron.robot import Condition, Tool
from mechatron.robot.unit import Status
from mechatron.rulebook import Range
from mechatron.rulebook.effects import Pins

NO_FOE = "There is no enemy to aim at. To attack someone else, pick a target."


def fighting(actor: Actor) -> Iterator[Deed]:
    """Yield a unit's deed of attacking, and then those of moving, such as taking cover and breaking free."""
    held, quarry = gate.held_by(actor), actor.combatant.quarry if actor.combatant else None

    def unlikeliness(other: Actor) -> tuple[int, ...]:
        foe = victory.is_foe(actor, other)
        upright = foe and victory.is_standing(other)
        kept, band = upright and other.id == quarry, (actor.range_to(other) or Range.NEAR).band * foe
        return other not in held, not upright, not kept, not foe, bool(other.sheet.out), band

    others = sorted(actor.others, key=unlikeliness)
    yield Deed(
        actor,
        "attack",
        "Attack",
        "Attack",
        "Assault or Shoot",
        _attack,
        program=lambda deed: deed.subject.weapon.program,
        targets=[*others, *actor.unseen],  # which only the GM's scene has
        subjects=lambda _: {
            Option(label, label, _about(actor, tool)): tool for label, tool in actor.sheet.weapons.items()
        },
        subject_label="Weapon",
        distances=list(Range),
        usual_distance=lambda tool: Range.SHORT if tool.weapon.range.reaches(Range.SHORT) else tool.weapon.range,
        suits=lambda tool, distance: attacks.can_start(tool.weapon, distance),
        switches=_ways,
    )
    yield from _moves(actor, others)


def _moves(actor: Actor, others: list[Actor]) -> Iterator[Deed]:
    def move(key: str, label: str, hint: str, play: Callable[[Deed], Procedure[None]], **rest: Any) -> Deed:
        return Deed(actor, key, "Move", label, hint, play, **rest)

    unprovoking, band = partial(move, provokes=False), partial(move, targets=others)
    for victim in [actor, *actor.company]:
        for condition in conditions.escapable(actor, victim):
            yield _breaking_free(actor, victim, condition)
    if gate.held_by(actor):
        yield unprovoking("let go", "Let go", "takes no time", lambda deed: conditions.let_go(actor))
    if actor.sheet.condition(Status.PRONE):
        yield move("get up", "Get up", "a maneuver", lambda deed: movement.get_up(actor))
    if actor.sheet.condition(Status.COORDINATED):
        yield unprovoking(
            "stray", "Stray from the plan", "the team loses its bonus", lambda deed: planning.break_plan(actor)
        )
    if actor.combatant:
        yield band("advance", "Advance", "one range band", lambda deed: movement.step(actor, deed.target, -1))
        yield band("retreat", "Retreat", "one range band", lambda deed: movement.step(actor, deed.target, 1))
    if actor.combatant and (elsewhere := places.elsewhere(actor)):
        ways = {Option(place.name, place.name, _about_place(actor, place)): place for place in elsewhere}
        go = partial(move, subjects=lambda _: ways, subject_label="Place")
        yield go("go", "Go to a place", "a maneuver or more", lambda deed: places.go(actor, deed.subject))
    ratings = actor.rules.conflict.cover
    if kinds := {Option(kind, kind, f"Armor Rating {ratings[kind]}"): kind for kind in places.cover_at_hand(actor)}:
        cover = partial(move, subjects=lambda _: kinds, subject_label="Cover")
        yield cover("cover", "Take cover", "a maneuver", lambda deed: movement.take_cover(actor, deed.subject))
    if actor.combatant:
        yield unprovoking("aim", "Aim", "a maneuver, for a later shot", lambda deed: attacks.take_aim(actor))
        yield unprovoking(
            "overwatch", "Overwatch", "save the action to shoot first", lambda deed: overwatch.assume(actor)
        )
        later = turns.can_wait_for(actor)
        yield unprovoking(
            "hold", "Hold the action", "go after another", lambda deed: turns.hold(actor, deed.target), targets=later
        )
        yield move(
            "flee",
            "Flee",
            "Move, to leave the conflict",
            lambda deed: movement.flee(actor, deed.intent),
            program="Move",
        )


def _about(actor: Actor, tool: Tool) -> str:
    assert tool.weapon
    trouble = "broken" if tool.broken else ammunition.lacks(actor.sheet, tool)
    return trouble or f"+{tool.bonus} · damage {actor.sheet.weapon_damage(tool.weapon)} · {tool.weapon.range}"


def _about_place(actor: Actor, place: Place) -> str:
    cost = counted(places.maneuvers_to(actor, place), "maneuver")
    return f"{cost} · cover: {place.cover.lower()}" if place.cover else cost


def _ways(deed: Deed) -> dict[str, str]:
    weapon, sheet = deed.subject.weapon, deed.actor.sheet
    ways = {
        "Aim": weapon.ranged and not sheet.condition(Status.AIMING) and "a maneuver",
        "Full auto": weapon.full_auto and "push at will",
        "Pin": not weapon.ranged and bool(sheet.effects(Pins)) and "grapple, for no damage",
    }
    return {way: hint for way, hint in ways.items() if hint}


def check_default_target(deed: Deed) -> None:
    """Refuse a settled attack that names no target, if it would fall on a friend, a wreck or someone unseen."""
    actor, target = deed.actor, deed.target
    if deed.group != "Attack" or deed.intent.target:
        return
    if not actor.sees(target):
        raise Refusal(f"{deed.label} has no target here.")  # just as if the hidden were not there
    if actor.combatant and (target.sheet.out or actor.allied(target)):
        raise Refusal(NO_FOE)


def _attack(deed: Deed) -> Procedure[None]:
    """Play the attack that was picked. A distance that is given is the GM's word on where the two stand."""
    actor, target, ways = deed.actor, deed.target, deed.intent.switches
    check_default_target(deed)
    if actor.sees(target):
        actor.mark(quarry=target.id)
    if actor.range_to(deed.target) not in (None, deed.distance):
        actor.stage.fight = actor.stage.fight.with_range(actor.id, deed.target.id, deed.distance)
    planned = attacks.Attack(
        actor, deed.target, deed.subject.label, deed.distance, deed.intent, "Pin" in ways, "Full auto" in ways
    )
    return attacks.attack(planned, aim="Aim" in ways)


def _breaking_free(actor: Actor, victim: Actor, condition: Condition) -> Deed:
    escape = actor.rules.conditions[condition.name].escape
    assert escape
    program = conditions.escape_program(actor, escape)
    return Deed(
        actor,
        f"free/{victim.id}/{condition.name}",
        "Move",
        "Break free" if victim is actor else f"Free {victim}",
        f"{condition.name}: {actor.sheet.called(program)}",
        lambda deed: conditions.break_free(actor, victim, condition, deed.intent),
        program,
    )
