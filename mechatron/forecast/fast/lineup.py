"""What the fast engine reads from the sheets, once for all of its fights."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mechatron.forecast.outcomes import Counts, Flags
from mechatron.forecast.reference import Fight
from mechatron.play import gate, rolls
from mechatron.play.conflict import conduct, initiative, strike
from mechatron.play.conflict.blows import harm_of
from mechatron.play.conflict.movement import step_cost
from mechatron.play.conflict.tactics import Tactics
from mechatron.play.damage.harm import Harm
from mechatron.play.energy.activation import abilities
from mechatron.play.gear import ammunition, pincers
from mechatron.play.stage import Actor, Stage
from mechatron.robot import Item, Sheet, Tool
from mechatron.rulebook import Attribute, Range, Trait
from mechatron.rulebook.entries import Weapon
from mechatron.rulebook.uses import Enhances

ATTRIBUTES = list(Attribute)
SERVOS, STABILITY, _, NETWORK = range(len(ATTRIBUTES))
MODULE, MODULE_OR_WEAPON = len(ATTRIBUTES), len(ATTRIBUTES) + 1  # the other systems of the damage roll


@dataclass(frozen=True)
class Arm:
    """A weapon in one fighter's pincers."""

    index: int
    tool: Tool
    weapon: Weapon
    item: Item | None
    harm: Harm
    attribute: int
    program: int  # its dice, before range and aim
    online: int  # those of them that it loses when its Network breaks
    ready: bool
    in_range: int  # a bit for each range band at which it can be used
    closes_from: int  # and for the one from which a maneuver takes it there
    works: bool  # at all, against robots and creatures that know of it

    @cached_property
    def power(self) -> str:
        return self.item.power if self.item and self.weapon.energy else ""

    @cached_property
    def improvised(self) -> bool:
        return conduct.is_improvised(self.weapon)


@dataclass(frozen=True)
class Fighter:
    """One combatant as the fast engine reads it: what is the same for it in every fight."""

    index: int
    side: int
    actor: Actor
    tactics: Tactics

    @cached_property
    def sheet(self) -> Sheet:
        return self.actor.sheet

    @cached_property
    def arms(self) -> list[Arm]:
        return [self._arm(index, tool) for index, tool in enumerate(self.sheet.weapons.values())]

    @cached_property
    def uses(self) -> list[tuple[int, Enhances]]:
        """The enhancing and reactive uses of its modules, each with the module's place among them."""
        modules, found = self.sheet.whole_modules, abilities(self.sheet, Enhances)
        wanted = self.tactics.modules != "never"
        return [(modules.index(used.source), used.use) for used in found if wanted and used.source in modules]

    @cached_property
    def adds_damage(self) -> tuple[int, Enhances] | None:
        fitting = (u for u in self.uses if u[1].kind == "adds damage" and not u[1].programs and not u[1].against)
        return next(fitting, None)

    @cached_property
    def systems(self) -> list[int]:
        """What each face of the damage roll hits."""
        sheet, tables = self.sheet, self.sheet.rules.conflict.damage_roll
        table = tables.drone if sheet.drone and set(sheet.scores) <= set(tables.drone) else tables.robot
        return [[*ATTRIBUTES, "module", "module or weapon"].index(system) for system in table]

    @cached_property
    def has(self) -> list[bool]:
        """Whether it has each of the attributes. A drone or a monster lacks some."""
        return [attribute in self.sheet.scores for attribute in ATTRIBUTES]

    @cached_property
    def pushes(self) -> int:
        return 0 if self.tactics.push == "never" else self.sheet.pushes

    @cached_property
    def traits(self) -> set[Trait]:
        return set(filter(self.sheet.has, Trait))

    @cached_property
    def reacts(self) -> bool:
        return any(use.kind in ("shields", "blocks") for _, use in self.uses)

    @cached_property
    def packs(self) -> int:
        return len(ammunition.spare_packs(self.sheet))

    @property
    def idle(self) -> int:
        """A bit for each of its next goes in which it has no action, in a fight that is under way."""
        combatant = self.actor.combatant
        assert combatant
        return (self.is_to_come and not gate.has_action(self.actor)) | combatant.owes_action << self.is_to_come

    @property
    def is_to_come(self) -> bool:
        return self.actor.id in self.actor.stage.fight.queue

    def _arm(self, index: int, tool: Tool) -> Arm:
        sheet, weapon = self.sheet, tool.weapon
        assert weapon
        thing = None if tool.slot is None else pincers.belonging(self.actor, tool.slot)
        ready, harm = not thing or pincers.is_ready(thing), harm_of(self.actor, self.actor, tool)
        start = weapon.charge_from or (
            None if weapon.ranged or weapon.range is Range.DISTANT else weapon.range.steps(1)
        )
        wielded = not thing or (thing.item.understood and (ready or weapon.pincers <= sheet.pincers))
        return Arm(
            index,
            tool,
            weapon,
            thing.item if thing else None,
            harm,
            attribute=ATTRIBUTES.index(sheet.program(weapon.program).attribute),
            program=sheet.level(weapon.program) + sum(s.dice for s in rolls.modifications(self.actor, weapon.program)),
            online=sum(s.dice for s in self.actor.stage.scene.collective.modifications(sheet, weapon.program)),
            ready=ready,
            in_range=0 if weapon.charge_from else 2 ** (weapon.range.band + 1) - 1,
            closes_from=1 << start.band if start else 0,
            works=wielded and harm.points > 0 and not weapon.only_against and sheet.knows(weapon.program),
        )


