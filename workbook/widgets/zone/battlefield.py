"""What the widgets of the battle have in common."""

from typing import Any

import traitlets

from mechatron.collective import war
from mechatron.collective.battle import Battle
from mechatron.rulebook import book
from mechatron.rulebook.battle import SEA, Side
from workbook.widgets.zone.figures import WithFigures


class Battlefield(WithFigures):
    """A view of the battle, or of its starting positions before it has begun. Link these traits between the views.

    `place` is the picked district's number, or None for the first one where there is something to do. `correcting`
    shows the editors of the map and the figures, and with `spread` the losses are shared out without asking.
    """

    place = traitlets.Unicode(None, allow_none=True)
    correcting = traitlets.Bool(False)
    spread = traitlets.Bool(False)

    @traitlets.validate("place")
    def _on_the_map(self, proposal: Any) -> str | None:
        place: str | None = proposal.value
        if place not in (None, SEA, *book().battle.districts):
            raise traitlets.TraitError("The map has no such district.")
        return place

    @property
    def battle(self) -> Battle:
        return self.scene.battle or war.deployment(self.scene.rules.battle)

    @property
    def phase(self) -> object:
        """This changes whenever another side is to act, and what was picked for the last one is then forgotten."""
        battle = self.scene.battle
        return battle and (battle.turn, battle.side)

    def field(self) -> dict[str, Any]:
        """Return the values that the template of every view has."""
        battle, rules, begun = self.battle, self.scene.rules.battle, self.scene.battle is not None
        movable, combats = battle.movable(rules) if begun else [], battle.combats(rules)
        busy = [self.place, *(unit.place for unit in movable), *combats, battle.lair, *rules.districts]
        return {
            "battle": battle,
            "rules": rules,
            "movable": movable,
            "combats": combats if begun else [],
            "place": next(filter(None, busy)),
            "Side": Side,
            "SEA": SEA,
        }
