"""What each system does for a given robot, and rolling it against a target."""

from dataclasses import dataclass
from fractions import Fraction
from math import ceil
from typing import Annotated, Literal

from mechatron import limits
from mechatron.companions.exp.robot import Robot, Score, System
from mechatron.companions.exp.rules import RAMMING, RULES
from mechatron.companions.formula import Formula
from mechatron.companions.typed import Count, between, item, replaced
from mechatron.dice import Note, Procedure
from mechatron.dice.notes import counted
from mechatron.dice.procedure import confirm
from mechatron.refusal import Refusal
from mechatron.rulebook.values import Value


class Target(Value):
    """The victim of an attack, with the closing speed and the difficulty that apply if it is rammed."""

    kind: Literal["anthro", "alien", "robot"] = "anthro"
    con: Score = 6
    dex: Score = 6
    level: Score = 1
    hit_points: Count = 30
    sealed: bool = False  # against gas
    speed: Annotated[int, between(0, limits.DICE)] = 6  # at which a ram closes, in hexes a unit
    difficulty: Count = RULES.ramming.difficulty  # of the control factor roll before a ram

    def saving(self, attribute: str) -> int:
        """Return what the target adds to its die when it saves with CON or DEX."""
        return {"CON": self.con, "DEX": self.dex}[attribute] + self.level


@dataclass(frozen=True)
class Attack:
    """What one system does for one robot, against one target."""

    system: System
    range: int | None = None
    damage: Formula | None = None
    intensity: Formula | None = None
    save: str | None = None
    duration: Formula | None = None
    to_hit: int = 0

    @classmethod
    def of(cls, robot: Robot, system: System, target: Target) -> "Attack":
        rules, row = system.rules, system.row
        damage, intensity, save, duration = (
            row.damage if row else rules.damage,
            rules.intensity,
            rules.save,
            rules.duration,
        )
        reach, to_hit = None, 0
        if rules.range:
            figure = (robot.primes if rules.range.prime else robot.scores)[rules.range.of]
            reach = max(1, figure * rules.range.times) + (system.level - 1 if rules.stacks else 0)
        if rules.for_each_prime:
            prime = robot.primes[rules.for_each_prime]
            damage, intensity = damage and damage.repeated(prime), intensity and intensity.repeated(prime)
        if intensity and rules.each_level:
            intensity += rules.each_level.repeated(system.level - 1)
        if system.name == RAMMING:
            to_hit = RULES.ramming.to_hit * max(0, system.level - RULES.ramming.safe_at)
            if damage and row and row.for_speed:
                damage += row.for_speed.repeated(ceil(target.speed / RULES.ramming.speed_for_a_die))
        if power := RULES.powers.get(system.power or ""):
            to_hit = power.to_hit + (power.to_hit_robots if target.kind == "robot" else 0)
            damage = damage and damage.multiplied(power.times) + power.extra
            if power.save and damage:
                damage, intensity, save, duration = None, damage, power.save, power.duration
        return cls(system, reach, damage, intensity, save, duration, to_hit)

    @property
    def needs_control(self) -> bool:
        return self.system.name == RAMMING and self.system.level < RULES.ramming.free_at

    @property
    def hurts_itself(self) -> bool:
        return self.system.name == RAMMING and self.system.level < RULES.ramming.safe_at

    def time(self, target: Target) -> str:
        """Return what the attack's duration is counted in against this target: minutes or units."""
        return "minute" if self.system.power and target.kind != "robot" else "unit"

    def immunity(self, target: Target) -> str | None:
        """Return why the attack does nothing to this target, or None if it works."""
        if self.system.rules.organic and target.kind == "robot":
            return "It does nothing to a robot."
        return "It does nothing to a sealed target." if self.system.rules.vapour and target.sealed else None

    def overcomes(self, target: Target) -> Fraction:
        """Return the chance that the target fails its save."""
        if not self.intensity or not self.save or self.immunity(target):
            return Fraction()
        saves = {face + target.saving(self.save): chance for face, chance in RULES.dice.check.chances.items()}
        pairs = (a * b for power, a in self.intensity.chances.items() for save, b in saves.items() if save < power)
        return sum(pairs, Fraction())

    def figures(self, target: Target) -> dict[str, str]:
        """Return the attack's figures as text, by label, without those that it does not have."""
        rules, row, left = self.system.rules, self.system.row, self.system.left
        found = {
            "Type": rules.type,
            "Range": rules.range and f"{self.range} {rules.range.unit.removesuffix('es' if self.range == 1 else '')}",
            "Damage": self.damage,
            "Intensity": self.intensity,
            "Save": self.save,
            "Lasts": self.duration and f"{self.duration} {self.time(target)}s",
            "To hit": self.to_hit and f"+{self.to_hit}",
            "Rounds": left is not None and f"{left}{', retrievable' if row and row.retrievable else ''}",
        }
        return {label: str(figure) for label, figure in found.items() if figure}


