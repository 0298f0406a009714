"""A rule is a generator that asks: for dice, or for a choice. It also notes what happened."""

import re
from collections import Counter
from collections.abc import Callable, Generator, Mapping, Sequence, Sized
from dataclasses import dataclass, field, replace
from itertools import repeat
from operator import contains
from typing import Any, Literal, NamedTuple, TypeAlias, TypedDict, TypeVar

from mechatron.dice.notes import Note, Someone, counted
from mechatron.dice.pool import Kind, Pool
from mechatron.dice.roll import D6, FACES, Roll, showing
from mechatron.refusal import Refusal

T = TypeVar("T")
Answer: TypeAlias = Sequence[int] | str  # faces, or the key of an option
Role: TypeAlias = Literal["decides", "opposes", "aside"]  # what a roll has to do with the action that it is part of


Asked: TypeAlias = Someone | str  # a unit, or the name of one who is none, such as the GM


@dataclass(frozen=True)
class Request:
    """What a rule asks of someone. `who` is a name to show, and `unit` is the id that says who answers."""

    who: str
    unit: str | None = field(default=None, kw_only=True)
    secret: bool = field(default=False, kw_only=True)  # the players may not know that it was asked


class Addressee(TypedDict):
    """The fields of a `Request` that say whom it is put to."""

    who: str
    unit: str | None
    secret: bool


def to(asked: Asked) -> Addressee:
    """Return the fields that address a request to a unit, or to someone else by name."""
    if isinstance(asked, str):
        return {"who": asked, "unit": None, "secret": False}
    who = asked.who
    return {"who": who.name, "unit": who.id, "secret": who.known == "hidden"}


@dataclass(frozen=True)
class Dice(Request):
    """A request to roll these dice. The answer is their faces, in order."""

    why: str
    kinds: tuple[Kind, ...]
    pool: Pool | None = field(default=None, compare=False)  # where they came from
    role: Role = field(default="aside", compare=False)
    sides: tuple[int, ...] = ()  # of each die, unless all are D6s

    @property
    def counts(self) -> dict[Kind, int]:
        return Counter(self.kinds)

    @property
    def each(self) -> list["Handful"]:
        """The handful that each die belongs to."""
        return list(map(Handful, self.kinds, self.sides or repeat(D6)))

    @property
    def handfuls(self) -> dict["Handful", int]:
        return Counter(self.each)

    def checked(self, answer: Answer) -> tuple[int, ...]:
        """Return an answer as faces, or refuse one that does not fit these dice."""
        listed = isinstance(answer, (list, Sized)) and not isinstance(answer, str)
        faces = [range(1, sides + 1) for sides in self.sides] if self.sides else repeat(FACES)
        if not listed or len(answer) != len(self.kinds) or not all(map(contains, faces, answer)):
            highest = " and ".join(map(str, dict.fromkeys(self.sides or [D6])))
            raise Refusal(f"{self.why} takes {counted(len(self.kinds), 'face')} from 1 to {highest}, not {answer!r}.")
        return tuple(map(int, answer))

    def read(self, typed: Mapping[str, str]) -> tuple[int, ...]:
        """Return the faces of all the dice, given what was typed under each handful's `key`."""
        faces = {dice: iter(dice.read(typed.get(dice.key, ""), count)) for dice, count in self.handfuls.items()}
        return tuple(next(faces[dice]) for dice in self.each)


class Handful(NamedTuple):
    """Dice that look alike, and so are typed in together."""

    kind: Kind
    sides: int

    @property
    def key(self) -> str:
        return self.kind if self.sides == D6 else f"d{self.sides}"

    def read(self, typed: str, count: int) -> list[int]:
        """Return `count` faces, typed as `6 1 3` or `6,1,3`, or as `613` if no face has two digits.

        On a D10 `0` is 10, and on a D100 `00` is 100.
        """
        if self.sides != D6:
            name, how = self.key.upper(), f"Type 1 to {self.sides}."
        else:
            name = "The dice" if self.kind is Kind.PLAIN else f"{self.kind.title()} Dice"
            how = "Type 1 to 6." if self.kind is Kind.PLAIN else "Type 6 for a success and 1 for a bane."
        highest, faces = str(self.sides), []
        for word in re.findall(r"[^\s,;]" if len(highest) == 1 else r"[^\s,;]{1,12}", typed):
            face = self.sides if f"1{word}" == highest and not int(word) else int(word) if word.isdecimal() else 0
            if not 1 <= face <= self.sides:
                raise Refusal(f"{name}: “{word}” is not a face. {how}")
            faces.append(face)
        if len(faces) != count:
            raise Refusal(f"{name}: type {counted(count, 'face')}, not {len(faces)}.")
        return faces


