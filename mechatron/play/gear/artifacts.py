"""Artifacts: understanding one, and what a settlement's Technology has to do with them."""

from mechatron.collective import settlement
from mechatron.dice import Note, Procedure
from mechatron.play import gate, rolls
from mechatron.play.deed import Intent
from mechatron.play.stage import Actor, Stage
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
    if not (home := stage.scene.settlement):
        return
    for robot in (stage[id] for id in stage.scene.robots):
        for thing in robot.sheet.belongings.values():
            needs = thing.entry.technology
            if not thing.item.understood and needs is not None and home.levels[SettlementDev.TECHNOLOGY] >= needs:
                _learn(robot, thing.item.name)
                yield Note.of(RULE, "explained", who=robot, item=thing.label, name=home.name)


def hand_in(actor: Actor, thing: Belonging) -> Procedure[None]:
    """Give an artifact up to the settlement, whose Technology then rises by the DEV Bonus."""
    home = actor.stage.scene.settlement
    assert home
    gate.check_can_trade(actor)
    actor.change_item(thing.slot, place="gone")
    yield Note.of(settlement.RULE, "handed-in", who=actor, item=thing.label, name=home.name)
    home = yield from settlement.raise_dev(home, SettlementDev.TECHNOLOGY, actor.rules.settlement.artifact_dice)
    actor.stage.scene = actor.stage.scene.but(home)


def _learn(actor: Actor, name: str) -> None:
    gear = (item.but(understood=True) if item.name == name else item for item in actor.sheet.unit.gear)
    actor.sheet = actor.sheet.but(gear=tuple(gear))
