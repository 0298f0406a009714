"""Questions without end. A seed makes a situation, and the rules make its answer."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias, TypeVar

from mechatron.dice import Procedure, RandomDice, run
from mechatron.dice.procedure import at_random
from mechatron.dice.roll import BANE, FACES, SUCCESS
from mechatron.lessons.questions import Ask
from mechatron.lessons.situation import HERO, cast
from mechatron.lessons.wording import read
from mechatron.robot import Sheet
from mechatron.rulebook import Rulebook, book
from mechatron.rulebook.names import find

T = TypeVar("T")
Fields: TypeAlias = dict[str, Any]
_TELLING = (BANE, *FACES, SUCCESS)  # banes and successes come up more often than on fair dice, since they are the point
_HANDFUL = 12  # faces of each kind, which is more than a drill's pool has
_TOOLS = ("Power Tool", "Laser Welder")


def topics() -> dict[str, str]:
    """Return the title of each kind of drill, by its topic."""
    return {topic: read("questions")[topic]["drill"] for topic in _MAKERS}


def drill(topic: str, seed: int, rules: Rulebook | None = None) -> Ask:
    """Return a random question on one of the `topics`. The same seed gives the same question."""
    topic = find(topic, _MAKERS, "drill")
    return Ask(question=topic, **run(_MAKERS[topic](rules or book()), RandomDice(seed)))


def draw_topic(trouble: Mapping[str, int], seed: int) -> str:
    """Return a random topic. Each has one chance of being drawn, and one more for each point of `trouble` with it."""
    return run(_any([topic for topic in _MAKERS for _ in range(1 + trouble.get(topic, 0))]), RandomDice(seed))


def _any(things: Sequence[T]) -> Procedure[T]:
    return at_random("A drill", "its situation", things)


def _faces(letters: str) -> Procedure[str]:
    handfuls = []
    for letter in letters:
        for _ in range(_HANDFUL):
            letter += str((yield from _any(_TELLING)))
        handfuls.append(letter)
    return " ".join(handfuls)


def _roll(rules: Rulebook) -> Procedure[Fields]:
    """Make up a roll: any robot, perhaps damaged, at any difficulty, with or without a tool and help."""
    you = yield from _any(list(cast()))
    sheet, tool = Sheet(cast()[you], rules), (yield from _any([None, *_TOOLS]))
    program = "Repair" if tool else (yield from _any(["Force", "Overload", "Move", "Datamine", "Scan"]))
    attribute = sheet.program(program).attribute
    damage = min((yield from _any([0, 0, 1])), max(0, sheet.scores[attribute] - 1))
    helpers = [id for id in cast() if id != you][: min((yield from _any([0, 0, 1, 2])), rules.rolls.most_helpers)]
    act = {"deed": "tinker" if tool else program, "tool": tool, "helpers": helpers}
    own = {"damage": {attribute: damage}, "gear": [tool] if tool else [], "functions": [], "modules": []}
    # The first die is neither a success nor a bane, so that there is always something to push.
    first = (yield from _faces("BPNG")).replace("B", f"B{(yield from _any(FACES[1:-1]))}")
    return {
        "you": you,
        "robots": {helper: {"functions": []} for helper in helpers} | {you: own},
        "acts": [act | {"difficulty": (yield from _any(list(rules.rolls.difficulty)))}],
        "dice": {program: first, "Push": (yield from _faces("BPNG"))},
    }


def _pushed_roll(rules: Rulebook) -> Procedure[Fields]:
    return (yield from _roll(rules)) | {"choices": {"Pushing": (yield from _any(["push", "push", "push", "keep"]))}}


def _blow(rules: Rulebook) -> Procedure[Fields]:
    you = yield from _any(list(cast()))
    worn = yield from _any(range(max(1, Sheet(cast()[you], rules).armor // 2)))
    return {
        "you": you,
        "robots": {you: {"armor_lost": worn, "functions": [], "modules": []}},
        "acts": [{"deed": "damage", "amount": (yield from _any(range(1, 6)))}],
        "dice": {"Armor": (yield from _faces("G"))},
    }


def _turn_order(rules: Rulebook) -> Procedure[Fields]:
    """Make up a conflict of four robots. Initiative comes from a few faces only, so that there are ties."""
    ids = [HERO]
    while len(ids) < 4:
        ids.append((yield from _any([id for id in cast() if id not in ids])))
    robots, throws, lowest = {}, [], (yield from _any(FACES[:-2]))
    for id in ids:
        robots[id] = {"damage": {"stability": (yield from _any([0, 0, 1]))}, "functions": []}
        throws.append(f"D{lowest + (yield from _any(range(3)))}")
    turns = [{"do": "NextTurn"}] * (1 + (yield from _any(range(len(ids)))))
    acts = [{"do": "StartConflict", "ids": ids}, *turns]
    return {"robots": robots, "acts": acts, "dice": {"Initiative": ",".join(throws)}}


_MAKERS: dict[str, Callable[[Rulebook], Procedure[Fields]]] = {
    "pool": _roll,
    "successes": _roll,
    "rerolled": _roll,
    "cost": _pushed_roll,
    "through": _blow,
    "next": _turn_order,
}
