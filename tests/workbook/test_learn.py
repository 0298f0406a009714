import json
import re

import pytest

from mechatron import Sheet, limits, robot
from mechatron.campaign import house_rules
from mechatron.campaign.campaign import DISPLAY
from mechatron.lessons import course
from tests.lessons.learner import STEPS, keys_for, wrong_answers
from tests.workbook.user import User
from workbook.learning.learners import GUEST, Learners
from workbook.learning.progress import Progress
from workbook.pages import LearnPage, RulesPage
from workbook.widgets import Course

# The game's own words, each with the term under which the course has to have taught it.
JARGON = {
    r"GM": "gm",
    r"programs?": "program",
    r"attributes?": "attribute",
    r"pools?": "pool",
    r"base (die|dice|banes?)": "base die",
    r"program (die|dice)": "program die",
    r"success(es)?": "success",
    r"banes?": "bane",
    r"stunts?": "stunt",
    r"push(ed|es|ing)?": "push",
    r"locked": "locked",
    r"EP": "ep",
    r"damage": "damage",
    r"asleep|sleep mode": "asleep",
    r"broken": "broken",
    r"gear bonus": "gear bonus",
    r"gear (die|dice|banes?)": "gear dice",
    r"modifications?": "modification",
    r"helpers?": "helps",
    r"negative (die|dice)": "negative dice",
    r"models?": "model",
    r"special program": "special program",
    r"hierarchy": "hierarchy",
    r"chassis": "chassis",
    r"armor": "armor",
    r"modules?": "modules",
    r"functions?": "secondary functions",
    r"ration": "ration",
    r"overheat(s|ing)?": "overheats",
    r"D6": "d6",
    r"conflicts?": "conflict",
    r"initiative": "initiative",
    r"(the|a|your|each|this|next) turn": "turn",
    r"range": "range",
    r"arm.s length": "arm’s length",
    r"maneuvers?": "maneuvers",
    r"actions?": "action",
    r"aiming": "aiming",
    r"damage roll": "damage roll",
    r"defends?": "defend",
    r"armor rating": "armor rating",
    r"cover": "cover",
    r"deactivated": "deactivated",
    r"logic conflicts?": "logic conflict",
    r"self-aware": "self-aware",
    r"opposed": "opposed roll",
    r"online": "online",
    r"offline": "offline",
    r"collective": "collective",
    r"DEVs?": "devs",
    r"game session": "game session",
    r"decays?": "decays",
    r"work orders?": "work orders",
    r"surprise": "surprise",
    r"flee(ing)?": "flee",
    r"NPCs?": "npc",
    r"XP": "xp",
    r"pincers?|overwatch|resilience|encumbrance|artifacts?|PCs?": "never taught",
}


class Learner(User):
    @property
    def sitting(self):
        return self.the(Course)._sitting

    def open(self, id):
        lesson, _, step = id.partition("/")
        self.send("go", address=f"lesson={lesson}&step={step}")
        return self.sitting.exercise

    def answer(self, *keys):
        """Returns the text of the exercise after each key."""
        seen = []
        for key in keys:
            [button] = [b for b in self.html.select("[data-do=answer]") if json.loads(b["data-args"])["key"] == key]
            assert self.use(button) is None
            seen.append(self.exercise)
        return seen

    def give(self, work):
        sitting = self.sitting
        seen = self.answer(*keys_for(sitting.exercise, work, sitting.work))
        for check in self.html.select("[data-do=check]"):
            assert self.use(check) is None
        return [*seen, self.exercise]

    @property
    def exercise(self):
        """Without the button that names the next lesson."""
        sitting = self.html.select_one(".sitting")
        for onward in sitting.select("a.big"):
            onward.decompose()
        return " ".join(sitting.get_text(" ").split())


@pytest.fixture
def learner(campaign):
    Learners(campaign).keep(GUEST, Progress(seed=1))
    return Learner(LearnPage(campaign))


@pytest.mark.slow
@pytest.mark.parametrize("id", STEPS)
def test_a_step_is_taken_on_the_page_and_uses_no_word_before_it_is_taught(learner, id):
    exercise, step = learner.open(id), STEPS[id]
    seen = [learner.exercise]
    if exercise.kind != "guess" and not step.mission:
        for wrong in wrong_answers(exercise)[: None if step.play else 1]:
            seen += learner.give(wrong)
            assert "Not quite." in seen[-1]
            learner.press(*["Try again"] * bool(step.play))
    seen += learner.give(exercise.solution())
    assert learner.html.select(".verdict" if step.mission else ".verdict.right")
    text, taught = " ".join(seen), course.taught(step)
    assert [term for word, term in JARGON.items() if re.search(rf"(?i)\b({word})\b", text) and term not in taught] == []


def test_the_list_of_jargon_names_terms_that_the_course_teaches():
    assert set(JARGON.values()) - course.taught() == {"never taught"}


def test_half_finished_work_survives_a_reload(learner, campaign, monkeypatch):
    learner.open("dice/pool")
    learner.answer("0+", "0+")
    learner.open("push/unlucky")
    [_, paying] = learner.answer("lift", "push")
    assert "How do you pay for 2 Base banes?" in paying

    again = Learner(LearnPage(campaign))
    again.press("Continue")
    assert again.exercise == paying
    monkeypatch.setenv("QUERY_STRING", "lesson=dice")
    assert Learner(LearnPage(campaign)).html.select_one(".stepper b").text == "2"


