"""A unit's whole turn, played by its tactics: which weapon, whom to attack, and when to close in."""

from collections.abc import Iterator, Mapping

from mechatron.dice import Procedure
from mechatron.dice.procedure import at_random
from mechatron.dice.roll import FACES
from mechatron.play import conditions, gate, rolls, uses
from mechatron.play.conflict import attacks, movement, strike
from mechatron.play.conflict.blows import harm_of
from mechatron.play.conflict.tactics import Tactics
from mechatron.play.damage import hazards
from mechatron.play.damage.harm import immunity
from mechatron.play.deed import UNAIDED
from mechatron.play.energy.activation import Ability, U, abilities, check_commanded, check_usable, cost
from mechatron.play.gear import ammunition, handling, pincers
from mechatron.play.scene import SNEAK_TURN
from mechatron.play.stage import Actor
from mechatron.refusal import Refusal, allows
from mechatron.robot import Tool
from mechatron.robot.unit import Status
from mechatron.rulebook import Cause, Range, Trait
from mechatron.rulebook.entries import Weapon
from mechatron.rulebook.uses import Affects, Deliberate, Enhances, Explodes

Arm = Tool | Ability[Deliberate]  # a weapon, or a module that attacks
Enemies = Mapping[Actor, int]  # those who are still in the fight, each with the damage that it takes to put it out


def is_improvised(weapon: Weapon) -> bool:
    """Return whether a weapon is scrap that is thrown on the way to an enemy, and so no reason to keep a distance."""
    return weapon.always_at_hand and weapon.ranged and not weapon.only_against


def is_an_attack(use: Deliberate) -> bool:
    """Return whether a use does damage to one enemy, with nothing for the GM to judge and no harm to its user."""
    hurts = (isinstance(use, Affects) and use.damage and use.reach == "one") or (
        isinstance(use, Explodes) and not use.destroys_user
    )
    return bool(hurts) and use.takes == "action" and use.target not in ("self", "grappled")


def is_armed(actor: Actor, tactics: Tactics, enemies: Enemies) -> bool:
    """Return whether a unit has an attack that can harm one of these enemies, at some range, once it is free to act."""
    if actor.sheet.barring() or any(t.item.place == "dropped" and t.as_weapon for t in actor.sheet.belongings.values()):
        return True
    if not _is_commanded(actor, tactics):
        return bool(actor.sheet.npc and actor.stage[actor.sheet.npc.owner or actor.id].sheet.barring())
    tools = _usable(actor, tactics)
    return any(
        any(_harms(actor, tool, enemy) for tool in tools) or any(_module_attacks(actor, tactics, enemy, tools))
        for enemy in enemies
    )


def take_turn(actor: Actor, tactics: Tactics, enemies: Enemies) -> Procedure[None]:
    """Play a unit's go by its tactics: recover, pick an enemy, close in if need be, and make the best attack."""
    if not gate.has_action(actor) or actor.sheet.barring("actions") or not (yield from _recover(actor)):
        return
    if not _is_commanded(actor, tactics):
        return
    tools = _usable(actor, tactics)
    in_reach = [e for e in enemies if any(_is_proper(arm) for arm, _ in _attacks(actor, tactics, e, tools))]
    target = yield from _whom(actor, tactics, enemies, in_reach)
    advancing = not in_reach and tactics.closes_in
    if advancing and _can_step(actor, target):
        yield from movement.step(actor, target, -1)
        tools = _usable(actor, tactics)  # in the dark, a step can do damage
    if best := max(_attacks(actor, tactics, target, tools), key=lambda pair: pair[1], default=None):
        yield from _carry_out(actor, tactics, best[0], target)
        return
    while advancing and _can_step(actor, target):
        yield from movement.step(actor, target, -1)


def _is_proper(arm: Arm) -> bool:
    return not (isinstance(arm, Tool) and arm.weapon and is_improvised(arm.weapon))


def _recover(actor: Actor) -> Procedure[bool]:
    """Have a unit get free, get up, and pick up or crank a weapon. Return whether it can still attack."""
    yield from conditions.let_go(actor)
    if actor.sheet.barring("exertion") or (
        actor.sheet.barring("movement", despite=Status.PRONE) and actor.sheet.can_use("Force")
    ):
        for condition in conditions.escapable(actor, actor)[:1]:
            yield from conditions.break_free(actor, actor, condition, UNAIDED)
        return False
    if actor.sheet.condition(Status.PRONE) and _spare_maneuvers(actor) > 0 and _can_move(actor, despite=Status.PRONE):
        yield from movement.get_up(actor)
    for thing in actor.sheet.belongings.values():
        if thing.item.place == "dropped" and thing.as_weapon and _spare_maneuvers(actor) > 0:
            yield from handling.draw(actor, thing)
    for thing in ammunition.unloaded(actor.sheet):
        if thing.item.power == "crank" and thing.item.place != "carried":
            yield from ammunition.reload(actor, thing)
            return False
    return True


