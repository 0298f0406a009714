"""A robot: its class and loadout, its action dice, and the rules that all robots share."""

from fractions import Fraction
from math import comb
from typing import Annotated, Literal, Self, TypeAlias

from pydantic import AfterValidator

from mechatron import limits
from mechatron.companions.inquisitor.rules import RULES, RobotClass
from mechatron.companions.typed import Name, Names, among, at_most, between
from mechatron.dice import Note, Procedure
from mechatron.dice.notes import counted
from mechatron.dice.procedure import d6
from mechatron.dice.roll import FACES
from mechatron.refusal import Refusal
from mechatron.rulebook.names import find
from mechatron.rulebook.values import Value

CORE = RULES.core
_PROFILE = next(iter(RULES.samples.values())).profile
Characteristic: TypeAlias = Annotated[int, between(0, 2 * max(CORE.test.chances))]


class Listing(Value):
    """A program's name and its text."""

    name: Name = "My program"
    source: Annotated[str, at_most(limits.PROGRAM_CHARACTERS, "characters in a program")] = ""


SAMPLES = tuple(Listing(name=name, source=program.source) for name, program in RULES.programs.items())


class Weapon(Value):
    """A weapon that a robot carries. Only its type matters to the rules."""

    name: Name = ""
    type: Annotated[str, among(RULES.common.weapon_types, "type of weapon")] = RULES.common.weapon_types[0]


class Robot(Value):
    """An Inquisitor robot: its class, its profile, what it carries and what it runs."""

    name: Name = "Robot"
    kind: Annotated[str, among(RULES.classes, "class of robot")] = "Basic"
    profile: Annotated[
        dict[Annotated[str, among(_PROFILE, "characteristic")], Characteristic],
        AfterValidator(lambda given: _PROFILE | given),
    ] = _PROFILE
    weapons: Annotated[tuple[Weapon, ...], at_most(limits.COMPANION_ROWS, "weapons")] = ()
    sights: Names = ()
    auspexes: Names = ()
    program: Listing | None = SAMPLES[0]
    sleek: bool = False
    state: Literal["running", "haywired", "ruined"] = "running"
    disarmed: bool = False  # by a critical hit on an arm
    always_acts: bool = False  # a common house rule: at least one action a turn

    @property
    def rules(self) -> RobotClass:
        return RULES.classes[self.kind]

    @property
    def speed(self) -> int:
        step = CORE.initiative_for_speed  # halves go up, which round() would not do
        return (self.profile["I"] + step // 2) // step + CORE.base_speed + self.sleek * RULES.reprogramming.sleek_speed

    @property
    def armed(self) -> bool:
        """Whether it can shoot."""
        return not self.disarmed and any(weapon.type != "Close combat" for weapon in self.weapons)

    @property
    def problems(self) -> list[str]:
        fitted = {
            "weapon": (len(self.weapons), self.rules.weapons),
            "heavy weapon": (sum(weapon.type == "Heavy" for weapon in self.weapons), self.rules.heavy),
            "extra sight": (len(self.sights), self.rules.sights),
            "auspex type": (len(self.auspexes), self.rules.auspexes),
        }
        return [
            f"The {self.kind} class takes {counted(most, noun)}, and this has {has}."
            for noun, (has, most) in fitted.items()
            if has > most
        ]

    def yards(self, pace: str) -> int:
        return CORE.paces[pace] + self.rules.yards

    def armour(self, location: str) -> int:
        return self.rules.limb_armour if RULES.locations[location].limb else self.rules.body_armour

    def as_sample(self, sample: str) -> Self:
        sample = find(sample, RULES.samples, "sample robot")
        return self.but(profile=RULES.samples[sample].profile, name=sample if self.name in RULES.samples else self.name)

    def __str__(self) -> str:
        parts = {
            "Profile": ", ".join(f"{name} {score}" for name, score in (self.profile | {"Speed": self.speed}).items()),
            "Armour": ", ".join(f"{name.lower()} {self.armour(name)}" for name in RULES.locations.names),
            "Weapons": ", ".join(f"{weapon.name} ({weapon.type})".strip() for weapon in self.weapons),
            "Sights": ", ".join(self.sights),
            "Auspexes": ", ".join(self.auspexes),
            "Program": self.program.name if self.program else "none",
        }
        return "\n".join(
            [f"{self.name}, {self.kind}", *(f"  {label}: {text}" for label, text in parts.items() if text)]
        )


def passes(face: int, target: int) -> bool:
    """Return whether a D100 roll passes a test, allowing for the rolls that always pass or always fail."""
    return face <= CORE.always_passes or face <= min(target, CORE.always_fails - 1)


def chance(target: int) -> Fraction:
    """Return the chance of passing a test against this number."""
    return sum((share for face, share in CORE.test.chances.items() if passes(face, target)), Fraction())


def test(who: str, why: str, target: int) -> Procedure[bool]:
    """Roll a test against this number, and return whether it passed."""
    face, roll = yield from CORE.test.roll(who, why)
    yield Note(why, f"{face} against {target}: {'passed' if passes(face, target) else 'failed'}.", roll)
    return passes(face, target)


def actions(robot: Robot) -> Procedure[int]:
    """Roll a turn's action dice, and return how many actions the robot has."""
    roll = yield from d6(robot.name, "its actions", robot.speed)
    count = _allowed(sum(face >= CORE.action_on for face in roll.faces), robot.always_acts)
    yield Note("Action dice", f"{robot.name} has {counted(count, 'action')}.", roll)
    return count


def action_odds(speed: int, always_acts: bool = False) -> list[Fraction]:
    """Return the chance of 0, 1, 2... actions in a turn, at this Speed."""
    each = Fraction(sum(face >= CORE.action_on for face in FACES), len(FACES))
    odds = [Fraction()] * (_allowed(speed, always_acts) + 1)
    for count in range(speed + 1):
        odds[_allowed(count, always_acts)] += comb(speed, count) * each**count * (1 - each) ** (speed - count)
    return odds


def hit(robot: Robot) -> Procedure[None]:
    """Roll a hit location, and note the robot's armour there."""
    face, roll = yield from CORE.test.roll(robot.name, "the hit location")
    location = RULES.locations.at(face).name
    yield Note("Hit location", f"{location}, with armour {robot.armour(location)}.", roll)


def repair(robot: Robot) -> Procedure[bool]:
    """Roll a robot's Toughness test to repair itself, and return whether it passed."""
    if not robot.rules.repairs_itself:
        raise Refusal(f"A {robot.kind} robot cannot repair itself.")
    if passed := (yield from test(robot.name, "Toughness", robot.profile["T"])):
        yield Note("Self-repair", f"{robot.name} recovers as a human would.")
    return passed


def _allowed(rolled: int, always_acts: bool) -> int:
    return max(min(rolled, CORE.most_actions), int(always_acts))
