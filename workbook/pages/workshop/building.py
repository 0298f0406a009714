"""The steps of creation. Every change goes to a draft in the campaign file, until it is saved."""

from dataclasses import replace
from typing import Literal

from mechatron import Refusal, Sheet
from mechatron.campaign import actions
from mechatron.robot import chance, creation, refitting
from mechatron.robot.party import Party, serial_number
from mechatron.robot.suggestions import suggestions
from mechatron.robot.ties import tie_to, with_tie
from mechatron.robot.unit import prose, tidy
from mechatron.rulebook import Location
from mechatron.rulebook.names import find
from workbook.pages.page import control
from workbook.pages.workshop.bench import BenchPage

Story = Literal["appearance", "personality", "hate", "protect", "dream", "notes"]


class BuildingPage(BenchPage):
    @control
    def pick_model(self, name: str) -> None:
        self.edit(lambda sheet: creation.with_model(sheet, find(name, sheet.rules.models, "model")))

    @control
    def name(self, value: str) -> None:
        self.edit(lambda sheet: sheet.but(name=tidy(value)))

    @control
    def pick_nickname(self, name: str) -> None:
        self.edit(lambda sheet: sheet.but(name=tidy(f"{name} {serial_number(sheet) or ''}")))
        self.roll_serial_number()

    @control
    def roll_serial_number(self) -> None:
        self.drafts.roll(self.id, chance.named)

    @control
    def list_parts(self, value: Location) -> None:
        self.location = value

    @control
    def pick_part(self, name: str) -> None:
        def fitted(sheet: Sheet) -> Sheet:
            at = sheet.rules.parts[found := find(name, sheet.rules.parts, "part")].location
            chassis = sheet.robot.chassis
            return sheet.but(chassis=chassis.with_part(at, None if chassis.at(at) == found else found))

        self.edit(fitted)
        chassis = self.drafts.bench().sheet(self.id).robot.chassis
        if chassis.at(self.location):
            self.location = next((at for at in Location if not chassis.at(at)), self.location)

    @control
    def change_level(self, program: str, by: Literal[-1, 1]) -> None:
        self.edit(lambda sheet: creation.with_level(sheet, program, sheet.level(program) + by))

    @control
    def pick_function(self, name: str) -> None:
        self.edit(lambda s: creation.with_function(s, find(name, [*s.unit.functions, *s.rules.functions], "function")))

    @control
    def pick_module(self, name: str) -> None:
        self.edit(lambda s: creation.with_module(s, find(name, [*s.unit.modules, *s.rules.modules], "module")))

    @control
    def seat_module(self, name: str, location: Location) -> None:
        self.edit(lambda sheet: refitting.seat(sheet, name, location))

    @control
    def write(self, field: Story, value: str) -> None:
        self.edit(lambda sheet: sheet.but(**{field: prose(value)}))

    @control
    def pick_look(self, phrase: str) -> None:
        """As a line of the appearance, in place of another suggestion of its kind."""

        def described(sheet: Sheet) -> Sheet:
            rivals = next((kind for kind in suggestions(sheet.robot.model).appearance if phrase in kind), ())
            lines = sheet.robot.appearance.splitlines()
            kept = [line for line in lines if line not in rivals]
            return sheet.but(appearance="\n".join(kept if phrase in lines else [*kept, phrase]))

        self.edit(described)

    @control
    def relate(self, to: str, value: str) -> None:
        self._change_relationship(to, text=prose(value))

    @control
    def pick_buddy(self, to: str, value: bool) -> None:
        self._change_relationship(to, buddy=value)

    @control
    def pick_gear(self, name: str) -> None:
        self.edit(lambda sheet: creation.with_gear(sheet, find(name, sheet.rules.gear, "item")))

    @control
    def leave_gear(self, slot: int) -> None:
        self.edit(lambda s: s.but(gear=tuple(item for at, item in enumerate(s.unit.gear) if at != slot)))

    @control
    def fill_in(self) -> None:
        self.drafts.roll(self.id, chance.completed)

    @control
    def share(self, value: bool) -> None:
        self.sharing = value

    @control
    def save(self, accept: bool = False) -> None:
        """To `accept` is to save a robot that breaks a rule, which only the GM can do."""
        view = self.campaign.view(entries=0)
        robot = self.drafts.bench(view.scene).sheet(self.id).robot
        if robot == view.scene.robots.get(self.id):
            raise Refusal("That is already saved.")
        saving = actions.SaveRobot(id=self.id, robot=robot, strict=not accept)
        self.campaign.act(saving, seen=view.revision)
        self.drafts.discard(self.id)

    def _change_relationship(self, to: str, **changes: object) -> None:
        def related(sheet: Sheet, party: Party) -> Sheet:
            tie = tie_to(sheet.robot, to, party.names).but(**changes)
            return replace(sheet, unit=with_tie(sheet.robot, tie, party.names))

        self.drafts.edit(self.id, related, share=self.sharing)
