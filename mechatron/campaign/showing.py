"""The actions that show the players something, and the GM's own lines in the story so far."""

from pydantic import NonNegativeInt

from mechatron.adventure.plot import EVERYONE, THE_DISPLAY, Handout
from mechatron.campaign.actions import Action
from mechatron.campaign.adventures import Adventures
from mechatron.campaign.campaign import Campaign
from mechatron.campaign.journal import Openness
from mechatron.collective.story import WorkOrder
from mechatron.dice import Note, Procedure
from mechatron.play import Scene
from mechatron.refusal import Refusal
from mechatron.robot import Sheet
from mechatron.robot.unit import Text
from mechatron.rulebook import Trait

RULE = "Showing"


def face_of(sheet: Sheet) -> Handout:
    """Return an NPC's face and name, and nothing of its stat block. A creature is drawn by its nature alone."""
    npc = sheet.npc
    assert npc
    drawn_as = "swarm" if sheet.has(Trait.SWARM) else sheet.nature.value if sheet.living else npc.kind
    return Handout(kind="npc", title=npc.name, picture=npc.picture, drawn_as=drawn_as)


def copy_of(order: WorkOrder) -> Handout:
    """Return a work order as the players are handed it."""
    return Handout(kind="work order", title=order.name, text=order.about)


def pictures_in_use(campaign: Campaign, scene: Scene) -> set[str]:
    """Return the names of the pictures that are shown, or that an NPC or one of the campaign's adventures has."""
    shelf = Adventures(campaign)
    written = (name for title in shelf.own for name in shelf[title].pictures)
    return {*scene.pictures, *written, *(npc.picture for npc in scene.all_npcs.values())}


class Show(Action, key="show"):
    """Show a handout on the display, to everyone, or to some players. The others learn nothing of it."""

    handout: Handout

    def title(self, scene: Scene) -> str:
        return f"Show: {self.handout.title}" if self.handout.title else "Show something"

    def play(self, scene: Scene) -> Procedure[Scene]:
        to, shown = tuple(sorted(set(self.handout.to))), scene.shown
        handout = self.handout.but(to=to, session=scene.collective.session)
        if not (handout.title or handout.text or handout.picture):
            raise Refusal("There is nothing to show yet. Write something, or choose a picture.")
        if not (self._to_the_table or (to and scene.robots.keys() >= set(to))):
            raise Refusal("Show it on the display, to everyone, or to some of the players.")
        robots = [] if self._to_the_table else [scene.sheet(id) for id in to]
        yield Note.of(RULE, "shown", to=robots, title=handout.title, what=handout.kind)
        shown = shown if to == (THE_DISPLAY,) else shown.with_clue(handout)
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
