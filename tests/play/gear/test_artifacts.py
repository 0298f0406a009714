import pytest

from mechatron.campaign import life, settlement
from tests.table import Game, bare, scene


def shopping(*gear):
    return Game(scene(bare("A"), bare("B", gear=gear))).act(life.Buy(id="a", kind="item", name="Laser Pistol"))


def test_a_bought_artifact_has_to_be_understood():
    game = shopping().refuses("does not yet understand", "a", "attack", subject="Laser Pistol").do("a", "understand", 1)
    assert game.pool("a", "attack", subject="Laser Pistol").gear == 3


def test_an_artifact_that_a_friend_knows_is_understood_at_once():
    assert shopping("Laser Pistol")["a"].unit.gear[0].understood


@pytest.mark.parametrize(("technology", "understood"), [(49, False), (50, True)])
def test_a_settlement_that_meets_the_dev_requirement_explains_an_artifact(technology, understood):
    game = shopping().act(settlement.FoundSettlement(name="Home"))
    game.act(settlement.SetSettlementDev(dev="technology", level=technology))
    assert game["a"].unit.gear[0].understood is understood


def test_an_artifact_that_is_handed_in_gives_its_dev_bonus():
    game = shopping().act(settlement.FoundSettlement(name="Home")).do("a", "hand in", [4])
    assert (game["a"].unit.gear, game.state.settlement.levels["technology"]) == ((), 4)


def test_an_e_pack_that_is_not_understood_reloads_nothing():
    gear = [{"name": "Laser Pistol", "fired": 1}, {"name": "E-Pack", "understood": False}]
    Game(scene(bare("A", gear=gear))).refuses("no charged E-Pack", "a", "reload")
