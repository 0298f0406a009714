"""Artifacts: understanding one, and what a settlement's Technology has to do with them."""

from mechatron.collective.settlement import RULE as SETTLEMENTS
from mechatron.dice import Note, Procedure
from mechatron.dice.procedure import d6
from mechatron.play import gate, rolls
from mechatron.play.deed import Intent
from mechatron.play.stage import GM, Actor, Stage
from mechatron.robot.gear import Belonging
from mechatron.rulebook.outside import SettlementDev

RULE = "Understanding artifacts"


def understand(actor: Actor, thing: Belonging, intent: Intent) -> Procedure[None]:
    """Roll Datamine to understand an artifact. A unit that succeeds tells those on its side that it can talk to."""
    if not (yield from rolls.roll(actor, "Datamine", intent)):
        yield Note.of(RULE, "puzzled", who=actor, item=thing.label)
        return
    for other in [actor, *(ally for ally in actor.allies if actor.sheet.communicates and ally.sheet.communicates)]:
        _learn(other, thing.item.name)
    yield Note.of(RULE, "understands", who=actor, item=thing.entry.name)


def explain(stage: Stage) -> Procedure[None]:
    """Let the robots understand each artifact whose DEV Requirement their settlement has reached."""
    home = stage.scene.settlement
    for robot in (stage[id] for id in stage.scene.robots if home):
        for thing in robot.sheet.belongings.values():
            needs = thing.entry.technology
            if (
                home
                and not thing.item.understood
                and needs is not None
                and home.levels[SettlementDev.TECHNOLOGY] >= needs
            ):
                _learn(robot, thing.item.name)
                yield Note.of(RULE, "explained", who=robot, item=thing.label, name=home.name)


def hand_in(actor: Actor, thing: Belonging) -> Procedure[None]:
    """Give an artifact up to the settlement, whose Technology then rises by the DEV Bonus."""
    home, dev = actor.stage.scene.settlement, SettlementDev.TECHNOLOGY
    assert home
    gate.check_can_trade(actor)
    actor.change_item(thing.slot, place="gone")
    yield Note.of(SETTLEMENTS, "handed-in", who=actor, item=thing.label, name=home.name)
    roll = yield from d6(GM, f"the gain in {dev.label}", actor.rules.settlement.artifact_dice)
    level = home.levels[dev] + sum(roll.faces)
    yield Note.of(SETTLEMENTS, "level-changes", roll, dev=dev.label, before=home.levels[dev], after=level)
    actor.stage.scene = actor.stage.scene.but(home.with_level(dev, level))


def _learn(actor: Actor, name: str) -> None:
    gear = (item.but(understood=True) if item.name == name else item for item in actor.sheet.unit.gear)
    actor.sheet = actor.sheet.but(gear=tuple(gear))
