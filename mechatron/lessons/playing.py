"""Exercises that are played: a few moves toward a goal, or the whole mission."""

from abc import abstractmethod
from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache

from mechatron.dice import Answer, Choice, Dice, Note, play
from mechatron.lessons.exercise import Exercise, Task, Work
from mechatron.lessons.goals import GOALS
from mechatron.lessons.loaded import LoadedDice
from mechatron.lessons.situation import Situation
from mechatron.lessons.story import FIRST, Move, MoveChoice, Passage, tell
from mechatron.lessons.table import Event, Table
from mechatron.lessons.wording import say
from mechatron.play.conflict.tactics import DEFAULTS
from mechatron.refusal import Refusal, allows
from mechatron.rulebook import Rulebook
from mechatron.rulebook.reference.text import Text

_RECENT = 4  # standings that are remembered, since one press reads the same one several times


class Play(Situation, Task):
    """An exercise in which the learner chooses among a few moves, and has to meet some goals."""

    moves: dict[str, Move]
    goals: dict[str, str]  # each of `GOALS` that has to be met, with the reason that is given if it is not

    def _posed(self, rules: Rulebook, seed: int) -> "Challenge":
        return Challenge(self, rules)


class Mission(Situation, Task):
    """An exercise that is a branching story of many passages, played with unscripted dice."""

    passages: dict[str, Passage]
    collapse: str  # the passage for a robot that has fallen asleep on the way

    def _posed(self, rules: Rulebook, seed: int) -> "Adventure":
        return Adventure(self, rules, seed)


@dataclass(frozen=True)
class Standing:
    """Where a learner's answers have taken a story: to the next `request` for a choice, or to its `ending`."""

    table: Table
    news_from: int  # the first event since the learner's last answer
    request: Choice | None
    ending: Passage | None

    @property
    def news(self) -> list[Event]:
        return self.table.events[self.news_from :]

    @property
    def keys(self) -> list[str]:
        """The answers that the rules allow now."""
        if isinstance(self.request, MoveChoice):
            return [prospect.key for prospect in self.request.prospects if not prospect.refusal]
        return [option.key for option in self.request.options] if self.request else []


class Story(Exercise):
    """An exercise that is played through passages. The learner's work is their answers so far, replayed each time."""

    kind = "story"

    def __init__(
        self, situation: Situation, passages: Mapping[str, Passage], rules: Rulebook, seed: int = 0, collapse: str = ""
    ) -> None:
        self.rules, self._situation, self._passages = rules, situation, passages
        self._seed, self._collapse = seed, collapse
        self.standing = lru_cache(_RECENT)(self._replayed)

    def _replayed(self, work: Work) -> Standing:
        table = self._laid(dice := LoadedDice(self._situation.dice, self._seed))
        left, news_from = deque(work), 0

        def chosen(request: Dice | Choice) -> Answer | None:
            nonlocal news_from
            if request.unit != table.you:
                return DEFAULTS.plainly(request)
            if not left:
                return None
            news_from = len(table.events)
            return left.popleft()

        progress = play(tell(table, self._passages, self._collapse), dice, self._situation.scripted, chosen)
        if left:
            raise Refusal("There is nothing more to choose here.")
        assert not isinstance(progress.request, Dice)
        return Standing(table, news_from, progress.request, progress.result)

    def _laid(self, dice: LoadedDice) -> Table:
        return self._situation.laid(self.rules, dice)

    def pressed(self, work: Work, key: str) -> Work:
        self.standing((*work, key))  # refuses what the rules do
        return (*work, key)

    def fits(self, work: Work) -> bool:
        return allows(self.standing, work)

    def settled(self, work: Work) -> bool:
        return self.standing(work).request is None

    def fault(self, work: Work) -> Text | None:
        standing = self.standing(work)
        reason = self._failure(standing.table, standing.ending) if standing.ending else "Play it to the end first."
        return say(self.rules, reason) if reason else None

    @abstractmethod
    def _failure(self, table: Table, ending: Passage) -> str: ...

    def worked(self) -> str:
        return "\n".join(self.standing(self.solution()).table.transcript())


class Challenge(Story):
    """A `Play` under one rulebook: a story of one passage, which is judged by its goals."""

    def __init__(self, task: Play, rules: Rulebook) -> None:
        super().__init__(task, {FIRST: Passage(moves=task.moves)}, rules)
        self._goals = task.goals

    def _failure(self, table: Table, ending: Passage) -> str:
        return next((reason for goal, reason in self._goals.items() if not GOALS[goal](table, table.each(Note))), "")

    def endings(self) -> Iterator[Work]:
        """Yield every sequence of answers that plays the challenge to its end, the shortest first."""
        open_: deque[Work] = deque([()])
        while open_:
            work = open_.popleft()
            if self.settled(work):
                yield work
            open_ += (further for key in self.standing(work).keys if self.fits(further := (*work, key)))

    def solution(self) -> Work:
        for work in self.endings():
            if not self.fault(work):
                return work
        raise Refusal("Its goal cannot be reached.")


class Adventure(Story):
    """A `Mission` under one rulebook, which is won or lost by the passage that it ends in."""

    def __init__(self, task: Mission, rules: Rulebook, seed: int) -> None:
        super().__init__(task, task.passages, rules, seed, task.collapse)

    def _laid(self, dice: LoadedDice) -> Table:
        """Set the table with the GM's pool for one player, since the other robots are only met on the way."""
        scene = super()._laid(dice).scene
        return Table(scene.but(scene.setting.but(pool=scene.collective.ration(self.rules))), self._situation.you)

    def _failure(self, table: Table, ending: Passage) -> str:
        return ending.failure

    def solution(self) -> Work:
        """Return the answers that always take the first allowed move. The dice are real, so they may not win."""
        work: Work = ()
        while request := (standing := self.standing(work)).request:
            work += (standing.keys[0] if isinstance(request, MoveChoice) else str(DEFAULTS.plainly(request)),)
        return work
