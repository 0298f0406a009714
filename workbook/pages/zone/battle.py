"""The controls of the battle, and of correcting its map."""

from mechatron import Refusal
from mechatron.campaign import house_rules
from mechatron.campaign.battle import (
    BeginBattle,
    ClearBattle,
    ConfrontLeader,
    FinalProtocol,
    HandOver,
    MoveUnits,
    OverrideUnit,
    RollCombat,
)
from mechatron.collective import war
from mechatron.collective.battle import Battle
from mechatron.play import Scene
from mechatron.rulebook import Dev
from mechatron.rulebook.battle import SEA, BattleRules, Side
from workbook.pages.page import control
from workbook.pages.zone import wheel
from workbook.pages.zone.encounters import EncounterPage


class BattleTab(EncounterPage):
    _place: str | None = None  # in place of the first one where there is something to do
    _staying: frozenset[str] = frozenset()  # the markers there that are left out of the next move
    _phase: object = None  # both are forgotten when this changes
    _spread = _correcting = False

    def battle_tab(self, scene: Scene) -> dict[str, object]:
        rules = scene.rules.battle
        battle = scene.battle or war.deployment(rules)
        if (phase := (scene.battle is None, battle.turn, battle.side)) != self._phase:
            self._phase = phase
            self._look_at(None)
        movable = battle.movable(rules) if scene.battle else []
        busy = [*(unit.place for unit in movable), *battle.combats(rules), battle.lair, *rules.districts]
        place = self._place or next(filter(None, busy))
        going = [unit.marker for unit in movable if unit.place == place and unit.marker not in self._staying]
        try:
            ways, hindrance = {to: battle.moved(going, to, rules) for to in rules.neighbors(place)}, None
        except Refusal as refusal:
            ways, hindrance = {}, str(refusal)
        return {
            "battle": battle,
            "rules": rules,
            "spots": wheel.spots(rules),
            "roads": wheel.roads(rules),
            "place": place,
            "movable": movable,
            "going": going,
            "ways": ways,
            "hindrance": hindrance,
            "spread": self._spread,
            "correcting": self._correcting,
            "Side": Side,
            "SEA": SEA,
        }

    def _look_at(self, place: str | None) -> None:
        self._place, self._staying = place, frozenset()

    def _map(self, *districts: str) -> BattleRules:
        rules = self.scene().rules.battle
        if not set(districts) <= rules.districts.keys():
            raise Refusal("The map has no such district.")
        return rules

    @control
    def pick_place(self, place: str) -> None:
        self._map(*{place} - {SEA})
        self._look_at(place)

    @control
    def toggle_unit(self, marker: str) -> None:
        self._staying ^= {marker}

    @control
    def pick_units(self, staying: frozenset[str]) -> None:
        self._staying = staying

    @control
    def move(self, markers: tuple[str, ...], to: str) -> None:
        scene = self.scene()
        self.act(MoveUnits(markers=markers, to=to))
        before = scene.battle or Battle()
        start = before.unit(markers[0]).place
        more = any(unit.place == start and unit.marker not in markers for unit in before.movable(scene.rules.battle))
        self._look_at(start if more else None)

    @control
    def begin_battle(self) -> None:
        self.act(BeginBattle())
        self._correcting = False

    @control
    def roll_combat(self, district: str) -> None:
        self.act(RollCombat(district=district, spread=self._spread))
        self._look_at(district)

    @control
    def hand_over(self) -> None:
        self.act(HandOver(spread=self._spread))

    @control
    def spread_losses(self, value: bool) -> None:
        self._spread = value

    @control
    def override_unit(self, marker: str, power: int) -> None:
        self.act(OverrideUnit(marker=marker, power=power))

    @control
    def clear_battle(self) -> None:
        self.act(ClearBattle())

    @control
    def confront(self, leader: str) -> None:
        self.send_to_conflict(ConfrontLeader(leader=leader))

    @control
    def final_protocol(self) -> None:
        self.act(FinalProtocol())

    @control
    def correct(self, on: bool) -> None:
        self._correcting = on

    @control
    def toggle_border(self, one: str, other: str) -> None:
        district, borders = self._map(one, other).toggled(one, other)
        self._set(district, "borders", borders)

    @control
    def toggle_dev(self, district: str, dev: Dev) -> None:
        devs = {*self._map(district).districts[district].devs} ^ {dev}
        self._set(district, "devs", tuple(dev for dev in Dev if dev in devs))

    def _set(self, district: str, key: str, value: tuple[str, ...]) -> None:
        self.act(house_rules.SetFigure(keys=("battle", "districts", district, key), value=value))
