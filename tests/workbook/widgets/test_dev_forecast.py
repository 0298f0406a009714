import ipywidgets
import pytest
from traitlets import TraitError

from mechatron.rulebook import Dev
from tests.table import collective
from workbook.widgets import DevForecast


def spread(fan):
    return [(row["session"], row["least"], row["most"]) for row in fan.finding.rows if row["coming"]]


def test_it_needs_no_campaign_and_two_stand_side_by_side():
    usual, low = DevForecast(), DevForecast(20, 1)
    assert (usual.level, usual.sessions, spread(usual)[1]) == (50, 10, (1, 44, 49))
    assert spread(low) == [(0, 20, 20), (1, 14, 19)]


def test_stock_sliders_drive_it_and_follow_it():
    fan, level, sessions = DevForecast(), ipywidgets.IntSlider(30), ipywidgets.IntSlider(0)
    ipywidgets.link((level, "value"), (fan, "level"))
    ipywidgets.dlink((sessions, "value"), (fan, "sessions"))
    assert spread(fan) == [(0, 30, 30)]
    sessions.value, fan.level = 1, 70
    assert (level.value, spread(fan)[-1]) == (70, (1, 64, 69))


def test_interact_makes_one_from_its_sliders():
    def ahead(level, sessions):
        return DevForecast(level, sessions)

    made = ipywidgets.interactive(ahead, level=(0, 100), sessions=(1, 20))
    made.children[0].value = 80
    assert (made.result.level, made.result.sessions) == (80, 10)


@pytest.mark.parametrize(
    ("trait", "wrong", "why"),
    [
        ("sessions", 201, "Sessions .* limit of 200"),
        ("sessions", -1, "from 0"),
        ("level", 10_001, "limit of 10,000"),
        ("level", "high", "whole number"),
        ("level", True, "whole number"),
        ("decay_dice", 101, "Decay dice .* limit of 100"),
        ("dev", "Culture", "no DEV"),
    ],
)
def test_a_wrong_value_is_refused_and_leaves_the_old_one(trait, wrong, why):
    fan = DevForecast(40, 3)
    before = getattr(fan, trait), fan.finding
    with pytest.raises(TraitError, match=why):
        setattr(fan, trait, wrong)
    assert (getattr(fan, trait), fan.finding) == before
    with pytest.raises(TraitError, match=why):
        DevForecast(**{trait: wrong})


def test_it_takes_a_dev_with_its_history_and_a_faster_decay():
    past = collective().moved(Dev.DEFENSE, -4, "Decay").but(session=2)
    fan = DevForecast(sessions=1, dev="Defense", collective=past, decay_dice=2)
    assert [row["level"] for row in fan.finding.rows if row["past"]] == [50, 46]
    assert fan.finding.title == "After game session 2, Defense is at least 90% sure to be between 35 and 43"
    fan.level = None
    assert fan.finding is None