def test_a_second_press_on_a_choice_that_was_made_does_nothing(learner):
    learner.open("damage/react")
    learner.answer("brace")
    stop = learner.control("Stop 1")
    assert (learner.use(stop), learner.use(stop)) == (None, None)
    assert learner.sitting.work == ("brace", "Reactive Armor/1")


def test_show_me_solves_it_and_moves_on(learner):
    learner.open("push/unlucky")
    learner.give(("lift", "keep"))
    learner.press("Show me")
    assert "You chose: Pay 1 EP and 1 Servos" in learner.text
    learner.press("Next")
    assert "What a push is worth" in learner.text


def test_learners_who_share_a_seat_and_those_who_do_not_each_have_their_own_progress(learner, demo):
    learner.give(learner.open("dice/read").solution())
    learner.press("‹ Lessons")
    form = learner.html.select_one("form")
    assert "Type a name" in learner.use(form, fields={"name": "  "})
    assert "limit" in learner.use(form, fields={"name": "x" * 201})
    assert learner.use(form, fields={"name": " <b>Zoë</b> "}) is None
    assert "Wake up" in learner.text
    assert "<b>Zoë</b>" in learner.text
    assert "Wake up" in User(LearnPage(demo)).text  # a reload stays with the last learner
    assert learner.use(form, fields={"name": "GUEST"}) is None
    assert "1 of" in learner.text
    assert Learners(demo).names == [GUEST, "<b>Zoë</b>"]
    for seat in "rani", DISPLAY:
        other = User(LearnPage(demo, player=seat))
        assert "Wake up" in other.text
        assert "Zoë" not in other.text
    learner.press("<b>Zoë</b>", "Erase")
    assert Learners(demo).names == [GUEST]
    assert "1 of" in learner.text


def test_there_is_a_limit_to_the_learners(learner, monkeypatch):
    monkeypatch.setattr(limits, "LEARNERS", 2)
    form = learner.html.select_one("form")
    assert learner.use(form, fields={"name": "A"}) is None
    assert "The limit is 2 learners" in learner.use(form, fields={"name": "B"})


def test_progress_that_cannot_be_read_is_started_afresh(campaign):
    campaign.keep_own(f"progress/{GUEST}", {"done": 3})
    assert "Wake up" in User(LearnPage(campaign)).text


@pytest.mark.slow
def test_nothing_on_the_page_touches_the_game(demo):
    before = demo.view()
    Learners(demo).keep(GUEST, Progress(seed=1))
    learner, worked = Learner(LearnPage(demo)), set()
    for seed, id in enumerate(list(STEPS)[::3]):
        learner.open(id)
        worked |= learner.wander(8, seed)
    assert {"answer", "check", "again", "show_me"} <= worked
    assert demo.view() == before


def test_a_house_rule_shows_at_once_and_a_guess_is_marked(learner, campaign):
    learner.open("gear/help")
    campaign.act(house_rules.SetFigure(keys=("rolls", "help_bonus"), value="2"))
    learner.follow()
    assert learner.html.select_one(".fig.changed").text == "+2✎"
    learner.open("hazards/fall")
    assert [mark.text for mark in learner.html.select("span.assumed")] == ["3 yards?", "2?"]
    assert "had to assume" in learner.text


def test_a_term_links_to_its_rule_and_the_rule_back_to_its_lesson(learner, campaign, monkeypatch):
    learner.open("push/rerolled")
    address = learner.html.find("dfn", string="push").parent["href"]
    monkeypatch.setenv("QUERY_STRING", address.removeprefix("/rules?"))
    back = User(RulesPage(campaign)).html.select_one("a[href^='/learn']")["href"]
    monkeypatch.setenv("QUERY_STRING", back.removeprefix("/learn?"))
    assert "Roll again" in User(LearnPage(campaign)).text


@pytest.mark.parametrize("query", ["lesson=nowhere", "tab=../x", "step=pool"])
def test_an_unknown_address_opens_the_list_of_lessons(campaign, monkeypatch, query):
    monkeypatch.setenv("QUERY_STRING", query)
    assert "For players" in User(LearnPage(campaign)).text


def test_the_robot_that_was_built_can_be_saved(learner, monkeypatch):
    sent = []
    monkeypatch.setattr(learner.the(Course), "send", sent.append)
    learner.give(learner.open("build/extras").solution())
    learner.press("Save this robot")
    assert robot.problems(Sheet(robot.loads(sent[-1]["download"]["text"]))) == []


def test_drills_go_on_and_keep_the_score(learner):
    learner.press("∞ Drills")
    for topic in "Pools", "Reading dice", "What is rerolled", "Cost of a push", "Armor", "Who is next":
        learner.press(topic)
        assert learner.give(learner.sitting.exercise.solution())[-1].count("Right.") == 1
    learner.press("Next drill")
    assert "6 right in a row" in learner.text
    assert not learner.html.select(".verdict")
