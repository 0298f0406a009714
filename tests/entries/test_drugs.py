import pytest

from mechatron.campaign import life
from tests.table import Game, bare, noted, scene


def taken(drug, *answers, game=None):
    game = (game or Game(scene(bare("A", energy=7)))).act(life.Buy(id="a", kind="treat", name=drug))
    return game.do("a", f"use/{drug}/Take {drug}", *answers)


def test_meme_is_harmless_and_passes():
    game = taken("Meme")
    assert (game.has("a", "Giddy"), game["a"].unit.gear, game.wait("hour").has("a", "Giddy")) == (True, (), False)


@pytest.mark.parametrize(("answers", "damage"), [([1], {}), ([0, [1]], {"servos": 1})])
def test_instaload_can_burn_something_out(answers, damage):
    assert taken("InstaLoad", *answers)["a"].unit.damage == damage


def test_slowconnect_makes_each_action_an_effort_for_an_hour():
    game = taken("SlowConnect")
    assert noted(game.do("a", "Move", 0).notes, "cannot-overcome", who="a")
    assert len(game.wait("hour").do("a", "Move", 0).pools) == 1


def test_euphoria_lends_ep_for_some_hours():
    game = taken("Euphoria", [2], 1)
    assert [game["a"].energy, game.wait("hour")["a"].energy, game.wait("hour")["a"].energy] == [7, 7, 5]
    assert not game.has("a", "Addicted")


def test_an_addict_gains_nothing_and_loses_ep_on_a_day_without_a_dose():
    game = taken("Euphoria", [1], 0).wait("day")
    assert [game["a"].energy, game.wait("day")["a"].energy] == [4, 2]
    assert taken("Euphoria", game=game.change("a", energy=6)).wait("day")["a"].energy == 6 - 2 - 1
