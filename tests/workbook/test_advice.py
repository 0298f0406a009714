"""What should I do?"""

import pytest

from mechatron.campaign import DISPLAY, actions
from mechatron.dice import RandomDice
from tests.table import campaign_of, pontiac
from tests.workbook.user import User
from workbook.widgets.fight.advice import Advice


@pytest.fixture
def game(tmp_path):
    """Pontiac is up, against a guard."""
    with campaign_of(tmp_path / "ours", pontiac(), dice=RandomDice(1)) as campaign:
        campaign.act(actions.AddNpcs(stat_block="Guard Robot"))
        campaign.act(actions.StartConflict(ids=["pontiac", "npc-1"]))
        if campaign.view().scene.fight.current != "pontiac":
            campaign.act(actions.NextTurn())
        campaign.use_real_dice(True)
        yield campaign


def test_a_player_asks_and_one_press_plays_the_maneuver_and_the_attack(game):
    phone = User(Advice(game.seat("pontiac")))
    assert "%" not in phone.text
    phone.press("What should I do?", "Take cover and shoot")
    assert game.view().scene.sheet("pontiac").condition("In cover")
    assert game.view().waiting.request.role == "decides"
    assert not phone.text


def test_the_gm_can_turn_it_off(game):
    phone = User(Advice(game.seat("pontiac")))
    phone.press("What should I do?")
    game.use_advice(False)
    assert not phone.text
    assert phone.send("take", nth=0) == "That move is not on offer."


def test_it_is_blank_for_the_gm_the_display_and_a_player_who_is_not_up(game):
    assert [User(Advice(game.seat(seat))).text for seat in (None, DISPLAY)] == ["", ""]
    game.act(actions.NextTurn())
    assert not User(Advice(game.seat("pontiac"))).text
