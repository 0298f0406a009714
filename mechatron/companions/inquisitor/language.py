"""Reading a robot's program: numbered steps made of a few fixed phrases. Nothing in one is ever run as Python."""

import difflib
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Literal, NamedTuple, TypeAlias

from mechatron import limits
from mechatron.companions.inquisitor.rules import RULES
from mechatron.companions.typed import tidy

Kind: TypeAlias = Literal["order", "question", "free"]  # only an order costs an action


class Form(NamedTuple):
    """One phrase that a robot knows, with an example of it and the pattern that matches it."""

    kind: Kind
    verb: str
    example: str
    pattern: str


_PLACE = "(?P<subject>target|host|objective|waypoint)"
_ANY = "(?P<subject>target|host|objective|waypoint|any)"
_NUMBER = r"(?P<number>[0-9]{1,4})"
_COUNTER = "(?P<subject>[b-mo-xz])"  # a, n and y are words
FORMS = (
    Form("order", "acquire", "acquire target", rf"acquire target(?: target)?(?: or go to {_NUMBER})?"),
    Form("order", "waypoint", "acquire next waypoint", "acquire (?P<subject>first|next) waypoint"),
    Form("order", "scan", "scan", "scan(?: area)?|activate scanner"),
    Form("order", "shoot", "shoot target", "(?:shoot|open fire on|engage)(?: at)?(?: target)?"),
    Form("order", "charge", "charge target", "(?:charge|assault)(?: target)?"),
    Form("order", "attack", "attack target", "attack(?: target)?"),
    *(Form("order", pace, f"{pace} towards target", f"{pace} to {_PLACE}") for pace in RULES.core.paces),
    Form("order", "close", "move within 10 yards of host", f"move (?:to )?within {_NUMBER} of {_PLACE}"),
    Form("order", "skirt", "go round obstacle", "(?:go|move) a?round obstacle"),
    Form("order", "wait", "wait", "wait"),
    Form("question", "alive", "target alive?", "target (?:alive|active|target)"),
    Form("question", "visible", "target visible?", f"{_ANY} visible"),
    Form("question", "within", "target within 6 yards?", f"{_ANY} within {_NUMBER}"),
    Form("question", "charge range", "target in charge range?", f"{_ANY} (?:with)?in charge range"),
    Form("question", "weapon range", "any hostile in weapon range?", f"{_ANY} (?:with)?in weapons? range"),
    Form("question", "perimeter", "any hostile in perimeter?", "(?P<subject>any|target) (?:with)?in perim[ei]ter"),
    Form("question", "scanner", "host on scanner?", "(?P<subject>target|host|any) (?:visible )?on scanner"),
    Form("question", "at", "at objective?", f"(?:at|distance to(?=.* 0$)) {_PLACE}(?: 0)?"),
    Form("question", "count", "T at least 5?", f"{_COUNTER} (?:at least|>=) {_NUMBER}"),
    Form("free", "jump", "go to 2", f"go to {_NUMBER}"),
    Form("free", "set", "set T to 0", f"(?:set )?{_COUNTER} (?:to|=) {_NUMBER}"),
    Form("free", "add", "add 1 to T", f"add {_NUMBER} to {_COUNTER}"),
    Form("free", "stop", "stop", "stop|end|halt"),
)
# Each is put right before a phrase is matched, so that the forms need only know one spelling.
_SPELLINGS = {
    r"\bgo ?to(?: step)? ?(?=[0-9])": "go to ",
    r"\b(?:is|are|the|an?|still|there|all|again|closest|nearest|yards?)\b": " ",
    r"\bany\s+(?:hostiles?|enemy|enemies|targets?)\b": "any",
    r"\b(?:hostiles?|enemy)\b": "target",
    r"\btowards?\b": "to",
    r"\bman(?:euver|oeuvre)\b": "move",
    r"\b(?:bio-?)?scanners?\b": "scanner",
    r">?=": r" \g<0> ",
    r"\s+": " ",
    r"^([a-z]) = \1 ?\+ ?([0-9]+)": r"add \2 to \1",
}
_BETWEEN = re.compile(r"[,;:.?!()]|\b(?:then|and)\b|(?<!\bor )(?=\bgo ?to\b)|(?=\belse\b)", re.IGNORECASE)
_STEP = re.compile(r"\s*(?:step\s*)?([0-9]{1,4})(?![0-9])", re.IGNORECASE)
_BRANCH = re.compile(r"(?:(yes|y)|no|n|else|otherwise)\b[\s\-–—>]*", re.IGNORECASE)


