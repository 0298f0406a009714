"""Learning by doing. The campaign gives its house rules, and keeps the progress; its game is never touched."""

from collections.abc import Mapping
from typing import Any, ClassVar
from urllib.parse import parse_qsl, urlencode

import traitlets
from markupsafe import Markup

from mechatron import Refusal, robot
from mechatron.lessons import course, drills
from mechatron.lessons.building import Workbench
from mechatron.lessons.course import Step
from mechatron.lessons.situation import HERO, cast
from mechatron.lessons.wording import NEW, say
from mechatron.rulebook import Rulebook
from mechatron.rulebook.house.figures import shipped
from mechatron.rulebook.house.overlay import laid_over
from mechatron.rulebook.reference import labels
from workbook import visit
from workbook.learning.handouts import handout, table_of
from workbook.learning.learners import GUEST, Learners
from workbook.learning.progress import Progress
from workbook.learning.sitting import Sitting
from workbook.parts.markup import do
from workbook.parts.panel import control
from workbook.parts.seated import Seated
from workbook.printing.summary import summary_html

DRILLS = "drills"
TABS = ("", DRILLS, "summary", "bridge")


class Course(Seated):
    """One `step` of a `lesson`, or else the drills or handout that `tab` names, or else the list of lessons.

    A lesson opens on its first step that is not done. With `address`, what is open is also in the page's address,
    and the Back button works.
    """

    first = ("lesson", "campaign")
    kept: ClassVar[Mapping[str, Any]] = {"tab": str, "lesson": str, "step": str}
    lesson = traitlets.Unicode()
    step = traitlets.Unicode()
    tab = traitlets.Enum(TABS, "")
    address = traitlets.Bool(False)
    learner = traitlets.Unicode(read_only=True)
    done = traitlets.Instance(frozenset, args=(), read_only=True)  # the steps that they have done, such as "dice/pool"

    @traitlets.validate("lesson")
    def _known_lesson(self, proposal: Any) -> str:
        if proposal.value and proposal.value not in course.lessons():
            raise traitlets.TraitError(f"No lesson is called {proposal.value!r}. There are {list(course.lessons())}.")
        return str(proposal.value)

    @traitlets.validate("step")
    def _known_step(self, proposal: Any) -> str:
        steps = list(lesson.steps) if (lesson := course.lessons().get(self.lesson)) else []
        if proposal.value and proposal.value not in steps:
            raise traitlets.TraitError(f"The open lesson has no step called {proposal.value!r}. It has {steps}.")
        return str(proposal.value)

    def start(self) -> None:
        self.set_trait("learner", self._learners.latest)
        self.observe(self._turn, ["lesson", "tab"])
        if self.address:
            self._open(visit.query())
            self.observe(self._write_address, list(self.kept))

    def update(self) -> None:
        self.set_trait("learner", self._learners.named(self.learner) or GUEST)
        self.set_trait("done", frozenset(self._progress.done))
        self.step = self.step or self._first_step()

    def put_back(self, picks: Mapping[str, object]) -> None:
        if not self.address:  # or else the address says what is open
            super().put_back(picks)

    def drawn_revision(self) -> int:
        """Return how many choices have been made in the exercise, which moves on while the game does not."""
        return len(self._sitting.work) if self.lesson else 0

    def draw(self) -> dict[str, object]:
        rules, progress, step = self._rules, self._progress, self._step
        values: dict[str, object] = {
            "step": step,
            "progress": progress,
            "course": course,
            "to": _to,
            "fill": say,
            "table_of": table_of,
            "new": NEW,
            "shipped": shipped(),
            "labels": labels,
        }
        if step or self.tab == DRILLS:
            sitting = Sitting(progress, step, rules)
            return values | {"section": "exercise", "sitting": sitting, "topics": drills.topics()}
        if self.tab:
            return values | {"section": "handout", "handout": handout(self.tab, rules)}
        hero = robot.Sheet(cast()[HERO], rules)
        return values | {"section": "home", "names": self._learners.names, "guest": GUEST, "hero": hero}

    def _turn(self, change: Any) -> None:
        """Close the tab when a lesson is opened, and the lesson when a tab is."""
        if change.name == "lesson":
            self.step = self._first_step()
        if change.new:
            setattr(self, "tab" if change.name == "lesson" else "lesson", "")

    def _first_step(self) -> str:
        lesson = course.lessons().get(self.lesson)
        return (self._progress.left(lesson) or list(lesson.steps.values()))[0].key if lesson else ""

    def _open(self, query: Mapping[str, str]) -> None:
        """Open what an address names. One that is not known opens the list of lessons."""
        if lesson := course.lessons().get(query.get("lesson", "")):
            self.lesson = lesson.key
            self.step = query["step"] if query.get("step") in lesson.steps else self._first_step()
        else:
            self.lesson = ""
            self.tab = query["tab"] if query.get("tab") in TABS else ""

    def _write_address(self, change: object = None) -> None:
        if self.address:
            self.set_address(**{name: getattr(self, name) or None for name in self.kept})

    @property
    def _learners(self) -> Learners:
        return Learners(self.campaign)

    @property
    def _progress(self) -> Progress:
        """Read afresh each time, since the same learner may have another page open."""
        return self._learners.progress(self._learners.named(self.learner) or GUEST)

    @property
    def _rules(self) -> Rulebook:
        """The whole book under this seat's house rules, since the lessons bring their own enemies."""
        return laid_over(self.scene.rules.house_rules)

    @property
    def _step(self) -> Step | None:
        return course.lessons()[self.lesson].steps[self.step] if self.lesson else None

    @property
    def _sitting(self) -> Sitting:
        if not self.lesson and self.tab != DRILLS:
            raise Refusal("No exercise is open.")
        return Sitting(self._progress, self._step, self._rules)

    def _keep(self, progress: Progress) -> None:
        self._learners.keep(self._learners.named(self.learner) or GUEST, progress)
        self._write_address()  # the first address may have named no step, and a reload has to come back to this one

    @control
    def go(self, address: str) -> None:
        self._open(dict(parse_qsl(address)))

    @control
    def answer(self, key: str) -> None:
        sitting = self._sitting
        pressed_twice = sitting.exercise.kind == "story" and self.seen not in (None, len(sitting.work))
        if not pressed_twice:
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
        self.send({"download": {"name": robot.file_name(built, ".json"), "text": robot.dumps(built)}})

    @control
    def print_summary(self) -> None:
        self.send({"print": summary_html(self._rules)})

    @control
    def learn_as(self, name: str = "", fields: dict[str, str] | None = None) -> None:
        self.set_trait("learner", self._learners.choose(fields.get("name", "") if fields else name))

    @control
    def forget(self) -> None:
        self._learners.forget(self.learner)


def _to(**query: str) -> Markup:
    """Return the attributes of a link to somewhere else in the course, which takes no new kernel."""
    address = urlencode(query)
    return Markup('href="/learn?{}" {}').format(address, do("go", address=address))
