import subprocess
import sys

import ipywidgets
import pytest
from traitlets import TraitError

from mechatron.campaign import gm, story
from mechatron.rulebook import Dev
from tests.table import before_the_transmission
from tests.workbook.user import User
from workbook.widgets import DevTracker


def test_its_value_has_the_levels_by_name_and_follows_the_campaign(campaign):
    tracker, other, slider = DevTracker(campaign), DevTracker(campaign), ipywidgets.IntSlider()
    ipywidgets.dlink((tracker, "value"), (slider, "value"), lambda levels: levels["defense"])
    campaign.act(gm.OverrideDev(dev="defense", level=12))
    assert tracker.value == other.value == {"energy": 50, "production": 50, "defense": 12, "information": 50}
    assert slider.value == 12
    with pytest.raises(TraitError, match="read-only"):
        tracker.value = {}


def test_quick_presses_all_count_and_each_can_be_undone(campaign):
    user = User(DevTracker(campaign))
    button = user.control("Raise Energy")
    assert [user.use(button) for _ in range(3)] == [None] * 3
    user.press("Lower Defense")
    assert (user.page.value["energy"], user.page.value["defense"]) == (53, 49)
    campaign.undo()
    assert (user.page.value["energy"], user.page.value["defense"]) == (53, 50)


def test_a_level_stops_at_nothing(campaign):
    campaign.act(gm.OverrideDev(dev="energy", level=0))
    assert User(DevTracker(campaign)).send("change_level", dev="energy", by=-1) == "Energy cannot fall below 0."


@pytest.mark.parametrize(
    ("dev", "level", "words"),
    [
        ("energy", 50, "If it falls to 40, the ration drops to 4 EP."),
        ("energy", 0, "The ration can drop no further."),
        ("defense", 11, "If it falls to 10, the ±0 becomes −1."),
        ("defense", 76, "If it falls to 75, the +3 becomes +2."),
        ("defense", 53, "If it falls to 40, the +2 becomes +1."),  # 51 is the edge of a band, but +2 lasts down to 41
        ("defense", 0, "The modification can drop no further."),
    ],
)
def test_it_says_what_a_fall_would_cost(campaign, dev, level, words):
    campaign.act(gm.OverrideDev(dev=dev, level=level))
    said = User(DevTracker(campaign)).html.select(".dev > small")[list(Dev).index(dev)]
    assert " ".join(said.text.split()) == words


def test_a_player_has_the_gauges_and_no_control(demo):
    user = User(DevTracker(demo.seat("rani")))
    assert (len(user.html.select(".gauge")), user.html.select("[data-do]")) == (4, [])
    assert user.send("change_level", dev="energy", by=1) == "That is for the GM."


def test_a_player_cannot_tell_a_secret_key_event_from_any_other_fall(demo):
    events = [*before_the_transmission(), story.PlayKeyEvent(name="The transmission")]
    for event in events:
        demo.act(event)
    after_the_event, levels = DevTracker(demo.seat("rani")).html, DevTracker(demo).value
    assert "The transmission" in DevTracker(demo).html
    assert DevTracker(demo.seat("rani")).collective.history == ()
    for _ in events:
        demo.undo()
    for dev, level in levels.items():
        demo.act(gm.OverrideDev(dev=dev, level=level))
    assert DevTracker(demo.seat("rani")).html == after_the_event


@pytest.mark.slow
def test_it_does_not_bring_altair_into_a_kernel():
    program = "import sys; from workbook.widgets import DevTracker; sys.exit('altair' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