@dataclass(frozen=True, order=True)
class Problem:
    """A fault in a program, or a warning, with the line that it is on."""

    line: int
    text: str
    fatal: bool = True  # the program cannot run

    def __str__(self) -> str:
        return f"Line {self.line}: {self.text}"


@dataclass(frozen=True)
class Instruction:
    """One phrase. It leads on to the instruction at `then`, or after a no or a miss to the one at `otherwise`."""

    kind: Kind
    verb: str
    subject: str
    number: int | None
    text: str
    line: int
    step: int = 0
    then: int | None = None
    otherwise: int | None = None


@dataclass(frozen=True)
class Program:
    """A parsed program: its instructions in one row, where each step starts, and any faults."""

    instructions: tuple[Instruction, ...]
    steps: dict[int, int]  # where each step's instructions start, by its number
    lines: tuple[tuple[int | None, str], ...]  # each with the step that it belongs to
    faults: tuple[Problem, ...]


class _Clause(NamedTuple):
    instruction: Instruction
    guard: Instruction | None  # the question after `if`


@dataclass
class _Step:
    number: int
    line: int
    opening: list[_Clause] = field(default_factory=list)
    question: Instruction | None = None
    branches: dict[bool, list[_Clause]] = field(default_factory=dict)
    branch: bool | None = None  # that is being read
    garbled: bool = False


class _UnreadableError(Exception):
    pass


@lru_cache(maxsize=32)
def parse(source: str) -> Program:
    """Return the program in this text. Whatever cannot be read is among its `faults`, with its line."""
    limits.within(len(source), limits.PROGRAM_CHARACTERS, "characters in a program")
    steps: list[_Step] = []
    lines: list[tuple[int | None, str]] = []
    faults: list[Problem] = []
    for line, written in enumerate(re.split(r"\r\n?|\n", source.removeprefix("\ufeff").rstrip()), 1):
        text = " ".join(written.partition("#")[0].split())
        if numbered := _STEP.match(text):
            if any(step.number == int(numbered[1]) for step in steps):
                faults.append(Problem(line, f"There is already a step {int(numbered[1])}."))
            steps.append(_Step(int(numbered[1]), line))
            text = text[numbered.end() :]
        lines.append((steps[-1].number if steps else None, written))
        if text and not steps:
            faults.append(Problem(line, "A step starts with its number. A remark starts with #."))
        elif text:
            try:
                _read(steps[-1], text, line)
            except _UnreadableError as error:
                steps[-1].garbled = True
                faults.append(Problem(line, str(error)))
    faults += [fault for step in steps if not step.garbled for fault in _gaps(step, step is steps[-1])]
    if len(steps) > limits.PROGRAM_STEPS:
        faults.append(Problem(steps[limits.PROGRAM_STEPS].line, f"The limit is {limits.PROGRAM_STEPS} steps."))
    if not steps and not faults:
        faults.append(Problem(1, "There are no steps yet. Try: 1 Scan, go to 1"))
    instructions, starts = _laid_out(steps)
    for at in instructions:
        if at.verb in ("jump", "acquire") and at.number is not None and at.number not in starts:
            faults.append(Problem(at.line, f"There is no step {at.number} to go to."))
    return Program(tuple(_linked(at, starts) for at in instructions), starts, tuple(lines), tuple(sorted(faults)))


