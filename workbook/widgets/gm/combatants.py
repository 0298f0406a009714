"""A card for each unit."""

from mechatron.campaign import actions
from workbook.parts.panel import control
from workbook.widgets.turn_order import TurnOrder


class Combatants(TurnOrder):
    """Everyone's picture and figures, in the order of the turn. `value` is as for `TurnOrder`."""

    for_players = False

    @control
    def set_online(self, id: str, value: bool) -> None:
        self.act(actions.SetOnline(id=id, online=value))
