"""Making a deliberate use of a module, mutation, function or item: one rule for each kind that the data has."""

from collections.abc import Callable
from typing import Any, TypeAlias

from mechatron.dice import Note, Option, Procedure
from mechatron.dice.procedure import d6, pick
from mechatron.play import cast, conditions, gate, rolls
from mechatron.play.conflict import turns
from mechatron.play.damage import hazards
from mechatron.play.energy.activation import Effect, Means, activate, amounts, check_usable, cost, price
from mechatron.play.gear import pincers
from mechatron.play.rolls import UNAIDED, Effort
from mechatron.play.stage import Actor
from mechatron.play.uses import affecting, charging, mending, moving
from mechatron.play.uses.affecting import fits, targets
from mechatron.refusal import Refusal
from mechatron.robot import Condition
from mechatron.robot.unit import Status
from mechatron.rulebook import uses
from mechatron.rulebook.uses import Deliberate

__all__ = ["befall", "fits", "make", "takes_a_target", "targets"]

# Given who uses what on whom, a rule refuses if that cannot be done. Otherwise it returns the most times over that
# it is worth paying for, if there is a most, and the effect.
Rule: TypeAlias = Callable[[Actor, Means[Any], Actor], tuple[int | None, Effect]]
_RULES: dict[str, Rule] = {
    "affects": affecting.affects,
    "charges": charging.charges,
    "disables": affecting.disables,
    "escapes": moving.escapes,
    "explodes": affecting.explodes,
    "judged": affecting.judged,
    "mends": mending.mends,
    "moves": moving.moves,
    "refills": charging.refills,
    "shifts damage": mending.shifts_damage,
    "stands in": mending.stands_in,
    "stores": charging.stores,
}


def takes_a_target(use: Deliberate) -> bool:
    """Whether its user has to name a unit."""
    if isinstance(use, uses.Affects) and use.reach == "all":
        return False
    return use.target != "self" or isinstance(use, uses.Moves)


def make(actor: Actor, used: Means[Deliberate], target: Actor | None, effort: Effort = UNAIDED) -> Procedure[None]:
    """Check a use, spend its time and its EP, and let it take effect."""
    use, target = used.use, target or actor
    if not (despite_being_out := _works_while_out(actor, use)):
        check_usable(actor, used)
    if isinstance(use, uses.Deploys):
        yield from _deploy(actor, used.source, use)
        return
    if use.outside and not actor.stage.scene.setting.outside:
        raise Refusal(f"{used.label} only works in the Outside.")
    if use.daily:
        conditions.check_not_today(actor, used.source)
    actor.check_reaches(target, use.range, used.label)
    if groping := _is_aimed(use) and hazards.blind(actor):
        actor.check_reaches(target, actor.rules.hazards.darkness_reach, f"In the dark, {used.label}")
    most, effect = _RULES[use.kind](actor, used, target)
    if used.belonging:
        yield from pincers.ready(actor, used.belonging.slot)
    program = rolls.best_program(actor, use.roll) or next(iter(use.roll), None)
    check = (yield from rolls.prepare(actor, program, effort)) if program else None
    if not despite_being_out:
        yield from _take_time(actor, used)
    if groping:
        yield from hazards.find_in_the_dark(actor, target)

    by_maneuvers = isinstance(use, uses.Moves) and use.takes == "maneuver" and bool(actor.combatant)
    if by_maneuvers:  # each time over takes another, and the first is spent
        most = 1 + gate.maneuvers_left(actor)
    options = {
        Option(str(n), f"Spend {cost(actor, used, n)} EP", price(actor, used, n)): n for n in amounts(actor, used, most)
    }
    paid = yield from pick(actor, used.source, f"{use.name}: how much?", options)
    if by_maneuvers and paid > 1:
        gate.spend_maneuvers(actor, use.name, paid - 1)
    times = yield from activate(actor, used, paid)
    if use.daily:
        actor.impose(Condition(name=Status.DONE_TODAY, detail=used.source))
    successes = (yield from check.made()) if times and check else 1
    if not successes:
        yield Note.of(used.source, "comes-to-nothing", who=actor)
    elif times:
        yield from _take_effect(actor, used, effect, times * successes if isinstance(use, uses.Judged) else times)
    if used.belonging and use.consumed:
        actor.change_item(used.belonging.slot, place="gone")
    elif used.belonging:
        yield from pincers.use_up(actor, used.belonging.slot)


def befall(victim: Actor, name: str, use: Deliberate) -> Procedure[None]:
    """A phenomenon, whose use is made on its victim."""
    if not fits(victim, use, victim):
        raise Refusal(f"{name} does nothing to {victim}.")
    used = Means(name, "phenomenon", use)
    _, effect = _RULES[use.kind](victim, used, victim)
    yield Note.of(name, "befalls", who=victim, use=use.name.lower())
    yield from _take_effect(victim, used, effect, 1)


def _works_while_out(actor: Actor, use: Deliberate) -> bool:
    """A wreck can still blow itself up, and a friend can turn a sleeper's crank."""
    if isinstance(use, uses.Explodes) and use.destroys_user:
        return actor.sheet.deactivated
    cranked = isinstance(use, uses.Charges) and bool(use.worked_with)
    return cranked and actor.sheet.out == "asleep" and not actor.combatant


def _is_aimed(use: Deliberate) -> bool:
    """Whether it is an attack on someone who first has to be found."""
    if isinstance(use, uses.Affects):
        return use.target not in ("self", "grappled") and use.reach != "all" and not use.needs_no_sight
    return isinstance(use, uses.Explodes) and use.target != "self"


def _take_time(actor: Actor, used: Means[Deliberate]) -> Procedure[None]:
    if repeats := [c for c in actor.sheet.conditions(Status.SUPERCHARGED) if c.detail == used.source]:
        gate.check_up(actor)
        actor.lift(*repeats)
        return
    match used.use.takes:
        case "action":
            yield from rolls.act(actor, physical=used.kind == "item")
        case "maneuver":
            if used.kind == "item":
                gate.check_hands_free(actor)
            gate.spend_maneuvers(actor, used.use.name)
        case "hours":
            gate.check_leisure(actor)
        case "no time" if isinstance(used.use, uses.Moves | uses.Mends):
            gate.check_up(actor)


def _take_effect(actor: Actor, used: Means[Deliberate], effect: Effect, times: int) -> Procedure[None]:
    if used.use.hour_dice:
        hours = yield from d6(actor, "Hours", used.use.hour_dice)
        yield Note.of(used.source, "takes-hours", hours, who=actor, hours=sum(hours.faces))
    yield from effect(times)
    if used.use.decides and not isinstance(used.use, uses.Judged):
        yield affecting.for_the_gm(actor, used)


def _deploy(actor: Actor, source: str, use: uses.Deploys) -> Procedure[None]:
    stage = actor.stage
    if any(npc.owner == actor.id and npc.stat_block == use.stat_block for npc in stage.scene.npcs.values()):
        raise Refusal(f"{actor}’s {use.stat_block} is already out.")
    block, friendly = stage.rules.stat_blocks[use.stat_block], stage.scene.on_players_side(actor.id)
    drone = yield from cast.spawn(stage, block, friendly=friendly, hidden=actor.hidden, owner=actor.id)
    turns.follow(actor, drone)
    yield Note.of(source, "deployed", who=drone, other=actor, energy=use.ep)
