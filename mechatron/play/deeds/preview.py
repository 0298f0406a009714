"""What a deed would come to, found by rehearsing the real rule as far as its deciding roll.

So the odds on a button cannot differ from the dice that it rolls.
"""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count

from mechatron import limits, odds
from mechatron.dice import Answer, Choice, Dice, Kind, Note, Pool, Procedure, play
from mechatron.dice.roll import BANE, SUCCESS
from mechatron.play import situations
from mechatron.play.conflict.attacks import Attack
from mechatron.play.conflict.tactics import CAUTIOUS
from mechatron.play.damage.harm import immunity
from mechatron.play.deed import Deed, Intent
from mechatron.play.stage import Actor, Foiled
from mechatron.refusal import Refusal
from mechatron.robot import Tool
from mechatron.rulebook import Range

_FEW = 6
_LONGEST = 40  # requests, after which a rehearsal that has met no deciding roll is taken to have none


@dataclass(frozen=True)
class Preview:
    """A deed before it is done: why it would be refused, or else the dice that it would roll."""

    deed: Deed  # as it was settled, if it could be
    refusal: str = ""
    pool: Pool | None = None
    against: Pool | None = None
    left_out: tuple[Note, ...] = ()  # each part of the roll that depends on a sheet which is secret from its reader

    @property
    def actor(self) -> Actor:
        return self.deed.actor

    @property
    def intent(self) -> Intent:
        return self.deed.intent

    @cached_property
    def program(self) -> str | None:
        """The program that is rolled, if any is."""
        program = self.deed.program
        return (program(self.deed) if self.deed.picked else None) if callable(program) else program

    def chance(self, *, pushed: bool = False) -> float | None:
        """Return the chance of success if no module is used and nobody defends, or None if nothing is rolled."""
        if self.pool is None:
            return None
        pushes = min(self.actor.sheet.pushes, limits.PUSHES) if pushed else 0
        if self.against is None:
            return odds.chance(self.pool, pushes)
        margins = odds.opposed(self.pool, self.against, pushes)
        return float(margins.filter(margins["margin"] > 0)["probability"].sum())

    @property
    def chance_to_wound(self) -> float | None:
        """The chance that an attack's damage gets past cover and armor, or None where that cannot be told."""
        deed, tool = self.deed, self.deed.subject
        if (
            self.pool is None
            or not isinstance(tool, Tool)
            or deed.target.sheet.stand_in
            or "Pin" in self.intent.switches
        ):
            return None
        # Only the harm and the protection are wanted, so this is an attack that cannot be refused.
        attack = Attack(self.actor, deed.target, tool.label, Range.ARMS_LENGTH, from_ambush=True)
        strike = attack.strike
        if attack.weapon.blast_power or not strike.harm.points or immunity(deed.target.sheet, strike.harm.causes):
            return None
        through = strike.outcomes(self.pool, 0, self.actor.rules)
        return float(through.filter(through["damage"] > 0)["probability"].sum())

    @property
    def tools(self) -> dict[str, Tool]:
        return self.actor.sheet.tools(self.program) if self.program and self.deed.group != "Attack" else {}

    @property
    def situations(self) -> dict[str, str]:
        """The situations for the GM to judge, with hints: the rule's, and those that the unit's functions name."""
        return {**self.deed.situations, **situations.asked_about(self.actor, self.program)}


def usual_intent(deed: Deed) -> Intent:
    """Return the picks that a page starts with: the best tool that always helps and costs nothing."""
    tools = situations.handy_tools(deed.actor, deed.program) if isinstance(deed.program, str) else []
    return Intent(tool=situations.usual_tool(deed.actor, tools))


def preview(deed: Deed, intent: Intent) -> Preview:
    """Rehearse a deed. If no target or subject is given, take the first of the first few with which it is legal.

    >>> from mechatron import robot
    >>> from mechatron.play import Scene, Stage
    >>> from mechatron.play.deeds import deed_of
    >>> rani = Stage(Scene({"rani": robot.load("data/demo/rani.json")}))["rani"]
    >>> str(preview(deed_of(rani, "Move"), Intent(modification=-1)).pool)
    '4b 1p'
    """
    targets: list[str | None] = [other.id for other in (deed.targets or ())[:_FEW] if not intent.target]
    first = None
    for target in targets or [intent.target]:
        with suppress(Refusal):
            listed = {} if intent.subject else deed.subjects_for(deed.actor.stage[target or deed.actor.id], intent)
            subjects: list[str | None] = [*listed]
            for subject in subjects[:_FEW] or [intent.subject]:
                tried = _rehearse(deed, intent.but(target=target, subject=subject))
                if not tried.refusal:
                    return tried
                first = first or tried
    return first or _rehearse(deed, intent)


def _rehearse(deed: Deed, intent: Intent) -> Preview:
    deed, stage, requests = replace(deed, intent=intent), deed.actor.stage, count()

    def on_the_way(request: Dice | Choice) -> Answer | None:
        """Decline what is offered, and pass whatever has to be passed before the deciding roll."""
        if next(requests) >= _LONGEST or not deed.program:
            return None
        if isinstance(request, Choice):
            return CAUTIOUS.plainly(request)
        return None if request.role == "decides" else [BANE if k is Kind.NEGATIVE else SUCCESS for k in request.kinds]

    before = stage.scene
    try:
        deed = deed.settled(intent)
        progress = play(_until_foiled(deed.play(deed)), on_the_way)
    except Refusal as refusal:
        return Preview(deed, str(refusal))
    finally:
        stage.scene = before
    asked = (*progress.answered, progress.request)
    pools = {r.role: r.pool for r in asked if isinstance(r, Dice) and r.unit not in before.stand_ins}
    left_out = _by_sheet([note for note in progress.notes if note.kind == "left-out"]) if pools.get("decides") else ()
    return Preview(deed, "", pools.get("decides"), pools.get("opposes"), left_out)


def _by_sheet(left_out: list[Note]) -> tuple[Note, ...]:
    """Return one note for each secret sheet, with all the parts that depend on it."""
    return tuple(
        replace(first, figures={"part": tuple(dict.fromkeys(str(n.figures["part"]) for n in left_out if n.who == who))})
        for who, first in {note.who: note for note in left_out}.items()
    )


def _until_foiled(procedure: Procedure[None]) -> Procedure[None]:
    with suppress(Foiled):
        yield from procedure
