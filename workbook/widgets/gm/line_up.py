"""Who takes part in the next conflict, and how it opens."""

import traitlets

from mechatron.campaign import actions, story
from mechatron.play.conflict.openings import Opening
from mechatron.rulebook import Range
from workbook.parts.panel import control
from workbook.widgets.gm.choices import Choosing


class LineUp(Choosing):
    """Starts a conflict. It is blank during one, while the game waits for an answer, and while it is `hidden`."""

    hidden = traitlets.Bool(False)

    def draw(self) -> dict[str, object] | None:
        busy = self.hidden or self.scene.conflict or self.view.waiting
        return None if busy else {"scene": self.scene, "start": self.choices.start(self.scene)}

    @control
    def include(self, id: str) -> None:
        self.choose(left_out=self.choices.left_out ^ {id})

    @control
    def start_at(self, distance: Range) -> None:
        self.choose(distance=distance)

    @control
    def open_with(self, opening: Opening) -> None:
        self.choose(opening=opening, attackers=self.choices.attackers or set(self.scene.robots))

    @control
    def give_opening(self, id: str) -> None:
        self.choose(attackers=self.choices.attackers ^ {id})

    @control
    def approach_to(self, distance: Range) -> None:
        self.choose(approach=distance)

    @control
    def begin(self) -> None:
        self.act(self.choices.start(self.scene))
        self.choose(opening="open", attackers=(), approach=Range.ARMS_LENGTH)

    @control
    def first_evening(self) -> None:
        self.act(story.BeginFirstEvening.new())

    @control
    def load_demo(self) -> None:
        self.act(actions.LoadDemo())
