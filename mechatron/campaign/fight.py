"""The GM's quick actions in a fight: laying out places, springing an ambush, and ruling on several units at once."""

from abc import abstractmethod
from collections.abc import Iterable
from typing import Annotated

from pydantic import Field

from mechatron import limits
from mechatron.campaign.actions import Action
from mechatron.campaign.journal import Openness
from mechatron.dice import Procedure
from mechatron.dice.procedure import in_secret
from mechatron.play import Scene, Stage, cast, fiat
from mechatron.play.conflict import openings, places, turns
from mechatron.play.deeds import Deed, Intent
from mechatron.play.deeds.ruling import ruling
from mechatron.play.ground import Ground
from mechatron.play.perform import perform
from mechatron.play.stage import Actor
from mechatron.refusal import Refusal
from mechatron.robot.unit import Name
from mechatron.rulebook import Range

_NAMED = 3  # in a title, before the rest are counted


class LayOut(Action, key="lay-out", titled="Lay out the places"):
    """Replace the scene's places, such as with `scene.ground.with_place("the door")`."""

    ground: Ground

    def play(self, scene: Scene) -> Procedure[Scene]:
        return perform(scene, lambda stage: places.rearrange(stage, self.ground))

    def openness(self, scene: Scene) -> Openness:
        return "open" if scene.conflict else "secret"


def lurking(scene: Scene, ids: Iterable[str]) -> list[str]:
    """Return those of these units that are hidden enemies."""
    return [id for id in ids if scene.sheet(id).hidden and not scene.on_players_side(id)]


class SpringAmbush(Action, key="spring-ambush", titled="Ambush"):
    """Reveal the hidden enemies among these units, and begin a conflict with their ambush from where they lie."""

    ids: tuple[str, ...]
    distance: Range = Range.SHORT  # if there are no places

    def play(self, scene: Scene) -> Procedure[Scene]:
        def spring(stage: Stage) -> Procedure[None]:
            stage.scene.check_peace()
            if not (hidden := lurking(scene, self.ids)):
                raise Refusal("No enemy is hidden, so nobody lies in ambush.")
            for id in hidden:
                yield from cast.reveal(stage[id]) if id in stage.scene.npcs else ()
            revealed = [id for id in stage.scene.npcs if id not in scene.npcs]
            ids = [id for id in self.ids if id in stage.scene.robots or id in stage.scene.npcs] + revealed
            able = [id for id in revealed if openings.can_sneak(stage[id])]
            approach = Range.DISTANT if scene.ground.places else self.distance
            how: openings.Opening = "ambush" if able else "surprise"
            yield from openings.start(stage, ids, self.distance, how, able or revealed, approach)

        return perform(scene, spring)


class ToSeveral(Action):
    """An action that does the same to each of several units, as one step. The players learn nothing of the hidden."""

    ids: Annotated[tuple[str, ...], Field(max_length=2 * limits.ROBOTS)]

    @abstractmethod
    def what(self, scene: Scene) -> str:
        """Return what is done, in a word or two."""

    @abstractmethod
    def each(self, actor: Actor) -> Procedure[None]:
        """Play it for one of the units."""

    def title(self, scene: Scene) -> str:
        if not (names := [scene.sheet(id).name for id in dict.fromkeys(self.ids)]):
            raise Refusal("Select at least one unit.")
        more = f" and {len(names) - _NAMED} more" * (len(names) > _NAMED)
        return f"{self.what(scene)}: {', '.join(names[:_NAMED])}{more}"

    def heading(self, scene: Scene) -> str:
        return self.but(ids=tuple(id for id in self.ids if not scene.sheet(id).hidden)).title(scene)

    def is_unseen(self, scene: Scene) -> bool:
        return all(scene.sheet(id).hidden for id in self.ids)

    def play(self, scene: Scene) -> Procedure[Scene]:
        def rule(stage: Stage) -> Procedure[None]:
            mixed, was_out = not self.is_unseen(scene), scene.conflict and scene.sheet(scene.fight.current).out
            for id in dict.fromkeys(self.ids):
                if id in stage.scene.robots or id in stage.scene.npcs:  # a drone may have gone with its owner
                    step = self.each(stage[id])
                    yield from in_secret(step) if mixed and self.is_secret(stage[id]) else step
            if not was_out and (fight := stage.scene.conflict) and fight.queue and stage[fight.current].sheet.out:
                yield from turns.call_next(stage)  # so that no wreck is left as the one who is up

        return perform(scene, rule)

    def is_secret(self, actor: Actor) -> bool:
        """Return whether what is done to this one is kept from the players."""
        return actor.hidden


class Rule(ToSeveral, Intent, key="rule"):
    """Play one of the GM's deeds, such as `damage`, `fall`, `explosion`, `put` or `remove`, on each that it fits."""

    deed: str

    def offered(self, actor: Actor) -> Deed | None:
        """Return the deed as a unit is offered it, if it is."""
        return next((deed for deed in ruling(actor) if deed.key == self.deed and actor.id != self.target), None)

    def what(self, scene: Scene) -> str:
        stage = Stage(scene)
        for deed in filter(None, (self.offered(stage[id]) for id in self.ids)):
            return deed.label
        raise Refusal("That cannot be done to any of these.")

    def each(self, actor: Actor) -> Procedure[None]:
        if deed := self.offered(actor):
            yield from deed.play(deed.settled(self))

    def is_secret(self, actor: Actor) -> bool:
        return actor.hidden or bool((deed := self.offered(actor)) and deed.discreet and actor.sheet.secret)

    def heading(self, scene: Scene) -> str:
        stage = Stage(scene)
        told = tuple(id for id in self.ids if self.offered(stage[id]) and not self.is_secret(stage[id]))
        return self.but(ids=told).title(scene) if told else fiat.RULE


class Tag(ToSeveral, key="tag"):
    """Give each unit a free tag, which everyone can see, for so many of its `turns` or until it is `lifted`."""

    text: Name
    turns: Annotated[int, Field(ge=1, le=limits.TURNS)] | None = None
    lifted: bool = False

    def what(self, scene: Scene) -> str:
        return "Take off a tag" if self.lifted else "Tag"

    def each(self, actor: Actor) -> Procedure[None]:
        return fiat.untag(actor, self.text) if self.lifted else fiat.tag(actor, self.text, self.turns)


class HideAll(ToSeveral, key="hide-all"):
    """Hide or reveal each of these that is the GM's NPC."""

    hidden: bool = True

    def what(self, scene: Scene) -> str:
        return "Hide" if self.hidden else "Reveal"

    def _fits(self, actor: Actor) -> bool:
        npc = actor.sheet.npc
        return npc is not None and npc.owner not in actor.stage.scene.robots and npc.hidden is not self.hidden

    def play(self, scene: Scene) -> Procedure[Scene]:
        if not any(self._fits(Stage(scene)[id]) for id in self.ids):
            raise Refusal("None of these is an NPC that can be hidden." if self.hidden else "None of these is hidden.")
        return super().play(scene)

    def each(self, actor: Actor) -> Procedure[None]:
        if self._fits(actor):
            yield from (cast.hide if self.hidden else cast.reveal)(actor)

    def heading(self, scene: Scene) -> str:
        return "Out of hiding"

    def is_secret(self, actor: Actor) -> bool:
        return False

    def openness(self, scene: Scene) -> Openness:
        return "secret" if self.hidden else "open"
