"""The controls of any page on which a unit is told what to do."""

from typing import Literal, get_args

from mechatron import Refusal
from mechatron.campaign import actions
from mechatron.play import Scene, gate
from mechatron.play.deed import GMS_GROUPS, Group
from mechatron.play.deeds import Deed, Intent, deed_of, deeds
from mechatron.play.deeds.preview import Preview, preview, usual_intent
from mechatron.play.stage import Actor, Stage
from mechatron.rulebook import Range
from workbook.pages.page import control
from workbook.pages.play import PlayPage

GROUPS: tuple[Group, ...] = get_args(Group)


class ActingPage(PlayPage):
    _picked: str | None = None  # a unit, in place of whoever is up
    _group: Group = "Attack"
    _deed: str | None = None  # the one that is being settled
    _intent = Intent()
    _moment: object = ()  # all of those are forgotten when this changes

    def acting(self, scene: Scene) -> dict[str, object] | None:
        """What `parts/deeds.html` draws, if there is a unit to act."""
        if not (actor := self._actor(scene)):
            return None
        known = deeds(actor)
        key = "attack" if self._group == "Attack" else self._deed
        listed = [] if key in known else [deed for deed in known.values() if deed.group == self._group]
        return {
            "actor": actor,
            "groups": {group: group for group in GROUPS if self.player is None or group not in GMS_GROUPS},
            "gm": self.player is None,
            "group": self._group,
            "plan": self._settled(known[key]) if key in known else None,
            "offers": [preview(deed, usual_intent(deed)) for deed in listed],
            "has_action": gate.has_action(actor),
            "maneuvers": gate.maneuvers_left(actor),
        }

    def usual_unit(self, scene: Scene) -> str | None:
        return scene.conflict.current if scene.conflict else None

    def _actor(self, scene: Scene) -> Actor | None:
        moment = scene.conflict and (scene.conflict.turn, scene.conflict.current)
        gone = self._picked and self._picked not in scene.robots and self._picked not in scene.npcs
        if moment != self._moment or gone:
            self._moment, self._picked, self._group = moment, None, "Attack" if scene.conflict else "Roll"
            self._open(None)
        id = self._picked or self.usual_unit(scene)
        return Stage(scene)[id] if id else None

    def _plan(self) -> Preview:
        if not (actor := self._actor(self.scene())):
            raise Refusal("Choose who acts.")
        return self._settled(deed_of(actor, "attack" if self._group == "Attack" else self._deed or ""))

    def _settled(self, deed: Deed) -> Preview:
        """The deed as settled so far. What was picked and is no longer there is dropped."""
        plan = preview(deed, self._intent.but(own=self.player is not None))
        if not plan.deed.picked and self._intent != Intent():
            self._intent = Intent()
            return preview(deed, self._intent)
        return plan

    def _open(self, deed: str | None) -> None:
        self._deed, self._intent = deed, Intent()

    def _change(self, **changes: object) -> None:
        self._intent = Intent.model_validate(dict(self._intent) | changes)

    @control
    def pick_unit(self, id: str | None) -> None:
        self._actor(scene := self.scene())
        self._picked, self._group = id, "Attack" if scene.conflict else "Roll"
        self._open(None)

    @control
    def show_group(self, value: Group) -> None:
        if value in GMS_GROUPS:
            self.check_gm()
        self._group = value
        self._open(None)

    @control
    def open_deed(self, key: str | None) -> None:
        if not key or not (actor := self._actor(self.scene())):
            self._open(None)
            return
        if (deed := deed_of(actor, key)).for_the_gm:
            self.check_gm()
        self._deed, self._intent = key, usual_intent(deed)
        if not deed.asks:
            try:
                self.go()
            finally:
                self._open(None)

    @control
    def pick_target(self, id: str) -> None:
        self._change(target=id, subject=self._intent.subject if self._group == "Attack" else None, distance=None)

    @control
    def pick_subject(self, value: str) -> None:
        plan = self._plan()
        tool = None if callable(plan.deed.program) else plan.intent.tool  # another program takes other tools
        self._change(target=plan.intent.target, subject=value, switches=(), tool=tool)

    @control
    def pick_distance(self, distance: Range) -> None:
        self.check_gm()
        self._change(target=self._plan().intent.target, distance=distance)

    @control
    def pick_tool(self, label: str) -> None:
        self._change(tool=None if label == self._intent.tool else label)

    @control
    def toggle(self, what: Literal["switches", "situations", "helpers"], key: str) -> None:
        plan, on = self._plan().intent, getattr(self._intent, what)
        toggled = tuple(other for other in on if other != key) if key in on else (*on, key)
        self._change(target=plan.target, subject=plan.subject, **{what: toggled})

    @control
    def modify(self, by: int) -> None:
        self._change(modification=self._intent.modification + by)

    @control
    def count(self, by: int) -> None:
        self._change(amount=max(0, self._plan().deed.amount + by))

    @control
    def go(self) -> None:
        plan = self._plan()
        self.act(actions.Do(id=plan.actor.id, deed=plan.deed.key, **dict(plan.intent)))
        self._open(None)

    @control
    def advance(self) -> None:
        """On the target of the attack, which keeps its plan."""
        plan = self._plan()
        self.act(actions.Do(id=plan.actor.id, deed="advance", target=plan.intent.target))
        self._change(target=plan.intent.target, distance=None)

    @control
    def next_turn(self) -> None:
        self.act(actions.NextTurn())
        self._moment = ()
