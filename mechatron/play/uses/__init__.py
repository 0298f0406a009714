"""Making a deliberate use of a module, mutation, function or item: one rule for each kind that the data has."""

from mechatron.dice import Note, Option, Procedure
from mechatron.dice.procedure import d6, pick
from mechatron.play import cast, conditions, gate, rolls
from mechatron.play.conflict import attacks, turns
from mechatron.play.damage import hazards
from mechatron.play.deed import UNAIDED, Intent
from mechatron.play.energy.activation import Ability, Effect, abilities, activate, amounts, check_usable, cost, price
from mechatron.play.energy.charging import gain
from mechatron.play.gate import Takes
from mechatron.play.gear import pincers
from mechatron.play.stage import GM, Actor, Foiled
from mechatron.play.uses import affecting, charging, drugs, mending, moving
from mechatron.play.uses.affecting import fits, targets
from mechatron.play.uses.kinds import RULES
from mechatron.refusal import Refusal, allows
from mechatron.robot import Condition
from mechatron.robot.unit import Status
from mechatron.rulebook import uses
from mechatron.rulebook.uses import Deliberate

__all__ = ["affecting", "befall", "charging", "cross_wires", "drugs", "fits", "make", "mending", "moving", "targets"]


def takes_a_target(use: Deliberate) -> bool:
    """Return whether the unit that makes this use has to name a target."""
    if isinstance(use, uses.Affects) and use.reach == "all":
        return False
    return use.target != "self" or isinstance(use, uses.Moves)


def make(actor: Actor, used: Ability[Deliberate], target: Actor | None, intent: Intent = UNAIDED) -> Procedure[None]:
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
    most, effect = RULES[use.kind](actor, used, target)
    if controller := actor.controller if used.kind == "module" and use.takes == "action" else None:
        controller.sheet.check_can_pay(actor.rules.energy.controlled_module, f"Making {actor} use a module")
    if used.belonging:
        yield from pincers.ready(actor, used.belonging.slot)
    times = 0

    def pay() -> Procedure[None]:
        nonlocal times
        if controller:
            yield from gain(controller, -actor.rules.energy.controlled_module, "Energy")
        if groping:
            yield from hazards.find_in_the_dark(actor, target)
        if not (times := (yield from _pay(actor, used, most))):
            raise Foiled

    sources = attacks.throwing(actor, target) if use.roll == ("Shoot",) else []
    takes = "no time" if despite_being_out else _time(actor, used)
    if program := rolls.best_program(actor, use.roll) or next(iter(use.roll), None):
        bodily = used.kind == "item"
        successes = yield from rolls.roll(actor, program, intent, *sources, takes=takes, bodily=bodily, meanwhile=pay())
    else:
        yield from () if despite_being_out else rolls.act(actor, takes, bodily=used.kind == "item")
        yield from pay()
        successes = 1
    if successes:
        yield from _take_effect(actor, used, effect, times * successes if isinstance(use, uses.Judged) else times)
    else:
        yield Note.of(used.source, "goes-wide" if isinstance(use, uses.Explodes) else "comes-to-nothing", who=actor)
    if used.belonging and use.consumed:
        actor.change_item(used.belonging.slot, place="gone")
    elif used.belonging:
        yield from pincers.use_up(actor, used.belonging.slot)


def befall(victim: Actor, name: str, use: Deliberate) -> Procedure[None]:
    """Play a phenomenon's use on its victim, or refuse if it does nothing to that kind of unit."""
    if not fits(victim, use, victim):
        raise Refusal(f"{name} does nothing to {victim}.")
    used = Ability(name, "phenomenon", use)
    _, effect = RULES[use.kind](victim, used, victim)
    yield Note.of(name, "befalls", who=victim, use=use.name.lower())
    yield from _take_effect(victim, used, effect, 1)


