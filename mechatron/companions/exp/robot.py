"""A robot's attributes, the systems that it has rolled, and the rolls that gave them."""

from typing import Annotated, Self, TypeAlias

from pydantic import model_validator

from mechatron import limits
from mechatron.companions.exp.rules import ATTRIBUTES, RULES, Kind, SystemRules
from mechatron.companions.typed import Count, Name, among, at_most, between
from mechatron.refusal import Refusal
from mechatron.rulebook.values import Value

Attribute: TypeAlias = Annotated[str, among(ATTRIBUTES, "attribute")]
TableName: TypeAlias = Annotated[str, among(RULES.tables, "attack table")]
Prime: TypeAlias = Annotated[int, between(1, max(RULES.dice.prime.chances))]
Score: TypeAlias = Annotated[int, between(0, limits.MODIFIER)]
Level: TypeAlias = Annotated[int, between(0, limits.DICE)]


class System(Value):
    """One offensive system."""

    name: Annotated[str, among(RULES.systems, "offensive system")]
    kind: Name = ""  # such as its weapon, or Pyro
    power: Annotated[str, among(RULES.powers, "power")] | None = None
    level: Level = 1
    rounds: Count | None = None
    fired: Count = 0

    @model_validator(mode="after")
    def _kind_is_in_its_table(self) -> Self:
        if self.rules.table and self.kind not in RULES.kinds[self.rules.table].names:
            raise Refusal(f"“{self.kind}” is not a kind of {self.name.lower()}.")
        return self

    @property
    def rules(self) -> SystemRules:
        return RULES.systems[self.name]

    @property
    def row(self) -> Kind | None:
        return RULES.kinds[self.rules.table][self.kind] if self.rules.table else None

    @property
    def left(self) -> int | None:
        return None if self.rounds is None else max(0, self.rounds - self.fired)

    def __str__(self) -> str:
        about = " ".join(filter(None, [self.power, self.kind])).lower()
        name = f"{self.name}, level {self.level}" if self.rules.stacks else self.name
        return f"{name}: {about}" if about else name


class Branch(Value):
    """One roll on an attack table. In a robot's `tree`, the rolls that follow from it come next, one deeper."""

    depth: Count
    table: TableName
    face: Annotated[int, between(1, max(RULES.dice.table.chances))]
    outcome: Name = ""

    @property
    def result(self) -> str:
        return RULES.tables[self.table].at(self.face).name

    def __str__(self) -> str:
        return f"{'  ' * self.depth}{self.table} {self.face:02}: {self.result}" + (
            f" ({self.outcome})" if self.outcome else ""
        )


class Robot(Value):
    """An EXP robot: its attributes, and the systems that it has rolled."""

    name: Name = "Robot"
    level: Annotated[int, between(1, limits.MODIFIER)] = 1
    primes: dict[Attribute, Prime]
    scores: dict[Attribute, Score]
    systems: Annotated[tuple[System, ...], at_most(limits.ITEMS, "systems")] = ()
    tree: Annotated[tuple[Branch, ...], at_most(limits.ITEMS, "rolls for one robot")] = ()

    @classmethod
    def example(cls) -> Self:
        return cls.model_validate(RULES.example)

    @model_validator(mode="after")
    def _has_every_attribute(self) -> Self:
        if not len(self.primes) == len(self.scores) == len(ATTRIBUTES):
            raise Refusal(f"A robot needs a prime and a score for each of {', '.join(ATTRIBUTES)}.")
        return self

    @property
    def control_factor(self) -> int:
        return self.scores["INT"] + self.primes["INT"] * self.level

    def place_of(self, name: str) -> int | None:
        return next((place for place, system in enumerate(self.systems) if system.name == name), None)

    def __str__(self) -> str:
        scores = ", ".join(f"{name} {self.scores[name]} (prime {self.primes[name]})" for name in ATTRIBUTES)
        return f"{self.name}, level {self.level}: {scores}"
