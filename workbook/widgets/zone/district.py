"""One district of the battle: moving its units, rolling the combats, and correcting its borders."""

from typing import Literal

import traitlets

from mechatron import Refusal
from mechatron.campaign import house_rules
from mechatron.campaign.battle import MoveUnits, OverrideUnit, RollCombat
from mechatron.rulebook import Dev
from mechatron.rulebook.battle import BattleRules
from workbook.parts.panel import control
from workbook.widgets.zone.battlefield import Battlefield


class BattleDistrict(Battlefield):
    """The units at `place`, the odds of each move that they can make, and the combat rolls that are due."""

    kept = {"place": str | None, "staying": frozenset[str]}
    staying: frozenset[str] = frozenset()  # the markers there that are left out of the next move

    def start(self) -> None:
        self._phase = self.phase

    def update(self) -> None:
        if self.phase != self._phase:
            self._phase = self.phase
            self._pick_all()

    @traitlets.observe("place")
    def _pick_all(self, change: object = None) -> None:
        self.staying = frozenset()

    def shown(self) -> dict[str, object] | None:
        if self.view.waiting:
            return None
        field = self.field()
        battle, rules, place = field["battle"], field["rules"], field["place"]
        ready = [unit.marker for unit in field["movable"] if unit.place == place]
        going = [marker for marker in ready if marker not in self.staying]
        try:
            ways, hindrance = {to: battle.moved(going, to, rules) for to in rules.neighbors(place)}, None
        except Refusal as refusal:
            ways, hindrance = {}, str(refusal)
        return field | {"ready": ready, "going": going, "ways": ways, "hindrance": hindrance}

    @control
    def toggle_unit(self, marker: str) -> None:
        self.staying ^= {marker}

    @control
    def pick_units(self, staying: frozenset[str]) -> None:
        self.staying = staying

    @control
    def move(self, markers: tuple[str, ...], to: str) -> None:
        before = self.battle
        self.act(MoveUnits(markers=markers, to=to))
        start, movable = before.unit(markers[0]).place, before.movable(self.scene.rules.battle)
        self.place = start if any(unit.place == start and unit.marker not in markers for unit in movable) else None
        self._pick_all()

    @control
    def roll_combat(self, district: str) -> None:
        self.act(RollCombat(district=district, spread=self.spread))
        self.place = district

    @control
    def spread_losses(self, value: bool) -> None:
        self.spread = value

    @control
    def change_power(self, marker: str, by: Literal[-1, 1]) -> None:
        self.act(OverrideUnit(marker=marker, power=self.battle.unit(marker).power(self.scene.rules.battle) + by))

    @control
    def toggle_border(self, one: str, other: str) -> None:
        district, borders = self._map(one, other).toggled(one, other)
        self._set(district, "borders", borders)

    @control
    def toggle_dev(self, district: str, dev: Dev) -> None:
        devs = {*self._map(district).districts[district].devs} ^ {dev}
        self._set(district, "devs", tuple(dev for dev in Dev if dev in devs))

    def _map(self, *districts: str) -> BattleRules:
        rules = self.scene.rules.battle
        if not set(districts) <= rules.districts.keys():
            raise Refusal("The map has no such district.")
        return rules

    def _set(self, district: str, key: str, value: tuple[str, ...]) -> None:
        self.act(house_rules.SetFigure(keys=("battle", "districts", district, key), value=value))
