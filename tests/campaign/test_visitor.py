"""In a kernel of the server's, a campaign has its visitor's seat however it is opened."""

from urllib.parse import quote

import pytest

import workbook
from mechatron import Refusal
from mechatron.campaign import DISPLAY, Campaign, actions, exports, records
from tests.campaign.prying import add_lurker


@pytest.fixture
def path(tmp_path, monkeypatch):
    with Campaign(tmp_path / "our game é") as campaign:
        campaign.act(actions.LoadDemo())
        add_lurker(campaign)
    monkeypatch.setenv("MECHATRON_SERVED", "1")
    monkeypatch.setenv("HTTP_X_CAMPAIGN", quote(bytes(campaign.path)))
    return campaign.path


@pytest.mark.parametrize(("seat", "player"), [("rani", "rani"), (DISPLAY, DISPLAY), ("/gm", None)])
def test_every_way_of_opening_it_gives_the_visitors_seat(path, monkeypatch, seat, player):
    monkeypatch.setenv("HTTP_X_SEAT", quote(seat))
    for opened in Campaign(), Campaign(path), workbook.campaign():
        with opened:
            assert (opened.path, opened.player) == (path, player)
            assert ("hidden-1" in opened.view().scene.npcs) == (player is None)


@pytest.mark.parametrize("pry", [exports.dumps, records.journal, lambda c: c.seat(None), lambda c: c.seat("brandt")])
def test_a_players_kernel_cannot_get_at_the_rest(path, monkeypatch, pry):
    monkeypatch.setenv("HTTP_X_SEAT", "rani")
    with Campaign(path) as campaign, pytest.raises(Refusal, match="for the GM"):
        pry(campaign)


def test_nothing_opens_until_the_visitor_is_known(path):
    with pytest.raises(Refusal, match=r"workbook\.campaign\(\)"):
        Campaign(path)
