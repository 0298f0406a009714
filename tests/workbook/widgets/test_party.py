import ipywidgets
import pytest
import traitlets

from mechatron.campaign import Campaign, actions
from mechatron.campaign.campaign import DISPLAY
from tests.table import campaign_of, pontiac, rani, robot
from tests.workbook.user import User
from workbook.widgets import Party, RobotCard


@pytest.fixture
def game(tmp_path):
    with campaign_of(tmp_path / "party", rani(energy=5, notes="A secret plan"), pontiac()) as campaign:
        yield campaign


def names(party):
    return [name.text for name in User(party).html.select("article button b")]


@pytest.mark.parametrize("seat", [None, "pontiac", DISPLAY])
def test_every_seat_sees_every_robot_and_follows_the_game(game, seat):
    party, card = Party(game.seat(seat)), RobotCard()
    ipywidgets.dlink((party, "robot"), (card, "value"))
    assert (names(party), party.value, card.value) == (["Pontiac", "Rani NON-836"], None, None)
    User(party).press("Rani")
    with Campaign(game.path) as elsewhere:
        elsewhere.act(actions.SaveRobot(id="rani", robot=rani(energy=2, notes="A secret plan").robot, whole=True))
    party.follow()
    assert (party.value, card.value.energy) == ("rani", 2)
    assert User(party).html.select("[data-key=rani] .energy b")[0].text == "2/10"
    assert card.value.notes == ("A secret plan" if seat is None else "")


@pytest.mark.parametrize("wrong", ["nobody", "", 3])
def test_what_is_no_robots_id_is_refused(game, wrong):
    party = Party(game, value="rani")
    with pytest.raises(traitlets.TraitError):
        party.value = wrong
    assert (party.value, party.robot.name) == ("rani", "Rani NON-836")
    with pytest.raises(traitlets.TraitError):
        Party(game, value=wrong)


def test_an_npc_cannot_be_chosen(demo):
    assert User(Party(demo)).send("choose", id=next(iter(demo.view().scene.npcs)))


def test_a_removed_robot_is_no_longer_chosen_in_either_of_two_linked_parties(game):
    first, second, apart = Party(game), Party(game), Party(game, value="pontiac")
    ipywidgets.link((first, "value"), (second, "value"))
    User(second).press("Rani")
    assert first.value == "rani"
    game.act(actions.RemoveRobot(id="rani"))
    assert (first.value, second.value, first.robot, apart.value) == (None, None, None, "pontiac")
    assert names(first) == ["Pontiac"]


def test_a_large_party_has_pages_and_a_search(tmp_path):
    with campaign_of(tmp_path / "many", *(robot(f"Unit{number:02}") for number in range(30))) as campaign:
        user = User(party := Party(campaign))
        assert len(names(party)) == 12
        user.press("The page after", "The page after")
        assert (names(party)[0], "25–30 of 30" in user.text) == ("Unit24", True)
        party.value = "unit13"
        assert names(party)[0] == "Unit12"
        user.type("Find", "UNIT2")
        assert names(party) == [f"Unit2{digit}" for digit in range(10)]


def test_an_empty_party_offers_each_seat_what_it_can_do(campaign):
    assert not User(Party(campaign.seat(DISPLAY))).html.select("a, button")
    assert "Load the demo" not in User(Party(campaign.seat("new"))).text
    User(party := Party(campaign)).press("Load the demo")
    assert len(names(party)) == 4
