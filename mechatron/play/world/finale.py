"""What the robots face once the battle is over: the mutants' last stand, and the fall of the dome."""

from mechatron.collective.battle import Battle
from mechatron.collective.combat import RULE
from mechatron.dice import Note, Procedure
from mechatron.play import rolls
from mechatron.play.damage.harm import Harm, inflict, roll_damage
from mechatron.play.stage import Stage
from mechatron.play.world import clock, journey
from mechatron.refusal import Refusal
from mechatron.rulebook.names import find


def confront(stage: Stage, battle: Battle, leader: str) -> Procedure[None]:
    """Bring on a leader of the mutants with their pack, for a fight.

    This is allowed only while the Gigalodon strikes.
    """
    leaders = stage.rules.battle.leaders
    leader = find(leader, leaders, "leader of the mutants")
    if battle.ending != "gigalodon" or battle.flooded:
        raise Refusal(f"The robots can go after {leader} only while the Gigalodon strikes.")
    if any(npc.stat_block == leader for npc in stage.scene.npcs.values()):
        raise Refusal(f"{leader} is already in the scene.")
    return journey.bring_on(stage, [leader], leaders[leader], fight=True)


def final_protocol(stage: Stage, battle: Battle) -> Procedure[None]:
    """Bring down the dome, whoever won. The robots that find no shelter are struck, and all come up in the Zone."""
    if not battle.ending or battle.flooded:
        raise Refusal("The dome has already fallen." if battle.flooded else "The battle is not over yet.")
    stage.scene.check_peace()
    figures = stage.rules.battle
    yield Note.of(RULE, "dome-falls")
    for robot in [stage[sheet.id] for sheet in stage.scene.sheets if not sheet.deactivated]:
        if not robot.sheet.out and (yield from rolls.resist(robot, ["Move"])):
            yield Note.of(RULE, "finds-shelter", who=robot)
        else:
            points = yield from roll_damage(robot, RULE, figures.collapse_dice, figures.collapse_damage)
            yield from inflict(robot, Harm(points))
    stage.scene = stage.scene.but(battle.but(flooded=True))
    if stage.scene.zone:  # they may come ashore anywhere
        stage.scene = stage.scene.but(stage.scene.zone.but(route=()))
    yield from clock.travel(stage, outside=True)
    stage.scene = stage.scene.but(stage.scene.setting.but(pool=stage.scene.zone_pool))