def _whom(actor: Actor, tactics: Tactics, enemies: Enemies, in_reach: list[Actor]) -> Procedure[Actor]:
    """Return the enemy that the tactics pick, or with nobody in reach one of the nearest. Of equals it is the first."""
    candidates = in_reach or list(enemies)
    if not in_reach or tactics.target == "nearest":
        bands = {enemy: movement.distance_to(actor, enemy).band for enemy in candidates}
        candidates = [enemy for enemy in candidates if bands[enemy] == min(bands.values())]
    if tactics.target == "random":
        return (yield from at_random(actor, "Which enemy", candidates))
    return (max if tactics.target == "strongest" else min)(candidates, key=enemies.__getitem__)


def _carry_out(actor: Actor, tactics: Tactics, tool: Arm, target: Actor) -> Procedure[None]:
    if not isinstance(tool, Tool):
        yield from uses.make(actor, tool, target)
        return
    assert tool.weapon
    distance = movement.distance_to(actor, target)
    aim = tactics.aims and tool.weapon.ranged and _spare_maneuvers(actor) > _readying(actor, tool)
    if tool.slot is not None and ammunition.lacks(actor.sheet, tool):
        yield from ammunition.reload(actor, pincers.belonging(actor, tool.slot))
    yield from attacks.attack(attacks.Attack(actor, target, tool.label, distance), aim=aim)


def _usable(actor: Actor, tactics: Tactics) -> list[Tool]:
    """Return a unit's weapons that do damage, and that work or can be reloaded."""
    sheet, found = actor.sheet, []
    for tool in sheet.weapons.values():
        weapon = tool.weapon
        assert weapon
        if tool.broken or not sheet.weapon_damage(weapon) or not sheet.can_use(weapon.program):
            continue
        if tool.slot is None or _can_be_fed(actor, tactics, tool, tool.slot):
            found.append(tool)
    return found


def _can_be_fed(actor: Actor, tactics: Tactics, tool: Tool, slot: int) -> bool:
    sheet, thing = actor.sheet, pincers.belonging(actor, slot)
    assert tool.weapon
    if not thing.item.understood or (not pincers.is_ready(thing) and thing.entry.pincers > sheet.pincers):
        return False
    if not tool.weapon.energy:
        return not tool.weapon.ammunition or thing.item.uses != 0
    if thing.item.power == "own power":
        return sheet.energy_cost(sheet.rules.energy.shot) <= tactics.spare_energy(sheet)
    spare = thing.item.power == "E-pack" and bool(ammunition.spare_packs(sheet))
    return spare or thing.item.power == "crank" or not ammunition.lacks(sheet, tool)


def _readying(actor: Actor, tool: Tool) -> int:
    """Return the maneuvers that it takes to reload a weapon and take it in hand."""
    if tool.slot is None:
        return 0
    thing, unloaded = pincers.belonging(actor, tool.slot), bool(ammunition.lacks(actor.sheet, tool))
    whole_turn = actor.rules.conflict.maneuvers
    return (not pincers.is_ready(thing)) + unloaded * (whole_turn if thing.item.power == "crank" else 1)


def _attacks(actor: Actor, tactics: Tactics, enemy: Actor, tools: list[Tool]) -> Iterator[tuple[Arm, int]]:
    """Yield each attack that it can make on this enemy in this turn, with its worth, which is dice times damage."""
    if not gate.has_action(actor) or actor.sheet.out:
        return
    sheet, distance, spare = actor.sheet, movement.distance_to(actor, enemy), _spare_maneuvers(actor)
    for tool in tools:
        weapon = tool.weapon
        assert weapon
        closing = attacks.closes_in(weapon, distance)
        in_range = _can_move(actor) if closing else attacks.can_start(weapon, distance)
        if not in_range or closing + _readying(actor, tool) > spare or sheet.barring(weapon.program):
            continue
        if hazards.blind(actor, shooting=weapon.ranged) and (closing or not _in_reach_blind(actor, distance)):
            continue
        if _harms(actor, tool, enemy) and not (weapon.blast_power and _is_too_close(actor, enemy)):
            yield tool, _worth(actor, tactics, tool, distance)
    for used in _module_attacks(actor, tactics, enemy, tools):
        use = used.use
        blast = use.blast_power if isinstance(use, Explodes) else 0
        fits = use.range.reaches(distance) and (not hazards.blind(actor) or _in_reach_blind(actor, distance))
        drawing = bool(used.belonging and not pincers.is_ready(used.belonging))
        if fits and drawing <= spare and not (blast and _is_too_close(actor, enemy)):
            # What needs no roll is worth the dice that average one success.
            yield used, (blast or len(FACES) * tactics.times(use)) * getattr(use, "damage", 0)


