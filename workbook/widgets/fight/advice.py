"""What should I do? A player's few best moves, by exact odds."""

from typing import Any, ClassVar

from mechatron import Refusal
from mechatron.campaign import actions
from mechatron.play import Stage
from mechatron.play.damage.hazards import blind
from mechatron.play.deeds.advice import advice
from mechatron.play.stage import Actor
from workbook.parts.panel import control
from workbook.parts.seated import Seated


class Advice(Seated):
    """On a player's go in a fight, it ranks their best moves when they ask, and a press plays one.

    It is blank in any other seat, and while the GM has turned advice off.
    """

    kept: ClassVar[dict[str, Any]] = {"asked": bool}
    asked = False

    def actor(self) -> Actor | None:
        """Return the player's robot or drone, if it is up and they may have advice."""
        view, scene = self.view, self.scene
        if not (self.player and view.advice and scene.conflict) or view.waiting:
            return None
        up = scene.conflict.current
        return Stage(scene)[up] if actions.NextTurn().actor(scene) == self.player else None

    def draw(self) -> dict[str, object] | None:
        if not (actor := self.actor()):
            return None
        return {"moves": advice(actor) if self.asked else None, "blind": blind(actor, shooting=True)}

    @control
    def ask(self, value: bool) -> None:
        self.asked = value

    @control
    def take(self, nth: int) -> None:
        self.check_seen()
        if not (actor := self.actor()) or nth not in range(len(moves := advice(actor))):
            raise Refusal("That move is not on offer.")
        self.asked = False
        for step in moves[nth].steps:
            if not self.campaign.view(entries=0).waiting:  # an enemy on overwatch may have stopped it halfway
                self.campaign.act(actions.Do(id=actor.id, deed=step.deed, **dict(step.intent)))
