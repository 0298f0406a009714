"""What a unit could attack with in this turn, and which of those attacks is the best."""

from collections.abc import Iterable, Iterator

from mechatron.dice.roll import FACES
from mechatron.play import gate, rolls, uses
from mechatron.play.conflict import attacks, movement, strike
from mechatron.play.conflict.tactics import Tactics
from mechatron.play.damage import hazards
from mechatron.play.damage.harm import immunity
from mechatron.play.energy.activation import Ability, U, abilities, check_usable, cost
from mechatron.play.gear import ammunition, pincers
from mechatron.play.scene import SNEAK_TURN
from mechatron.play.stage import Actor
from mechatron.refusal import allows
from mechatron.robot import Tool
from mechatron.rulebook import Cause, Range, Trait
from mechatron.rulebook.entries import Weapon
from mechatron.rulebook.frozen import cached
from mechatron.rulebook.uses import Affects, Deliberate, Enhances, Explodes

Arm = Tool | Ability[Deliberate]  # a weapon, or a module that attacks


def is_improvised(weapon: Weapon) -> bool:
    """Return whether a weapon is scrap that is thrown on the way to an enemy, and so no reason to keep a distance."""
    return weapon.always_at_hand and weapon.ranged and not weapon.only_against


def is_an_attack(use: Deliberate) -> bool:
    """Return whether a use does damage to one enemy, with nothing for the GM to judge and no harm to its user."""
    hurts = (isinstance(use, Affects) and use.damage and use.reach == "one") or (
        isinstance(use, Explodes) and not use.destroys_user
    )
    return bool(hurts) and use.takes == "action" and use.target not in ("self", "grappled")


def spare_maneuvers(actor: Actor) -> int:
    """Return how many maneuvers a unit can make and still have its action."""
    return 0 if _is_sneaking(actor) or actor.sheet.barring("maneuvers") else gate.maneuvers_left(actor) - 1


def can_move(actor: Actor, despite: str = "") -> bool:
    """Return whether a unit is free to spend maneuvers on moving, if it has any."""
    free = allows(gate.check_can_move, actor, despite) and not actor.sheet.barring("maneuvers")
    return free and not actor.sheet.out and not _is_sneaking(actor)


def _is_sneaking(actor: Actor) -> bool:
    combatant = actor.combatant if actor.hidden else None
    return actor.stage.fight.turn == SNEAK_TURN or bool(combatant and combatant.sneaking)


