"""A deed is something that a unit can be told to do, described so that any page can offer it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Annotated, Any, Literal, Self

from pydantic import Field

from mechatron import limits
from mechatron.dice import Option, Procedure
from mechatron.play.stage import Actor
from mechatron.refusal import Refusal
from mechatron.rulebook import Range
from mechatron.rulebook.names import find
from mechatron.rulebook.values import Value

Group = Literal["Attack", "Roll", "Modules", "Move", "Gear", "Hazards", "GM"]
GMS_GROUPS = ("Hazards", "GM")


class Intent(Value):
    """What the player picked for a deed: its target, weapon, tool and so on. A deed ignores what it has no use for."""

    modification: Annotated[int, Field(ge=-limits.DICE, le=limits.DICE)] = 0
    helpers: tuple[str, ...] = ()  # ids
    tool: str | None = None
    situations: tuple[str, ...] = ()  # those that hold, of the ones that an effect or a rule asks about
    own: bool = False  # it was the player, and not the GM, who set the modification
    target: str | None = None  # an id
    subject: str | None = None  # the key of a weapon, a repair, a kind of cover...
    distance: Range | None = None
    amount: Annotated[int, Field(ge=0, le=limits.DICE)] | None = None
    switches: tuple[str, ...] = ()


UNAIDED = Intent()


@dataclass(frozen=True)
class Deed:
    """One thing that a unit can do: its name, what can be picked for it, and the rule that plays it.

    `settled` fills in what was picked, and `play` takes the deed that results.
    """

    actor: Actor
    key: str
    group: Group
    label: str
    hint: str
    play: Callable[["Deed"], Procedure[None]]
    program: str | Callable[["Deed"], str] | None = None  # what is rolled, if anything

    # What can be picked:
    targets: Sequence[Actor] | None = None
    subjects: Callable[[Actor], Mapping[Option, Any]] | None = None  # given the target
    subject_label: str = "What"
    distances: Sequence[Range] = ()
    usual_distance: Callable[[Any], Range] = lambda subject: Range.NEAR  # where ranges are not tracked
    suits: Callable[[Any, Range], bool] = lambda subject, distance: True
    amount_label: str = ""
    switches: Callable[["Deed"], Mapping[str, str]] = lambda deed: {}
    situations: Mapping[str, str] = field(default_factory=dict)  # that the GM judges, each with a hint

    provokes: bool = True  # an enemy on overwatch may shoot first
    discreet: bool = False  # it concerns only the unit's sheet, so it is as secret as that is
    risk: Callable[["Deed"], str] = lambda deed: ""  # to a friend that it is done for, who then has to agree

    # What was picked:
    intent: Intent = UNAIDED
    picked: Actor | None = None  # its target, once it is settled
    subject: Any = None
    distance: Range = Range.NEAR
    amount: int = 0  # the usual one, until it is settled

    @property
    def target(self) -> Actor:
        """Whom it is done to, which is the actor itself for a deed that takes no target."""
        return self.picked or self.actor

    @property
    def for_the_gm(self) -> bool:
        return self.group in GMS_GROUPS

    @property
    def asks(self) -> bool:
        """Whether there is anything to pick before it is done."""
        return bool(self.program or self.subjects or self.amount_label or self.distances) or self.targets is not None

    def subjects_for(self, target: Actor, intent: Intent) -> dict[str, Any]:
        """Return the deed's subjects by key.

        Those that suit the range come first, so that the default is not refused.
        """
        listed = ((option.key, subject) for option, subject in (self.subjects(target) if self.subjects else {}).items())
        given = self._distance(target, intent)
        return dict(sorted(listed, key=lambda pair: not self.suits(pair[1], given or self.usual_distance(pair[1]))))

    def settled(self, intent: Intent) -> Self:
        """Return the deed with these picks checked and filled in. What is not picked is the first of its kind."""
        target, subject = self.actor, None
        if self.targets is not None:
            if not self.targets:
                raise Refusal(f"{self.label} has no target here.")
            target = self.actor.stage[intent.target] if intent.target else self.targets[0]
            if target not in self.targets:
                raise Refusal(f"{self.label}: {target} is not a possible target.")
        if self.subjects:
            if not (subjects := self.subjects_for(target, intent)):
                raise Refusal(f"{self.label} has nothing to work on.")
            named = intent.subject or next(iter(subjects))
            subject = subjects[named if named in subjects else find(named, subjects, self.subject_label.lower())]
        distance = self._distance(target, intent) or self.usual_distance(subject)
        amount = self.amount if intent.amount is None else intent.amount
        return replace(self, intent=intent, picked=target, subject=subject, distance=distance, amount=amount)

    def _distance(self, target: Actor, intent: Intent) -> Range | None:
        return intent.distance or (self.actor.range_to(target) if target is not self.actor else None)
