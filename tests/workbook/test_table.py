import pytest

from mechatron.campaign import actions, gm
from mechatron.campaign.campaign import DISPLAY
from mechatron.dice import Script
from tests.campaign.prying import LURKER, add_lurker
from tests.table import campaign_of, noted, pontiac, rani
from tests.workbook.user import User
from workbook.pages import TablePage

MARKUP = "<img src=x>&amp;"


@pytest.fixture
def dice():
    return Script([6], [5], [4])


@pytest.fixture
def game(tmp_path, dice):
    """Rani is up, and then Pontiac. A hidden NPC is in the fight too."""
    with campaign_of(tmp_path / "game", rani(), pontiac(), dice=dice) as campaign:
        add_lurker(campaign)
        campaign.act(actions.StartConflict(ids=["rani", "hidden-1", "pontiac"]))
        yield campaign


def shown(game, seat=DISPLAY):
    return User(TablePage(game, player=seat))


def test_an_empty_campaign_is_not_a_blank_screen(campaign):
    assert "The robots have not woken yet" in shown(campaign).text


@pytest.mark.parametrize("seat", [None, "rani", DISPLAY])
def test_whoever_opens_it_sees_the_players_order_and_the_devs(game, seat):
    html = shown(game, seat).html
    assert [name.text for name in html.select(".order b")] == ["Rani NON-836", "Pontiac"]
    assert [level.text for level in html.select(".levels b")] == ["50"] * 4
    assert LURKER not in str(html)


def test_a_hidden_npc_does_not_hold_up_the_turn_on_it(game):
    game.act(actions.NextTurn())
    assert "Pontiac" in shown(game).html.select_one(".call").text


def test_it_shows_the_last_open_roll_that_stands(game, dice):
    dice.left += [[6, 2, 2]]
    game.act(actions.Do(id="rani", deed="Scan"))
    assert "Waiting for Rani NON-836 Rani NON-836: Scan" in shown(game).text
    game.answer("keep")
    [roll] = noted(game.view().log[0].notes, "rolls", who="rani", successes=1)
    dice.left += ["roll", [2, 2, 2], "keep"]
    game.act(gm.AskForRoll(id="rani", program="Scan"), secret=True)
    assert roll.text in shown(game).text
    game.undo()
    game.undo()
    assert "The next roll will be shown here" in shown(game).text
    game.redo()
    assert roll.text in shown(game).text


@pytest.mark.parametrize("seat", [None, DISPLAY])
def test_it_has_no_controls_and_takes_none(game, seat):
    game.act(gm.AskForRoll(id="rani", program="Scan"))
    user = shown(game, seat)
    assert not user.html.select("[data-do], button, input, a")
    before = game.view()
    assert user.send("hide", id="hidden-1", hidden=False) == "That is not yours to do."
    assert ({panel.player for panel in user.panels}, game.view()) == ({DISPLAY}, before)


def test_names_with_markup_stay_text(game):
    for action in gm.Rename(id="hidden-1", name=MARKUP), gm.Hide(id="hidden-1", hidden=False):
        game.act(action)
    user = shown(game)
    assert MARKUP in user.text
    assert not user.html.select("img")
