"""The NPCs' whole turns, which the workbook plays for the GM by their tactics."""

from collections.abc import Container

from mechatron.campaign.actions import Action
from mechatron.campaign.fight import ToSeveral
from mechatron.dice import Note, Procedure
from mechatron.dice.procedure import edited
from mechatron.play import Scene
from mechatron.play.conflict import conduct, turns, victory
from mechatron.play.deeds import whole_turn
from mechatron.play.perform import perform
from mechatron.play.stage import Actor, Stage
from mechatron.refusal import Refusal, allows
from mechatron.robot.unit import Name
from mechatron.rulebook.names import find

_ANNOUNCING = ("is-up", "holding")  # kinds of note


class PlayTurn(Action, key="play-turn", titled="{unit}’s turn"):
    """Play the whole turn of an NPC that is up, and call the next. A hidden one only uses the action that it holds."""

    passes_the_turn = True
    id: str

    def play(self, scene: Scene) -> Procedure[Scene]:
        return _go(scene, self.id)

    def unit(self, scene: Scene) -> str | None:
        return self.id


class PlayNpcs(Action, key="play-npcs", titled="The NPCs’ turns"):
    """Play the NPCs' whole turns up to the next player, or until the fight is decided. The hidden take no part."""

    passes_the_turn = True

    def play(self, scene: Scene) -> Procedure[Scene]:
        whole_turn.check_playable(Stage(scene)[scene.fight.current])
        if victory.decision(Stage(scene)):
            raise Refusal("The fight has been decided.")
        played = set[str]()
        while _goes_on(Stage(scene), played):
            played.add(id := scene.fight.current)
            scene = yield from _go(scene, id)
        return scene


def to_come(stage: Stage) -> tuple[list[Actor], Actor | None]:
    """Return the NPCs that `PlayNpcs` would play if the order holds, and the unit at which it would stop."""
    ids = dict.fromkeys([*stage.fight.queue, *(combatant.id for combatant in stage.fight.order)])
    able = [stage[id] for id in ids if not stage[id].sheet.out]
    stop = next((actor for actor in able if whole_turn.is_a_players(actor) or actor.controller), None)
    return able[: able.index(stop)] if stop else able, stop


def _goes_on(stage: Stage, played: Container[str]) -> bool:
    """Return whether another NPC's turn is played. With no player left to stop it, that is once for each."""
    if not stage.scene.conflict or victory.decision(stage):
        return False
    up, able = stage[stage.fight.current], (actor for actor in stage.in_order if not actor.sheet.out)
    return allows(whole_turn.check_playable, up) and (up.id not in played or any(map(whole_turn.is_a_players, able)))


def _go(scene: Scene, id: str) -> Procedure[Scene]:
    after = yield from _unannounced(perform(scene, lambda stage: whole_turn.play(stage[id])))
    still_up = after.conflict and after.conflict.current == id and after.conflict.turn == scene.fight.turn
    if still_up and not all(actor.sheet.out for actor in Stage(after).in_order):
        return (yield from _unannounced(perform(after, turns.next_turn)))
    return after


def _unannounced(procedure: Procedure[Scene]) -> Procedure[Scene]:
    """Play a rule without its notes of who is up. Each page shows that, and they would bury what came of the turn."""
    return edited(procedure, lambda step: None if isinstance(step, Note) and step.kind in _ANNOUNCING else step)


class GiveTactic(ToSeveral, key="give-tactic"):
    """Give one of `rules.tactics` to each of these that is the GM's NPC. It then picks its enemy afresh."""

    always_secret = True
    tactic: Name

    def what(self, scene: Scene) -> str:
        if all(whole_turn.is_a_players(Stage(scene)[id]) for id in self.ids):
            raise Refusal("Only the GM’s NPCs can be given a tactic.")
        return find(self.tactic, scene.rules.tactics, "tactic")

    def each(self, actor: Actor) -> Procedure[None]:
        if not whole_turn.is_a_players(actor):
            tactic = find(self.tactic, actor.rules.tactics, "tactic")
            actor.sheet = actor.sheet.but(tactic=tactic)
            actor.mark(quarry=None)
            yield Note.of(conduct.RULE, "given-tactic", who=actor, tactic=tactic)