def _read(step: _Step, text: str, line: int) -> None:
    for words in _BETWEEN.split(text):
        words = words.strip(" -–—\"'“”‘’")
        if branch := _BRANCH.match(words):
            _open(step, bool(branch[1]))
            words = words[branch.end() :]
        if not _spelt(words):
            continue
        said, *condition = re.split(r"\bif\b", words, maxsplit=1, flags=re.IGNORECASE)
        guard = _phrase(condition[0], line) if condition else None
        if guard and guard.kind != "question":
            raise _UnreadableError(f"“{guard.text}” follows “if”, but is not a question.")
        at = guard if guard and not said else _phrase(said, line)
        if at.kind != "question":
            if step.question and step.branch is None:
                raise _UnreadableError(f"“{at.text}” follows a question, so it needs “yes:” or “no:” in front.")
            (step.opening if step.branch is None else step.branches[step.branch]).append(_Clause(at, guard))
        elif step.question or (guard and said):
            raise _UnreadableError(f"Step {step.number} asks a second question. Give it a step of its own.")
        else:
            step.question = at
            if guard:
                _open(step, True)


def _open(step: _Step, branch: bool) -> None:
    word = "yes" if branch else "no"
    if branch in step.branches:
        raise _UnreadableError(f"Step {step.number} already has a “{word}”.")
    if not step.question and not step.garbled:
        raise _UnreadableError(f"This “{word}” has no question before it.")
    step.branch, step.branches[branch] = branch, []


def _spelt(words: str) -> str:
    words = tidy(words)
    for wrong, right in _SPELLINGS.items():
        words = re.sub(wrong, right, words)
    return words.strip()


def _phrase(words: str, line: int) -> Instruction:
    words, spelt = words.strip(), _spelt(words)
    for form in FORMS:
        if found := re.fullmatch(form.pattern, spelt):
            subject, number = found.groupdict().get("subject"), found.groupdict().get("number")
            text = words[0].upper() + words[1:]
            return Instruction(form.kind, form.verb, subject or "target", int(number) if number else None, text, line)
    nearest = difflib.get_close_matches(tidy(words), [form.example for form in FORMS], n=1, cutoff=0.5)
    raise _UnreadableError(f"A robot does not know “{words}”." + (f" Did you mean “{nearest[0]}”?" if nearest else ""))


def _gaps(step: _Step, last: bool) -> Iterator[Problem]:
    """Yield a problem wherever a step leaves the robot not knowing what comes next."""

    def leaves(clauses: list[_Clause]) -> bool:
        return any(at.verb in ("jump", "stop") and not guard for at, guard in clauses)

    if step.question:
        for branch, word in (True, "yes"), (False, "no"):
            if not leaves(clauses := step.branches.get(branch, [])):
                line = clauses[-1].instruction.line if clauses else step.question.line
                yield Problem(line, f"Step {step.number} is missing a jump: after a {word}, it needs a “go to”.")
    elif not step.opening:
        yield Problem(step.line, f"Step {step.number} is empty.")
    elif last and not leaves(step.opening):
        line = step.opening[-1].instruction.line
        yield Problem(line, f"Step {step.number} is missing a jump: the last step needs a “go to” or a “stop”.")


def _laid_out(steps: list[_Step]) -> tuple[list[Instruction], dict[int, int]]:
    """Return the steps' instructions in one row, each leading to the next, and where each step starts."""
    row: list[Instruction] = []
    starts: dict[int, int] = {}

    def lay(clauses: list[_Clause], step: int) -> None:
        for at, guard in clauses:
            if guard:
                row.append(replace(guard, step=step, then=len(row) + 1, otherwise=len(row) + 2))
            row.append(replace(at, step=step, then=len(row) + 1))

    for step in steps:
        starts[step.number] = len(row)
        lay(step.opening, step.number)
        if step.question:
            asked = len(row)
            row.append(step.question)
            lay(step.branches.get(True, []), step.number)
            row[asked] = replace(step.question, step=step.number, then=asked + 1, otherwise=len(row))
            lay(step.branches.get(False, []), step.number)
    return row, starts


def _linked(at: Instruction, starts: dict[int, int]) -> Instruction:
    goal = None if at.number is None else starts.get(at.number)
    if at.verb == "acquire":
        return replace(at, otherwise=goal)
    return replace(at, then=goal) if at.verb in ("jump", "stop") else at
