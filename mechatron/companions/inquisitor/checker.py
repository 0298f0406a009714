"""Finding what is wrong with a program before it runs."""

from collections.abc import Callable, Iterable, Iterator

from mechatron.companions.inquisitor.language import Instruction, Problem, Program, parse
from mechatron.refusal import Refusal


def problems(source: str) -> list[Problem]:
    """Return the faults that stop a program from running or, with none, its unreachable steps and idle loops.

    >>> [str(problem) for problem in problems("1 Scan, go to 2")]
    ['Line 1: There is no step 2 to go to.']
    """
    program = parse(source)
    return list(program.faults) or sorted({*_unreachable(program), *_idle_loops(program)})


def runnable(source: str) -> Program:
    """Return the parsed program, or refuse it with its first fault."""
    if (program := parse(source)).faults:
        raise Refusal(str(program.faults[0]))
    return program


def _after(program: Program, places: Iterable[int], through: Callable[[Instruction], bool]) -> set[int]:
    """Return every instruction that these places lead to, by way of instructions that `through` accepts."""
    found, waiting = set[int](), list(places)
    while waiting:
        if through(at := program.instructions[waiting.pop()]):
            new = {place for place in (at.then, at.otherwise) if place is not None} - found
            found |= new
            waiting += new
    return found


def _first_line(program: Program, step: int) -> int:
    return next(line for line, (number, _) in enumerate(program.lines, 1) if number == step)


def _unreachable(program: Program) -> Iterator[Problem]:
    reached = {0} | _after(program, [0], lambda at: True)
    for place, at in enumerate(program.instructions):
        if program.steps[at.step] not in reached:
            yield Problem(_first_line(program, at.step), f"Step {at.step} can never be reached.", fatal=False)
        elif place not in reached:
            yield Problem(at.line, f"“{at.text}” can never be reached.", fatal=False)


def _idle_loops(program: Program) -> Iterator[Problem]:
    free = {step: _after(program, [start], lambda at: at.kind != "order") for step, start in program.steps.items()}
    for step, start in program.steps.items():
        loop = [other for other, place in program.steps.items() if place in free[step] and start in free[other]]
        if loop and loop[0] == step:
            named = f"Step {step}" if len(loop) == 1 else f"Steps {', '.join(map(str, loop[:-1]))} and {loop[-1]}"
            text = f"{named} can loop without spending an action, which ends the robot’s turn."
            yield Problem(_first_line(program, step), text, fatal=False)
