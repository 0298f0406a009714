import ipywidgets
import pytest
from traitlets import TraitError

from tests.workbook.user import User
from workbook.pages import LearnPage
from workbook.widgets import Course


def opened(course):
    return course.lesson, course.step, course.tab


def test_a_lesson_opens_on_its_first_step_that_is_not_done(campaign):
    course = Course("dice", campaign)
    assert (opened(course), course.done) == (("dice", "pool", ""), set())
    User(course).send("show_me")
    assert (course.step, course.done) == ("pool", {"dice/pool"})
    assert opened(Course("dice", campaign)) == ("dice", "read", "")


def test_its_lesson_is_linked_both_ways(campaign):
    course, box = Course("dice", campaign, step="read"), ipywidgets.Text()
    ipywidgets.link((course, "lesson"), (box, "value"))
    assert "Look for stars" in User(course).text
    box.value = "push"
    assert "Roll again" in User(course).text
    User(course).press("‹ Lessons")
    assert box.value == ""
    User(course).press("4 Build a robot")
    assert box.value == "build"


def test_a_lesson_and_a_tab_close_each_other(campaign):
    course = Course("dice", campaign)
    course.tab = "summary"
    assert opened(course) == ("", "", "summary")
    assert "Print it" in User(course).text
    course.lesson = "push"
    assert opened(course) == ("push", "rerolled", "")


@pytest.mark.parametrize("trait", ["lesson", "step", "tab", "learner"])
def test_a_wrong_value_is_refused_and_leaves_the_old_one(campaign, trait):
    course = Course("dice", campaign)
    with pytest.raises(TraitError):
        setattr(course, trait, "rerolled")
    assert (*opened(course), course.learner) == ("dice", "pool", "", "Guest")


def test_two_lessons_are_taken_side_by_side(campaign):
    dice, push = Course("dice", campaign), Course("push", campaign)
    for course in dice, push, dice:
        assert User(course).send("show_me") is None
    assert (dice.lesson, push.lesson, dice.done) == ("dice", "push", {"dice/pool", "push/rerolled"})


def test_each_seat_has_its_own_progress(demo):
    User(Course("dice", demo)).send("show_me")
    assert Course("dice", demo.seat("rani")).done == set()


def test_a_reload_comes_back_to_the_open_step(campaign):
    before, after = Course("dice", campaign), Course("dice", campaign)
    User(before).send("go", address="lesson=push&step=cost")
    after.put_back(before._picks)
    assert opened(after) == ("push", "cost", "")


def test_only_the_pages_course_reads_and_writes_the_address(campaign, monkeypatch):
    monkeypatch.setenv("QUERY_STRING", "lesson=push")
    page, own, sent = LearnPage(campaign).parts.course, Course("dice", campaign), []
    page.put_back(own._picks)
    assert (page.lesson, own.lesson) == ("push", "dice")
    for course in own, page:
        monkeypatch.setattr(course, "send", sent.append)
        course.tab = "drills"
        assert bool(sent) == (course is page)
    assert sent[-1] == {"address": {"tab": "drills", "lesson": None, "step": None}}


def test_the_whole_page_opens_on_a_named_lesson(campaign):
    assert "Gather your dice" in User(LearnPage(campaign, lesson="dice")).text
