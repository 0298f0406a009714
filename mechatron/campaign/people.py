"""The actions on NPCs who last. An `id` is that of one in `scene.npcs`, or of one in `scene.away`."""

from dataclasses import replace

from mechatron.adventure import Person
from mechatron.campaign.actions import Action, check_name_free
from mechatron.campaign.journal import Openness
from mechatron.dice import Note, Procedure
from mechatron.dice.procedure import in_secret
from mechatron.play import Scene, Stage, cast, fiat
from mechatron.play.perform import perform
from mechatron.play.story import people
from mechatron.refusal import Refusal
from mechatron.robot import Sheet
from mechatron.robot.unit import Name
from mechatron.rulebook.names import fold


def npc_sheet(scene: Scene, id: str) -> Sheet:
    """Return the sheet of an NPC that is in the scene or away, or refuse."""
    if not (npc := scene.npcs.get(id) or scene.away.get(id)):
        raise Refusal("That NPC is not in the campaign.")
    return Sheet(npc, scene.rules, id, scene.pool)


class SaveNpc(Action, key="save-npc"):
    """Make a new NPC, which is away until it is brought on, or change the one with this `id`."""

    always_secret = True
    name: Name
    person: Person = Person()
    id: str | None = None

    def title(self, scene: Scene) -> str:
        return f"{'Edit' if self.id else 'New NPC:'} {self.name}"

    def play(self, scene: Scene) -> Procedure[Scene]:
        old = npc_sheet(scene, self.id) if self.id else None
        if renamed := not old or old.name != self.name:
            check_name_free(scene, self.id or "", self.name)
            if any(fold(npc.name) == fold(self.name) for id, npc in scene.away.items() if id != self.id and npc.named):
                raise Refusal(f"The campaign already has someone called {self.name}.")
        yield Note.of(fiat.RULE, "npc-saved", name=self.name, new=not old)
        if not old:
            return scene.with_away((yield from in_secret(people.made(Stage(scene), self.name, self.person))))
        npc = people.dressed(old.but(name=self.name, named=True) if renamed else old, self.person)
        return scene.with_away(npc, old.id) if old.id in scene.away else scene.but(replace(old, unit=npc))


class BringOn(Action, key="bring-on"):
    """Bring on an NPC that is away, as it was when it left. If a conflict is under way, it joins it."""

    id: str
    hidden: bool = False

    def title(self, scene: Scene) -> str:
        return f"Bring on {npc_sheet(scene, self.id).name}"

    def heading(self, scene: Scene) -> str:
        return "Someone comes"

    def play(self, scene: Scene) -> Procedure[Scene]:
        if self.id not in scene.away:
            raise Refusal(f"{npc_sheet(scene, self.id).name} is already in the scene.")
        return perform(
            scene, lambda stage: cast.announce(stage, [cast.bring_back(stage, self.id, hidden=self.hidden)], fiat.RULE)
        )

    def openness(self, scene: Scene) -> Openness:
        return "secret" if self.hidden else "open"


class PutAway(Action, key="put-away", titled="{unit} leaves"):
    """Take an NPC out of the scene, and keep it in the campaign as it is."""

    id: str

    def play(self, scene: Scene) -> Procedure[Scene]:
        if self.id not in scene.npcs or scene.npcs[self.id].owner:
            raise Refusal("Only an NPC that belongs to nobody can be put away.")
        return perform(scene, lambda stage: cast.put_away(stage[self.id]))

    def about(self, scene: Scene) -> list[str | None]:
        return [self.id]


class DeleteNpcs(Action, key="delete-npcs"):
    """Take NPCs that are away out of the campaign for good."""

    always_secret = True
    ids: tuple[str, ...]

    def title(self, scene: Scene) -> str:
        return f"Delete {npc_sheet(scene, self.ids[0]).name if len(self.ids) == 1 else f'{len(self.ids)} NPCs'}"

    def play(self, scene: Scene) -> Procedure[Scene]:
        if not self.ids or not scene.away.keys() >= set(self.ids):
            raise Refusal("Only an NPC that is away can be deleted.")
        yield Note.of(fiat.RULE, "npcs-deleted", names=[scene.away[id].name for id in self.ids])
        return replace(scene, away={id: npc for id, npc in scene.away.items() if id not in self.ids})
