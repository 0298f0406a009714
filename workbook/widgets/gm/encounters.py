"""Groups of NPCs that are prepared ahead, each with a forecast of how the party would fare."""

from collections.abc import Iterator, Mapping
from functools import partial

from mechatron import Refusal, limits
from mechatron.campaign import gm
from mechatron.forecast import Encounter, Forecast, Run
from mechatron.forecast.encounter import backdrop, party
from mechatron.play import Scene
from mechatron.robot.unit import tidy
from mechatron.rulebook.names import find
from workbook.parts.background import Background
from workbook.parts.panel import control
from workbook.widgets.forecast.question import enemies
from workbook.widgets.gm.bestiary import Bestiary

_FIGHTS = {"fast": 5_000, "reference": 40}  # few, since the game is being played in the same kernel
_SEED = 1  # so that the same encounter always shows the same figure


class Encounters(Bestiary):
    """Prepares encounters from the bestiary, and brings one on in a press."""

    def start(self) -> None:
        self.verdicts: dict[str, Background[Forecast]] = {}

    def update(self) -> None:
        if not self.in_sight:
            for work in self.verdicts.values():
                work.suspend()

    def close(self) -> None:
        for work in getattr(self, "verdicts", {}).values():
            work.cancel()
        super().close()

    def draw(self) -> dict[str, object]:
        scene, prepared, preparing = self.scene, self._prepared(), self.choices.preparing
        shown = {name: npcs for name, npcs in prepared.items() if preparing in (None, name)}
        foreseen = {name: npcs for name, npcs in shown.items() if npcs and party(scene).members}
        for name in self.verdicts.keys() - foreseen.keys():
            self.verdicts[name].suspend()
        for name, npcs in foreseen.items():
            key = party(scene), dict(npcs), backdrop(scene), scene.pool
            self.verdicts.setdefault(name, Background(self.redraw)).want(key, partial(_sharpening, scene, npcs))
        return super().draw() | {"encounters": shown, "verdicts": {name: self.verdicts[name] for name in foreseen}}

    def _prepared(self) -> dict[str, dict[str, int]]:
        """Return how many there are of each stat block, in each encounter by its name."""
        return self.campaign.recall("encounters") or {}

    @control
    def prepare(self, fields: dict[str, str]) -> None:
        if not (name := tidy(fields.get("name", ""))):
            raise Refusal("Give the encounter a name.")
        prepared = self._prepared()
        limits.within(len({*prepared, name}), limits.ROWS, "prepared encounters")
        self.campaign.remember("encounters", {name: {}} | prepared)
        self.fill(name)

    @control
    def fill(self, encounter: str | None) -> None:
        self.choose(preparing=encounter)

    @control
    def add(self, name: str) -> None:
        if not (encounter := self.choices.preparing):
            raise Refusal("No encounter is being prepared.")
        self.count_in(encounter, find(name, self.scene.rules.stat_blocks, "stat block"), self.number)

    @control
    def count_in(self, encounter: str, name: str, by: int) -> None:
        prepared = self._prepared()
        npcs = prepared.get(encounter, {})
        npcs = {block: n for block, n in (npcs | {name: npcs.get(name, 0) + by}).items() if n > 0}
        limits.within(sum(npcs.values()), limits.COMBATANTS, "combatants in a conflict")
        self.campaign.remember("encounters", prepared | {encounter: npcs})

    @control
    def forget(self, encounter: str) -> None:
        self.campaign.remember("encounters", {name: of for name, of in self._prepared().items() if name != encounter})
        if self.choices.preparing == encounter:
            self.choose(preparing=None)

    @control
    def bring_on(self, encounter: str, hidden: bool) -> None:
        self.bring(gm.AddEncounter(name=encounter, npcs=self._prepared().get(encounter, {}), hidden=hidden))


def _sharpening(scene: Scene, npcs: Mapping[str, int]) -> Iterator[Forecast]:
    return iter(Run(Encounter.against_the_party(scene, enemies(npcs)), _FIGHTS, _SEED))
