"""A fight on one device, and the scene around it."""

import ipywidgets

from mechatron import limits
from mechatron.campaign import View, actions
from mechatron.play import Scene
from mechatron.play.conflict.openings import Opening
from mechatron.rulebook import Range
from mechatron.rulebook.entries import StatBlock
from mechatron.rulebook.names import fold
from workbook.pages.acting import ActingPage
from workbook.pages.choices import Choices
from workbook.pages.page import control


class ConflictPage(ActingPage):
    follows_the_desk = True

    def build(self) -> list[ipywidgets.Widget]:
        self._search, self._number, self._spoilers = "", 1, False
        return [self.panel]

    def draw(self, view: View) -> None:
        self.panel.show("pages/conflict.html", **self.staging(view))

    def staging(self, view: View) -> dict[str, object]:
        """What `parts/fight.html` and `parts/scene.html` draw."""
        return {
            "view": view,
            "acting": None if view.waiting else self.acting(view.scene),
            "start": self.choices.start(view.scene),
            "search": self._search,
            "number": self._number,
            "spoilers": self._spoilers,
            "found": self._found(view.scene),
        }

    @property
    def choices(self) -> Choices:
        return Choices.of(self.campaign)

    def choose(self, **changes: object) -> None:
        Choices.change(self.campaign, **changes)

    def _found(self, scene: Scene) -> list[StatBlock]:
        blocks = scene.rules.stat_blocks if self._spoilers else scene.rules.bestiary
        return [block for block in blocks.values() if fold(self._search) in fold(block.name + block.group)]

    @control
    def include(self, id: str) -> None:
        self.choose(left_out=self.choices.left_out ^ {id})

    @control
    def start_at(self, distance: Range) -> None:
        self.choose(distance=distance)

    @control
    def open_with(self, opening: Opening) -> None:
        self.choose(opening=opening, attackers=self.choices.attackers or set(self.scene().robots))

    @control
    def give_opening(self, id: str) -> None:
        self.choose(attackers=self.choices.attackers ^ {id})

    @control
    def approach_to(self, distance: Range) -> None:
        self.choose(approach=distance)

    @control
    def start(self) -> None:
        self.act(self.choices.start(self.scene()))
        self.choose(opening="open", attackers=(), approach=Range.ARMS_LENGTH)

    @control
    def end(self) -> None:
        self.act(actions.EndConflict())

    @control
    def search(self, value: str) -> None:
        self._search = value[: limits.NAME_CHARACTERS]

    @control
    def show_spoilers(self, value: bool) -> None:
        self._spoilers = value

    @control
    def how_many(self, by: int) -> None:
        self._number = max(1, min(self._number + by, limits.COMBATANTS))

    @control
    def add(self, name: str) -> None:
        self._add(actions.AddNpcs(stat_block=name, number=self._number))

    def _add(self, action: actions.Action) -> None:
        present = {sheet.id for sheet in self.scene().cast}
        self.act(action)
        self.choose(left_out=self.choices.left_out & present)  # a removed NPC's id may be given out again

    @control
    def clear(self) -> None:
        self.act(actions.ClearNpcs())

    @control
    def set_online(self, id: str, value: bool) -> None:
        self.act(actions.SetOnline(id=id, online=value))

    @control
    def use_autopilot(self, value: bool) -> None:
        self.campaign.use_autopilot(value)

    @control
    def set_darkness(self, value: bool) -> None:
        self.act(actions.SetDarkness(dark=value))

    @control
    def travel(self, value: bool) -> None:
        self.act(actions.Travel(outside=value))

    @control
    def change_pool(self, by: int) -> None:
        self.campaign.act(actions.SetPool(energy=max(0, self.scene().pool + by)))
