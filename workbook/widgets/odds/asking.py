"""The Odds Lab's controls. Each of them changes the question."""

from dataclasses import replace
from typing import Any, Literal

import ipywidgets
import traitlets

from mechatron import Pool, Refusal, limits, odds
from mechatron.rulebook.names import find
from workbook import visit
from workbook.parts.panel import control
from workbook.parts.seated import Seated
from workbook.parts.traits import CountTrait, PoolTrait
from workbook.widgets.odds import robots
from workbook.widgets.odds.question import COUNTS, DICE, TABS, Question, QuestionTrait, is_setting, pinned

Side = Literal["pool", "defender"]
Role = Literal["pool", "defender", "target"]
_OWN_TRAITS = ("tab", "pool", "pushes")  # the parts of the question that other widgets can be linked to
_ONE_DIE_PUSHED = {"base": odds.chance(Pool(base=1), 1), "program": odds.chance(Pool(program=1), 1)}


class OddsQuestion(Seated, ipywidgets.ValueWidget):
    """The controls for a question about the odds, which is its `value`. `tab`, `pool` and `pushes` are parts of that.

    `tab` is a key of `tabs`. With `address`, the question is kept in the page's address, so that a link shares it.
    `gist` is a line that stays in sight under the controls, while a small screen has no room for the answer.
    """

    tabs = TABS
    kept = {"robots": dict[Role, tuple[str, str]]}
    value = QuestionTrait()
    tab = traitlets.Enum(list(TABS), Question.tab)
    pool = PoolTrait(Question.pool)
    pushes = CountTrait(Question.pushes, limit=limits.PUSHES)
    gist = traitlets.Unicode()
    address = traitlets.Bool(False)

    def start(self) -> None:
        self.robots: dict[Role, tuple[str, str]] = {}  # for each side and the target: a robot's id, and its roll
        query = visit.query() if self.address else {}
        given = {name: value for name in _OWN_TRAITS if (value := getattr(self, name)) != getattr(Question, name)}
        self.value, self._faults = Question.at(query, self.scene.rules, self.value.but(**given))
        self._in_address = [key for key in query if is_setting(key)]
        self._share()
        self.observe(self._asked, "value")
        self.observe(self._take, _OWN_TRAITS)

    def draw(self) -> dict[str, object]:
        scene = self.scene
        picked = {role: pick for role, pick in self.robots.items() if pick[0] in scene.robots}
        uses = {role: robots.uses(scene, scene.sheet(id)) for role, (id, _) in picked.items() if role != "target"}
        return {
            "asked": self.value,
            "rules": scene.rules,
            "robots": {sheet.id: sheet.name for sheet in scene.sheets},
            "picked": picked,
            "uses": uses,
            "one_die": _ONE_DIE_PUSHED,
            "faults": self._faults,
            "COUNTS": COUNTS,
            "DICE": DICE,
        }

    @control
    def set(self, name: str, value: str) -> None:
        self.value = self.value.given(name, value, self.scene.rules)

    @control
    def slide(self, side: Side, dice: Literal["base", "program", "gear"], value: int) -> None:
        pool = replace(getattr(self.value, side), sources=(), **{dice: value})
        self.value = self.value.but(**{side: pool})

    @control
    def swap(self) -> None:
        self.value = self.value.but(pool=self.value.defender, defender=self.value.pool)
        other: dict[Role, Role] = {"pool": "defender", "defender": "pool"}
        self.robots = {other.get(role, role): pick for role, pick in self.robots.items()}

    @control
    def pin(self) -> None:
        self.value = self.value.but(pins=pinned(*self.value.pins, self.pool))

    @control
    def unpin(self, pool: str) -> None:
        self.value = self.value.but(pins=tuple(pin for pin in self.value.pins if pin != Pool.parse(pool)))

    @control
    def pick_weapon(self, value: str) -> None:
        rules = self.scene.rules
        asked = self.value.given("weapon", value, rules)
        self.value = robots.with_weapon(asked, rules.weapons[asked.weapon]) if asked.weapon else asked

    @control
    def pick_robot(self, side: Side, value: str) -> None:
        """Take the robot's dice at once: for the roll that the last one made if it has it, or else its first."""
        if not value:
            self.robots.pop(side, None)
            return
        scene = self.scene
        uses, (_, last) = robots.uses(scene, scene.sheet(value)), self.robots.get(side, ("", ""))
        self._fill(side, value, last if last in uses else next(iter(uses)))

    @control
    def pick_roll(self, side: Side, value: str) -> None:
        if side not in self.robots:
            raise Refusal("Choose a robot first.")
        if value:
            self._fill(side, self.robots[side][0], value)

    @control
    def pick_target(self, value: str) -> None:
        if value:
            self.value = robots.as_target(self.value, self.scene.sheet(value))
        self.robots["target"] = value, ""

    def _fill(self, side: Side, id: str, label: str) -> None:
        scene, asked = self.scene, self.value
        sheet = scene.sheet(id)
        uses = robots.uses(scene, sheet)
        use = uses[label := find(label, uses, "roll")]
        self.value = robots.as_roller(asked, sheet, use) if side == "pool" else asked.but(defender=use.pool)
        self.robots[side] = id, label

    def _share(self) -> None:
        for name in _OWN_TRAITS:
            setattr(self, name, getattr(self.value, name))

    def _take(self, change: Any) -> None:
        if getattr(self.value, change.name) is not change.new:
            self.value = self.value.but(**{change.name: change.new})

    def _asked(self, change: object) -> None:
        self._faults = []
        self._share()
        if self.address:
            settings = self.value.address
            self.set_address(**dict.fromkeys(self._in_address) | settings)
            self._in_address = list(settings)
