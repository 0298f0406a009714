"""Sight lines and routes on a map of square zones, some of them walled."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from math import dist, inf
from typing import TypeAlias

from mechatron.companions.inquisitor.rules import RULES

Point: TypeAlias = tuple[float, float]  # in yards
Zone: TypeAlias = tuple[int, int]  # column and row
SIZE = RULES.field.zone
ZONES = [(column, row) for row, column in product(range(RULES.field.rows), range(RULES.field.columns))]


def centre(zone: Zone) -> Point:
    """Return the point in the middle of a zone."""
    return (zone[0] + 0.5) * SIZE, (zone[1] + 0.5) * SIZE


def zone_of(point: Point) -> Zone:
    """Return the zone that a point is in."""
    return int(point[0] // SIZE), int(point[1] // SIZE)


def clear(a: Point, b: Point, walls: Sequence[Zone]) -> bool:
    """Return whether the straight line between two points touches no wall."""
    return not any(_crosses(a, b, wall) for wall in walls)


def route(start: Point, goal: Point, walls: Sequence[Zone]) -> list[Point]:
    """Return the points of the shortest way to the goal by the middles of open zones, or only `start` if none."""
    waiting: dict[Point, tuple[float, list[Point]]] = {centre(zone): (inf, []) for zone in ZONES if zone not in walls}
    waiting |= {goal: (inf, []), start: (0.0, [])}
    while True:
        here = min(waiting, key=lambda point: waiting[point][0])
        far, way = waiting.pop(here)
        if far == inf or here == goal:
            return [start] if far == inf else [*way, here]
        for there, (best, _) in waiting.items():
            if far + dist(here, there) < best - 1e-9 and clear(here, there, walls):
                waiting[there] = far + dist(here, there), [*way, here]


def along(way: Sequence[Point], yards: float, short_by: float = 0) -> Iterator[Point]:
    """Yield the corners that a move of so many yards passes, then its end, at least `short_by` from the goal."""
    yards = min(yards, sum(dist(a, b) for a, b in pairwise(way)) - short_by)
    for a, b in pairwise(way):
        if yards <= 1e-9:
            return
        share = min(1.0, yards / dist(a, b))
        yield a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share
        yards -= dist(a, b)


def inside(point: Point, corners: Sequence[Point]) -> bool:
    """Return whether a point is in a polygon or on its edge. Two corners enclose a corridor."""
    edges = list(pairwise([*corners, corners[0]]))
    margin = RULES.field.corridor if len(corners) == RULES.field.fewest_waypoints else 0
    if any(_from_line(point, a, b) <= margin + 1e-9 for a, b in edges):
        return True
    x, y = point
    return (
        sum((ay > y) != (by > y) and x < ax + (y - ay) * (bx - ax) / (by - ay) for (ax, ay), (bx, by) in edges) % 2 == 1
    )


def _from_line(point: Point, a: Point, b: Point) -> float:
    across, down = b[0] - a[0], b[1] - a[1]
    share = ((point[0] - a[0]) * across + (point[1] - a[1]) * down) / (dist(a, b) ** 2 or 1)
    share = min(1.0, max(0.0, share))
    return dist(point, (a[0] + across * share, a[1] + down * share))


def _crosses(a: Point, b: Point, wall: Zone) -> bool:
    """Return whether a line meets a wall. A corner counts, so that nothing slips between two walls that meet."""
    enters, leaves = 0.0, 1.0
    for start, end, place in zip(a, b, wall, strict=True):
        low, high = place * SIZE, (place + 1) * SIZE
        if start != end:
            near, far = sorted([(low - start) / (end - start), (high - start) / (end - start)])
            enters, leaves = max(enters, near), min(leaves, far)
        elif not low <= start <= high:
            return False
    return enters <= leaves
