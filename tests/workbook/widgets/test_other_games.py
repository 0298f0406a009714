import pytest
from traitlets import TraitError, link

from mechatron.campaign import Campaign
from mechatron.companions.modules import Unit
from tests.workbook.user import User
from workbook.charts.plot import spec
from workbook.widgets import ExpOffensiveSystems, InquisitorRobots, Mechanoids, ModuleDevelopment


@pytest.mark.parametrize("kind", [Mechanoids, ModuleDevelopment, InquisitorRobots, ExpOffensiveSystems])
def test_each_starts_on_its_example_and_refuses_anything_else(campaign, kind):
    game = kind(campaign)
    for wrong in None, "robot", Unit() if kind is Mechanoids else Mechanoids(campaign).value:
        with pytest.raises(TraitError):
            game.value = wrong
    assert game.value == type(game.value).example()
    assert game.rules.introduction in User(game).text


def test_an_assigned_game_is_shown_and_kept_and_can_be_undone(campaign):
    game = ModuleDevelopment(campaign, value=Unit(name="Tin"))
    assert "Tin" in User(game).text
    assert ModuleDevelopment(campaign).value.name == "Tin"
    User(game).press("Undo")
    assert game.value == Unit.example()


def test_two_in_one_seat_show_one_game_and_another_seat_has_its_own(demo):
    one, other, theirs = (ModuleDevelopment(seat) for seat in (demo, demo, demo.seat("rani")))
    link((one, "value"), (other, "value"))
    one.value = Unit(name="Tin")
    assert "Tin" in User(other).text
    assert len(one.sitting.log) == 1
    assert theirs.value == Unit.example()


def test_games_of_two_campaigns_link_both_ways(campaign, tmp_path):
    with Campaign(tmp_path / "other.mechatron") as elsewhere:
        one, other = ModuleDevelopment(campaign), ModuleDevelopment(elsewhere)
        link((one, "value"), (other, "value"))
        User(one).press("Damage")
        User(other).press("Damage")
        assert one.value == other.value
        assert one.value.damage == 10


def test_a_game_is_not_replaced_while_a_roll_waits_or_by_one_past_a_limit(campaign):
    game = ModuleDevelopment(campaign)
    with pytest.raises(TraitError, match="limit"):
        game.value = Unit().but(name="x" * 300)
    User(game).type("We roll real dice", True)
    User(game).press("Saving throw")
    with pytest.raises(TraitError, match="waiting"):
        game.value = Unit(name="Tin")
    assert game.value == Unit.example()


def test_the_findings_are_those_of_the_open_view(campaign):
    game = Mechanoids(campaign)
    assert game.findings == []
    User(game).press("Dice")
    assert len(game.findings) == 2


def test_the_figure_beside_a_bar_takes_the_pages_colour_of_text(campaign):
    marks = [layer["mark"] for layer in spec(ExpOffensiveSystems(campaign).findings[0].draw)["layer"]]
    assert [mark["color"] for mark in marks if mark["type"] == "text"] == ["currentColor"]
