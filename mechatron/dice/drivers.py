"""Drivers answer what a procedure asks: with random dice, real dice or a script."""

import random
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeAlias, TypeVar, cast

from mechatron.dice.notes import Note
from mechatron.dice.procedure import Answer, Choice, Dice, Procedure
from mechatron.dice.roll import FACES
from mechatron.refusal import Refusal

T = TypeVar("T")

Driver: TypeAlias = Callable[[Dice | Choice], Answer | None]
"""Answers a request, or returns None to leave it to the next driver."""


class RandomDice:
    """Rolls the dice, and leaves the choices to others. A seed repeats its rolls, whatever is rolled in secret."""

    def __init__(self, seed: int | None = None) -> None:
        self._open, self._secret = random.Random(seed), random.Random(None if seed is None else f"secret {seed}")

    def __call__(self, request: Dice | Choice) -> Answer | None:
        if not isinstance(request, Dice):
            return None
        source = self._secret if request.secret else self._open
        if request.sides:
            return [source.randint(1, sides) for sides in request.sides]
        return source.choices(FACES, k=len(request.kinds))


class Script:
    """Gives these answers in turn: faces for dice, and an option's key for a choice."""

    def __init__(self, *answers: Answer) -> None:
        self.left = deque(answers)

    def __call__(self, request: Dice | Choice) -> Answer | None:
        return self.left.popleft() if self.left else None


class TypedDice:
    """Asks at the keyboard for the faces of real dice and for each choice, until the answer fits."""

    def __init__(self, ask: Callable[[str], str] | None = None) -> None:
        self._ask = ask

    def __call__(self, request: Dice | Choice) -> Answer:
        ask = self._ask or input  # looked up late, since Jupyter swaps in its own
        complaint = ""
        while True:
            try:
                if isinstance(request, Choice):
                    options = "; ".join(f"{option.key} = {option.label}" for option in request.options)
                    typed = ask(f"{complaint}{request.who}: {request.question} ({options}) ")
                    return request.checked(typed.strip().casefold())
                prompt = f"{complaint}{request.who}: {request.why}"
                handfuls = request.handfuls.items()
                return request.read({dice.key: ask(f"{prompt}, {n} {dice.key}: ") for dice, n in handfuls})
            except Refusal as refusal:
                complaint = f"{refusal}\n"


@dataclass(frozen=True)
class Progress(Generic[T]):
    """How far a procedure got: to its `result`, or to a `request` that no driver answered."""

    notes: tuple[Note, ...]
    answers: tuple[Answer, ...]
    request: Dice | Choice | None = None
    result: T | None = None


def play(procedure: Procedure[T], *drivers: Driver) -> Progress[T]:
    """Play as far as the drivers can take it. The first driver with an answer gives it.

    To resume, play the same procedure afresh with a `Script` of the answers so far in front.
    """
    notes: list[Note] = []
    answers: list[Answer] = []
    answer = None
    while True:
        try:
            request = procedure.send(answer)
        except StopIteration as end:
            return Progress(tuple(notes), tuple(answers), result=end.value)
        if isinstance(request, Note):
            notes.append(request)
            answer = None
            continue
        for driver in drivers:
            if (answer := driver(request)) is not None:
                answers.append(answer := request.checked(answer))
                break
        else:
            return Progress(tuple(notes), tuple(answers), request)


def run(procedure: Procedure[T], *drivers: Driver) -> T:
    """Play to the end, and return the result."""
    progress = play(procedure, *drivers)
    if request := progress.request:
        raise Refusal(f"No driver answered “{request.why if isinstance(request, Dice) else request.question}”.")
    return cast(T, progress.result)
