"""A roll in a scene: with help, a tool, the situation, and whatever modules and conditions add to it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from mechatron import limits, odds
from mechatron.dice import Kind, Note, Procedure, Roll, Source
from mechatron.dice.procedure import Role, confirm
from mechatron.play import gate
from mechatron.play.energy.activation import Means, activate, check_usable, means, offer
from mechatron.play.gear import pincers
from mechatron.play.stage import Actor, Foiled
from mechatron.refusal import Refusal
from mechatron.robot import Tool, push
from mechatron.robot.rolls import first_roll
from mechatron.robot.unit import Status
from mechatron.rulebook import Event, Range
from mechatron.rulebook.effects import Aids
from mechatron.rulebook.names import find
from mechatron.rulebook.uses import Deploys
from mechatron.rulebook.values import Value


class Effort(Value):
    """What a player and the GM bring to a roll."""

    modification: Annotated[int, Field(ge=-limits.DICE, le=limits.DICE)] = 0
    helpers: tuple[str, ...] = ()  # ids
    tool: str | None = None
    situations: tuple[str, ...] = ()  # those that hold, of the ones that an effect or a rule asks about
    own: bool = False  # it was the player, and not the GM, who set the modification


UNAIDED = Effort()


@dataclass
class Check:
    """A legal roll that is about to be made."""

    actor: Actor
    program: str
    sources: list[Source]
    tool: Tool | None
    role: Role = "decides"

    def made(self, until: int = 1) -> Procedure[int]:
        """Roll, with the choice to push, and return the successes."""
        return (yield from self.pushed((yield from self.first()), until))

    def first(self) -> Procedure[Roll]:
        actor, sources = self.actor, [*self.sources, *(yield from self._enhancements())]
        if actor.sheet.condition(Status.REBOOTING):
            if self.role == "decides":
                raise Foiled
            return Roll(())
        calculated = self.role == "decides" and actor.sheet.condition(Status.CALCULATED)
        for condition in actor.sheet.unit.conditions:
            rule = actor.rules.conditions.get(condition.name)
            applies = condition.detail == self.program if condition.detail else self.role == "decides"
            if rule and rule.modifies and applies:
                sources.append(Source(condition.name, condition.value))
                if Event.ROLL in rule.ends:
                    actor.lift(condition)
        roll = yield from first_roll(actor.sheet, self.program, *sources, tool=self.tool, role=self.role)
        question = "It was Calculated. Take the action back?"
        if calculated and (yield from confirm(actor, "Calculate", question, "Take it back", no="Go on")):
            actor.mark(acted=False)
            yield Note.of("Calculate", "takes-back", who=actor)
            raise Foiled
        return roll

    def pushed(self, roll: Roll, until: int = 1) -> Procedure[int]:
        attribute = self.actor.sheet.program(self.program).attribute
        self.actor.sheet, roll = yield from push(self.actor.sheet, roll, attribute, tool=self.tool, until=until)
        yield from self.wear_out()
        return roll.successes

    def wear_out(self) -> Procedure[None]:
        if self.tool and self.tool.slot is not None:
            yield from pincers.use_up(self.actor, self.tool.slot)

    def _enhancements(self) -> Procedure[list[Source]]:
        actor, called = self.actor, self.actor.sheet.called(self.program)
        attribute = actor.sheet.program(self.program).attribute
        module, bonus = yield from offer(actor, "boosts", f"Boost the {called} roll?", "+{} dice", program=self.program)
        sources = [Source(module, bonus)]
        if lost := actor.sheet.full_attributes.get(attribute, 0) - actor.sheet.attributes.get(attribute, 0):
            question = f"Roll {called} with all of its {actor.sheet.word(attribute)}?"
            module, works = yield from offer(actor, "backs up", question, f"+{lost} Base Dice", program=self.program)
            sources.append(Source(module, lost if works else 0, Kind.BASE))
        return sources


def prepare(
    actor: Actor,
    program: str,
    effort: Effort = UNAIDED,
    *sources: Source,
    situations: Sequence[str] = (),
    distance: Range | None = None,
    weapon: Tool | None = None,
    role: Role = "decides",
) -> Procedure[Check]:
    """Refuse a roll that cannot be made. Otherwise its helpers give up their actions, and its tool is taken out."""
    sheet, program, tool = actor.sheet, actor.sheet.program(program).name, weapon
    if effort.tool and not weapon:
        tools = sheet.tools(program)
        tool = tools[find(effort.tool, tools, f"tool for {program}")]
    sheet.check_can_use(program, tool)
    if tool and tool.slot is not None:
        yield from pincers.ready(actor, tool.slot)
    listed = [
        *usual_sources(actor, program, (*situations, *effort.situations), distance),
        *sources,
        *(yield from _help(actor, program, [actor.stage[id] for id in dict.fromkeys(effort.helpers)])),
        Source("Player’s modification" if effort.own else "GM’s modification", effort.modification),
    ]
    sheet.pool(program, tool, *listed)  # refuses more dice than a pool can hold
    return Check(actor, program, listed, tool, role)


def usual_sources(
    actor: Actor, program: str, situations: Sequence[str] = (), distance: Range | None = None
) -> Iterator[Source]:
    yield from actor.stage.scene.collective.modifications(actor.sheet, program)
    yield from actor.sheet.modifications(program, situations, distance)


def act(actor: Actor, *, physical: bool = True, out_of_turn: bool = False) -> Procedure[None]:
    """Spend a unit's action. A drone has to be given the order, and a lock bolt has to be overcome."""
    if physical:
        gate.check_hands_free(actor)
    command = commander(actor)
    gate.spend_action(actor, out_of_turn=out_of_turn)
    if command:
        owner, used = command
        if used.use.takes == "maneuver" and owner.combatant:
            owner.mark(maneuvers=owner.combatant.maneuvers + 1)
        if used.use.ep and not (yield from activate(owner, used)):
            raise Foiled
    for name in dict.fromkeys(condition.name for condition in actor.sheet.unit.conditions):
        test = actor.rules.conditions[name].before_acting if name in actor.rules.conditions else None
        if test and not (yield from resist(actor, test.programs, Source(name, test.by))):
            yield Note.of(name, "cannot-overcome", who=actor)
            raise Foiled


