"""Something that a unit can be told to do, described so that any page can offer it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from pydantic import Field

from mechatron import limits
from mechatron.dice import Option, Procedure
from mechatron.play.rolls import Effort
from mechatron.play.stage import Actor
from mechatron.refusal import Refusal
from mechatron.rulebook import Range
from mechatron.rulebook.names import find

Group = Literal["Attack", "Roll", "Modules", "Move", "Gear", "Hazards", "GM"]
GMS_GROUPS = ("Hazards", "GM")


class Intent(Effort):
    """The particulars of a deed. Whatever it does not ask for is ignored."""

    target: str | None = None  # an id
    subject: str | None = None  # the key of a weapon, a repair, a kind of cover...
    distance: Range | None = None
    amount: Annotated[int, Field(ge=0, le=limits.DICE)] | None = None
    switches: tuple[str, ...] = ()


@dataclass(frozen=True)
class Particulars:
    """An intent, checked and filled in."""

    actor: Actor
    target: Actor  # the actor itself, for a deed that takes none
    subject: Any
    distance: Range
    amount: int
    intent: Intent


@dataclass(frozen=True)
class Deed:
    """What it is called, what has to be settled for it, and the rule that plays it."""

    key: str
    group: Group
    label: str
    hint: str
    play: Callable[[Particulars], Procedure[None]]
    program: str | Callable[[Particulars], str] | None = None  # what is rolled, if anything
    targets: Sequence[Actor] | None = None
    subjects: Callable[[Actor], Mapping[Option, Any]] | None = None  # given the target
    subject_label: str = "What"
    distances: Sequence[Range] = ()
    usual_distance: Callable[[Any], Range] = lambda subject: Range.NEAR  # where ranges are not tracked
    suits: Callable[[Any, Range], bool] = lambda subject, distance: True
    amount: tuple[str, int] | None = None  # its label, and the usual
    switches: Callable[[Particulars], Mapping[str, str]] = lambda particulars: {}
    situations: Mapping[str, str] = field(default_factory=dict)  # that the GM judges, each with a hint
    provokes: bool = True  # an enemy on overwatch may shoot first
    discreet: bool = False  # it concerns only the unit's sheet, so it is as secret as that is

    @property
    def for_the_gm(self) -> bool:
        return self.group in GMS_GROUPS

    @property
    def asks(self) -> bool:
        """Whether there is anything to settle before it is done."""
        return bool(self.program or self.subjects or self.amount or self.distances) or self.targets is not None

    def subjects_for(self, actor: Actor, target: Actor, intent: Intent) -> dict[str, Any]:
        """By key. Those that suit the range come first, so that the usual one is not refused for it."""
        listed = ((option.key, subject) for option, subject in (self.subjects(target) if self.subjects else {}).items())
        given = _distance(actor, target, intent)
        return dict(sorted(listed, key=lambda pair: not self.suits(pair[1], given or self.usual_distance(pair[1]))))

    def particulars(self, actor: Actor, intent: Intent) -> Particulars:
        """What is not given is taken to be the first of its kind."""
        target, subject = actor, None
        if self.targets is not None:
            if not self.targets:
                raise Refusal(f"{self.label} has no target here.")
            target = actor.stage[intent.target] if intent.target else self.targets[0]
            if target not in self.targets:
                raise Refusal(f"{self.label}: {target} is not a possible target.")
        if self.subjects:
            if not (subjects := self.subjects_for(actor, target, intent)):
                raise Refusal(f"{self.label} has nothing to work on.")
            named = intent.subject or next(iter(subjects))
            subject = subjects[named if named in subjects else find(named, subjects, self.subject_label.lower())]
        distance = _distance(actor, target, intent) or self.usual_distance(subject)
        amount = self.amount[1] if self.amount and intent.amount is None else intent.amount or 0
        return Particulars(actor, target, subject, distance, amount, intent)


def _distance(actor: Actor, target: Actor, intent: Intent) -> Range | None:
    return intent.distance or (actor.range_to(target) if target is not actor else None)