def arsenal(robot: Robot, target: Target) -> list[Attack]:
    """Return an attack on this target for each of the robot's systems."""
    return [Attack.of(robot, system, target) for system in robot.systems]


def control_chance(robot: Robot, target: Target) -> Fraction:
    """Return the chance that a robot with no ramming freedom passes the control factor roll to ram."""
    faces = RULES.dice.check.chances.items()
    return sum((chance for face, chance in faces if face + robot.control_factor >= target.difficulty), Fraction())


def sheet(robot: Robot) -> str:
    """Return the robot, its attacks and the tree of rolls that gave them, as text."""
    lines, target = [str(robot)], Target()
    for attack in arsenal(robot, target):
        figures = "; ".join(f"{label} {figure}" for label, figure in attack.figures(target).items())
        speed = f"At a closing speed of {target.speed}." if attack.system.name == RAMMING else ""
        lines.append(
            " ".join(filter(None, [f"- {attack.system}.", figures and f"{figures}.", speed, attack.system.rules.text]))
        )
    return "\n".join([*lines, "", *map(str, robot.tree)]).rstrip()


def use(robot: Robot, system: int, target: Target) -> Procedure[Robot]:
    """Roll what an attack does if it hits, and the target's save against it."""
    used = item(robot.systems, system, "system")
    attack, name = Attack.of(robot, used, target), used.name
    if refusal := attack.immunity(target) or (used.left == 0 and "It has none left."):
        raise Refusal(refusal)
    if attack.needs_control:
        face, roll = yield from RULES.dice.check.roll(robot.name, "its control factor")
        willing = (total := face + robot.control_factor) >= target.difficulty
        yield Note(name, f"{total} against {target.difficulty}: it {'rams' if willing else 'will not ram'}.", roll)
        if not willing:
            return robot
    if attack.damage:
        damage, roll = yield from attack.damage.roll(robot.name, "damage")
        yield Note(name, f"{attack.damage} does {damage} damage, if it hits.", roll)
    elif attack.intensity:
        yield from _resist(robot, attack, target)
    else:
        yield Note(name, "The referee says what it does.")
    if attack.hurts_itself:
        yield Note(name, f"{robot.name} is damaged too. The referee says how badly.")
    if used.left is None:
        return robot
    return robot.but(systems=replaced(robot.systems, system, used.but(fired=used.fired + 1)))


def _resist(robot: Robot, attack: Attack, target: Target) -> Procedure[None]:
    assert attack.intensity
    assert attack.save
    name = attack.system.name
    intensity, roll = yield from attack.intensity.roll(robot.name, "intensity")
    yield Note(name, f"Intensity {intensity}.", roll)
    face, roll = yield from RULES.dice.check.roll("The target", f"a {attack.save} save")
    saved = (total := face + target.saving(attack.save)) >= intensity
    yield Note("Save", f"{total} against {intensity}: the target {'saves' if saved else 'fails'}.", roll)
    if attack.system.rules.kills:
        yield from _poison(robot, name, target, intensity, saved)
    elif attack.duration and not saved:
        lasts, roll = yield from attack.duration.roll(robot.name, "how long it lasts")
        yield Note(name, f"The target is helpless for {counted(lasts, attack.time(target))}.", roll)


def _poison(robot: Robot, name: str, target: Target, intensity: int, saved: bool) -> Procedure[None]:
    if saved:
        damage, roll = yield from RULES.jet.damage.repeated(intensity).roll(robot.name, "damage")
        yield Note(name, f"{damage} damage leaves the target {target.hit_points - damage} hit points.", roll)
        question = "That damage is lethal. Fail the save instead?"
        if damage < target.hit_points or not (
            yield from confirm("The target", name, question, "Fail the save", no="Take the damage")
        ):
            return
    left, units = RULES.jet.left[target.kind], RULES.jet.units_to_live
    yield Note(
        name, f"The target is unconscious on {counted(left, 'hit point')}, and dies in {units} units unless helped."
    )
