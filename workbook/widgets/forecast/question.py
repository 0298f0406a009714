"""What the GM has asked: the sides and how they meet. It is kept in the campaign, so that a reload finds it."""

from dataclasses import replace
from typing import Literal, Self

from mechatron import limits
from mechatron.campaign.demo import DEMO_ENEMIES, demo_robots
from mechatron.forecast import Encounter, Member, Side, Terms
from mechatron.forecast.encounter import ENEMY, backdrop, party
from mechatron.play import Scene
from mechatron.rulebook import Range
from mechatron.rulebook.values import Value

Which = Literal[0, 1]


class Question(Value):
    sides: tuple[Side, Side]
    live: bool = False  # the fight under way, for which the sides give only their tactics
    distance: Range = Range.SHORT
    surprise: Which | None = None
    terms: Terms = Terms()
    real_pool: bool = True

    @classmethod
    def first(cls, scene: Scene) -> Self:
        """Return what the GM most likely came to ask."""
        return cls(sides=(Side(), Side())).between(*lined_up(scene)).but(live=is_two_sided(scene))

    def between(self, *sides: Side) -> Self:
        """Return the question with other combatants, who keep each side's tactics and cover."""
        kept = (new.but(tactics=old.tactics, cover=old.cover) for old, new in zip(self.sides, sides, strict=True))
        return self.but(sides=tuple(kept), live=False)

    def about(self, encounter: Encounter | None, scene: Scene) -> Self:
        """Return the question that asks about this encounter. For None, both sides are empty."""
        if encounter is None:
            return self.between(Side(), Side())
        real_pool = encounter.terms.pool is not None or (self.real_pool and not has_pool(scene))
        terms = {"terms": encounter.terms.but(pool=None), "real_pool": real_pool}
        if encounter.scene.conflict:
            pairs = zip(self.sides, encounter.sides, strict=True)
            return self.but(sides=tuple(old.but(tactics=new.tactics) for old, new in pairs), live=True, **terms)
        meeting = {"distance": encounter.distance, "surprise": encounter.surprise}
        return self.but(sides=encounter.sides, live=False, **meeting, **terms)

    def with_side(self, index: Which, side: Side) -> Self:
        limits.within(side.size + self.sides[1 - index].size, limits.COMBATANTS, "combatants in a conflict")
        return self.but(sides=(self.sides[0], side) if index else (side, self.sides[1]))

    def in_scene(self, scene: Scene) -> Self:
        """Return the question with the campaign's units as they now stand, less any that have left it."""
        here = {sheet.id: sheet.unit for sheet in scene.cast}
        sides = []
        for side in self.sides:
            members = (m.but(who=here[m.id]) if m.id else m for m in side.members if not m.id or m.id in here)
            sides.append(side.but(members=tuple(members)))
        return self.but(sides=tuple(sides), live=self.live and is_two_sided(scene))

    def encounter(self, scene: Scene) -> Encounter:
        terms = self.terms.but(pool=scene.pool if self.real_pool and has_pool(scene) else None)
        if not self.live:
            return Encounter(self.sides, self.distance, self.surprise, terms, backdrop(scene))
        found = replace(Encounter.under_way(scene), terms=terms)
        for index, side in enumerate(self.sides):
            if side.tactics != Side().tactics:  # or else they are the table's
                found = found.with_side(index, found.sides[index].but(tactics=side.tactics))
        return found


def has_pool(scene: Scene) -> bool:
    """A campaign with no robots has not said what the GM's pool is."""
    return bool(scene.robots) or scene.setting.pool is not None


def is_two_sided(scene: Scene) -> bool:
    return bool(scene.conflict) and len(set(map(scene.on_players_side, scene.fight.ids))) > 1


def lined_up(scene: Scene) -> tuple[Side, Side]:
    """Return the party against the scene's enemies. The demo stands in for whoever is missing."""
    ours = party(scene)
    if not ours.members:
        ours = Side(members=tuple(Member(who=robot) for robot in demo_robots().values()), name="the demo party")
    present = tuple(Member.of(s) for s in scene.cast if not scene.on_players_side(s.id) and not s.out)
    demo = tuple(Member(who=block, count=count) for block, count in DEMO_ENEMIES.items())
    return ours, Side(members=present[: max(1, limits.COMBATANTS - ours.size)] or demo, name=ENEMY)
