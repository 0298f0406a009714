"""What a deed would come to, found by rehearsing the real rule as far as its deciding roll.

So the odds on a button cannot differ from the dice that it rolls.
"""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from mechatron import limits, odds
from mechatron.dice import Answer, Choice, Dice, Kind, Note, Pool, Procedure, play
from mechatron.dice.roll import BANE, SUCCESS
from mechatron.play.conflict import blows
from mechatron.play.deeds import Deed, Intent, Particulars
from mechatron.play.gear import pincers
from mechatron.play.stage import Actor, Foiled
from mechatron.refusal import Refusal
from mechatron.robot import Tool
from mechatron.rulebook.effects import Modifies

_FEW = 6
_LONGEST = 40  # requests, after which a rehearsal that has met no deciding roll is taken to have none


@dataclass(frozen=True)
class Preview:
    actor: Actor
    deed: Deed
    intent: Intent
    particulars: Particulars | None = None
    refusal: str = ""
    pool: Pool | None = None
    against: Pool | None = None
    left_out: tuple[Note, ...] = ()  # each part of the roll that depends on a sheet which is secret from its reader

    @cached_property
    def program(self) -> str | None:
        program = self.deed.program
        return (program(self.particulars) if self.particulars else None) if callable(program) else program

    @property
    def veiled(self) -> bool:
        """Whether the target's figures are unknown, so that only this side's dice can be reckoned."""
        return bool(self.particulars and self.particulars.target.sheet.stand_in)

    def chance(self, *, pushed: bool = False) -> float | None:
        """Of success, if no module is used and nobody defends."""
        if self.pool is None:
            return None
        pushes = min(self.actor.sheet.pushes, limits.PUSHES) if pushed else 0
        if self.against is None:
            return odds.chance(self.pool, pushes)
        margins = odds.opposed(self.pool, self.against, pushes)
        return float(margins.filter(margins["margin"] > 0)["probability"].sum())

    @property
    def chance_to_wound(self) -> float | None:
        """That an attack's damage gets past cover and armor."""
        p = self.particulars
        if (
            self.pool is None
            or not p
            or not isinstance(p.subject, Tool)
            or self.veiled
            or "Pin" in self.intent.switches
        ):
            return None
        through = blows.outlook(self.actor, p.target, p.subject, self.pool)
        return None if through is None else float(through.filter(through["damage"] > 0)["probability"].sum())

    @property
    def tools(self) -> dict[str, Tool]:
        return self.actor.sheet.tools(self.program) if self.program and self.deed.group != "Attack" else {}

    @property
    def situations(self) -> dict[str, str]:
        """Those for the GM to judge: the rule's, and those that the unit's functions ask about."""
        effects = (e for _, e in self.actor.sheet.effects(Modifies) if e.program == self.program and e.when)
        hints = {e.when: f"{e.by:+}" + f", within {e.within} range" * bool(e.within) for e in effects}
        return {**self.deed.situations, **hints}


def usual_intent(actor: Actor, deed: Deed) -> Intent:
    """With the best tool that always helps, and takes neither a maneuver nor one of its uses."""

    def is_free(tool: Tool) -> bool:
        thing = actor.sheet.belongings[tool.label]
        lasts = not (thing.item.fragile or thing.entry.use_dice)
        can_take = not actor.combatant and thing.entry.pincers <= actor.sheet.pincers
        return lasts and thing.item.understood and (pincers.is_ready(thing) or can_take)

    tools = actor.sheet.tools(deed.program).values() if isinstance(deed.program, str) else ()
    handy = [tool for tool in tools if tool.bonus and not tool.when and is_free(tool)]
    return Intent(tool=max(handy, key=lambda tool: tool.bonus).label) if handy else Intent()


def preview(actor: Actor, deed: Deed, intent: Intent) -> Preview:
    """Rehearse a deed. If no target or subject is given, take the first of the first few with which it is legal."""
    targets: list[str | None] = [other.id for other in (deed.targets or ())[:_FEW] if not intent.target]
    first = None
    for target in targets or [intent.target]:
        with suppress(Refusal):
            listed = {} if intent.subject else deed.subjects_for(actor, actor.stage[target or actor.id], intent)
            subjects: list[str | None] = [*listed]
            for subject in subjects[:_FEW] or [intent.subject]:
                tried = _rehearse(actor, deed, intent.but(target=target, subject=subject))
                if not tried.refusal:
                    return tried
                first = first or tried
    return first or _rehearse(actor, deed, intent)


def _rehearse(actor: Actor, deed: Deed, intent: Intent) -> Preview:
    asked: list[Dice | Choice] = []

    def plainly(request: Dice | Choice) -> Answer | None:
        """Decline what is offered, and pass whatever has to be passed on the way."""
        asked.append(request)
        if len(asked) > _LONGEST or not deed.program:
            return None
        if isinstance(request, Choice):
            return request.options[0].key
        return None if request.role == "decides" else [BANE if k is Kind.NEGATIVE else SUCCESS for k in request.kinds]

    particulars, before, notes = None, actor.stage.scene, list[Note]()
    try:
        particulars = deed.particulars(actor, intent)
        notes += play(_until_foiled(deed.play(particulars)), plainly).notes
    except Refusal as refusal:
        return Preview(actor, deed, intent, particulars, str(refusal))
    finally:
        actor.stage.scene = before
    known = (r for r in asked if isinstance(r, Dice) and r.unit not in before.stand_ins)
    pools = {request.role: request.pool for request in known}
    left_out = _by_sheet([note for note in notes if note.kind == "left-out"]) if pools.get("decides") else ()
    return Preview(actor, deed, intent, particulars, "", pools.get("decides"), pools.get("opposes"), left_out)


def _by_sheet(left_out: list[Note]) -> tuple[Note, ...]:
    """Return one note for each secret sheet, with all the parts that depend on it."""
    return tuple(
        replace(first, figures={"part": tuple(dict.fromkeys(str(n.figures["part"]) for n in left_out if n.who == who))})
        for who, first in {note.who: note for note in left_out}.items()
    )


def _until_foiled(procedure: Procedure[None]) -> Procedure[None]:
    with suppress(Foiled):
        yield from procedure
