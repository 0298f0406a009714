"""The book's table of chances, against the exact ones."""

from mechatron import Pool, odds
from mechatron.rulebook import Rulebook, book
from workbook.charts.plot import Drawn, Rows, alt, chance_tip, plot
from workbook.charts.worth import DIE_COLOURS

_KINDS = {"All Base or Gear": DIE_COLOURS["Base"], "All Program": DIE_COLOURS["Program"]}


def _gaps(base: alt.Chart) -> Drawn:
    gaps = base.encode(
        x=alt.X("dice:O", title="Dice in a pushed roll"),
        y=alt.Y("gap:Q", title="Exact chance minus the book’s").axis(format="+~%"),
        color=alt.Color("kind:N").scale(domain=list(_KINDS), range=list(_KINDS.values())),
        tooltip=[
            alt.Tooltip("dice:O", title="Dice"),
            alt.Tooltip("kind:N", title="Kind"),
            alt.Tooltip("printed:Q", title="Printed", format=".0%"),
            chance_tip(title="Exact"),
            chance_tip("gap", "Gap"),
        ],
    )
    points = gaps.mark_point(filled=True, size=90, opacity=1).encode(
        shape=alt.Shape("kind:N").scale(domain=list(_KINDS))
    )
    printed = base.mark_rule(color="currentColor", strokeDash=[4, 4], aria=False).encode(y=alt.datum(0))
    return printed + gaps.mark_line(strokeWidth=2.5) + points


@plot(_gaps)
def printed_gap(rules: Rulebook | None = None) -> tuple[str, Rows]:
    """How far the exact chance of a pushed roll is from the book's, with dice that a 1 locks and without."""
    rows: Rows = []
    for dice, in_percent in enumerate((rules or book()).printed_odds.pushed, start=1):
        for kind, pool in zip(_KINDS, (Pool(base=dice), Pool(program=dice)), strict=True):
            chance, printed = odds.chance(pool, pushes=1), in_percent / 100
            rows.append({"dice": dice, "kind": kind, "printed": printed, "chance": chance, "gap": chance - printed})
    gaps = [100 * row["gap"] for row in rows]
    below, above = -min(gaps), max(gaps)
    return f"The true chance is from {below:.1f} percentage points below the book’s to {above:.1f} above", rows
