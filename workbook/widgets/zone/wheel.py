"""The shape of the districts' map: a hub in a ring of wedges, in a square of 100 by 100."""

from cmath import pi, rect
from dataclasses import dataclass

from mechatron.rulebook.battle import SEA, BattleRules

_MIDDLE = 49 + 49j
_HUB, _RING, _RIM, _WATER = 15, 38.5, 48.5, 59.5  # radii
_CORNER = pi / 4  # the harbor faces one, where there is room for the water


@dataclass(frozen=True)
class Spot:
    x: float
    y: float
    outline: str  # an SVG path


@dataclass(frozen=True)
class Road:
    ends: tuple[str, str]
    path: str


def spots(rules: BattleRules) -> dict[str, Spot]:
    hub, *ring = rules.districts
    left, right, half = _at(_MIDDLE - _HUB), _at(_MIDDLE + _HUB), pi / len(ring)
    found = {hub: _spot(_MIDDLE, f"M{left}A{_HUB} {_HUB} 0 0 1 {right}A{_HUB} {_HUB} 0 0 1 {left}z")}
    for index, district in enumerate(ring):
        angle = _CORNER + 2 * half * (index - ring.index(rules.harbor))
        a, b, c, d = (
            _at(_MIDDLE + rect(r, angle + by * half)) for r, by in ((_HUB, -1), (_RIM, -1), (_RIM, 1), (_HUB, 1))
        )
        outline = f"M{a}L{b}A{_RIM} {_RIM} 0 0 1 {c}L{d}A{_HUB} {_HUB} 0 0 0 {a}z"
        found[district] = _spot(_MIDDLE + rect(_RING, angle), outline)
    return found | {SEA: _spot(_MIDDLE + rect(_WATER, _CORNER), "M100 42Q100 100 42 100H100z")}


def roads(rules: BattleRules) -> list[Road]:
    """One for each border. Between districts that are drawn apart, it bends clear of those in between."""
    (hub, *ring), at = rules.districts, {place: complex(spot.x, spot.y) for place, spot in spots(rules).items()}
    found = [Road((SEA, rules.harbor), f"M{_at(at[SEA])}L{_at(at[rules.harbor])}")]
    for one, district in rules.districts.items():
        for other in district.borders:
            bend = (at[one] + at[other]) / 2
            if one != hub and (ring.index(other) - ring.index(one)) % len(ring) not in (1, len(ring) - 1):
                outwards = bend - _MIDDLE if abs(bend - _MIDDLE) > 1 else (at[one] - _MIDDLE) * 1j
                bend = 2 * (_MIDDLE + outwards / abs(outwards) * (_HUB + _RING) / 2.2) - bend
            found.append(Road((one, other), f"M{_at(at[one])}Q{_at(bend)} {_at(at[other])}"))
    return found


def _spot(point: complex, outline: str) -> Spot:
    return Spot(round(point.real, 2), round(point.imag, 2), outline)


def _at(point: complex) -> str:
    return f"{point.real:.2f} {point.imag:.2f}"
