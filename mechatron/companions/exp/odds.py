"""What one roll on a table leads to on average. The tables call each other, so this solves a linear system.

A second lethal jet counts as rolled, not as replaced.
"""

from fractions import Fraction

from mechatron.companions.exp.rules import RULES, Result
from mechatron.rulebook.names import find


def rolls(start: str, *, restarts: bool = True) -> dict[str, Fraction]:
    """Return how many rolls to expect on each table, after one roll on `start`.

    That is x in x = b + xM, where b is the first roll and M holds the rolls that follow.
    """
    start, names = find(start, RULES.tables, "attack table"), list(RULES.tables)
    equations = [[Fraction(name == other) for other in (*names, start)] for name in names]
    for column, name in enumerate(names):
        for result, chance in _results(name):
            if result.rolls:
                equations[names.index(result.on)][column] -= chance * result.rolls
            elif result.restarts and restarts:
                equations[names.index(start)][column] -= chance
    return dict(zip(names, _solved(equations), strict=True))


def systems(start: str, *, restarts: bool = True) -> dict[str, Fraction]:
    """Return how many of each system to expect from one roll on `start`, or for one that stacks, how many levels.

    >>> round(float(systems("One", restarts=False)["Ramming"]), 2)
    0.59
    """
    expected = dict.fromkeys(RULES.systems, Fraction())
    for name, count in rolls(start, restarts=restarts).items():
        for result, chance in _results(name):
            if result.system:
                expected[result.system] += count * chance * result.levels
    return expected


def _results(table: str) -> list[tuple[Result, Fraction]]:
    rows, faces = RULES.tables[table], RULES.dice.table.chances
    return [(rows.at(face), chance) for face, chance in faces.items()]


def _solved(equations: list[list[Fraction]]) -> list[Fraction]:
    """Solve linear equations by Gauss-Jordan elimination, in fractions. No pivot is 0 as long as chains end."""
    for place in range(len(equations)):
        pivot = [term / equations[place][place] for term in equations[place]]
        equations = [[a - row[place] * b for a, b in zip(row, pivot, strict=True)] for row in equations]
        equations[place] = pivot
    return [row[-1] for row in equations]
