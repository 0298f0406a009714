"""Drawing, putting away, dropping and handing over gear."""

from mechatron.dice import Note, Procedure
from mechatron.play import gate
from mechatron.play.gear import pincers
from mechatron.play.stage import Actor
from mechatron.robot import Item
from mechatron.robot.gear import Belonging

RULE = "Pincers"


def draw(actor: Actor, thing: Belonging) -> Procedure[None]:
    """Spend a maneuver to take an item in hand, from a unit's gear or from the ground."""
    gate.check_hands_free(actor)
    return pincers.take_in_hand(actor, thing, f"{'Getting out' if thing.at_hand else 'Picking up'} the {thing.label}")


def drop(actor: Actor, thing: Belonging) -> Procedure[None]:
    """Have a unit drop an item on the ground, which takes no time."""
    actor.sheet.check_active()
    actor.change_item(thing.slot, place="dropped")
    yield Note.of(RULE, "drops", who=actor, item=thing.label)


def hand_over(actor: Actor, other: Actor, thing: Belonging) -> Procedure[None]:
    """Spend a maneuver to give an item to another unit. A weapon on the giver's own power goes back on an E-pack."""
    actor.check_reaches(other, actor.rules.conflict.hand_over_range, "Handing something over")
    gate.check_hands_free(actor)
    gate.spend_maneuvers(actor, "Handing something over")
    receive(other, thing.item.but(power="E-pack") if thing.item.power == "own power" else thing.item)
    actor.change_item(thing.slot, place="gone")
    yield Note.of(RULE, "gives", who=actor, other=other, item=thing.label)


def receive(actor: Actor, item: Item) -> None:
    """Add an item to what a unit carries."""
    actor.sheet = actor.sheet.with_new_item(item.but(place="carried"))
