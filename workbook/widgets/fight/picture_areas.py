"""Sorting the units of a fight into the areas in which they are drawn: named places, or else range bands."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import combinations

from mechatron.play import Scene
from mechatron.play.ground import Place, Position
from mechatron.robot import Sheet
from mechatron.robot.party import serial_number
from mechatron.rulebook import Range

Pair = tuple[str, str]


@dataclass
class Area:
    """A place or a range band. Each of its `groups` has a label and units that are drawn together."""

    name: str
    cover: str = ""
    apart: dict[Range, list[str]] = field(default_factory=dict)  # the names of the places that are not at Short
    groups: list[tuple[str, list[Sheet]]] = field(default_factory=list)

    @property
    def ids(self) -> list[str]:
        return [sheet.id for _, sheets in self.groups for sheet in sheets]


def drawn(scene: Scene) -> list[Sheet]:
    """Return the combatants or, before a conflict, the cast. The players' side is first, in an order that stays."""
    ids = set(scene.conflict.ids if scene.conflict else [*scene.present, *scene.npcs])
    return sorted((sheet for sheet in scene.cast if sheet.id in ids), key=lambda s: not scene.on_players_side(s.id))


def short_names(sheets: Sequence[Sheet]) -> dict[str, str]:
    """Return each unit's name by its id, without its serial number unless that is what tells it from another."""
    short = {sheet.id: sheet.name.removesuffix(f" {serial_number(sheet)}") for sheet in sheets}
    shared = Counter(short.values())
    return {sheet.id: short[sheet.id] if shared[short[sheet.id]] == 1 else sheet.name for sheet in sheets}


def close_pairs(scene: Scene) -> list[Pair]:
    """Return the pairs of combatants that are at Arm's Length."""
    if not (conflict := scene.conflict):
        return []
    pairs: Iterable[Pair] = ((one, other) for one, row in conflict.ranges.items() for other in row)
    if conflict.starting_range is Range.ARMS_LENGTH and not scene.ground.places:
        pairs = combinations(conflict.ids, 2)
    return [pair for pair in pairs if scene.range_between(*pair) is Range.ARMS_LENGTH]


def places(scene: Scene, close: Sequence[Pair]) -> list[Area]:
    """Return an area for each place, in which those who are some way off from it come last."""
    at = defaultdict[tuple[str, Range], list[Sheet]](list)
    for sheet in drawn(scene) if scene.ground.places else ():
        position = scene.position(sheet.id)
        at[position.place, position.off].append(sheet)

    def area(place: Place) -> Area:
        apart = defaultdict[Range, list[str]](list)
        for other in scene.ground.places:
            distance = scene.ground.range_between(Position(place=place.name), Position(place=other.name))
            if other is not place and distance is not Range.SHORT:
                apart[distance].append(other.name)
        groups = _grouped(at.pop((place.name, Range.NEAR), []), close)
        groups += [(f"{off} range away", at[place.name, off]) for off in Range if (place.name, off) in at]
        return Area(place.name, place.cover, dict(apart), groups)

    return [area(place) for place in scene.ground.places]


def bands(scene: Scene, origin: str, close: Sequence[Pair]) -> list[Area]:
    """Return an area for each range from one combatant, which is itself first in the nearest."""
    at = defaultdict[Range, list[Sheet]](list)
    for sheet in sorted(drawn(scene), key=lambda sheet: sheet.id != origin):
        at[scene.range_between(origin, sheet.id)].append(sheet)
    return [Area(str(band), groups=_grouped(at[band], () if band is Range.ARMS_LENGTH else close)) for band in Range]


def _grouped(sheets: Sequence[Sheet], close: Sequence[Pair]) -> list[tuple[str, list[Sheet]]]:
    """Put together the units that are joined by Arm's Length, and leave each of the rest alone."""
    together = {sheet.id: {sheet.id} for sheet in sheets}
    for one, other in close:
        if one in together and other in together and other not in together[one]:
            both = together[one] | together[other]
            together.update(dict.fromkeys(both, both))
    groups = defaultdict[str, list[Sheet]](list)
    for sheet in sheets:
        groups[min(together[sheet.id])].append(sheet)
    return [(str(Range.ARMS_LENGTH) if len(group) > 1 else "", group) for group in groups.values()]
