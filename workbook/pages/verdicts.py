"""The forecast's verdict on each prepared encounter, for the GM's screen. `parts/verdict.html` draws it."""

from collections.abc import Iterator, Mapping
from functools import cached_property, partial

from mechatron.forecast import Encounter, Forecast, Member, Run, Side
from mechatron.forecast.encounter import backdrop, party
from mechatron.play import Scene
from workbook.pages.page import Page
from workbook.parts.background import Background

_FIGHTS = {"fast": 5_000, "reference": 40}  # few, since the game is being played in the same kernel
_SEED = 1  # so that the same encounter always shows the same figure


def enemies(npcs: Mapping[str, int]) -> Side:
    return Side(members=tuple(Member(who=block, count=count) for block, count in npcs.items()), name="the enemy")


class Verdicts(Page):
    @cached_property
    def _verdicts(self) -> dict[str, Background[Forecast]]:
        return {}

    def verdicts(
        self, scene: Scene, encounters: Mapping[str, Mapping[str, int]], drawer: str, preparing: str | None
    ) -> dict[str, Background[Forecast]]:
        """For the encounters that are in sight, by name, each against the party as it stands."""
        known = self._verdicts
        in_sight = set(encounters) if drawer == "encounters" else {preparing} if drawer == "npcs" else set()
        shown = {name: npcs for name, npcs in encounters.items() if name in in_sight and npcs and party(scene).members}
        for name in known.keys() - shown.keys():
            known[name].suspend()
        for name, npcs in shown.items():
            key = party(scene), dict(npcs), backdrop(scene), scene.pool
            known.setdefault(name, Background(self.redraw)).want(key, partial(_sharpening, scene, npcs))
        return {name: known[name] for name in shown}


def _sharpening(scene: Scene, npcs: Mapping[str, int]) -> Iterator[Forecast]:
    return iter(Run(Encounter.against_the_party(scene, enemies(npcs)), _FIGHTS, _SEED))
