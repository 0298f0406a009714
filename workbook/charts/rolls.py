"""Charts of a pool that has not been rolled yet."""

from collections.abc import Callable, Mapping

from mechatron import Pool, Refusal
from mechatron.dice.notes import counted
from mechatron.odds import rolls
from mechatron.odds.binomial import Chances, mean
from workbook.charts.bars import BANES, PUSHING, at_least, bars, exactly
from workbook.charts.plot import Rows, plot
from workbook.figures import percent


def both_ways(odds: Callable[[int], Chances], pushes: int) -> dict[str, Chances]:
    """The odds unpushed, and with these pushes if there are any."""
    return {"Unpushed": odds(0)} | ({"Pushed": odds(pushes)} if pushes else {})


def before_and_after(chances: Mapping[str, Chances], least: int = 1) -> tuple[str, str]:
    """The chance of at `least` so many in the result of `both_ways`, unpushed and then pushed."""
    shown = [percent(exact[least:].sum()) for exact in chances.values()]
    return shown[0], shown[-1]


@plot(bars("successes", "Successes, at least", "roll", PUSHING))
def successes(pool: Pool, pushes: int = 1, until: int = 1) -> tuple[str, Rows]:
    """The chance of at least each number of successes, without pushing and with it."""
    chances = both_ways(lambda allowed: rolls.successes(pool, allowed, until), pushes)
    before, after = before_and_after(chances, until)
    title = f"Pushing lifts {before} to {after}" if before != after else f"It succeeds {after} of the time"
    return title, at_least("successes", "roll", chances, until)


@plot(bars("banes", "Banes after pushing", "dice", BANES))
def push_cost(pool: Pool, pushes: int = 1, until: int = 1) -> tuple[str, Rows]:
    """The chance of each number of Base and Gear banes, given that the roll had to be pushed."""
    return cost(rolls.banes(pool, pushes, until))


def cost(banes: Chances) -> tuple[str, Rows]:
    """The finding in a table of `[base banes, gear banes]`."""
    kinds = {"Base": banes.sum(axis=1)} | ({"Gear": banes.sum(axis=0)} if banes.shape[1] > 1 else {})
    means = " and ".join(f"{mean(chances):.1f} {kind}" for kind, chances in kinds.items())
    free = f"is free {percent(banes[0, 0])} of the time" if banes[0, 0] else "is never free"
    return f"Pushing costs {means} banes on average, and {free}", exactly("banes", "dice", kinds)


@plot(bars("margin", "Ahead by at least", "roll", PUSHING))
def margins(pool: Pool, defender: Pool, pushes: int = 1) -> tuple[str, Rows]:
    """The chance of winning an opposed roll by at least each margin."""
    chances = both_ways(lambda allowed: rolls.margins(pool, defender, allowed), pushes)
    before, after = before_and_after(chances)
    title = f"{pool} wins {before} of the time" + (f", or {after} by pushing" if after != before else "")
    return title, at_least("margin", "roll", chances)


@plot(bars("successes", "Successes, at least", "pool"))
def compare(*pools: Pool, pushes: int = 1, until: int = 1) -> tuple[str, Rows]:
    """The chance of at least each number of successes, for several pools."""
    chances = {str(pool): rolls.successes(pool, pushes, until) for pool in pools}
    aim = "to succeed" if until == 1 else f"for {counted(until, 'success')}"
    title = ranked({pool: scored[until:].sum() for pool, scored in chances.items()}, percent, aim)
    return title, at_least("successes", "pool", chances, until)


@plot(bars("margin", "Ahead by at least", "pool"))
def compare_margins(*pools: Pool, defender: Pool, pushes: int = 1) -> tuple[str, Rows]:
    """The chance of winning by at least each margin, for several pools against one defender."""
    chances = {str(pool): rolls.margins(pool, defender, pushes) for pool in pools}
    title = ranked({pool: ahead[1:].sum() for pool, ahead in chances.items()}, percent, "to win")
    return title, at_least("margin", "pool", chances)


def ranked(scores: Mapping[str, float], shown: Callable[[float], str], of: str) -> str:
    """A title that names the best pool, and the runner-up."""
    if not scores:
        raise Refusal("There are no pools to compare.")
    best, *others = sorted(scores, key=lambda pool: -scores[pool])
    if not others:
        return f"{best} has {shown(scores[best])} {of}"
    if shown(scores[best]) == shown(scores[others[0]]):
        return f"{best} and {others[0]} are about level, with {shown(scores[best])} {of}"
    return f"{best} leads with {shown(scores[best])} {of}; {others[0]} has {shown(scores[others[0]])}"
