"""The situations in which a function or a tool helps a roll, and settling them for a roll that nobody chose."""

from collections.abc import Collection
from enum import StrEnum

from mechatron.dice import Option, Procedure
from mechatron.dice.procedure import confirm
from mechatron.play.gear import pincers
from mechatron.play.stage import Actor
from mechatron.robot import Tool
from mechatron.rulebook.effects import Modifies

NO_TOOL = "roll"  # the key of the option to roll without one


class Situation(StrEnum):
    """The situations that the rules can recognise by themselves. Any other is for the table to judge."""

    COORDINATED = "for a Coordinated action"
    HIDING = "to hide"
    ON_A_ROBOT = "on a robot"
    PLANNING_A_FIGHT = "to plan a fight"
    SNEAKING_ROBOT = "for a sneaking robot"
    SPEED = "for speed or agility"
    WARM = "for something warm"


def asked_about(actor: Actor, program: str | None) -> dict[str, str]:
    """Return the situations that would modify a unit's roll for a program, each with a hint of by how much."""
    effects = (effect for _, effect in actor.sheet.effects(Modifies) if effect.program == program and effect.when)
    return {e.when: f"{e.by:+}" + f", within {e.within} range" * bool(e.within) for e in effects}


def judged(actor: Actor, program: str, besides: Collection[str] = ()) -> Procedure[tuple[str, ...]]:
    """Ask about each situation that would modify a roll, `besides` some, and return those that hold."""
    holding = []
    for situation, hint in asked_about(actor, program).items():
        question = f"Is this {actor.sheet.called(program)} roll {situation}?"
        if situation not in besides and (yield from confirm(actor, "Modifications", question, "Yes", hint)):
            holding.append(situation)
    return tuple(holding)


def handy_tools(actor: Actor, program: str, *, in_hand: bool = False) -> list[Tool]:
    """Return the working tools for a program that take no maneuver to get out, or only those already `in_hand`."""
    sheet = actor.sheet

    def is_handy(tool: Tool) -> bool:
        thing = sheet.belongings[tool.label]
        can_take = (
            not (in_hand or actor.combatant or sheet.barring("maneuvers")) and thing.entry.pincers <= sheet.pincers
        )
        return not tool.broken and thing.item.understood and (pincers.is_ready(thing) or can_take)

    return list(filter(is_handy, sheet.tools(program).values()))


def usual_tool(actor: Actor, tools: Collection[Tool], holding: Collection[str] = ()) -> str | None:
    """Return the label of the best of these tools that is sure to help and is not used up, if there is one."""

    def lasts(tool: Tool) -> bool:
        thing = actor.sheet.belongings[tool.label]
        return not (thing.item.fragile or thing.entry.use_dice)

    sure = [tool for tool in tools if tool.bonus and tool.when in ("", *holding) and lasts(tool)]
    return max(sure, key=lambda tool: tool.bonus).label if sure else None


def tool_option(tool: Tool | None, chance: float) -> Option:
    """Return the option to roll with a tool, or with none."""
    hint = ", ".join(filter(None, [tool.when if tool else "", f"{chance:.0%} to succeed"]))
    return Option(tool.label, f"Roll with the {tool.label}", hint) if tool else Option(NO_TOOL, "Roll", hint)
