"""Exact chances of each grade, of each failure, and of coming to no harm."""

from fractions import Fraction

from mechatron.companions.data import AnyRow, Table
from mechatron.companions.formula import Formula
from mechatron.companions.modules.rules import PERCENT, RULES, Grade
from mechatron.rulebook.names import find


def grades(modifier: int = 0) -> dict[str, Fraction]:
    """Return the chance of each grade for a module that is developed with this modifier."""
    return _read(RULES.grades, RULES.dice.development, modifier)


def failures(modifier: int = 0) -> dict[str, Fraction]:
    """Return the chance of each result on the system failure table, for a roll with this modifier."""
    return _read(RULES.failures, RULES.dice.failure, modifier)


def misfire(modifier: int = 0) -> Fraction:
    """Return the chance that a module, newly developed with this modifier, does not work the first time."""
    return sum((chance * (1 - _works(RULES.grades[name])) for name, chance in grades(modifier).items()), Fraction())


def unharmed(grade: str, uses: int, harm: int, *, attacking: bool = False, harsh_alpha: bool = False) -> list[Fraction]:
    """Return the chance, after each use up to `uses`, that no failure roll has yet come to `harm` or less.

    Milder results are waited out or repaired between uses. A diagnostic file helps the next failure roll.
    """
    rules = RULES.grades[find(grade, RULES.grades.names, "grade")]
    natural_one = _works(rules) * RULES.dice.check.chances[1] if attacking else 0
    causes = [(1 - _works(rules), rules.on_misfire(harsh_alpha)), (natural_one, rules.attack)]
    rolls = [(chance, modifier) for chance, modifier in causes if modifier is not None]

    # From having a diagnostic file or not, to the same after one more use with no harm.
    steps = {(before, after): Fraction() for before in (False, True) for after in (False, True)}
    for before in False, True:
        steps[before, before] += 1 - sum(chance for chance, _ in rolls)
        for chance, modifier in rolls:
            for total, share in RULES.dice.failure.chances.items():
                if (total := total + modifier + before * RULES.diagnostics.bonus) > harm:
                    steps[before, RULES.failures.at(total).diagnoses] += chance * share

    safe, found = {False: Fraction(1), True: Fraction()}, []
    for _ in range(uses):
        safe = {after: safe[False] * steps[False, after] + safe[True] * steps[True, after] for after in safe}
        found.append(safe[False] + safe[True])
    return found


def _works(grade: Grade) -> Fraction:
    return Fraction(grade.works, PERCENT)


def _read(table: Table[AnyRow], dice: Formula, modifier: int) -> dict[str, Fraction]:
    chances = dict.fromkeys(table.names, Fraction())
    for total, chance in dice.chances.items():
        chances[table.at(total + modifier).name] += chance
    return chances
