import json

import ipywidgets
import pytest
import traitlets

from mechatron import Robot, Sheet
from mechatron.robot import problems
from tests.table import rani
from tests.workbook.user import User
from workbook import visit
from workbook.widgets import RobotBuilder
from workbook.widgets.robot_builder import STEPS


@pytest.fixture(autouse=True)
def no_campaign(monkeypatch):
    monkeypatch.setattr(visit, "campaign", lambda: pytest.fail("It opened a campaign."))


def test_the_books_robot_is_built_press_by_press():
    user, values = User(builder := RobotBuilder()), []
    builder.observe(lambda change: values.append(change.new), "value")
    assert builder.problems == problems(Sheet(Robot.blank()))
    user.press("Industrial Robot", "Next: Name")
    user.type("Nickname", "Rani NON-836")
    levels = ["Manufacture"] * 2 + ["Move", "Assault"] * 2 + ["Interact", "Question", "Repair"]
    user.press("Next", "Odessa Vega", "Modessi RK", "LBM Dyno-Q", "Next", *(f"Raise {name}" for name in levels))
    user.press("Next", "Mass Production", "Next", "Wire System")
    assert [problem.step for problem in builder.problems] == ["modules"]
    user.press("Chainsaw")
    assert (builder.problems, len(values), values[-1]) == ([], 17, builder.value)
    assert (builder.value.chassis, builder.value.programs) == (rani().robot.chassis, rani().robot.programs)
    assert "A legal new robot." in user.text


def test_a_robot_that_is_set_from_a_cell_is_shown_and_judged():
    builder = RobotBuilder(step="programs")
    builder.value = rani(programs={"Manufacture": 10}).robot
    assert [problem.program for problem in builder.problems] == ["Manufacture"]
    assert "Manufacture is at level 10" in User(builder).text


@pytest.mark.parametrize(
    ("trait", "wrong"),
    [("value", "rani"), ("value", None), ("value", rani().robot.but(xp=-1)), ("step", "paint"), ("problems", [])],
)
def test_a_wrong_value_is_refused_and_leaves_the_old_one(trait, wrong):
    builder = RobotBuilder(rani().robot)
    with pytest.raises(traitlets.TraitError):
        setattr(builder, trait, wrong)
    assert (builder.value, builder.step) == (rani().robot, "model")


def test_a_name_that_is_too_long_is_refused():
    builder = RobotBuilder(rani().robot, step="name")
    assert "200" in User(builder).type("Nickname", "x" * 201)
    assert builder.value == rani().robot


def test_two_are_independent_until_they_are_linked():
    first, second = RobotBuilder(), RobotBuilder()
    User(first).press("⚄ Roll a random robot")
    assert (first.problems, second.value) == ([], Robot.blank())
    ipywidgets.link((first, "value"), (second, "value"))
    User(second).send("name", value="Twin TWN-002")
    assert first.value.name == "Twin TWN-002"


def test_the_robot_and_the_step_are_put_back_after_a_reload():
    before, after = RobotBuilder(), RobotBuilder()
    User(before).press("⚄ Roll a random robot", "3 Parts", "Torso")
    after.receive({"picks": json.loads(json.dumps(before._picks))})
    assert (after.value, after.step, after.html) == (before.value, "chassis", before.html)


@pytest.mark.parametrize("step", STEPS)
def test_every_step_draws_a_robot_whose_choices_are_not_in_the_rulebook(step):
    odd = rani(modules=["Whisk"], functions=["Humming"], gear=["Spoon"], programs={"Knit": 2}).robot
    for robot in odd, odd.but(model="Toaster", chassis=odd.chassis.but(head="Bucket")):
        assert User(RobotBuilder(robot, step=step)).html.h2
