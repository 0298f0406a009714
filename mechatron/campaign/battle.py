"""The GM's actions in the battle of Mechatron-7."""

from dataclasses import replace
from typing import Annotated

from pydantic import Field

from mechatron import limits
from mechatron.campaign.actions import Action
from mechatron.collective import combat, war
from mechatron.collective.battle import Battle
from mechatron.dice import Note, Procedure
from mechatron.play import Scene
from mechatron.play.perform import perform
from mechatron.play.world import finale
from mechatron.refusal import Refusal
from mechatron.robot.unit import Name


def _battle(scene: Scene) -> Battle:
    if not scene.battle:
        raise Refusal("The battle has not begun.")
    return scene.battle


class BeginBattle(Action, key="begin-battle", titled="The battle of Mechatron-7"):
    """Set up the battle of Mechatron-7, and begin its first turn."""

    def play(self, scene: Scene) -> Procedure[Scene]:
        if scene.battle:
            raise Refusal("The battle has already begun.")
        return scene.but(*(yield from war.begin(scene.collective, scene.rules.battle)))


class MoveUnits(Action, key="move-units"):
    """Move the units with these markers together to a neighboring district."""

    markers: Annotated[tuple[Name, ...], Field(max_length=limits.BATTLE_DICE)]
    to: Name

    def title(self, scene: Scene) -> str:
        return f"The {_battle(scene).side} move"

    def play(self, scene: Scene) -> Procedure[Scene]:
        return scene.but((yield from war.move(_battle(scene), self.markers, self.to, scene.rules.battle)))


class RollCombat(Action, key="roll-combat", titled="Combat in District {district}"):
    """Make one district's combat roll. With `spread`, the loser is not asked which units take the losses."""

    district: Name
    spread: bool = False

    def play(self, scene: Scene) -> Procedure[Scene]:
        state = _battle(scene), scene.collective, scene.rules.battle
        return scene.but(*(yield from war.fight(*state, self.district, spread=self.spread)))


class HandOver(Action, key="hand-over"):
    """Make the combat rolls that are still due, and let the other side act."""

    spread: bool = False

    def title(self, scene: Scene) -> str:
        return f"The {_battle(scene).side} finish turn {_battle(scene).turn}"

    def play(self, scene: Scene) -> Procedure[Scene]:
        state = _battle(scene), scene.collective, scene.rules.battle
        return scene.but(*(yield from war.hand_over(*state, spread=self.spread)))


class OverrideUnit(Action, key="override-unit", titled="Override: {marker}"):
    """Set the Attack Power of a unit on the map. At 0 it is defeated."""

    marker: Name
    power: int

    def play(self, scene: Scene) -> Procedure[Scene]:
        state = _battle(scene), scene.collective, scene.rules.battle
        return scene.but(*(yield from war.override(*state, self.marker, self.power)))


class ClearBattle(Action, key="clear-battle", titled="Clear the battle away"):
    """Clear the battle off the map, unless the dome has fallen."""

    def play(self, scene: Scene) -> Procedure[Scene]:
        if _battle(scene).flooded:
            raise Refusal("The dome has fallen. Only Undo can take that back.")
        yield Note.of(combat.RULE, "map-cleared")
        return replace(scene, battle=None)


class ConfrontLeader(Action, key="confront-leader", titled="The robots find {leader}"):
    """Start a fight between the robots and a leader of the mutants, while the Gigalodon strikes."""

    leader: Name

    def play(self, scene: Scene) -> Procedure[Scene]:
        return perform(scene, lambda stage: finale.confront(stage, _battle(scene), self.leader))


class FinalProtocol(Action, key="final-protocol", titled="The final protocol"):
    """Bring down the dome once the battle is over, which leaves the robots in the Zone."""

    def play(self, scene: Scene) -> Procedure[Scene]:
        return perform(scene, lambda stage: finale.final_protocol(stage, _battle(scene)))


def battle_moves(scene: Scene) -> list[Action]:
    """Return the actions open to the acting side, with each unit moving alone or with all that are beside it."""
    battle, rules = _battle(scene), scene.rules.battle
    if battle.ending:
        return []
    moves: list[Action] = [MoveUnits(markers=markers, to=to) for markers, to in battle.moves(rules)]
    return [*moves, *(RollCombat(district=place) for place in battle.combats(rules)), HandOver()]