def attempt(
    actor: Actor, program: str, effort: Effort, *sources: Source, situations: Sequence[str] = (), physical: bool = True
) -> Procedure[int]:
    """Roll for a program as the unit's action, and return the successes."""
    check = yield from prepare(actor, program, effort, *sources, situations=situations)
    gate.check_unbarred(actor, check.program)
    yield from act(actor, physical=physical)
    return (yield from check.made())


def best_program(actor: Actor, programs: Sequence[str], *sources: Source) -> str | None:
    usable = filter(actor.sheet.can_use, programs)
    return max(usable, key=lambda program: chance(actor, program, *sources), default=None)


def chance(actor: Actor, program: str, *sources: Source, tool: Tool | None = None) -> float:
    return odds.chance(actor.sheet.pool(program, tool, *usual_sources(actor, program), *sources))


def resist(actor: Actor, programs: Sequence[str], *sources: Source) -> Procedure[int]:
    """Roll for the best of these programs, which takes no action. A unit that can use none has no successes."""
    if not (program := best_program(actor, programs, *sources)):
        return 0
    check = yield from prepare(actor, program, UNAIDED, *sources, role="aside")
    return (yield from check.made())


def oppose(
    actor: Actor, program: str, *sources: Source, situations: Sequence[str] = (), distance: Range | None = None
) -> Procedure[int]:
    """The defender's half of an opposed roll, which cannot be pushed."""
    yield from leave_out(actor, "the dice that it resists with")
    if not actor.sheet.can_use(program):
        return 0
    check = yield from prepare(
        actor, program, UNAIDED, *sources, situations=situations, distance=distance, role="opposes"
    )
    return (yield from check.first()).successes


def beat(check: Check, opponent: Actor | str, resisted: int) -> Procedure[int]:
    """The aggressor's half. Returns by how much it is ahead, or with a minus, behind."""
    successes = yield from check.made(until=resisted + 1)
    yield Note.of(
        "Opposed roll",
        "contest",
        who=check.actor,
        other=opponent,
        successes=successes,
        resisted=resisted,
        margin=max(0, successes - resisted),
    )
    return successes - resisted


def outcome(actor: Actor, program: str, succeeded: int, rule: str = "", **figures: int) -> Note:
    """Return the note that tells how a roll for a program turned out, in the words of its entry."""
    entry = actor.sheet.program(program)
    kind, words = ("succeeds", entry.success) if succeeded else ("fails", entry.failure)
    return Note.of(rule or entry.name, kind, who=actor, program=entry.name, outcome=words, **figures)


def leave_out(other: Actor, part: str) -> Procedure[None]:
    """In a player's preview, note a part of the roll that depends on a sheet which is secret from them."""
    if other.sheet.stand_in:
        yield Note.of("Stat blocks", "left-out", who=other, part=part)


def willing(actor: Actor, helpers: Sequence[str]) -> Procedure[tuple[str, ...]]:
    """Those of these, by id, who agree to help."""
    agreed = []
    for helper in (actor.stage[id] for id in dict.fromkeys(helpers)):
        cost = "it takes your action" if helper.combatant else ""
        if (yield from confirm(helper, "Help", f"{actor} asks for your help.", "Help", cost)):
            agreed.append(helper.id)
    return tuple(agreed)


def _help(actor: Actor, program: str, helpers: list[Actor]) -> Procedure[list[Source]]:
    figures, sources, plain = actor.rules.rolls, [], []
    for helper in helpers:
        if helper not in actor.company:
            raise Refusal(f"{helper} is not there to help.")
        yield from leave_out(helper, "any special aid of its own")
        aids = [Source(name, effect.by) for name, effect in helper.sheet.effects(Aids) if effect.program == program]
        sources += aids
        plain += [] if aids else [helper]
    if plain and actor.sheet.program(program).special and not actor.sheet.living:
        raise Refusal(f"{program} is a special program, and nobody can help with one.")
    group = bool(actor.sheet.block) and all(helper.sheet.block is actor.sheet.block for helper in plain)
    if len(plain) > figures.most_helpers and not group:
        raise Refusal(f"At most {figures.most_helpers} can help with a roll.")
    for helper in helpers:
        gate.check_hands_free(helper)
        gate.spend_action(helper, out_of_turn=True)
    if helpers:
        yield Note.of(
            "Group rolls" if group else "Help", "helped", who=actor, helpers=helpers, several=len(helpers) > 1
        )
    each = Source("Group", figures.group_bonus) if group else Source("Help", figures.help_bonus)
    return [*sources, Source(each.label, each.dice * len(plain))]


def commander(drone: Actor) -> tuple[Actor, Means[Deploys]] | None:
    """Who commands this unit and with what, if anyone does. Refuses if they cannot."""
    if not (npc := drone.sheet.npc) or not npc.owner:
        return None
    owner = drone.stage[npc.owner]
    used = next((used for used in means(owner.sheet, Deploys) if used.use.stat_block == npc.stat_block), None)
    if not used:
        raise Refusal(f"{owner} has nothing to command {drone} with.")
    check_usable(owner, used)
    if used.use.takes == "maneuver" and not gate.maneuvers_left(owner):
        raise Refusal(f"Commanding {drone} takes a maneuver, and {owner} has none left this turn.")
    return owner, used
