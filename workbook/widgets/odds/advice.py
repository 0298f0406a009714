"""Whether to push, in a sentence. The thresholds are our own judgement, and no rule of the game."""

from typing import NamedTuple

from mechatron import Roll
from mechatron.dice.notes import counted
from mechatron.odds import Stakes
from workbook.figures import percent

LONG_SHOT = 0.25  # a chance of success below this is seldom worth a cost
DANGER = 0.2  # a chance of real harm from this up needs a good reason
LIKELY = 0.5


class Advice(NamedTuple):
    verdict: str
    reason: str


def advise(roll: Roll, until: int, stakes: Stakes) -> Advice:
    if not roll.can_improve:
        return Advice("Keep it", "No die that could help you is left to reroll.")
    if roll.successes >= until:
        return _after_success(stakes)
    if not stakes.success:
        return Advice("Keep it", f"No push can bring these dice to {counted(until, 'success')}.")
    saves = f"A push succeeds {percent(stakes.success)} of the time"
    if danger := _danger(stakes):
        return Advice("Push only if you must", f"{saves}, but {danger}.")
    if not stakes.base_banes and not stakes.gear_banes:
        return Advice("Push", f"{saves}, and these dice cannot cost you anything.")
    if stakes.success < LONG_SHOT:
        return Advice("A long shot", f"{saves}, and you pay for its banes either way.")
    return Advice("Push", f"{saves}, and you can bear what it is likely to cost.")


def _after_success(stakes: Stakes) -> Advice:
    adds = f"You have made it. A push adds a stunt {percent(stakes.better)} of the time"
    if stakes.worse:
        return Advice("Keep it", f"{adds}, but {percent(stakes.worse)} of the time it loses you a success.")
    if danger := _danger(stakes):
        return Advice("Keep it", f"{adds}, but {danger}.")
    if stakes.free >= LIKELY and stakes.better >= LONG_SHOT:
        return Advice("Push if you want stunts", f"{adds}, and is free {percent(stakes.free)} of the time.")
    return Advice("Keep it", f"{adds}, and costs something {percent(1 - stakes.free)} of the time.")


def _danger(stakes: Stakes) -> str | None:
    if stakes.cannot_pay >= DANGER:
        return (
            f"{percent(stakes.cannot_pay)} of the time it takes your last EP or breaks the attribute, however you pay"
        )
    if stakes.breaks_tool >= DANGER:
        return f"{percent(stakes.breaks_tool)} of the time it breaks the tool"
    return None