@dataclass(frozen=True)
class Option:
    """One answer to a `Choice`: its `key` is given, and its `label` is shown."""

    key: str
    label: str
    hint: str = ""


@dataclass(frozen=True)
class Choice(Request):
    """A request that `who` pick one of the legal options. The answer is its key."""

    rule: str
    question: str
    options: tuple[Option, ...]
    usual: str | None = field(default=None, kw_only=True, compare=False)  # the key that tactics take unasked

    def checked(self, answer: Answer) -> str:
        """Return an answer if it is the key of an option, or else refuse it."""
        keys = [option.key for option in self.options]
        if not isinstance(answer, str) or answer not in keys:
            raise Refusal(f"“{self.question}” is answered with {' or '.join(keys)}, not {answer!r}.")
        return answer


Procedure: TypeAlias = Generator[Dice | Choice | Note, Any, T]


def throw(who: Asked, why: str, dice: Pool | tuple[Kind, ...], role: Role = "aside") -> Procedure[Roll]:
    """Ask someone to roll a pool, or dice of these kinds, and return the roll. With no dice, nothing is asked."""
    kinds, pool = (dice.kinds, dice) if isinstance(dice, Pool) else (dice, None)
    faces = (yield Dice(why=why, kinds=kinds, pool=pool, role=role, **to(who))) if kinds else ()
    return Roll(tuple(map(showing, kinds, faces)))


def rethrow(who: Asked, roll: Roll) -> Procedure[Roll]:
    """Ask someone to throw a roll's loose dice again, and return the pushed roll."""
    return roll.rerolled((yield from throw(who, "Push", roll.loose)).faces)


def d6(who: Asked, why: str, count: int = 1) -> Procedure[Roll]:
    """Ask someone to roll `count` ordinary D6s, and return the roll."""
    return throw(who, why, (Kind.PLAIN,) * count)


def plain(who: Asked, why: str, *sides: int) -> Procedure[Roll]:
    """Ask someone to roll ordinary dice with these numbers of sides, if there are any, and return the roll."""
    kinds = (Kind.PLAIN,) * len(sides)
    faces = (yield Dice(why=why, kinds=kinds, sides=sides, **to(who))) if sides else ()
    return Roll(tuple(map(showing, kinds, faces, sides)))


def choose(choice: Choice) -> Procedure[str]:
    """Ask for a choice, unless there is only one option, and return the key of the option that is taken."""
    key: str = (yield choice) if len(choice.options) > 1 else choice.options[0].key
    return key


def at_random(who: Asked, why: str, names: Sequence[T]) -> Procedure[T]:
    """Return one of the `names`, picked fairly with D6s.

    Each gets an equal run of results, and a result that is left over is rolled again.
    """
    dice = 0
    while len(FACES) ** dice < len(names):
        dice += 1
    share: int = len(FACES) ** dice // len(names)
    while True:
        result: int = 0
        for face in (yield from d6(who, why, dice)).faces:
            result = result * len(FACES) + face - 1
        if result // share < len(names):
            return names[result // share]


def pick(who: Asked, rule: str, question: str, options: Mapping[Option, T], usual: str | None = None) -> Procedure[T]:
    """Ask for one of these options, and return what it stands for."""
    key = yield from choose(Choice(rule=rule, question=question, options=tuple(options), usual=usual, **to(who)))
    return next(meaning for option, meaning in options.items() if option.key == key)


def confirm(
    who: Asked, rule: str, question: str, yes: str, hint: str = "", no: str = "No", usual: str | None = None
) -> Procedure[bool]:
    """Ask someone whether to do something optional, and return True if they will. `yes` and `no` are the labels."""
    return pick(who, rule, question, {Option("no", no): False, Option("yes", yes, hint): True}, usual)


def edited(
    procedure: Procedure[T], edit: Callable[[Dice | Choice | Note], Dice | Choice | Note | None]
) -> Procedure[T]:
    """Play a procedure with each of its steps as `edit` returns it. A note that it makes None is left out."""
    answer = None
    while True:
        try:
            step = procedure.send(answer)
        except StopIteration as end:
            result: T = end.value
            return result
        answer = None if (passed_on := edit(step)) is None else (yield passed_on)


def in_secret(procedure: Procedure[T]) -> Procedure[T]:
    """Play a part of a rule so that the players are neither asked nor told anything of it."""
    return edited(
        procedure, lambda step: replace(step, known_to="gm") if isinstance(step, Note) else replace(step, secret=True)
    )
