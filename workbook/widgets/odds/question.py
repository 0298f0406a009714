"""What the Odds Lab is being asked. Its controls and its address both give each setting as text."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from difflib import get_close_matches
from typing import Any, NamedTuple, Self

import traitlets

from mechatron import Pool, Refusal, Roll, limits
from mechatron.dice import Die, Kind
from mechatron.dice.roll import BANE, SUCCESS
from mechatron.play.conflict.strike import Strike, aim_bonus
from mechatron.play.damage.armor import Protection
from mechatron.rulebook import Attribute, Range, Rulebook, Standing, book
from mechatron.rulebook.entries import Weapon
from mechatron.rulebook.names import find, fold
from workbook.parts.traits import WrongValue

TABS = {
    "roll": "Will I make it?",
    "push": "Should I push?",
    "opposed": "Who wins?",
    "attack": "How hard do I hit?",
    "worth": "What is a die worth?",
    "book": "The book’s table",
}
PINS = 4
BLANK = 3  # stands for any face that is neither a success nor a bane


class Count(NamedTuple):
    label: str
    lowest: int
    usual: int  # where its slider ends. An address or a robot can go on to `highest`
    highest: int = limits.DICE


COUNTS = {
    "pushes": Count("Pushes", 0, limits.PUSHES, limits.PUSHES),
    "until": Count("Successes needed", 1, 8),
    "energy": Count("EP left", 0, 12),
    "damage": Count("Weapon damage", 0, 8),
    "cover": Count("Cover", 0, 12),
    "armor": Count("Armor", 0, 16),
    "worn": Count("Worn armor", 0, 8),
    "padding": Count("Padding", 0, 6),
    **{attribute.value: Count(attribute.label, 0, 8) for attribute in Attribute},
    "modules": Count("Modules", 0, 6),
}
DICE = {
    "base": Count("Base Dice", 0, 12),
    "program": Count("Program Dice", -6, 10),
    "gear": Count("Gear Dice", 0, 6),
}


@dataclass(frozen=True)
class Question:
    """The defaults are only an example to start from. An address leaves them out, so they must never change."""

    tab: str = "roll"
    pool: Pool = Pool(4, 2, 1)  # noqa: RUF009 - it is frozen
    pushes: int = 1
    until: int = 1
    pins: tuple[Pool, ...] = ()
    faces: tuple[str, ...] = ("", "", "")  # of the Base, Program or negative, and Gear Dice. The rest are blank
    energy: int = 5
    defender: Pool = Pool(3, 2)  # noqa: RUF009
    weapon: str = ""
    damage: int = 2
    range: Range = Range.NEAR
    aim: bool = False
    braced: bool = False  # the aim is from cover
    cover: int = 0
    armor: int = 4
    worn: int = 0
    padding: int = 0
    servos: int = 3
    stability: int = 3
    processor: int = 3
    network: int = 3
    modules: int = 1

    def __eq__(self, other: object) -> bool:
        """Two questions also differ if their dice come from different sources, which the answer shows."""
        return isinstance(other, Question) and self._compared() == other._compared()

    def _compared(self) -> tuple[object, ...]:
        return vars(self), self.pool.sources, self.defender.sources

    @classmethod
    def at(cls, address: Mapping[str, str], rules: Rulebook, start: Self | None = None) -> tuple[Self, list[str]]:
        """The question in an address, and what is wrong with each setting that had to be left out of it."""
        question, faults = start or cls(), []
        for key, text in address.items():
            try:
                if fold(key) in _SETTINGS:
                    question = question.given(fold(key), text, rules)
                elif is_setting(key):
                    find(key, _SETTINGS, "setting")
            except Refusal as refusal:
                faults.append(f"{key}: {refusal}")
        return question, faults

    @property
    def address(self) -> dict[str, str]:
        changed = (field.name for field in fields(self) if getattr(self, field.name) != field.default)
        return {name: _written(getattr(self, name)) for name in changed}

    def but(self, **changes: Any) -> Self:
        return replace(self, **changes)

    def given(self, name: str, text: str, rules: Rulebook) -> Self:
        """The question with one setting read from text."""
        limits.within(len(text), limits.NAME_CHARACTERS, "characters in a setting")
        return self.but(**{name: _read(name, text, rules)})

    @property
    def attributes(self) -> dict[Attribute, int]:
        """The target's."""
        return {attribute: getattr(self, attribute) for attribute in Attribute}

    def strike(self, rules: Rulebook) -> Strike:
        """Return the attack that is asked about, as the rules of play work it out against a robot."""
        protection = Protection(self.cover, self.armor, self.worn, self.padding)
        weapon, aim = rules.weapons.get(self.weapon, _ANY_GUN), aim_bonus(rules, from_cover=self.braced) * self.aim
        if weapon.blast_power:
            raise Refusal(f"{weapon.name} explodes, and the Lab has no odds for a blast.")
        return Strike.of(weapon, self.range, protection, rules, damage=self.damage, aim=aim)

    @property
    def roll(self) -> Roll:
        """The pool's dice, showing the faces that have been tapped in."""
        return Roll(
            tuple(
                Die(kind, int(face))
                for kind, count in self.pool.counts.items()
                for face in self.faces[_PLACES[kind]].ljust(count, str(BLANK))[:count]
            )
        )

    def turned(self, index: int) -> Self:
        """With one die turned on: from blank to a success, to a 1, and back to blank."""
        dice, faces = self.roll.dice, ["", "", ""]
        if index not in range(len(dice)):
            raise Refusal("That die is no longer in the pool.")
        for place, die in enumerate(dice):
            face = {SUCCESS: BANE, BANE: BLANK}.get(die.face, SUCCESS) if place == index else die.face
            faces[_PLACES[die.kind]] += str(face)
        return self.but(faces=tuple(shown.rstrip(str(BLANK)) for shown in faces))


