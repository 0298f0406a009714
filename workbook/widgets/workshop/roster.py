"""The campaign's robots and drafts, and the ways to get another."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, Literal

import traitlets

from mechatron import Refusal, Sheet, limits, robot
from mechatron.campaign import actions
from mechatron.robot import Imported, chance
from mechatron.robot.party import serial_number
from mechatron.rulebook.names import fold
from workbook import visit
from workbook.parts.panel import control, uploaded
from workbook.widgets.workshop.bench import OnTheBench


class Roster(OnTheBench):
    """Opens, starts, imports and restores robots. `saved` is whether the open one is in the campaign.

    It keeps the open robot and the step in the page's address.
    """

    kept = {"robot_id": str | None}
    saved = traitlets.Bool(read_only=True)
    last_open: str | None = None  # the id of the robot that was open before this one
    arrival: Imported | None = None  # a file that is waiting for the user to say where it goes
    namesake: Sheet | None = None  # the robot that it may replace
    imported: Imported | None = None  # the file that the open robot has just come from

    def start(self) -> None:
        for trait, key in ("robot_id", "robot"), ("step", "step"):
            if asked := visit.query().get(key):
                with suppress(traitlets.TraitError):
                    setattr(self, trait, asked)
        if not self.robot_id:
            self.robot_id = next((sheet.id for sheet in reversed(self.bench.unsaved)), self.id)
        self.observe(self._moved, ["robot_id", "tab", "step"])

    def put_back(self, picks: Mapping[str, object]) -> None:
        if "robot" not in visit.query():  # after the Back button, what was open last may belong to another address
            super().put_back(picks)

    def update(self) -> None:
        self.set_trait("saved", self.id in self.scene.robots)

    def draw(self) -> dict[str, object]:
        removed = self.campaign.removed() if self.player is None else {}
        return super().draw() | {"removed": removed, "most_bytes": limits.FILE_BYTES}

    @control
    def pick_robot(self, id: str) -> None:
        self.open_in_turn(id, "build" if self.tab == "party" else None)

    @control
    def new(self, at_random: bool = False) -> None:
        self.check_gm()
        id = actions.new_id()
        if at_random:
            self.drafts.roll(id, chance.completed)
        self.open_robot(id, step="model")

    @control
    def load_demo(self) -> None:
        self.act(actions.LoadDemo())

    @control
    def restore(self, id: str) -> None:
        if not (removed := self.campaign.removed().get(id)):
            raise Refusal("That robot is already back in the campaign.")
        self.act(actions.RestoreRobot(id=id, robot=removed))
        self.open_robot(id)

    @control
    def upload(self, value: str) -> None:
        """Read a robot file. If it seems to be a robot that is already here, ask what to do with it."""
        self.arrival = robot.read(uploaded(value), self.scene.rules)
        new = Sheet(self.arrival.robot, self.scene.rules)

        def same(old: Sheet) -> bool:
            if self.player:
                return old.id == self.player
            return fold(old.name) == fold(new.name) or (serial_number(old) or "") == serial_number(new)

        self.namesake = next(filter(same, self.bench.sheets), None)
        if not self.namesake:
            self.settle("add")

    @control
    def settle(self, how: Literal["add", "replace", "cancel"]) -> None:
        if not (arrival := self.arrival):
            raise Refusal("Choose the file again.")
        if how != "cancel":
            id = self.namesake.id if how == "replace" and self.namesake else self.player or actions.new_id()
            if self.bench.saved(id):
                self.campaign.act(actions.SaveRobot(id=id, robot=arrival.robot, whole=True))
                self.drafts.discard(id)
            else:
                self.drafts.put(id, arrival.robot)
            self.open_robot(id)
            self.imported = arrival
        self.arrival = self.namesake = None

    @control
    def dismiss(self) -> None:
        self.imported = None

    @control
    def undo(self) -> None:
        self.campaign.undo(seen=self.seen)

    def _moved(self, change: Any) -> None:
        if change.name == "robot_id":
            self.last_open, self.imported = change.old, None
        self.set_address(robot=self.id, step=self.step)