class LineUp:
    """The fighters of an encounter, with the ranges and tables that all of its fights start from."""

    def __init__(self, fight: Fight) -> None:
        """Read a line-up from a fight that the reference engine has set up, and not yet played."""
        encounter, arena, stage = fight.encounter, fight.arena, Stage(fight.arena)
        self.encounter, self.arena, self.rules = encounter, arena, arena.rules
        self.fighters = [
            Fighter(index, side, stage[id], fight.tactics(id)) for index, (id, side) in enumerate(arena.sides.items())
        ]
        self.margins = [fight.margin(id) for id in arena.sides]
        self.teams = slice(0, encounter.sides[0].size), slice(encounter.sides[0].size, len(self.fighters))
        self.ranges = np.array([[arena.range_between(a, b).band for b in arena.sides] for a in arena.sides], np.int8)
        anyone, shots = self.fighters[0].actor, [strike.shooting(band, self.rules) for band in Range]
        self.range_modifications = np.array([sum(source.dice for source in shot) for shot in shots], np.int16)
        self.step_costs = np.array([step_cost(anyone, band, band.steps(-1)) for band in Range], np.int16)
        self.has_living = [any(fighter.sheet.living for fighter in self.fighters[team]) for team in self.teams]
        by_id = {fighter.actor.id: fighter for fighter in self.fighters}
        surprising = [fighter.actor for fighter in self.fighters if fighter.side == encounter.surprise]
        sharing = initiative.sharing_a_roll([fighter.actor for fighter in self.fighters], surprising)
        self.groups = [[by_id[actor.id] for actor in group] for group in sharing]
        self.order = [by_id[id] for id in arena.fight.ids] if encounter.scene.conflict else None

    @cached_property
    def systems(self) -> Counts:
        """The system that each face of the damage roll hits, by fighter and face, as one row."""
        return np.array([fighter.systems for fighter in self.fighters], np.int8).ravel()

    @cached_property
    def same_system(self) -> Counts:
        """For each place in `systems`, a bit for each face that hits the same system."""
        tables = (fighter.systems for fighter in self.fighters)
        return np.array([sum(1 << f for f, s in enumerate(t) if s == system) for t in tables for system in t], np.int8)

    @cached_property
    def padding(self) -> Counts:
        return np.array([fighter.sheet.figure("padding") for fighter in self.fighters], np.int16)

    @cached_property
    def carried(self) -> Flags:
        """Whether each weapon is an item, which damage can break, by weapon and fighter."""
        most = max(len(fighter.arms) for fighter in self.fighters)
        listed = [[bool(arm.item) for arm in f.arms] + [False] * (most - len(f.arms)) for f in self.fighters]
        return np.array(listed, bool).T

    @cached_property
    def has_servos(self) -> Flags:
        return np.array([fighter.has[SERVOS] for fighter in self.fighters])

    @cached_property
    def living(self) -> Flags:
        return np.array([fighter.sheet.living for fighter in self.fighters])

    @property
    def bytes_a_fight(self) -> int:
        """A generous guess at the memory that one fight takes."""
        arms = max(len(fighter.arms) for fighter in self.fighters)
        modules = max(len(fighter.sheet.whole_modules) for fighter in self.fighters)
        return len(self.fighters) * (len(self.fighters) + 44 + 7 * arms + modules)
