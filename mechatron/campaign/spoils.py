"""What the beaten leave behind once a conflict is over: their gear, and the parts of their wrecks."""

from pydantic import NonNegativeInt

from mechatron.campaign.actions import Action
from mechatron.dice import Note, Procedure
from mechatron.play import Scene, fiat, gate
from mechatron.play.conflict.victory import is_standing
from mechatron.play.gear import handling
from mechatron.play.perform import perform
from mechatron.play.stage import Actor, Stage
from mechatron.refusal import Refusal
from mechatron.robot.gear import Belonging, acquired


def beaten(stage: Stage) -> list[Actor]:
    """Return the enemies in the scene that can fight no more, without the hidden."""
    enemies = (actor for actor in stage.cast if not stage.scene.on_players_side(actor.id) and not actor.hidden)
    return [enemy for enemy in enemies if not is_standing(enemy)]


def gear_of(enemy: Actor) -> list[Belonging]:
    """Return what can be taken from a beaten enemy, which is all that is neither mounted nor part of its body."""
    body, things = enemy.sheet.block.weapons if enemy.sheet.block else (), enemy.sheet.belongings.values()
    return [thing for thing in things if (thing.loose or thing.item.place == "dropped") and thing.item.name not in body]


class TakeSpoil(Action, key="take-spoil", titled="A find for {unit}"):
    """Give a robot the item in this `slot` of a beaten `enemy`, as worn and as loaded as it is."""

    id: str
    enemy: str
    slot: NonNegativeInt

    def play(self, scene: Scene) -> Procedure[Scene]:
        def rule(stage: Stage) -> Procedure[None]:
            finder, enemy = stage[self.id], stage[self.enemy]
            gate.check_at_rest(finder)
            things = gear_of(enemy) if enemy in beaten(stage) and self.id in scene.robots else []
            if not (thing := next((thing for thing in things if thing.slot == self.slot), None)):
                raise Refusal(f"That is not there for {finder} to take from {enemy}.")
            new = acquired(thing.entry, scene.robots.values())
            power = new.power if thing.item.power == "own power" else thing.item.power
            handling.receive(finder, thing.item.but(understood=new.understood, power=power))
            enemy.change_item(thing.slot, place="gone")
            yield Note.of(fiat.RULE, "gets", who=finder, item=thing.entry.name, found=True)

        return perform(scene, rule)