def _worth(actor: Actor, tactics: Tactics, tool: Tool, distance: Range) -> int:
    sheet, weapon = actor.sheet, tool.weapon
    assert weapon
    dice = sheet.attributes.get(sheet.program(weapon.program).attribute, 0) + sheet.level(weapon.program) + tool.bonus
    dice += sum(source.dice for source in rolls.modifications(actor, weapon.program))
    dice += sum(source.dice for source in strike.shooting(distance, actor.rules) if weapon.ranged)
    damage = sheet.weapon_damage(weapon) + weapon.blast_power // len(FACES)
    if weapon.unarmed and tactics.modules != "never":
        adding = (used for used in abilities(sheet, Enhances) if used.use.kind == "adds damage")
        damage += next((used.use.by for used in adding if _can_pay(actor, tactics, used)), 0)
    return max(0, dice) * damage


def _module_attacks(actor: Actor, tactics: Tactics, enemy: Actor, tools: list[Tool]) -> Iterator[Ability[Deliberate]]:
    """Yield the uses that a unit would attack this enemy with.

    Sparing tactics keep them for a swarm that no weapon can harm.
    """
    needed = enemy.sheet.has(Trait.SWARM) and not any(_harms(actor, tool, enemy) for tool in tools)
    if tactics.modules == "freely" or (tactics.modules == "sparingly" and needed):
        for used in abilities(actor.sheet, Deliberate):
            use = used.use
            causes = use.causes if isinstance(use, Affects) else (Cause.EXPLOSION,)
            harms = is_an_attack(use) and uses.fits(actor, use, enemy) and not immunity(enemy.sheet, causes)
            able = not use.roll or rolls.best_program(actor, use.roll)
            if (
                harms
                and able
                and _can_pay(actor, tactics, used)
                and (not used.belonging or used.belonging.item.understood)
            ):
                yield used


def _harms(actor: Actor, tool: Tool, enemy: Actor) -> bool:
    weapon, sheet = tool.weapon, enemy.sheet
    assert weapon
    works = strike.works_on(weapon, strike.states(sheet, unaware=_is_sneaking(actor)))
    stuns_in_vain = weapon.only_damages and not sheet.scores.get(weapon.only_damages)
    return works and not stuns_in_vain and not immunity(sheet, harm_of(actor, enemy, tool).causes)


def _is_too_close(actor: Actor, enemy: Actor) -> bool:
    """Return whether a blast on this enemy would catch the unit or a friend at full strength."""
    return any(enemy.reaches(friend, Range.NEAR) for friend in [actor, *actor.allies])


def _can_pay(actor: Actor, tactics: Tactics, used: Ability[U]) -> bool:
    return allows(check_usable, actor, used) and cost(actor, used) <= tactics.spare_energy(actor.sheet)


def _is_commanded(actor: Actor, tactics: Tactics) -> bool:
    """Return whether a unit is free to act, which a drone is only if its owner can spare what the order takes."""
    try:
        command = check_commanded(actor)
    except Refusal:
        return False
    return not command or cost(*command) <= tactics.spare_energy(command[0].sheet)


def _in_reach_blind(actor: Actor, distance: Range) -> bool:
    return actor.rules.hazards.darkness_reach.reaches(distance)


def _is_sneaking(actor: Actor) -> bool:
    return actor.stage.fight.turn == SNEAK_TURN


def _spare_maneuvers(actor: Actor) -> int:
    """Return how many maneuvers a unit can make and still have its action."""
    return 0 if _is_sneaking(actor) or actor.sheet.barring("maneuvers") else gate.maneuvers_left(actor) - 1


def _can_move(actor: Actor, despite: str = "") -> bool:
    return allows(gate.check_can_move, actor, despite) and not actor.sheet.out and not _is_sneaking(actor)


def _can_step(actor: Actor, target: Actor) -> bool:
    start = movement.distance_to(actor, target)
    affordable = movement.step_cost(actor, start, start.steps(-1)) <= gate.maneuvers_left(actor)
    return start is not Range.ARMS_LENGTH and affordable and _can_move(actor)
