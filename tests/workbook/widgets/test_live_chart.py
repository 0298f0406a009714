import json
from datetime import date
from decimal import Decimal

import ipywidgets
import polars as pl
import pytest
from traitlets import TraitError

from mechatron import Pool
from workbook import charts
from workbook.charts.plot import AMBER, alt
from workbook.widgets import LiveChart

POINTS = alt.Chart(pl.DataFrame({"x": [1, 2], "y": [3, 4]})).mark_point().encode(x="x", y="y")


def rows(widget):
    [sent] = json.loads(json.dumps(widget.get_state()["_spec"], allow_nan=False))["datasets"].values()
    return sent


@pytest.mark.parametrize(
    "chart",
    [POINTS, POINTS + POINTS.mark_line(), POINTS | POINTS, POINTS.facet("x"), POINTS.interactive()],
    ids=["plain", "layered", "concatenated", "faceted", "with a selection"],
)
def test_any_chart_is_taken_and_left_as_it_was(chart):
    before, settings = chart.to_dict(), (alt.theme.active, dict(alt.data_transformers.options))
    widget = LiveChart(chart)
    assert widget.chart is chart
    assert rows(widget) == [{"x": 1, "y": 3}, {"x": 2, "y": 4}]
    assert chart.to_dict() == before
    assert (alt.theme.active, alt.data_transformers.options) == settings


def test_dates_gaps_and_many_rows_arrive():
    odd = {"day": date(2030, 1, 2), "nan": float("nan"), "none": None, "cost": Decimal("1.5")}
    sent = rows(LiveChart(alt.Chart(pl.DataFrame([odd] * 6000)).mark_point().encode(x="day:T")))
    assert sent == [{"day": "2030-01-02T00:00:00", "nan": None, "none": None, "cost": 1.5}] * 6000
    inline = alt.Chart({"values": [odd]}).mark_point().encode(x="day:T")
    assert rows(LiveChart(inline)) == [{"day": "2030-01-02", "nan": None, "none": None, "cost": 1.5}]


def test_a_charts_own_settings_are_laid_over_our_theme_for_that_chart_alone():
    own, plain = (LiveChart(chart)._spec["config"] for chart in (POINTS.configure_mark(color="red"), POINTS))
    assert (own["mark"], plain["mark"]) == ({"color": "red", "tooltip": True}, {"color": AMBER, "tooltip": True})


@pytest.mark.parametrize(
    ("wrong", "cause"),
    [
        ({"mark": "bar"}, "Give an Altair chart"),
        (POINTS.encode(x="missing"), "Altair cannot draw this chart"),
        (alt.Chart("rolls.csv").mark_bar(), "rolls.csv, and nothing is fetched"),
        (POINTS & POINTS.transform_lookup("x", alt.LookupData(alt.UrlData("a.json"), "x", ["z"])), "a.json"),
    ],
    ids=["no chart", "no such column", "data at an address", "a lookup at an address"],
)
def test_what_cannot_be_drawn_is_refused_and_leaves_the_old_chart(wrong, cause):
    widget = LiveChart(POINTS)
    with pytest.raises(TraitError, match=cause):
        widget.chart = wrong
    assert widget.chart is POINTS
    assert len(rows(widget)) == 2


def test_it_follows_a_link_and_a_chart_that_is_changed_in_place():
    slider, widget = ipywidgets.IntSlider(1), LiveChart()
    assert widget._spec == {}
    ipywidgets.dlink((slider, "value"), (widget, "chart"), lambda dice: charts.successes(Pool(dice)))
    slider.value = 3
    assert widget._spec["title"] == "Pushing lifts 42% to 62%"
    widget.chart.title = "Mine"
    widget.chart = widget.chart
    assert widget._spec["title"] == "Mine"
