"""The controls of a widget in which a deed's target, tool and the rest are picked. `deeds.html` draws them."""

from collections.abc import Mapping
from typing import Any, ClassVar, Literal

from mechatron import Refusal
from mechatron.campaign import actions
from mechatron.play.deeds import Intent, deed_of
from mechatron.play.deeds.preview import Preview, preview, usual_intent
from mechatron.play.stage import Actor
from mechatron.rulebook import Range
from workbook.parts.answering import Answering
from workbook.parts.panel import control


class Settling(Answering):
    kept: ClassVar[Mapping[str, Any]] = {"deed": str | None, "intent": Intent}
    deed: str | None = None  # the key of the one that is being settled
    intent = Intent()

    def actor(self) -> Actor | None:
        """Return the unit whose deed it is."""
        raise NotImplementedError

    def settle(self, deed: str | None) -> None:
        """Start on a deed, or on none, with nothing picked."""
        self.deed, self.intent = deed, Intent()

    def plan(self) -> Preview:
        """Return the deed as it is settled so far. What was picked and is no longer there is dropped."""
        if not (actor := self.actor()):
            raise Refusal("Choose who acts.")
        if (deed := deed_of(actor, self.deed or "")).for_the_gm:
            self.check_gm()
        plan = preview(deed, self.intent.but(own=self.player is not None))
        if not plan.deed.picked and self.intent != Intent():
            self.intent = Intent()
            return preview(deed, Intent(own=self.player is not None))
        return plan

    def _change(self, **changes: object) -> None:
        self.intent = Intent.model_validate(dict(self.intent) | changes)

    @control
    def open_deed(self, key: str | None) -> None:
        if not key or not (actor := self.actor()):
            self.settle(None)
            return
        if (deed := deed_of(actor, key)).for_the_gm:
            self.check_gm()
        self.deed, self.intent = key, usual_intent(deed)
        if not deed.asks:
            try:
                self.go()
            finally:
                self.settle(None)

    @control
    def pick_target(self, id: str) -> None:
        self._change(target=id, subject=self.intent.subject if self.deed == "attack" else None, distance=None)

    @control
    def pick_subject(self, value: str) -> None:
        plan = self.plan()
        tool = None if callable(plan.deed.program) else plan.intent.tool  # another program takes other tools
        self._change(target=plan.intent.target, subject=value, switches=(), tool=tool)

    @control
    def pick_distance(self, distance: Range) -> None:
        self.check_gm()
        self._change(target=self.plan().intent.target, distance=distance)

    @control
    def pick_tool(self, label: str) -> None:
        self._change(tool=None if label == self.intent.tool else label)

    @control
    def toggle(self, what: Literal["switches", "situations", "helpers"], key: str) -> None:
        plan, on = self.plan().intent, getattr(self.intent, what)
        toggled = tuple(other for other in on if other != key) if key in on else (*on, key)
        self._change(target=plan.target, subject=plan.subject, **{what: toggled})

    @control
    def modify(self, by: int) -> None:
        self._change(modification=self.intent.modification + by)

    @control
    def count(self, by: int) -> None:
        self._change(amount=max(0, self.plan().deed.amount + by))

    @control
    def go(self) -> None:
        plan = self.plan()
        self.act(actions.Do(id=plan.actor.id, deed=plan.deed.key, **dict(plan.intent)))
        self.settle(None)
