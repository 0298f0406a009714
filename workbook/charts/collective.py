"""Charts of the Development Levels."""

from collections.abc import Sequence

import polars as pl

from mechatron import forecast
from mechatron.collective import Collective
from mechatron.collective.story import WorkOrder
from mechatron.forecast.devs import plan
from mechatron.rulebook import Dev, Rulebook, book
from workbook.charts.plot import AMBER, COLOURS, STEEL, Drawn, Rows, alt, plot
from workbook.figures import signed

_NAMES = [dev.label for dev in Dev]
_COLUMNS = {"dev:N": "DEV", "session:O": "Game session", "level:Q": "Level", "causes:N": "Why"}
_SPREAD = {"least": 0.05, "low": 0.25, "level": 0.5, "high": 0.75, "most": 0.95}  # quantiles
_SAME = 0.05  # of a game session, below which two plans are called equal


def _lines(base: alt.Chart) -> Drawn:
    levels = base.encode(
        x=alt.X("session:O", title="After game session").axis(
            labelExpr="datum.value ? datum.value : 'Start'", labelOverlap=True
        ),
        y=alt.Y("level:Q", title=None),
        color=alt.Color("dev:N").scale(domain=_NAMES).legend(columns=alt.expr("width < 380 ? 2 : 4")),
        tooltip=[alt.Tooltip(f"{field}", title=title) for field, title in _COLUMNS.items()],
    )
    # Levels are often equal, so each DEV has its own shape and stands a little to one side.
    apart = levels.encode(xOffset=alt.XOffset("aside:Q").scale(domain=[-12, 15]))
    points = apart.mark_point(filled=True, size=90, opacity=1).encode(shape=alt.Shape("dev:N").scale(domain=_NAMES))
    return apart.mark_line(strokeWidth=2.5) + points


@plot(_lines)
def history(collective: Collective) -> tuple[str, Rows]:
    """Each DEV at the start and after each game session."""
    sessions = collective.by_session()
    rows = [
        {
            "session": session,
            "dev": dev.label,
            "level": levels[dev],
            "aside": aside,
            "causes": _causes(collective, session, dev),
        }
        for session, levels in enumerate(sessions)
        for aside, dev in enumerate(Dev)
    ]
    lowest = min(Dev, key=collective.levels.__getitem__)
    now, start = collective.levels[lowest], sessions[0][lowest]
    if len(set(collective.levels.values())) == 1:
        return f"All four DEVs {'stand' if collective.history else 'start'} at {now}", rows
    return f"{lowest.label} is lowest, at {now}" + (f", down from {start}" if now < start else ""), rows


def _causes(collective: Collective, session: int, dev: Dev) -> str:
    changes = (change for change in collective.history if (change.session, change.dev) == (session, dev))
    return ", ".join(f"{change.cause} {signed(change.by)}" for change in changes) or "–"


def _fan(base: alt.Chart) -> Drawn:
    x = alt.X("session:Q", title="After game session").axis(format="d", tickMinStep=1).scale(nice=False)
    columns = {
        "session": "Game session",
        "level": "Median",
        "least": "5% are at or below",
        "most": "95% are at or below",
    }
    line = base.encode(
        x=x,
        y=alt.Y("level:Q", title=None),
        tooltip=[alt.Tooltip(f"{field}:Q", title=title) for field, title in columns.items()],
    )
    past, coming = (alt.datum.past, alt.datum.coming)
    bands = [
        base.transform_filter(coming).mark_area(color=AMBER, opacity=0.22).encode(x=x, y=f"{low}:Q", y2=f"{high}:Q")
        for low, high in (("least", "most"), ("low", "high"))
    ]
    edges = base.transform_filter(alt.datum.gives).encode(y="edge:Q")
    words = edges.mark_text(align="right", x="width", dy=-6, fontSize=11, color=STEEL).encode(text="gives:N")
    return alt.layer(
        edges.mark_rule(color=STEEL, strokeDash=[2, 4]),
        *bands,
        line.transform_filter(past).mark_line(color=AMBER, strokeWidth=2.5, point={"color": AMBER, "size": 60}),
        line.transform_filter(coming).mark_line(color=AMBER, strokeDash=[5, 4], point={"color": AMBER, "size": 20}),
        words,
    ).properties(height=280)


