import pytest

from mechatron import Refusal, Sheet
from mechatron.robot import problems
from mechatron.robot.development import add_function, as_built, award, raise_program
from mechatron.rulebook import book
from tests.table import outcome, rani

QUESTIONS = book().development.questions


def test_each_of_the_six_questions_is_worth_one_xp():
    assert outcome(award(rani(xp=2), QUESTIONS)).robot.xp == 8
    assert outcome(award(rani(), [QUESTIONS[0], QUESTIONS[0].upper()])).robot.xp == 1


@pytest.mark.parametrize(("extra", "xp"), [(2, 5), (-2, 1), (-9, 0)])
def test_the_gm_has_the_last_word(extra, xp):
    assert outcome(award(rani(xp=2), QUESTIONS[:1], extra)).robot.xp == xp


@pytest.mark.parametrize(
    ("yeses", "extra", "reason"), [([], 0, "no XP"), (["Did it rain?"], 0, "no question"), (QUESTIONS, 100, "limit")]
)
def test_an_award_that_makes_no_sense_is_refused(yeses, extra, reason):
    with pytest.raises(Refusal, match=reason):
        outcome(award(rani(), yeses, extra))


@pytest.mark.parametrize(("program", "level"), [("Manufacture", 4), ("move", 3), ("Scan", 1)])
def test_five_xp_raise_a_program_one_step(program, level):
    sheet = outcome(raise_program(rani(xp=6), program))
    assert (sheet.level(program), sheet.robot.xp, problems(sheet)) == (level, 1, [])
    assert as_built(sheet).robot.programs == rani().robot.programs


@pytest.mark.parametrize("function", ["Resistant", "Overdrive"])
def test_five_xp_and_some_scrap_buy_an_own_or_a_general_function(function):
    sheet = outcome(add_function(rani(xp=5, energy=3), function))
    assert sheet.robot.functions == ("Mass Production", function)
    assert (sheet.robot.xp, sheet.energy, problems(sheet)) == (0, 2, [])


@pytest.mark.parametrize(
    ("advance", "name", "fields", "reason"),
    [
        (raise_program, "Move", {"xp": 4}, "takes 5 XP"),
        (raise_program, "Move", {"programs": {"Move": 5}}, "past level 5"),
        (raise_program, "Protect", {}, "another model"),
        (add_function, "Overdrive", {"xp": 4}, "takes 5 XP"),
        (add_function, "Overdrive", {"energy": 0}, "scrap for it takes 1 EP"),
        (add_function, "Mass Production", {}, "already has"),
        (add_function, "Sirens", {}, "another model"),
    ],
)
def test_an_advance_outside_the_rules_is_refused(advance, name, fields, reason):
    with pytest.raises(Refusal, match=reason):
        outcome(advance(rani(**{"xp": 5} | fields), name))


def test_a_campaign_can_open_the_functions_of_every_model():
    rules = book().but(options=book().options.but(functions_bound_by_model=False))
    sheet = outcome(add_function(Sheet(rani(xp=5).robot, rules), "Sirens"))
    assert ("Sirens" in sheet.robot.functions, problems(sheet)) == (True, [])
