"""The answer to each tab's question: the figures for its template, and its charts."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from mechatron import Pool, odds
from mechatron.dice import Kind, Source
from mechatron.odds import rolls
from mechatron.odds.binomial import Chances, mean
from mechatron.rulebook import Rulebook
from workbook import charts
from workbook.charts import attacks, printed, pushes, worth
from workbook.charts.plot import Finding
from workbook.charts.rolls import both_ways, compare_margins
from workbook.widgets.odds.advice import advise
from workbook.widgets.odds.question import Question


class Answer(NamedTuple):
    figures: dict[str, object]
    charts: list[Finding]


class Summary(NamedTuple):
    """A count that has to reach some mark: successes, a margin or damage."""

    reaches: float
    exceeds: float
    surplus: float  # the mean by which it exceeds the mark, when it reaches it
    mean: float

    @classmethod
    def of(cls, chances: Chances, mark: int = 1) -> "Summary":
        beyond = chances[mark:]
        reaches = float(beyond.sum())
        return cls(reaches, float(beyond[1:].sum()), mean(beyond) / reaches if reaches else 0.0, mean(chances))


def _summaries(chances: Callable[[int], Chances], pushes: int, mark: int = 1) -> dict[str, Summary]:
    return {name: Summary.of(counts, mark) for name, counts in both_ways(chances, pushes).items()}


def _roll(asked: Question, rules: Rulebook) -> Answer:
    query = asked.pool, asked.pushes, asked.until
    found = [charts.successes.finding(*query)]
    if asked.pins:
        found.append(charts.compare.finding(*asked.pins, pushes=asked.pushes, until=asked.until))
    if asked.pushes and asked.pool.base + asked.pool.gear:
        found.append(charts.push_cost.finding(*query))
    ways = _summaries(lambda pushes: rolls.successes(asked.pool, pushes, asked.until), asked.pushes, asked.until)
    return Answer({"ways": ways}, found)


def _push(asked: Question, rules: Rulebook) -> Answer:
    roll = asked.roll
    stakes = odds.stakes(roll, asked.until, energy=asked.energy, rules=rules)
    found = [pushes.gain.finding(roll, asked.until), pushes.price.finding(roll)] if roll.can_improve else []
    return Answer({"roll": roll, "stakes": stakes, "advice": advise(roll, asked.until, stakes)}, found)


def _opposed(asked: Question, rules: Rulebook) -> Answer:
    found = [charts.margins.finding(asked.pool, asked.defender, asked.pushes)]
    if asked.pins:
        found.append(compare_margins.finding(*asked.pins, defender=asked.defender, pushes=asked.pushes))
    return Answer({"ways": _summaries(lambda n: rolls.margins(asked.pool, asked.defender, n), asked.pushes)}, found)


def _attack(asked: Question, rules: Rulebook) -> Answer:
    strike = asked.strike(rules)

    def modified(pool: Pool) -> Pool:
        plain = (
            Source("Base", pool.base, Kind.BASE),
            Source("Program", pool.program),
            Source("Gear", pool.gear, Kind.GEAR),
        )
        return Pool.of(*(pool.sources or plain), *strike.modifications) if strike.modifications else pool

    pool = modified(asked.pool)
    outcomes = {pushes: strike.outcomes(pool, pushes, rules) for pushes in {0, asked.pushes}}
    found = [charts.damage.finding(pool, strike.harm.points, strike.cover, strike.armor, asked.pushes, rules=rules)]
    if asked.pins:
        pins = {str(pin): strike.outcomes(modified(pin), asked.pushes, rules) for pin in asked.pins}
        found.append(attacks.compare_damage.finding(pins))
    only = strike.harm.only
    losses = odds.damage_roll(outcomes[asked.pushes], asked.attributes, asked.modules, only=only, rules=rules)
    found.append(attacks.systems.finding(losses, asked.attributes))
    figures: dict[str, object] = {
        "strike": strike,
        "pool": pool,
        "hits": _summaries(lambda pushes: rolls.successes(pool, pushes), asked.pushes),
        "ways": _summaries(lambda pushes: attacks.through(outcomes[pushes]), asked.pushes),
        "wear": [
            outcomes[n]["armor_lost"].to_numpy() @ outcomes[n]["probability"].to_numpy() for n in sorted(outcomes)
        ],
    }
    return Answer(figures, found)


def _worth(asked: Question, rules: Rulebook) -> Answer:
    def weighed(pool: Pool) -> tuple[float, float, float]:
        """The chance, and the Base and Gear banes that a push costs on average."""
        banes = rolls.banes(pool, asked.pushes, asked.until) if asked.pushes else np.ones((1, 1))
        return odds.chance(pool, asked.pushes, asked.until), mean(banes.sum(axis=1)), mean(banes.sum(axis=0))

    query = asked.pool, asked.pushes, asked.until
    larger = {die: weighed(pool) for die, pool in worth.with_one_more(asked.pool).items()}
    found = [charts.heat_map.finding(*query), charts.one_more.finding(*query)]
    return Answer({"now": weighed(asked.pool), "larger": larger}, found)


def _book(asked: Question, rules: Rulebook) -> Answer:
    table = rules.printed_odds
    rows = [
        (dice, unpushed, odds.chance(Pool(dice)), pushed, odds.chance(Pool(dice), 1), odds.chance(Pool(0, dice), 1))
        for dice, (unpushed, pushed) in enumerate(zip(table.unpushed, table.pushed, strict=False), start=1)
    ]
    return Answer({"rows": rows}, [printed.printed_gap.finding(rules)])


_ANSWERS = {"roll": _roll, "push": _push, "opposed": _opposed, "attack": _attack, "worth": _worth, "book": _book}


def answer(asked: Question, rules: Rulebook) -> Answer:
    return _ANSWERS[asked.tab](asked, rules)