@plot(_fan)
def fan(
    collective: Collective, dev: Dev, sessions: int = 10, decay_dice: int | None = None, rules: Rulebook | None = None
) -> tuple[str, Rows]:
    """A DEV's history, and then its median, with the middle half and nine tenths of its chances."""
    rules, level, last = rules or book(), collective.levels[dev], collective.session - 1
    blank = dict.fromkeys(["session", *_SPREAD, "edge", "gives"]) | {"past": False, "coming": False}
    ends = collective.by_session()[: last + 1]
    rows = [blank | {"session": session, "level": levels[dev], "past": True} for session, levels in enumerate(ends)]
    rows.append(blank | dict.fromkeys(_SPREAD, level) | {"session": last, "coming": True})
    reached = pl.col("probability").cum_sum().round(12)
    spread = forecast.dev(level, sessions, decay_dice=decay_dice, rules=rules).group_by("session", maintain_order=True)
    for row in spread.agg(
        **{name: pl.col("level").filter(reached >= share).first() for name, share in _SPREAD.items()}
    ).to_dicts():
        rows.append(blank | row | {"session": last + row["session"], "coming": True})
    end, highest = rows[-1], max(level, *(levels[dev] for levels in ends))
    lowest = {
        collective.but(levels={dev: band.lowest}).gives(dev, rules): band.lowest for band in rules.collective.online
    }
    rows += [
        blank | {"edge": at, "gives": gives.partition(" to ")[0]} for gives, at in lowest.items() if 1 < at <= highest
    ]
    span = f"between {end['least']} and {end['most']}" if end["least"] != end["most"] else f"at {end['level']}"
    return f"After game session {last + sessions}, {dev.label} is at least 90% sure to be {span}", rows


def _pairs(base: alt.Chart) -> Drawn:
    bars = base.encode(
        y=alt.Y("dev:N", title=None, sort=_NAMES),
        yOffset="plan:N",
        x=alt.X("sessions:Q", title="Game sessions with its benefit intact").axis(tickCount=5),
        tooltip=[
            alt.Tooltip("dev:N", title="DEV"),
            alt.Tooltip("plan:N", title="Plan"),
            alt.Tooltip("sessions:Q", title="Game sessions", format=".2f"),
        ],
    )
    figures = bars.mark_text(align="left", dx=4, color=STEEL).encode(text=alt.Text("sessions:Q", format=".1f"))
    return bars.mark_bar().encode(color=alt.Color("plan:N").scale(range=COLOURS)) + figures


@plot(_pairs)
def two_plans(
    collective: Collective,
    a: Sequence[WorkOrder],
    b: Sequence[WorkOrder],
    sessions: int = 10,
    decay_dice: int | None = None,
    rules: Rulebook | None = None,
) -> tuple[str, Rows]:
    """Of the next game sessions, the mean number after which each DEV still gives what it gives now."""
    rules = rules or book()
    dice = decay_dice or rules.collective.decay_dice
    held = {
        name: dict(plan(collective, orders, sessions, dice, rules).group_by("dev").agg(pl.sum("holds")).rows())
        for name, orders in (("Plan A", a), ("Plan B", b))
    }
    rows = [{"dev": dev.label, "plan": name, "sessions": held[name][dev]} for dev in Dev for name in held]
    lead = {dev: held["Plan A"][dev] - held["Plan B"][dev] for dev in Dev}
    wins = [
        f"{name} holds {dev.label} {abs(lead[dev]):.1f} game sessions longer"
        for name, dev, sign in (
            ("plan A", max(Dev, key=lead.__getitem__), 1),
            ("plan B", min(Dev, key=lead.__getitem__), -1),
        )
        if lead[dev] * sign >= _SAME
    ]
    return f"On average, {' and '.join(wins)}" if wins else "The two plans come to about the same", rows
