"""The actions that show the players something, and the GM's own lines in the story so far."""

from pydantic import NonNegativeInt

from mechatron.adventure.plot import EVERYONE, THE_DISPLAY, Handout
from mechatron.campaign.actions import Action
from mechatron.campaign.journal import Openness
from mechatron.dice import Note, Procedure
from mechatron.play import Scene
from mechatron.refusal import Refusal
from mechatron.robot.unit import Text

RULE = "Showing"


class Show(Action, key="show"):
    """Show a handout on the display, to everyone, or to some players. The others learn nothing of it."""

    handout: Handout

    def title(self, scene: Scene) -> str:
        return f"Show: {self.handout.title}" if self.handout.title else "Show something"

    def play(self, scene: Scene) -> Procedure[Scene]:
        handout, shown = self.handout.but(session=scene.collective.session), scene.shown
        if not (handout.title or handout.text or handout.picture):
            raise Refusal("There is nothing to show yet. Write something, or choose a picture.")
        if not (self._to_the_table or (handout.to and scene.robots.keys() >= set(handout.to))):
            raise Refusal("Show it on the display, to everyone, or to some of the players.")
        robots = [] if self._to_the_table else [scene.sheet(id) for id in handout.to]
        yield Note.of(RULE, "shown", to=robots, title=handout.title, what=handout.kind)
        shown = shown if handout.to == (THE_DISPLAY,) else shown.with_clue(handout)
        return scene.but(shown.but(display=handout) if self._to_the_table else shown)

    @property
    def _to_the_table(self) -> bool:
        return self.handout.to in ((EVERYONE,), (THE_DISPLAY,))

    def openness(self, scene: Scene) -> Openness:
        return "open" if self._to_the_table else "secret"


class Withdraw(Action, key="withdraw"):
    """Take back a clue, by its place among all that have been shown. With none, clear the display."""

    always_secret = True
    nth: NonNegativeInt | None = None

    def title(self, scene: Scene) -> str:
        return "Clear the display" if self.nth is None else "Take back a clue"

    def play(self, scene: Scene) -> Procedure[Scene]:
        shown = scene.shown
        if not (handout := shown.display if self.nth is None else next(iter(shown.clues[self.nth :]), None)):
            raise Refusal("That is not being shown.")
        yield Note.of(RULE, "withdrawn", title=handout.title)
        clues = tuple(clue for nth, clue in enumerate(shown.clues) if nth != self.nth)
        return scene.but(shown.but(clues=clues, display=None if shown.display == handout else shown.display))


class WriteLine(Action, key="write-line", titled="The story so far"):
    """Write a line of the GM's own among the facts of the journal, for the table or for the GM alone."""

    text: Text
    secret: bool = False

    def play(self, scene: Scene) -> Procedure[Scene]:
        if not self.text:
            raise Refusal("Write a line first.")
        yield Note.of("The story so far", "line", text=self.text)
        return scene

    def openness(self, scene: Scene) -> Openness:
        return "secret" if self.secret else "open"