class QuestionTrait(traitlets.TraitType[Question, Question]):
    """A `Question` whose settings an address could also give. Its weapon is left for the campaign's rules to know."""

    default_value = Question()

    def validate(self, widget: object, value: object) -> Question:
        if not isinstance(value, Question) or not isinstance(value.pool, Pool) or not isinstance(value.defender, Pool):
            raise WrongValue(f"Give a Question whose pools are Pools, not {value!r:.60}.")
        settings = {name: text for name, text in value.address.items() if name not in ("pool", "defender", "weapon")}
        for fault in Question.at(settings, book())[1]:
            raise WrongValue(fault)
        return value


_SETTINGS = [field.name for field in fields(Question)]
_ANY_GUN = Weapon(
    name="Any ranged weapon", about="", standing=Standing.HOUSE, program="Shoot", bonus=0, damage=0, range=Range.DISTANT
)
_PLACES = {Kind.BASE: 0, Kind.PROGRAM: 1, Kind.NEGATIVE: 1, Kind.GEAR: 2}


def is_setting(key: str) -> bool:
    """Return whether a key of an address is one of ours, or looks like a slip for one."""
    return fold(key) in _SETTINGS or bool(get_close_matches(key, _SETTINGS, cutoff=0.65))


def pinned(*pools: Pool) -> tuple[Pool, ...]:
    pins = tuple(dict.fromkeys(pools))
    limits.within(len(pins), PINS, "pinned pools")
    return pins


def _read(name: str, text: str, rules: Rulebook) -> object:
    match name:
        case "tab":
            return find(text, TABS, "tab")
        case "pool" | "defender":
            return Pool.parse(text)
        case "pins":
            return pinned(*(Pool.parse(pool) for pool in text.split(".") if pool.strip()))
        case "faces":
            if not (found := re.fullmatch(r"([1-6]*)\.([1-6]*)\.([1-6]*)", "".join(text.split()))):
                raise Refusal(f"“{text}” is not a roll. Write the Base, Program and Gear faces like 613.16.14.")
            return found.groups()
        case "weapon":
            return find(text, rules.weapons, "weapon") if text.strip() else ""
        case "range":
            return Range(find(text, Range, "range"))
        case "aim" | "braced":
            return find(text, ["yes", "no"], "answer") == "yes"
        case _ if name in COUNTS:
            return _number(text, COUNTS[name])
    raise Refusal(f"There is no setting called “{name}”.")


def _number(text: str, count: Count) -> int:
    digits = unicodedata.normalize("NFKC", text).strip()
    if not digits.isdecimal() or not count.lowest <= int(digits) <= count.highest:
        raise Refusal(f"{count.label} must be a whole number from {count.lowest} to {count.highest}, not “{text}”.")
    return int(digits)


def _written(value: object) -> str:
    match value:
        case tuple():
            return ".".join(map(_written, value))
        case Pool():
            return str(value).replace(" ", "")
        case bool():
            return "yes" if value else "no"
    return str(value)
