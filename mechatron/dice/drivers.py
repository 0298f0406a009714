"""Drivers answer what a procedure asks: with random dice, real dice or a script."""

import random
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Generic, Self, TypeAlias, TypeVar, cast

from mechatron.dice.notes import Note
from mechatron.dice.procedure import Answer, Choice, Dice, Procedure
from mechatron.dice.roll import FACES
from mechatron.refusal import Refusal
from mechatron.rulebook.values import Value

T = TypeVar("T")

Driver: TypeAlias = Callable[[Dice | Choice], Answer | None]
"""Answers a request, or returns None to leave it to the next driver."""


class RandomDice:
    """A driver that rolls the dice, and leaves choices to others.

    A seed repeats its rolls, whatever is rolled in secret.
    """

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
    """A driver that gives these answers in turn: faces for dice, and an option's key for a choice."""

    def __init__(self, *answers: Answer) -> None:
        self.left = deque(answers)

    def __call__(self, request: Dice | Choice) -> Answer | None:
        return self.left.popleft() if self.left else None


class TypedDice:
    """A driver that asks at the keyboard for the faces of real dice and for each choice, until the answer fits."""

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
    answered: tuple[Dice | Choice, ...] = field(default=(), compare=False, repr=False)  # the request for each answer


def play(procedure: Procedure[T], *drivers: Driver, paused: Progress[T] | None = None) -> Progress[T]:
    """Play a procedure as far as the drivers can take it, and return its progress.

    The first driver with an answer gives it.
    To resume, play the same procedure afresh with a `Script` of the answers so far in front.
    Or give the very procedure that was played before, with the progress at which it `paused`.

    >>> from mechatron.dice.procedure import d6
    >>> play(d6("Rani", "Initiative"), Script([4])).result.faces
    (4,)
    """
    paused = paused or Progress((), ())
    notes, answers, answered = list(paused.notes), list(paused.answers), list(paused.answered)
    answer, unanswered = None, paused.request
    while True:
        try:
            request, unanswered = unanswered or procedure.send(answer), None
        except StopIteration as end:
            return Progress(tuple(notes), tuple(answers), None, end.value, tuple(answered))
        if isinstance(request, Note):
            notes.append(request)
            answer = None
            continue
        for driver in drivers:
            if (answer := driver(request)) is not None:
                answers.append(answer := request.checked(answer))
                answered.append(request)
                break
        else:
            return Progress(tuple(notes), tuple(answers), request, None, tuple(answered))


def run(procedure: Procedure[T], *drivers: Driver) -> T:
    """Play a procedure to its end and return its result, or refuse if no driver answers one of its requests."""
    progress = play(procedure, *drivers)
    if request := progress.request:
        raise Refusal(f"No driver answered “{request.why if isinstance(request, Dice) else request.question}”.")
    return cast(T, progress.result)


class Replay(Value):
    """The answers that a half-finished procedure has had. They can be stored, and bring it back to the same request."""

    answers: tuple[tuple[int, ...] | str, ...] = ()
    asks: str | None = None  # whom that request asks for what, in keys and not in words

    def resumed(self, procedure: Procedure[T], *drivers: Driver) -> Progress[T]:
        """Play the procedure afresh with these answers, and then as far as the drivers can take it."""
        return play(procedure, Script(*self.answers), *drivers)

    def recalled(self, procedure: Callable[[], Procedure[T]]) -> Progress[T] | None:
        """Return the progress up to the request that it was waiting on, or None if the rules no longer lead there."""
        with suppress(Refusal):
            if self.leads_to(progress := self.resumed(procedure())):
                return progress
        return None

    def leads_to(self, progress: Progress[T]) -> bool:
        """Return whether this progress has stopped at the request that it was waiting on."""
        return progress.request is not None and self.asks in (None, _gist(progress.request))

    def paused(self, progress: Progress[T]) -> Self:
        """Return the replay that leads to this progress's request."""
        return self.but(answers=progress.answers, asks=progress.request and _gist(progress.request))

    def answered(self, answer: Answer) -> Self:
        """Return the replay with one more answer."""
        return self.but(answers=(*self.answers, answer))


def _gist(request: Dice | Choice) -> str:
    asked = request.kinds if isinstance(request, Dice) else [option.key for option in request.options]
    return " ".join([request.unit or "gm", *asked])