class Arsenal:
    """A unit's attacks as things stand. Each thing is worked out once, so make a new one after a move."""

    def __init__(self, actor: Actor, tactics: Tactics) -> None:
        self.actor, self.sheet, self.tactics = actor, actor.sheet, tactics
        self._by_range: dict[Range, list[Tool]] = {}
        self._by_enemy: dict[Actor, list[Arm]] = {}

    @cached
    def tools(self) -> list[Tool]:
        """Its weapons that do damage, and that work or can be reloaded."""
        return list(filter(self._is_usable, self.sheet.weapons.values()))

    @cached
    def spare(self) -> int:
        return spare_maneuvers(self.actor)

    def can_harm(self, enemies: Iterable[Actor]) -> bool:
        """Return whether it has an attack that can harm one of these enemies, at some range."""
        weapons = self.sheet.weapons.values()
        return any(
            any(self._is_usable(tool) and self._harms(tool, enemy) for tool in weapons) or any(self._modules(enemy))
            for enemy in enemies
        )

    def against(self, enemy: Actor) -> list[Arm]:
        """Return each attack that it can make on an enemy in this turn, if it has its action."""
        if enemy not in self._by_enemy:
            self._by_enemy[enemy] = list(self._attacks(enemy))
        return self._by_enemy[enemy]

    def proper(self, enemy: Actor) -> list[Arm]:
        """Return the attacks on an enemy that are a reason to come no closer to it."""
        return [arm for arm in self.against(enemy) if self._is_proper(arm)]

    def best(self, enemy: Actor) -> Arm | None:
        """Return the attack on an enemy with the most dice times damage. One that charges prefers close combat."""
        arms = (self.tactics.charges and self.proper(enemy)) or self.against(enemy)
        if len(arms) < 2:
            return next(iter(arms), None)
        distance = movement.distance_to(self.actor, enemy)
        return max(arms, key=lambda arm: self._worth(arm, distance))

    def readying(self, tool: Tool) -> int:
        """Return the maneuvers that it takes to reload a weapon and take it in hand."""
        if tool.slot is None:
            return 0
        thing, unloaded = pincers.belonging(self.actor, tool.slot), bool(ammunition.lacks(self.sheet, tool))
        whole_turn = self.sheet.rules.conflict.maneuvers
        return (not pincers.is_ready(thing)) + unloaded * (whole_turn if thing.item.power == "crank" else 1)

    @cached
    def _can_charge(self) -> bool:
        return any(tool.weapon and not tool.weapon.ranged for tool in self.tools) and can_move(self.actor)

    def _is_proper(self, arm: Arm) -> bool:
        weapon = arm.weapon if isinstance(arm, Tool) else None
        if self.tactics.charges and self._can_charge:
            return bool(weapon and not weapon.ranged)
        return not (weapon and is_improvised(weapon))

    def _is_usable(self, tool: Tool) -> bool:
        sheet, weapon = self.sheet, tool.weapon
        assert weapon
        if tool.broken or not sheet.weapon_damage(weapon) or not sheet.can_use(weapon.program):
            return False
        if tool.slot is None:
            return True
        thing = pincers.belonging(self.actor, tool.slot)
        if not thing.item.understood or (not pincers.is_ready(thing) and thing.entry.pincers > sheet.pincers):
            return False
        if not weapon.energy:
            return not weapon.ammunition or thing.item.uses != 0
        if thing.item.power == "own power":
            return sheet.energy_cost(sheet.rules.energy.shot) <= self.tactics.spare_energy(sheet)
        spare = thing.item.power == "E-pack" and bool(ammunition.spare_packs(sheet))
        return spare or thing.item.power == "crank" or not ammunition.lacks(sheet, tool)

    def _attacks(self, enemy: Actor) -> Iterator[Arm]:
        distance = movement.distance_to(self.actor, enemy)
        if distance not in self._by_range:
            self._by_range[distance] = [tool for tool in self.tools if self._reaches(tool, distance)]
        for tool in self._by_range[distance]:
            if self._harms(tool, enemy) and not (tool.weapon and tool.weapon.blast_power and self._too_close(enemy)):
                yield tool
        for used in self._modules(enemy):
            fits = used.use.range.reaches(distance) and not self._is_too_dark(distance)
            drawing = bool(used.belonging and not pincers.is_ready(used.belonging))
            if fits and drawing <= self.spare and not (isinstance(used.use, Explodes) and self._too_close(enemy)):
                yield used

    def _reaches(self, tool: Tool, distance: Range) -> bool:
        actor, weapon = self.actor, tool.weapon
        assert weapon
        if closing := attacks.closes_in(weapon, distance):
            in_range = can_move(actor) and not hazards.blind(actor)
        else:
            in_range = attacks.can_start(weapon, distance) and not self._is_too_dark(distance, shooting=weapon.ranged)
        return in_range and closing + self.readying(tool) <= self.spare and not self.sheet.barring(weapon.program)

    def _worth(self, arm: Arm, distance: Range) -> int:
        if not isinstance(arm, Tool):  # what needs no roll is worth the dice that average one success
            blast = arm.use.blast_power if isinstance(arm.use, Explodes) else 0
            return (blast or len(FACES) * self.tactics.times(arm.use)) * int(getattr(arm.use, "damage", 0))
        sheet, weapon = self.sheet, arm.weapon
        assert weapon
        dice = sheet.attributes.get(sheet.program(weapon.program).attribute, 0) + sheet.level(weapon.program)
        dice += arm.bonus + sum(source.dice for source in rolls.modifications(self.actor, weapon.program))
        dice += sum(source.dice for source in strike.shooting(distance, sheet.rules)) if weapon.ranged else 0
        damage = sheet.weapon_damage(weapon) + weapon.blast_power // len(FACES)
        if weapon.unarmed and self.tactics.modules != "never":
            adding = (used for used in abilities(sheet, Enhances) if used.use.kind == "adds damage")
            damage += next((used.use.by for used in adding if self._can_pay(used)), 0)
        return max(0, dice) * damage

    def _modules(self, enemy: Actor) -> Iterator[Ability[Deliberate]]:
        """Yield the uses that it would attack an enemy with. Sparing tactics keep them for a swarm that they need."""
        actor, modules = self.actor, self.tactics.modules
        last_resort = modules == "sparingly" and enemy.sheet.has(Trait.SWARM)
        if modules == "freely" or (last_resort and not any(self._harms(tool, enemy) for tool in self.tools)):
            for used in abilities(self.sheet, Deliberate):
                use = used.use
                causes = use.causes if isinstance(use, Affects) else (Cause.EXPLOSION,)
                harms = is_an_attack(use) and uses.fits(actor, use, enemy) and not immunity(enemy.sheet, causes)
                understood = not used.belonging or used.belonging.item.understood
                if harms and understood and (not use.roll or rolls.best_program(actor, use.roll)):
                    yield from [used] * self._can_pay(used)

    def _harms(self, tool: Tool, enemy: Actor) -> bool:
        weapon, sheet = tool.weapon, enemy.sheet
        assert weapon
        if weapon.only_against and not strike.works_on(weapon, strike.states(sheet, unaware=_is_sneaking(self.actor))):
            return False
        stuns_in_vain = weapon.only_damages and not sheet.scores.get(weapon.only_damages)
        return not stuns_in_vain and not immunity(sheet, strike.causes_of(weapon))

    def _too_close(self, enemy: Actor) -> bool:
        """Return whether a blast on this enemy would catch the unit or a friend at full strength."""
        return any(enemy.reaches(friend, Range.NEAR) for friend in [self.actor, *self.actor.allies])

    def _is_too_dark(self, distance: Range, *, shooting: bool = False) -> bool:
        blind = hazards.blind(self.actor, shooting=shooting)
        return blind and not self.sheet.rules.hazards.darkness_reach.reaches(distance)

    def _can_pay(self, used: Ability[U]) -> bool:
        spare = self.tactics.spare_energy(self.sheet)
        return allows(check_usable, self.actor, used) and cost(self.actor, used) <= spare
