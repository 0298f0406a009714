import ipywidgets
import pytest
from traitlets import TraitError

from mechatron import Pool, odds
from workbook.widgets import OddsChart, PoolPicker


def test_its_figures_follow_a_picker_and_a_stock_slider():
    picker, slider, chart = PoolPicker("5b 3p 2g"), ipywidgets.IntSlider(0, max=10), OddsChart()
    ipywidgets.dlink((picker, "value"), (chart, "pool"))
    ipywidgets.link((slider, "value"), (chart, "pushes"))
    assert chart.chance == pytest.approx(1 - (5 / 6) ** 10)
    picker.value, slider.value = "1b", 1
    assert chart.chance == pytest.approx(10 / 36)
    assert chart.frame.equals(odds.roll(Pool(1), pushes=1))
    assert chart.finding.title == "Pushing lifts 17% to 28%"
    chart.pushes = 2
    assert slider.value == 2


@pytest.mark.parametrize("watched", ["pool", "chance", "frame", "finding"])
def test_an_observer_of_one_trait_finds_the_others_right(watched):
    chart, seen = OddsChart("1b"), []
    chart.observe(lambda _: seen.append((chart.chance, chart.frame["successes"].max())), watched)
    chart.pool = "2b"
    assert seen == [(pytest.approx(11 / 36), 2)]


@pytest.mark.parametrize(
    ("trait", "wrong"),
    [("pushes", 11), ("pushes", -1), ("pushes", 1.5), ("pushes", "1"), ("pool", None), ("chance", 1), ("frame", None)],
)
def test_a_wrong_value_changes_nothing(trait, wrong):
    chart = OddsChart("1b", 1)
    with pytest.raises(TraitError):
        setattr(chart, trait, wrong)
    assert (chart.pool, chart.pushes, chart.chance) == (Pool(1), 1, pytest.approx(10 / 36))


@pytest.mark.parametrize("pool", ["0b", "3n", "100b", "40b 20p 40g"])
def test_it_answers_at_the_limits(pool):
    chart = OddsChart(pool, pushes=10)
    assert chart.frame.filter(chart.frame["successes"] > 0)["probability"].sum() == pytest.approx(chart.chance)
    assert chart.frame["probability"].sum() == pytest.approx(1)


def test_a_change_sends_only_the_title_and_the_rows(monkeypatch):
    chart, sent = OddsChart(), []
    monkeypatch.setattr(chart, "_send", lambda message, buffers=None: sent.append(list(message["state"])))
    chart.pool = "9b"
    assert sent == [["_found"]]
