"""Charts of a fight forecast."""

from mechatron.forecast import Balance, Comparison, Estimate, Forecast
from mechatron.forecast.estimates import CONFIDENCE
from workbook.charts.bars import VISIBLE
from workbook.charts.plot import COLOURS, STEEL, Drawn, Rows, alt, chance_axis, chance_tip, plot
from workbook.figures import interval, percent, sentence

_SIDES = alt.Scale(range=[*COLOURS[:2], STEEL])
_INTERVAL = [chance_tip("low", f"{CONFIDENCE:.0%} from"), chance_tip("high", f"{CONFIDENCE:.0%} to")]


def _row(chance: Estimate, **fields: object) -> dict[str, object]:
    return fields | {"chance": chance.value, "low": chance.low, "high": chance.high}


def _share(forecast: Forecast, side: int, decimals: int = 0) -> str:
    """A side's wins, which are only an interval until there have been enough fights."""
    return percent(forecast.wins[side].value, decimals) if forecast.is_sharp else interval(forecast.wins[side])


def _by_side() -> alt.Color:
    return alt.Color("side:N", sort=None, scale=_SIDES).legend(labelLimit=130, columnPadding=6)


def _endings(base: alt.Chart) -> Drawn:
    return base.mark_bar(cornerRadiusEnd=0).encode(
        x=alt.X("turn:O", title="The turn in which it ends, and who wins").axis(labelOverlap=True, labelSeparation=6),
        y=chance_axis(),
        color=_by_side(),
        order=alt.Order("place:Q"),
        tooltip=[alt.Tooltip("turn:O", title="Turn"), alt.Tooltip("side:N", title="Winner"), chance_tip(), *_INTERVAL],
    )


@plot(_endings)
def endings(forecast: Forecast) -> tuple[str, Rows]:
    """The chance that a fight ends in each turn, by who wins it."""
    counts, fights = forecast.tally.endings, forecast.fights
    shown = [turn for turn, count in enumerate(counts.sum(axis=0)) if count >= VISIBLE * fights] or [0]
    winners = [*map(sentence, forecast.encounter.names), "Draw"]
    rows = [
        _row(Estimate.share(int(counts[place, turn]), fights), turn=turn, side=winner, place=place)
        for turn in range(min(shown[0], 1), shown[-1] + 1)
        for place, winner in enumerate(winners)
    ]
    return (
        f"Half of the fights are over by turn {forecast.over_by(0.5)}, and 9 in 10 by turn {forecast.over_by(0.9)}",
        rows,
    )


def _losses(base: alt.Chart) -> Drawn:
    return base.mark_bar(cornerRadiusEnd=0).encode(
        x=alt.X("out:O", title="How many are broken").axis(labelOverlap=True, labelSeparation=6),
        xOffset=alt.XOffset("side:N", sort=None),
        y=chance_axis().stack(None),
        color=_by_side(),
        tooltip=[alt.Tooltip("out:O", title="Broken"), alt.Tooltip("side:N", title="Side"), chance_tip(), *_INTERVAL],
    )


@plot(_losses)
def losses(forecast: Forecast) -> tuple[str, Rows]:
    """The chance that each side ends with so many of its own broken, or otherwise unable to fight."""
    encounter = forecast.encounter
    rows = [
        _row(Estimate.share(int(forecast.tally.losses[side, out]), forecast.fights), out=out, side=sentence(name))
        for out in range(max(side.size for side in encounter.sides) + 1)
        for side, name in enumerate(encounter.names)
    ]
    ours, theirs = (
        f"{toll.out.value:.1f} of {side.size}" for toll, side in zip(forecast.sides, encounter.sides, strict=True)
    )
    return f"On average {ours} are broken for {encounter.names[0]}, and {theirs} for {encounter.names[1]}", rows


def _with_intervals(base: alt.Chart, x: alt.X, tip: alt.Tooltip) -> Drawn:
    bars = base.mark_bar(cornerRadiusEnd=0).encode(
        x=x,
        y=chance_axis().scale(domain=[0, 1]).stack(None),
        color=alt.condition("datum.marked", alt.value(COLOURS[0]), alt.value(STEEL)),
        tooltip=[tip, chance_tip(title="Wins"), *_INTERVAL, alt.Tooltip("fights:Q", title="Fights", format=",")],
    )
    return bars + base.mark_rule(color="#d9534a", strokeWidth=2).encode(x=x, y="low:Q", y2="high:Q")


def _numbers(base: alt.Chart) -> Drawn:
    return _with_intervals(base, alt.X("number:O", title="How many"), alt.Tooltip("number:O", title="How many"))


@plot(_numbers)
def numbers(balance: Balance) -> tuple[str, Rows]:
    """The other side's chance to win, against each number that was tried."""
    other = 1 - balance.side
    rows = [
        _row(found.wins[other], number=number, fights=found.fights, marked=number == balance.even)
        for number, found in balance.tried.items()
    ]
    nearest = balance.tried[balance.even]
    wins = _share(nearest, other)
    return f"Against {balance.even} × {balance.name}, {wins} of fights go to {nearest.encounter.names[other]}", rows


def _change(base: alt.Chart) -> Drawn:
    x = alt.X("case:N", title=None, sort=None).scale(paddingInner=0.4, paddingOuter=0.4)
    return _with_intervals(base, x, alt.Tooltip("case:N", title="Line-up"))


@plot(_change)
def change(comparison: Comparison, side: int = 0) -> tuple[str, Rows]:
    """One side's chance to win, without a change and with it."""
    before, after = comparison.before, comparison.after
    cases = {"As it is": before, "With the change": after}
    rows = [
        _row(found.wins[side], case=case, fights=found.fights, marked=found is after) for case, found in cases.items()
    ]
    was, now = (_share(found, side, 1) for found in cases.values())
    return f"Wins for {before.encounter.names[side]} go from {was} to {now}", rows
