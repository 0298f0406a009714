"""Who is still to be fought, and whether a conflict has been decided."""

from dataclasses import dataclass
from typing import Literal

from mechatron.play.conflict.tactics import DEFAULTS
from mechatron.play.stage import Actor, Stage


def is_standing(actor: Actor) -> bool:
    """Return whether a unit is still in the fight. A robot with broken Stability is not, though it may still act."""
    return DEFAULTS.margin(actor.sheet) > 0


def is_foe(actor: Actor, other: Actor) -> bool:
    """Return whether a unit would attack another without being told to, which it never does to a friend or a wreck.

    In a free-for-all, two on the players' side are friends until one has gone for the other.
    """
    if other.sheet.out or actor.allied(other) or not actor.sees(other):
        return False
    scene = actor.stage.scene
    if not (scene.on_players_side(actor.id) and scene.on_players_side(other.id)):
        return True
    return any(one.combatant and one.combatant.quarry == to.id for one, to in ((actor, other), (other, actor)))


@dataclass(frozen=True)
class Decision:
    """How a conflict has come out, for the players' side. Those who are hidden make no difference to its `outcome`."""

    outcome: Literal["won", "lost", "over"]
    lamed: list[Actor]  # the beaten that can still act, although their Stability is broken
    hidden: list[Actor]  # those who are still standing unseen


def decision(stage: Stage) -> Decision | None:
    """Return how the conflict has come out, or None while two that the players can see are still at odds."""
    if not (conflict := stage.scene.conflict):
        return None
    standing = list(filter(is_standing, stage.in_order))
    if not all(standing[0].allied(other) for other in standing[1:]):
        return None
    outcome: Literal["won", "lost", "over"] = "over"
    if standing and not conflict.free_for_all:
        outcome = "won" if stage.scene.on_players_side(standing[0].id) else "lost"
    able = [actor for actor in stage.in_order if not actor.sheet.out]
    hidden = (stage[combatant.id] for combatant in conflict.unseen)
    lamed = [actor for actor in able if not (standing and actor.allied(standing[0]))]
    return Decision(outcome, lamed, list(filter(is_standing, hidden)))
