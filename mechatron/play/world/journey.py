"""The robots in the Zone: the hours on the road, the threats that they meet, and the artifacts that they find."""

from collections.abc import Mapping, Sequence

from mechatron.collective.zone import THREAT_ROLL, TRAVEL, Zone
from mechatron.dice import Note, Procedure
from mechatron.play import cast, fiat, uses
from mechatron.play.conflict import openings
from mechatron.play.stage import Actor, Stage
from mechatron.play.world import clock
from mechatron.refusal import Refusal
from mechatron.rulebook.uses import Deliberate


def enter(stage: Stage, square: str, *, afresh: bool = False) -> Procedure[None]:
    """A journey from the Collective can begin in any sector, and so can one that the GM starts `afresh`."""
    zone, outside = _zone(stage), stage.scene.setting.outside
    after = (zone if outside and not afresh else zone.but(route=())).entered(square)
    if not outside:
        yield from clock.travel(stage, outside=True)
    yield Note.of(TRAVEL, "enters-sector", sector=square, explored=zone.sector(square).explored)
    stage.scene = stage.scene.but(after)
    yield from pass_hours(stage, zone.hours_to_cross(square, stage.rules))


def pass_hours(stage: Stage, hours: int) -> Procedure[None]:
    """Each full day on the journey's clock takes its energy, and gives its sunlight."""
    if not stage.scene.setting.outside:
        raise Refusal("The robots are not in the Zone.")
    while hours:
        zone = _zone(stage)
        stretch = min(hours, until_tomorrow(zone))
        yield from clock.pass_hour(stage, stretch)
        if stretch == until_tomorrow(zone):
            yield from clock.pass_day(stage, hours=0)
        stage.scene, hours = stage.scene.but(zone.but(hours=zone.hours + stretch)), hours - stretch


def until_tomorrow(zone: Zone) -> int:
    return clock.HOURS_IN_A_DAY - zone.hours % clock.HOURS_IN_A_DAY


def meet(stage: Stage, square: str, name: str, victims: Sequence[str] = (), *, fight: bool = True) -> Procedure[None]:
    """Creatures come on. A phenomenon befalls its `victims`, or else all the robots."""
    zone = _zone(stage)
    sector = zone.sector(square)
    if name not in sector.threats or not (threat := stage.rules.zone.threats.get(name)):
        raise Refusal(f"Sector {square} has no threat called {name}.")
    stage.scene = stage.scene.but(zone.with_sector(square, sector.without(name, met=True)))
    if not threat.phenomenon:
        yield from bring_on(stage, threat.against(len(stage.scene.robots)), fight=fight)
        return
    caught = [stage[id] for id in dict.fromkeys(victims)] or party(stage)
    yield Note.of(THREAT_ROLL, "comes-upon", phenomenon=name, sector=square)
    for use in stage.rules.phenomena[threat.phenomenon].uses:
        for victim in caught:
            if isinstance(use, Deliberate) and uses.fits(victim, use, victim) and not victim.sheet.deactivated:
                yield from uses.befall(victim, threat.phenomenon, use)


def bring_on(stage: Stage, npcs: Mapping[str, int], *, fight: bool) -> Procedure[None]:
    """With `fight`, they and the players' side roll initiative. If a conflict is under way, they join it."""
    earlier, starting = set(stage.scene.npcs), fight and not stage.scene.conflict
    friends = [
        sheet.id for sheet in stage.scene.cast if stage.scene.on_players_side(sheet.id) and not sheet.deactivated
    ]
    if starting and not friends:
        raise Refusal("There is no robot to fight them.")
    stage.scene.check_room_in_conflict(sum(npcs.values()) + (len(friends) if starting else 0))
    for stat_block, number in npcs.items():
        yield from cast.add(stage, stat_block, number)
    if starting:
        yield from openings.start(stage, [*friends, *(id for id in stage.scene.npcs if id not in earlier)])


def find(actor: Actor, square: str, artifact: str) -> Procedure[None]:
    zone = _zone(actor.stage)
    if artifact not in zone.sector(square).artifacts or artifact not in actor.rules.gear:
        raise Refusal(f"Sector {square} has no artifact called {artifact}.")
    actor.stage.scene = actor.stage.scene.but(zone.with_sector(square, zone.sector(square).without(artifact, met=True)))
    yield from fiat.give(actor, actor.rules.gear[artifact], found=square)


def party(stage: Stage) -> list[Actor]:
    """The players' robots that are still running."""
    return [stage[sheet.id] for sheet in stage.scene.sheets if not sheet.deactivated]


def _zone(stage: Stage) -> Zone:
    return stage.scene.zone or Zone()
