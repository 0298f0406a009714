"""What a unit can do, with the odds, and any question that it has to answer."""

from typing import Any, ClassVar, get_args

import traitlets

from mechatron import Refusal
from mechatron.campaign import actions
from mechatron.campaign.actions import Action
from mechatron.campaign.campaign import NOT_YOURS
from mechatron.dice import Answer
from mechatron.play import Scene, gate
from mechatron.play.deed import GMS_GROUPS, Group
from mechatron.play.deeds import Intent, deeds
from mechatron.play.deeds.preview import preview, usual_intent
from mechatron.play.stage import Actor, Stage
from workbook.parts.panel import control
from workbook.parts.settling import Settling
from workbook.widgets.gm import secret_rolls
from workbook.widgets.gm.choices import Choices
from workbook.widgets.turn_order import Moment, is_there, known_unit, moment_of


class ActionPicker(Settling):
    """The deeds of the `unit` with this id. With None, they are those of whoever is up, or of a player's own robot.

    `acting` is the id of the unit that it is showing, if there is one.
    """

    first = ("campaign", "unit")
    kept: ClassVar[dict[str, Any]] = {
        "unit": str | None,
        "_for_now": bool,
        "_moment": Moment,
        "group": Group,
        "_attack": Intent,
        "unfolded": bool,
        **Settling.kept,
    }
    unit = traitlets.Unicode(None, allow_none=True)
    acting = traitlets.Unicode(None, allow_none=True, read_only=True)
    group: Group = "Attack"
    _attack = Intent()  # what was picked for it, while another tab is open
    unfolded = False  # a player's deeds are listed even though it is not their go
    _for_now = False  # the unit was picked in this widget, and only until the turn moves on
    _moment: Moment = None

    @traitlets.validate("unit")
    def _known(self, proposal: Any) -> str | None:
        return known_unit(self.scene, proposal.value)

    @traitlets.observe("unit", "campaign")
    def _start_afresh(self, change: object = None) -> None:
        self._for_now, self.unfolded, self._moment = False, False, moment_of(self.scene)
        self.group, self._attack = "Attack" if self._moment else "Roll", Intent()
        self.settle(None)

    @property
    def follows_the_desk(self) -> bool:  # type: ignore[override]
        """The GM's *Roll in secret* is kept there."""
        return self.player is None

    def start(self) -> None:
        self._start_afresh()

    def update(self) -> None:
        scene = self.scene
        moved_on = moment_of(scene) != self._moment
        if (moved_on and self._for_now) or not is_there(scene, self.unit):
            self.unit = None
        if moved_on:
            self._start_afresh()
        if self.group not in self._groups():
            self.group = "Roll"
        self.set_trait("acting", actor.id if (actor := self.actor()) else None)

    def actor(self) -> Actor | None:
        scene = self.scene
        up = scene.conflict.current if scene.conflict else None
        id = self.unit or (up if self._commands(scene, up) else self.player)
        return Stage(scene)[id] if id and self._commands(scene, id) else None

    def settle(self, deed: str | None) -> None:
        super().settle("attack" if self.group == "Attack" and not deed else deed)

    def draw(self) -> dict[str, object] | None:
        view, actor = self.view, self.actor()
        if self.player is not None and self.player not in view.scene.robots:
            return None
        asked = view.waiting is not None and self.player in (None, view.waiting.player)
        up = bool(actor and view.scene.conflict and view.scene.conflict.current == actor.id)
        onlooker = bool(self.player and actor and actor.combatant and (view.waiting or not up))
        folded = asked or (onlooker and not self.unfolded)  # rehearsing the deeds is most of the time that it takes
        return {
            "view": view,
            "actor": actor,
            "asked": asked,
            "up": up,
            "onlooker": onlooker,
            "acting": None if folded or not actor else self._offered(actor),
            "own": [sheet for sheet in view.scene.cast if self._commands(view.scene, sheet.id)],
            "in_secret": self._in_secret(),
        }

    def _offered(self, actor: Actor) -> dict[str, object]:
        """Return what `parts/deeds.html` draws."""
        known = deeds(actor)
        settling = self.deed in known and known[self.deed].group in self._groups()
        listed = [] if settling else [deed for deed in known.values() if deed.group == self.group]
        return {
            "actor": actor,
            "groups": {group: group for group in self._groups()},
            "gm": self.player is None,
            "group": self.group,
            "plan": self.plan() if settling else None,
            "offers": [preview(deed, usual_intent(deed)) for deed in listed],
            "has_action": gate.has_action(actor),
            "maneuvers": gate.maneuvers_left(actor),
        }

    def _groups(self) -> list[Group]:
        return [group for group in get_args(Group) if self.player is None or group not in GMS_GROUPS]

    def _commands(self, scene: Scene, id: str | None) -> bool:
        owner = scene.npcs[id].owner if id and id in scene.npcs else id
        return is_there(scene, id) and self.player in (None, owner)

    def _in_secret(self) -> bool:
        return self.player is None and Choices.of(self.campaign).in_secret

    def act(self, action: Action) -> None:
        secret = self._in_secret() and secret_rolls.is_roll(action, self.scene)
        with secret_rolls.using_up(self.campaign):
            self.campaign.act(action, seen=self.seen, secret=secret)

    def reply(self, answer: Answer | None) -> None:
        with secret_rolls.using_up(self.campaign):
            super().reply(answer)

    @control
    def pick_unit(self, value: str | None) -> None:
        if value and not self._commands(self.scene, value):
            raise Refusal(NOT_YOURS)
        self.unit = value or None
        self._for_now = True

    @control
    def unfold(self, value: bool) -> None:
        self.unfolded = value

    @control
    def show_group(self, value: Group) -> None:
        if value in GMS_GROUPS:
            self.check_gm()
        if self.group == "Attack":
            self._attack = self.intent
        self.group = value
        self.settle(None)
        if value == "Attack":
            self.intent = self._attack

    @control
    def advance(self) -> None:
        """Move towards the target of the attack, which keeps its plan."""
        plan = self.plan()
        self.act(actions.Do(id=plan.actor.id, deed="advance", target=plan.intent.target))
        self._change(target=plan.intent.target, distance=None)

    @control
    def next_turn(self) -> None:
        self.act(actions.NextTurn())
        self.settle(None)

    @control
    def keep_secret(self, value: bool) -> None:
        Choices.change(self.campaign, in_secret=value)

    @control
    def bring_forward(self, id: str) -> None:
        self.campaign.bring_forward(id)
