"""A scene while one action is played on it.

An action can touch many units many times over. Its rules pass `Actor`s, which always read the latest scene, so that no
rule can write back a stale sheet. The scene that the action began with is never changed.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress

from mechatron.dice import Option, Procedure, Who, play
from mechatron.dice.notes import UNSEEN
from mechatron.dice.procedure import Asked, pick
from mechatron.play.scene import Combatant, Conflict, Scene
from mechatron.refusal import Refusal
from mechatron.robot import Condition, Sheet
from mechatron.robot.unit import Status
from mechatron.rulebook import Event, Range, Rulebook

GM = "The GM"


class Foiled(Exception):
    """Ends an action early. What it has cost so far stays spent."""


class Stage:
    """The holder of the latest scene while an action is played. `stage[id]` gives a unit's `Actor`."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.called = scene.conflict.current if scene.conflict else None  # whose turn has been announced
        self.crossed: list[tuple[Actor, str, int]] = []  # who set off which module by mistake, and how many times over
        self.unmoved: set[str] = set()  # who has declined to Protect an enemy, and is not asked about another
        self._actors: dict[str, Actor] = {}

    def __getitem__(self, id: str) -> "Actor":
        if id not in self.scene._sheets:
            self.scene.sheet(id)  # refuses one that is not there
        return self._actors.get(id) or self._actors.setdefault(id, Actor(self, id))

    def close(self) -> Scene:
        """Return the last scene, and let go of the actors, so that no cycle is left for the garbage collector."""
        self._actors.clear()
        return self.scene

    @property
    def rules(self) -> Rulebook:
        return self.scene.rules

    @property
    def fight(self) -> Conflict:
        return self.scene.conflict or self.scene.fight  # which refuses

    @fight.setter
    def fight(self, conflict: Conflict) -> None:
        self.scene = self.scene.but(conflict)

    @property
    def cast(self) -> list["Actor"]:
        return [self[sheet.id] for sheet in self.scene.cast]

    @property
    def party(self) -> list["Actor"]:
        """The players' robots that are at this game session and still running."""
        return [self[id] for id in self.scene.present if not self[id].sheet.deactivated]

    @property
    def combatants(self) -> list["Actor"]:
        """All who are in the conflict, the hidden among them."""
        return [self[id] for id in self.scene.combatants]

    @property
    def in_order(self) -> list["Actor"]:
        """The combatants that the turn goes round, which are those that are not hidden."""
        return [self[combatant.id] for combatant in self.fight.order]


