"""What keeps the fast engine from a line-up, which then goes to the reference: all that is not in `taught`."""

from collections.abc import Iterator

from mechatron import limits
from mechatron.forecast.fast import taught
from mechatron.forecast.fast.lineup import Arm, Fighter, LineUp
from mechatron.play.conflict import arsenal, conduct
from mechatron.play.conflict.strike import aim_of
from mechatron.play.damage.harm import immunity
from mechatron.play.energy.activation import abilities
from mechatron.play.gear import pincers
from mechatron.play.scene import SNEAK_TURN
from mechatron.robot.unit import Status
from mechatron.rulebook import Attribute, Trait, book
from mechatron.rulebook.effects import Raises
from mechatron.rulebook.uses import Deliberate, Enhances

_SMALL = limits.DICE // 3  # so that no pool passes the limit, and no product 16 bits
_TACTICS = {"stunts": "stunts other than damage", "out_at": "fighting on at Stability 0"}


def gaps(lineup: LineUp) -> list[str]:
    """Return each thing in a line-up that the fast engine cannot play, in a few words."""
    found = list(_of_the_fight(lineup))
    for fighter in lineup.fighters:
        sheet, name = fighter.sheet, fighter.sheet.block.name if fighter.sheet.block else fighter.sheet.name
        its = [*taught.untaught(sheet), *_of_a_unit(fighter), *_of_its_modules(fighter)]
        if lineup.standing[fighter.index]:  # or else it will never attack
            found += _of_tactics(fighter)
            enemies = [f for f in lineup.fighters[lineup.teams[1 - fighter.side]] if Trait.SWARM not in f.traits]
            its += _of_its_programs(fighter, [enemy for enemy in enemies if lineup.standing[enemy.index]])
            its += (arm.weapon.name for arm in fighter.arms if not _is_plain(arm, enemies))
        found += (f"{name}’s {gap}" for gap in its)
    return list(dict.fromkeys(found))


def _of_the_fight(lineup: LineUp) -> Iterator[str]:
    rules, conflict = lineup.rules, lineup.arena.fight
    yield from (f"{name}’s random abilities" for name in lineup.encounter.drawn_at_random)
    if lineup.arena.setting.dark:
        yield "darkness"
    if any(combatant.next_initiative for combatant in conflict.order):
        yield "initiative that changes"
    if conflict.turn == SNEAK_TURN or list(conflict.queue) != conflict.ids[-len(conflict.queue) :]:
        yield "a turn that is played out of order"
    figures = (figure for table in (rules.conflict, rules.energy, rules.pushing, rules.rolls) for _, figure in table)
    ranges = (figure for _, figure in rules.conflict.range_modification)
    if any(isinstance(figure, int) and abs(figure) > _SMALL // 3 for figure in (*figures, *ranges)):
        yield "house rules with very large figures"
    yield from (f"house rules for {c}" for c in sorted(taught.PLAYED) if rules.conditions[c] != book().conditions[c])
    if max(lineup.arena.pools) > limits.FIGURE:
        yield "a very large pool"


def _of_tactics(fighter: Fighter) -> Iterator[str]:
    tactics = fighter.tactics
    yield from (_TACTICS.get(name, f"the tactic “{name.replace('_', ' ')}”") for name in taught.unknown(tactics))
    if tactics.target == "random" and (tactics.spreads or tactics.remembers):
        yield "a random target that is shared out or kept to"
    if tactics.modules == "freely" and (
        any(abilities(fighter.sheet, Enhances))
        or any(arsenal.is_an_attack(m.use) for m in abilities(fighter.sheet, Deliberate))
    ):
        yield "using modules freely"


def _of_its_programs(fighter: Fighter, enemies: list[Fighter]) -> Iterator[str]:
    """Yield the special programs that a unit would use. It has no use for Target if none of its enemies is worth it."""
    actor, tactics = fighter.actor, fighter.tactics
    locks_on = any(conduct.is_worth_targeting(actor, tactics, enemy.actor) for enemy in enemies)
    return (name for name in tactics.programs if fighter.sheet.levels.get(name) and (locks_on or name != "Target"))


def _of_a_unit(fighter: Fighter) -> Iterator[str]:
    sheet, npc = fighter.sheet, fighter.sheet.npc
    things = sheet.belongings.values()
    scores = [*sheet.full_attributes.values(), sheet.armor, sheet.figure("padding"), *(t.armor for t in things)]
    scores += [c.value for c in sheet.conditions(Status.COVER)] + [sheet.figure("overheat_dice"), len(fighter.arms)]
    scores += [abs(aim_of(sheet)) * 3, fighter.pushes]
    unusual = {
        "orders from its owner": npc and npc.owner,
        "attributes": not fighter.tactics.vital(sheet) and fighter.tactics.out_at == "Stability 0",
        "very large figures": max(scores) > _SMALL or sheet.energy_cap * sheet.rules.energy.dice_per_ep > _SMALL,
        "layers of worn armor": sum(thing.at_hand and thing.armor > 0 for thing in things) > 1,
        "dropped weapon": any(thing.item.place == "dropped" and thing.as_weapon for thing in things),
        "full pincers": _may_stow(fighter) and any(not thing.as_weapon for thing in pincers.held(fighter.actor)),
    }
    yield from (what for what, holds in unusual.items() if holds)


def _of_its_modules(fighter: Fighter) -> Iterator[str]:
    sheet = fighter.sheet
    for name in sheet.whole_modules if not sheet.living else ():
        effects = sheet.module_catalogue[name].effects if name in sheet.module_catalogue else ()
        more_pincers = all(isinstance(effect, Raises) and effect.figure == "pincers" for effect in effects)
        if effects and (not more_pincers or _may_stow(fighter)):  # which would change when it breaks
            yield name
    found = [used for used in abilities(sheet, Enhances) if used.use.kind in fighter.tactics.moments]
    for used in found:
        second_blade = used.use.kind == "adds damage" and sum(m.use.kind == "adds damage" for m in found) > 1
        if used.kind != "module" or not used.use.ep or used.use.maneuver or used.use.by > _SMALL or second_blade:
            yield used.source


def _is_plain(arm: Arm, enemies: list[Fighter]) -> bool:
    weapon, harm = arm.weapon, arm.harm
    figures = harm.points, arm.tool.bonus, abs(arm.program) * 2, abs(arm.online) * 2, weapon.use_dice * 2
    if max(*figures, weapon.shots or 0) > _SMALL or (
        (arm.works or arm.parries) and arm.item and taught.unknown(arm.item)
    ):
        return False
    if not arm.works:
        return weapon.only_against != "robot" or not harm.points
    special = taught.unknown(weapon) or (weapon.ranged and weapon.charge_from)
    in_vain = (
        immunity(enemy.sheet, harm.causes) or (harm.only and harm.only not in enemy.sheet.scores) for enemy in enemies
    )
    return not special and harm.only in (None, Attribute.STABILITY) and not any(in_vain)


def _may_stow(fighter: Fighter) -> bool:
    """Return whether taking a weapon in hand could mean putting something away, once its modules are broken."""
    sheet = fighter.sheet
    loose = (
        t for t in sheet.belongings.values() if t.item.place == "held" or (t.item.place == "carried" and t.as_weapon)
    )
    return sum(thing.entry.pincers for thing in loose) > sheet.but(modules=()).pincers
