"""The actions of the Collective's campaign: work orders and key events."""

from mechatron.campaign.actions import Action
from mechatron.campaign.journal import Openness
from mechatron.collective import story
from mechatron.collective.story import Outcome, WorkOrder
from mechatron.dice import Note, Procedure
from mechatron.play import Scene
from mechatron.refusal import Refusal
from mechatron.rulebook.names import find


class PrepareWorkOrder(Action, key="prepare-work-order", titled="Prepare {order.name}"):
    """Write a work order of the GM's own, which the players do not see until it is issued."""

    always_secret = True
    order: WorkOrder

    def play(self, scene: Scene) -> Procedure[Scene]:
        return scene.but((yield from story.prepare(scene.story, scene.rules, self.order)))


class ScrapWorkOrder(Action, key="scrap-work-order", titled="Scrap {name}"):
    """Delete a work order of the GM's own that has not been issued."""

    always_secret = True
    name: str

    def play(self, scene: Scene) -> Procedure[Scene]:
        return scene.but((yield from story.scrap(scene.story, scene.rules, self.name)))


class IssueWorkOrders(Action, key="issue-work-orders"):
    """Issue these work orders to the players."""

    names: tuple[str, ...]

    def title(self, scene: Scene) -> str:
        return "A new work order" if len(self.names) == 1 else "New work orders"

    def play(self, scene: Scene) -> Procedure[Scene]:
        scene.check_dome()
        if not self.names:
            raise Refusal("There is no work order to issue.")
        for name in self.names:
            scene = scene.but((yield from story.issue(scene.story, scene.rules, name)))
        return scene


class SettleWorkOrder(Action, key="settle-work-order"):
    """Close an open work order as completed, failed or refused. A completed one raises its DEVs."""

    name: str
    outcome: Outcome

    def title(self, scene: Scene) -> str:
        return f"Work order {self.outcome}: {scene.story.work_order(self.name, scene.rules).name}"

    def play(self, scene: Scene) -> Procedure[Scene]:
        if self.outcome == "completed":
            scene.check_dome()
        return scene.but(
            *(yield from story.settle(scene.story, scene.collective, scene.rules, self.name, self.outcome))
        )


class _OnKeyEvent(Action):
    name: str

    def event(self, scene: Scene) -> str:
        return story.key_event(self.name, scene.rules).name


class PlayKeyEvent(_OnKeyEvent, key="play-key-event"):
    """Play a key event, or strike it out again, which ends its faster decay but gives no level back."""

    happened: bool = True

    def title(self, scene: Scene) -> str:
        return f"Key event{'' if self.happened else ' struck out'}: {self.event(scene)}"

    def play(self, scene: Scene) -> Procedure[Scene]:
        if self.happened:
            scene.check_dome()
            return scene.but(*(yield from story.happen(scene.story, scene.collective, scene.rules, self.name)))
        return scene.but((yield from story.strike_out(scene.story, scene.rules, self.name)))

    def openness(self, scene: Scene) -> Openness:
        return "open" if self.event(scene) in scene.story.revealed else "secret"


class RevealKeyEvent(_OnKeyEvent, key="reveal-key-event"):
    """Tell the players of a key event, or hide it from them again."""

    revealed: bool = True

    def title(self, scene: Scene) -> str:
        return f"{'Revealed' if self.revealed else 'Hidden'}: {self.event(scene)}"

    def play(self, scene: Scene) -> Procedure[Scene]:
        event = story.key_event(self.name, scene.rules)
        yield Note.of(
            story.EVENTS, "key-event" if self.revealed else "event-hidden", event=event.name, news=event.about
        )
        others = tuple(name for name in scene.story.revealed if name != event.name)
        return scene.but(scene.story.but(revealed=others + (event.name,) * self.revealed))

    def openness(self, scene: Scene) -> Openness:
        return "open" if self.revealed else "secret"


class RevealStatBlock(Action, key="reveal-stat-block"):
    """Let the players read one stat block or, with no `name`, all of the book's bestiary."""

    name: str | None = None
    revealed: bool = True

    def block(self, scene: Scene) -> str | None:
        return self.name and find(self.name, scene.rules.stat_blocks, "stat block")

    def title(self, scene: Scene) -> str:
        return f"{'Revealed' if self.revealed else 'Hidden'}: {self.block(scene) or 'the bestiary'}"

    def play(self, scene: Scene) -> Procedure[Scene]:
        name = self.block(scene)
        yield Note.of("Stat blocks", "stat-block-shown", name=name, revealed=self.revealed)
        if not name:
            return scene.but(scene.story.but(bestiary=self.revealed))
        others = tuple(other for other in scene.story.stat_blocks if other != name)
        return scene.but(scene.story.but(stat_blocks=others + (name,) * self.revealed))

    def openness(self, scene: Scene) -> Openness:
        return "open" if self.revealed else "secret"