def come_upon(victims: list[Actor], name: str) -> Procedure[None]:
    """Have a phenomenon befall those of these units that it can do anything to."""
    for victim in victims:
        for use in victim.rules.phenomena[name].uses:
            if isinstance(use, Deliberate) and fits(victim, use, victim) and not victim.sheet.deactivated:
                yield from befall(victim, name, use)


def cross_wires(actor: Actor, module: str, times: int) -> Procedure[None]:
    """Let a module go off by mistake. The GM picks what it does and to whom, or tells it without a rule."""
    options: dict[Option, tuple[Ability[Deliberate], Actor] | None] = {Option("no", "Nothing that takes a rule"): None}
    for used in abilities(actor.sheet, Deliberate):
        use = used.use
        if used.source == module and not isinstance(use, uses.Judged | uses.Deploys) and not actor.sheet.deactivated:
            for target in targets(actor, use) if takes_a_target(use) else [actor]:
                if actor.reaches(target, use.range) and allows(RULES[use.kind], actor, used, target):
                    options[Option(f"{use.name}/{target.id}", use.name, target.name)] = used, target
    if picked := (yield from pick(GM, "Overheating", f"{actor}’s {module} goes off. What does it do?", options)):
        used, target = picked
        yield Note.of(module, "uses", who=actor, means=module, use=used.use.name.lower())
        yield from _take_effect(
            actor, used, RULES[used.use.kind](actor, used, target)[1], times if used.use.scales else 1
        )


def _pay(actor: Actor, used: Ability[Deliberate], most: int | None) -> Procedure[int]:
    """Ask how much goes into a use, pay that, and return how many times over it works."""
    use = used.use
    by_maneuvers = isinstance(use, uses.Moves) and use.takes == "maneuver" and bool(actor.combatant)
    if by_maneuvers:  # each time over takes another, and the first is spent
        most = 1 + gate.maneuvers_left(actor)
    options = {
        Option(str(n), f"Spend {cost(actor, used, n)} EP", price(actor, used, n)): n for n in amounts(actor, used, most)
    }
    paid = yield from pick(actor, used.source, f"{use.name}: how much?", options)
    if by_maneuvers and paid > 1:
        gate.spend_maneuvers(actor, use.name, paid - 1)
    if use.daily:
        actor.impose(Condition(name=Status.DONE_TODAY, detail=used.source))
    return (yield from activate(actor, used, paid))


def _works_while_out(actor: Actor, use: Deliberate) -> bool:
    """Return whether a unit that is out can make this use: a wreck can blow itself up, and a sleeper be cranked."""
    if isinstance(use, uses.Explodes) and use.destroys_user:
        return actor.sheet.deactivated
    cranked = isinstance(use, uses.Charges) and bool(use.worked_with)
    return cranked and actor.sheet.out == "asleep" and not actor.combatant


def _is_aimed(use: Deliberate) -> bool:
    """Return whether a use is an attack on someone who first has to be found."""
    if isinstance(use, uses.Affects):
        return use.target not in ("self", "grappled") and use.reach != "all" and not use.needs_no_sight
    return isinstance(use, uses.Explodes) and use.target != "self"


def _time(actor: Actor, used: Ability[Deliberate]) -> Takes:
    """Spend any maneuver that a use takes, and return the time that is still to be paid."""
    takes = used.use.takes
    if repeats := [c for c in actor.sheet.conditions(Status.SUPERCHARGED) if c.detail == used.source]:
        gate.check_up(actor)
        actor.lift(*repeats)
    elif takes == "action" or takes == "hours":
        return takes
    elif takes == "maneuver":
        if used.kind == "item":
            gate.check_hands_free(actor)
        gate.spend_maneuvers(actor, used.use.name)
    elif isinstance(used.use, uses.Moves | uses.Mends):
        gate.check_up(actor)
    return "no time"


def _take_effect(actor: Actor, used: Ability[Deliberate], effect: Effect, times: int) -> Procedure[None]:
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