class Actor:
    """A unit on a stage. It reads its sheet from the latest scene, and writes its changes back there."""

    def __init__(self, stage: Stage, id: str) -> None:
        self.stage, self.id = stage, id

    def __str__(self) -> str:
        return self.name

    @property
    def sheet(self) -> Sheet:
        try:  # nothing is read as often
            return self.stage.scene._sheets[self.id]
        except KeyError:
            return self.stage.scene.sheet(self.id)

    @sheet.setter
    def sheet(self, sheet: Sheet) -> None:
        self.stage.scene = self.stage.scene.but(sheet)

    @property
    def name(self) -> str:
        return self.sheet.name

    @property
    def who(self) -> Who:
        return self.sheet.who

    @property
    def hidden(self) -> bool:
        return self.sheet.hidden

    @property
    def rules(self) -> Rulebook:
        return self.stage.scene.rules

    def charge(self, energy: int) -> None:
        self.sheet = self.sheet.charged(energy)

    def change_item(self, slot: int, **changes: object) -> None:
        self.sheet = self.sheet.with_item(slot, **changes)

    def rehearse(self, rule: Callable[["Actor"], Procedure[object]]) -> None:
        """Refuse if this rule would refuse the unit, and change nothing."""
        with suppress(Foiled):
            play(rule(Stage(self.stage.scene)[self.id]))

    # Conditions

    def impose(self, condition: Condition) -> None:
        """Put the unit in a condition, in place of any of that name that is about the same thing."""

        def about(c: Condition) -> object:
            return c.name, c.other, c.detail, c.attribute, c.tool

        kept = (old for old in self.sheet.unit.conditions if about(old) != about(condition))
        self.sheet = self.sheet.but(conditions=(*kept, condition))

    def lift(self, *conditions: Condition) -> None:
        if conditions:
            self.sheet = self.sheet.but(conditions=tuple(c for c in self.sheet.unit.conditions if c not in conditions))

    def after(self, *events: Event) -> None:
        """Lift the conditions that these events end."""
        for condition in self.sheet.unit.conditions:
            if (rule := self.rules.conditions.get(condition.name)) and not set(events).isdisjoint(rule.ends):
                self.lift(condition)

    # Its place in the conflict

    @property
    def combatant(self) -> Combatant | None:
        return self.stage.scene.combatants.get(self.id)

    def mark(self, **changes: object) -> None:
        """Change fields of the unit's `Combatant`, if it is in a conflict."""
        if self.combatant:
            self.stage.fight = self.stage.fight.with_combatant(self.id, **changes)

    def gain_initiative(self, gain: int) -> None:
        if combatant := self.combatant:
            self.mark(next_initiative=combatant.next_initiative + gain)

    # The others

    @property
    def controller(self) -> "Actor | None":
        """Whoever dictates its next action, if anyone does."""
        controlled = self.sheet.condition(Status.CONTROLLED)
        return self.stage[controlled.other] if controlled and controlled.other else None

    def sees(self, other: "Actor") -> bool:
        """Return whether the unit knows that the other is there. Only the hidden know of the hidden."""
        return not other.sheet.hidden or self.sheet.hidden

    def name_for(self, other: "Actor") -> str:
        """Return what to call the other in a question that is put to this unit."""
        return other.name if self.sees(other) else UNSEEN.lower()

    @property
    def around(self) -> list["Actor"]:
        """The other units that are there, seen or not: those in its conflict or, if it is in none, those in none."""
        fighting = self.stage.combatants
        others = fighting if self.combatant else (actor for actor in self.stage.cast if actor not in fighting)
        return [other for other in others if other is not self and not other.sheet.deactivated]

    @property
    def company(self) -> list["Actor"]:
        """The others that it can deal with. The hidden are not among them, and so change nothing that it does."""
        return list(filter(self.sees, self.around))

    @property
    def unseen(self) -> list["Actor"]:
        """The others that are there without its knowing."""
        return [other for other in self.around if not self.sees(other)]

    def allied(self, other: "Actor") -> bool:
        return self.stage.scene.allied(self.id, other.id)

    @property
    def allies(self) -> list["Actor"]:
        return [other for other in self.company if self.allied(other)]

    @property
    def enemies(self) -> list["Actor"]:
        return [other for other in self.company if not self.allied(other)]

    @property
    def others(self) -> list["Actor"]:
        """The units in its `company`, with the enemies first."""
        return [*self.enemies, *self.allies]

    def range_to(self, other: "Actor") -> Range | None:
        """Return the range to another unit, or None outside a conflict, where the GM judges ranges."""
        scene = self.stage.scene
        both = self.id in scene.combatants and other.id in scene.combatants
        return scene.range_between(self.id, other.id) if both else None

    def reaches(self, other: "Actor", reach: Range) -> bool:
        """Return whether another unit is within `reach`, which it always is where ranges are not tracked."""
        return reach.reaches(self.range_to(other) or reach)

    def check_reaches(self, other: "Actor", reach: Range, what: str) -> None:
        if not self.reaches(other, reach):
            raise Refusal(f"{what} reaches {reach}, and {other} is at {self.range_to(other)}.")


def pick_some(
    who: Asked,
    rule: str,
    question: str,
    candidates: Sequence[Actor],
    most: int | None = None,
    hint: Callable[[Actor], str] = lambda actor: "",
) -> Procedure[list[Actor]]:
    """Ask for candidates one by one, until the answer is nobody or `most` are picked, and return them."""
    picked: list[Actor] = []
    while most is None or len(picked) < most:
        options: dict[Option, Actor | None] = {Option("nobody", "Nobody else" if picked else "Nobody"): None}
        options |= {Option(actor.id, actor.name, hint(actor)): actor for actor in candidates if actor not in picked}
        if not (actor := (yield from pick(who, rule, question, options))):
            break
        picked.append(actor)
    return picked


def within(centre: Actor, reach: Range, rule: str, candidates: Sequence[Actor]) -> Procedure[list[Actor]]:
    """Return the candidates within `reach` of a unit. Outside a conflict the GM picks them, of those that it sees."""
    if centre.combatant:
        return [other for other in candidates if centre.reaches(other, reach)]
    seen = list(filter(centre.sees, candidates))
    return (yield from pick_some(GM, rule, f"Who is within {reach} range of {centre}?", seen))
