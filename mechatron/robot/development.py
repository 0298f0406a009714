"""Experience: earning it after a game session, and spending it."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace

from mechatron import limits
from mechatron.dice import Note, Procedure
from mechatron.refusal import Refusal
from mechatron.robot.party import ALONE, Party
from mechatron.robot.sheet import Sheet
from mechatron.robot.ties import tie_to, with_tie
from mechatron.robot.unit import Name, Text
from mechatron.rulebook.entries import Function, Program
from mechatron.rulebook.names import find
from mechatron.rulebook.values import Value

RULE = "Experience"


def award(sheet: Sheet, yeses: Collection[str], extra: int = 0) -> Procedure[Sheet]:
    """Return the robot with XP for each question that was answered yes. The GM has the last word, in `extra`."""
    figures = sheet.rules.development
    answered = {find(question, figures.questions, "question") for question in yeses}
    xp = max(0, sheet.robot.xp + len(answered) * figures.xp_per_question + extra)
    limits.within(xp, limits.DICE, "unspent XP")
    if xp == sheet.robot.xp:
        raise Refusal("That comes to no XP.")
    yield Note.of(
        RULE,
        "earns-xp",
        who=sheet,
        before=sheet.robot.xp,
        after=xp,
        earned=max(0, xp - sheet.robot.xp),
        lost=max(0, sheet.robot.xp - xp),
    )
    return sheet.but(xp=xp)


class Debrief(Value):
    """A robot's answers after a game session. Whatever is None stays as it is."""

    yeses: tuple[str, ...] = ()  # the questions
    buddy: Name | None = None  # by id or by name, or empty for nobody
    hate: Text | None = None
    protect: Text | None = None
    dream: Text | None = None


def debrief(sheet: Sheet, answers: Debrief, party: Party = ALONE) -> Procedure[Sheet]:
    """Return the robot after a game session's answers: with its XP, and any new buddy, hate, ward or dream."""
    if answers.yeses and sheet.rules.development.xp_per_question:
        sheet = yield from award(sheet, answers.yeses)
    old = next((tie for tie in sheet.robot.relationships if tie.buddy), None)
    new = tie_to(sheet.robot, answers.buddy, party.names) if answers.buddy else None
    if answers.buddy is not None and (changed := new or old) and not (new and new.buddy):
        sheet = replace(sheet, unit=with_tie(sheet.robot, changed.but(buddy=bool(new)), party.names))
        yield Note.of(RULE, "new-buddy", who=sheet, buddy=new.to if new else None)
    for field, kind in {"hate": "new-hate", "protect": "new-ward", "dream": "new-dream"}.items():
        if (text := getattr(answers, field)) not in (None, getattr(sheet.robot, field)):
            sheet = sheet.but(**{field: text})
            yield Note.of(RULE, kind, who=sheet, words=text)
    return sheet


def own_programs(sheet: Sheet) -> list[Program]:
    """Return the programs in which a robot can have a level: its model's special program, then the basic ones."""
    programs = sheet.rules.programs
    special = [programs[sheet.model.special_program]] if sheet.model else []
    return [*special, *(program for program in programs.values() if not program.special)]


def later_functions(sheet: Sheet) -> list[Function]:
    """Return the secondary functions that XP can buy a robot, with its model's first."""
    own, bound = sheet.model.functions if sheet.model else (), sheet.rules.options.functions_bound_by_model
    allowed = (f for f in sheet.rules.functions.values() if f.name in own or f.general or not bound)
    return sorted(allowed, key=lambda function: function.name not in own)


def raise_program(sheet: Sheet, name: str) -> Procedure[Sheet]:
    """Return the robot with XP spent on one more level in a program, or refuse."""
    program, highest = sheet.program(name), sheet.rules.development.highest_level
    if program not in own_programs(sheet):
        raise Refusal(f"{program.name} is another model’s special program.")
    if (level := sheet.level(name) + 1) > highest:
        raise Refusal(f"{program.name} cannot go past level {highest}.")
    sheet = _advanced(sheet, program.name).but(programs=sheet.robot.programs | {program.name: level})
    yield Note.of(RULE, "raises-program", who=sheet, program=program.name, level=level, left=sheet.robot.xp)
    return sheet


def add_function(sheet: Sheet, name: str, *, outside: bool = False) -> Procedure[Sheet]:
    """Return the robot with a new secondary function, paid for with XP and with EP for the scrap, or refuse."""
    function = sheet.rules.functions[find(name, sheet.rules.functions, "secondary function")]
    scrap = sheet.rules.development.function_energy * (not outside)  # where scrap lies about
    if function.name in sheet.robot.functions:
        raise Refusal(f"{sheet.name} already has {function.name}.")
    if function not in later_functions(sheet):
        raise Refusal(f"{function.name} belongs to another model.")
    sheet = _advanced(sheet, function.name).but(functions=(*sheet.robot.functions, function.name))
    sheet.check_can_pay(scrap, "The scrap for it")
    yield Note.of(RULE, "adds-function", who=sheet, function=function.name, energy=scrap, left=sheet.robot.xp)
    return sheet.charged(-scrap)


def as_built(sheet: Sheet) -> Sheet:
    """Return the robot without the program levels and secondary functions that XP has bought."""
    robot, bought = sheet.robot, Counter(sheet.robot.advances)
    levels = {name: level - bought[name] for name, level in robot.programs.items() if level > bought[name]}
    return sheet.but(programs=levels, functions=tuple(f for f in robot.functions if not bought[f]), advances=())


def _advanced(sheet: Sheet, name: str) -> Sheet:
    robot, cost = sheet.robot, sheet.rules.development.xp_cost
    if robot.xp < cost:
        raise Refusal(f"That takes {cost} XP, and {sheet.name} has {robot.xp}.")
    limits.within(len(robot.advances) + len(robot.functions) + 1, limits.ITEMS, "advances and functions")
    return sheet.but(xp=robot.xp - cost, advances=(*robot.advances, name))
