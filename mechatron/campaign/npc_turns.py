"""The NPCs' whole turns, which the workbook plays for the GM by their tactics."""

from mechatron.campaign.fight import ToSeveral
from mechatron.dice import Note, Procedure
from mechatron.play import Scene
from mechatron.play.conflict import conduct
from mechatron.play.stage import Actor
from mechatron.refusal import Refusal
from mechatron.robot.unit import Name
from mechatron.rulebook.names import find


class GiveTactic(ToSeveral, key="give-tactic"):
    """Give one of `rules.tactics` to each of these that is the GM's NPC. It then picks its enemy afresh."""

    always_secret = True
    tactic: Name

    def what(self, scene: Scene) -> str:
        if not any(id in scene.npcs and scene.npcs[id].owner not in scene.robots for id in self.ids):
            raise Refusal("Only the GM’s NPCs can be given a tactic.")
        return find(self.tactic, scene.rules.tactics, "tactic")

    def each(self, actor: Actor) -> Procedure[None]:
        if (npc := actor.sheet.npc) and npc.owner not in actor.stage.scene.robots:
            tactic = find(self.tactic, actor.rules.tactics, "tactic")
            actor.sheet = actor.sheet.but(tactic=tactic)
            actor.mark(quarry=None)
            yield Note.of(conduct.RULE, "given-tactic", who=actor, tactic=tactic)
