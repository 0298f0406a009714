"""Learning by doing. The campaign gives its house rules, and keeps the progress; its game is never touched."""

from urllib.parse import parse_qsl, urlencode

import ipywidgets
from markupsafe import Markup

from mechatron import Refusal, robot
from mechatron.campaign import Campaign, View
from mechatron.lessons import course, drills
from mechatron.lessons.building import Workbench
from mechatron.lessons.course import Step
from mechatron.lessons.situation import HERO, cast
from mechatron.lessons.wording import NEW, say
from mechatron.rulebook import Rulebook
from mechatron.rulebook.house.figures import shipped
from mechatron.rulebook.house.overlay import laid_over
from mechatron.rulebook.reference import labels
from workbook.learning.handouts import handout, table_of
from workbook.learning.learners import GUEST, Learners
from workbook.learning.progress import Progress
from workbook.learning.sitting import Sitting
from workbook.pages.page import Page, control
from workbook.parts.markup import do
from workbook.printing.summary import summary_html

HANDOUTS = ("summary", "bridge")
DRILLS = "drills"


def to(**query: str) -> Markup:
    """The attributes of a link to somewhere else in the course, which takes no new kernel."""
    address = urlencode(query)
    return Markup('href="/learn?{}" {}').format(address, do("go", address=address))


class LearnPage(Page):
    for_players = True

    def __init__(self, campaign: Campaign | None = None, *, player: str | None = None, lesson: str = "") -> None:
        """A lesson's notebook opens on its own `lesson`."""
        self._opening = {"lesson": lesson} if lesson else {}
        super().__init__(campaign, player=player)

    def build(self) -> list[ipywidgets.Widget]:
        self._learners = Learners(self.campaign)
        self._name = self._learners.latest
        self._open(self._opening or self.query)
        return [self.panel]

    def view(self) -> View:
        return self.campaign.view(entries=0)

    def draw(self, view: View) -> None:
        rules, progress = _whole(view.scene.rules), self._progress
        values: dict[str, object]
        if self._step or self._tab == DRILLS:
            section, values = "exercise", {"sitting": Sitting(progress, self._step, rules), "topics": drills.topics()}
        elif self._tab:
            section, values = "handout", {"handout": handout(self._tab, rules), "tab": self._tab}
        else:
            section = "home"
            values = {"names": self._learners.names, "guest": GUEST, "hero": robot.Sheet(cast()[HERO], rules)}
        self.panel.show(
            "pages/learn/page.html",
            **values,
            section=section,
            step=self._step,
            name=self._name,
            progress=progress,
            course=course,
            to=to,
            fill=say,
            table_of=table_of,
            new=NEW,
            shipped=shipped(),
            labels=labels,
        )

    def _open(self, query: dict[str, str]) -> None:
        """A lesson opens on its first step that is not done, and an address that is not known on the list of them."""
        self._tab = query["tab"] if query.get("tab") in (DRILLS, *HANDOUTS) else ""
        self._step: Step | None = None
        if lesson := course.lessons().get(query.get("lesson", "")):
            usual = self._progress.left(lesson) or list(lesson.steps.values())
            self._step = lesson.steps.get(query.get("step", ""), usual[0])

    @property
    def _progress(self) -> Progress:
        """Read afresh each time, since the same learner may have another page open."""
        self._name = self._learners.named(self._name) or GUEST
        return self._learners.progress(self._name)

    @property
    def _sitting(self) -> Sitting:
        if not self._step and self._tab != DRILLS:
            raise Refusal("No exercise is open.")
        return Sitting(self._progress, self._step, _whole(self.scene().rules))

    def _keep(self, progress: Progress) -> None:
        self._learners.keep(self._name, progress)
        if self._step:  # a link to a lesson names no step, and a reload has to come back to this one
            self.set_address(lesson=self._step.lesson.key, step=self._step.key)

    @control
    def go(self, address: str) -> None:
        self._open(dict(parse_qsl(address)))  # the browser has already put it in the address bar

    @control
    def answer(self, key: str) -> None:
        sitting = self._sitting
        if self.seen in (None, len(sitting.work)):  # or else it is a second press on a choice that has been made
            self._keep(sitting.press(key))

    @control
    def check(self) -> None:
        self._keep(self._sitting.check())

    @control
    def show_me(self) -> None:
        self._keep(self._sitting.show())

    @control
    def again(self) -> None:
        self._keep(self._sitting.again())

    @control
    def next_drill(self, focus: str | None = None) -> None:
        self._keep(self._progress.next_drill(focus))

    @control
    def save_robot(self) -> None:
        sitting = self._sitting
        if not isinstance(sitting.exercise, Workbench) or not sitting.finished:
            raise Refusal("Finish the robot first.")
        built = sitting.exercise.finished(sitting.work).robot
        self.panel.send({"download": {"name": robot.file_name(built, ".json"), "text": robot.dumps(built)}})

    @control
    def print_summary(self) -> None:
        self.panel.send({"print": summary_html(_whole(self.scene().rules))})

    @control
    def learn_as(self, name: str = "", fields: dict[str, str] | None = None) -> None:
        self._name = self._learners.choose(fields.get("name", "") if fields else name)

    @control
    def forget(self) -> None:
        self._learners.forget(self._name)


def _whole(rules: Rulebook) -> Rulebook:
    """Return the whole book under this seat's house rules, since the lessons bring their own enemies."""
    return laid_over(rules.house_rules)
