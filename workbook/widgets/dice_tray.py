"""Rolling and pushing a pool that belongs to no robot."""

from collections.abc import Mapping
from typing import Any, Literal

import ipywidgets
import traitlets

from mechatron import Refusal, Roll, limits, odds
from mechatron.dice import Dice, Driver, Kind, Procedure, RandomDice, Script, play, run
from mechatron.dice.notes import counted
from mechatron.dice.procedure import rethrow, throw
from mechatron.rulebook import book
from workbook.parts.panel import Panel, control, together
from workbook.parts.traits import CountTrait, PoolTrait, WrongValue

Throw = Literal["roll", "push"]


class DiceTray(Panel, ipywidgets.ValueWidget):
    """Rolls a `pool`, and pushes it up to `pushes` times. `value` is the roll as it lies, or None.

    The `driver` throws the dice: give it `RandomDice(seed)` or a `Script` to repeat them. With `real_dice`, the
    buttons ask for the faces instead. A change of pool clears a roll that was made with other dice.
    """

    first = ("pool",)
    kept = {"value": Roll | None, "real_dice": bool}
    pool = PoolTrait()
    value = traitlets.Any()
    pushes = CountTrait(limit=limits.PUSHES)
    real_dice = traitlets.Bool(False)
    driver = traitlets.Callable()

    @traitlets.default("pushes")
    def _as_in_the_book(self) -> int:
        return book().sheet.pushes

    @traitlets.default("driver")
    def _random(self) -> Driver:
        return RandomDice()

    @traitlets.validate("value")
    def _a_roll(self, proposal: Any) -> Roll | None:
        if (roll := proposal.value) is None:
            return None
        if not isinstance(roll, Roll) or roll.count(Kind.PLAIN):
            raise WrongValue(f"A tray holds None, or a Roll of a pool’s dice, not {roll!r:.60}.")
        if len(roll.dice) > limits.DICE:
            raise WrongValue(f"The limit is {limits.DICE} dice in a pool, and this is {len(roll.dice):,}.")
        return roll

    def start(self) -> None:
        self._asked: Throw | None = None  # what the real dice are being asked for
        self._throws = 0  # tells one form for real dice from the next
        self.observe(self._drop_stale, ["pool", "value", "pushes", "real_dice"])

    def roll(self) -> Roll:
        """Roll the pool afresh, and return the roll."""
        return self._play("roll", self.driver)

    def push(self) -> Roll:
        """Reroll the dice that are neither successes nor banes, and return the roll."""
        return self._play("push", self.driver)

    def put_back(self, picks: Mapping[str, object]) -> None:
        with together():
            super().put_back(picks)
            self._drop_other_dice()  # whatever sets the pool may have started afresh

    def draw(self) -> dict[str, object]:
        stakes = None if self._why_no_push() else odds.stakes(self.value)
        return {"roll": self.value, "stakes": stakes, "request": self._request(), "throws": self._throws}

    @control
    def ask_for(self, dice: Throw) -> None:
        if self.real_dice and play(self._procedure(dice)).request:
            self._asked = dice
        else:
            self._play(dice, self.driver)

    @control
    def type_dice(self, fields: dict[str, str]) -> None:
        if not (request := self._request()):
            raise Refusal("No dice are being waited for.")
        self._play(self._asked or "roll", Script(request.read(fields)))

    @control
    def roll_for_me(self) -> None:
        self._play(self._asked or "roll", self.driver)

    @control
    def cancel(self) -> None:
        self._asked = None

    @control
    def use_real_dice(self, value: bool) -> None:
        self.real_dice = value

    def _procedure(self, dice: Throw) -> Procedure[Roll]:
        if dice == "roll":
            return throw("You", "Roll", self.pool)
        if why_not := self._why_no_push():
            raise Refusal(why_not)
        return rethrow("You", self.value)

    def _why_no_push(self) -> str | None:
        if self.value is None:
            return "Roll the dice before you push them."
        if self.value.pushes >= self.pushes:
            return f"A roll can be pushed {counted(self.pushes, 'time')} here, and this one has no push left."
        return None if self.value.can_improve else "No die that could help you is left to reroll."

    def _request(self) -> Dice | None:
        """Return the real dice that are being asked for. An empty tray asks for them at once."""
        if not self.real_dice or (self.value and not self._asked):
            return None
        request = play(self._procedure(self._asked or "roll")).request
        return request if isinstance(request, Dice) else None

    def _play(self, dice: Throw, driver: Driver) -> Roll:
        roll = run(self._procedure(dice), driver)
        with together():
            self._asked, self._throws = None, self._throws + 1
            self.value = roll
            self.redraw()  # even if the dice fell just as they lay
        return roll

    def _drop_stale(self, change: Any) -> None:
        self._asked = None
        if change.name == "pool":
            self._drop_other_dice()

    def _drop_other_dice(self) -> None:
        if self.value and tuple(die.kind for die in self.value.dice) != self.pool.kinds:
            self.value = None
