import pytest

from mechatron import Pool, Refusal
from mechatron.campaign import actions
from mechatron.play.energy import charging
from mechatron.rulebook import Range
from tests.table import Game, bare, befalling, fight, npc, outcome, scene


def energies(game):
    return [sheet.energy for sheet in game.state.sheets]


@pytest.mark.parametrize(("functions", "cap"), [([], 10), (["Backup Power"], 12)])
def test_gaining_five_at_nine_stops_at_the_cap(functions, cap):
    assert outcome(befalling(bare("A", energy=9, functions=functions), charging.gain, 5))[0].energy == cap


@pytest.mark.parametrize(("level", "after"), [(50, [5, 5, 8]), (30, [3, 4, 8])])
def test_a_charging_station_fills_up_to_the_ration_and_no_further(level, after):
    state = scene(bare("A", energy=0), bare("B", energy=4), bare("C", energy=8), energy=level)
    assert energies(Game(state).act(actions.Recharge())) == after


def test_the_ration_is_drawn_once_a_day():
    game = Game(scene(bare("A", energy=1))).act(actions.Recharge()).change("a", energy=2)
    with pytest.raises(Refusal, match="once a day"):
        game.act(actions.Recharge())
    assert energies(game.wait("day").act(actions.Recharge())) == [5]


def test_there_is_no_ration_in_the_outside():
    with pytest.raises(Refusal, match="no charging station"):
        Game(scene(bare("A", energy=1))).act(actions.Travel(outside=True)).act(actions.Recharge())


def test_ep_passes_by_cable_as_far_as_one_has_it_and_the_other_has_room():
    game = Game(scene(bare("A"), bare("B", energy=7)))
    game.refuses("takes 6 EP, and A has 5", "a", "transfer", amount=6).refuses("room for 3", "a", "transfer", amount=4)
    assert energies(game.do("a", "transfer", amount=3)) == [2, 10]


def test_a_cable_does_not_cross_a_battlefield():
    Game(fight(bare("A"), bare("B"), at=Range.SHORT)).refuses("The cable reaches Near", "a", "transfer")


def test_a_robot_that_gives_its_last_ep_sleeps_and_one_ep_wakes_it():
    game = Game(scene(bare("A"), bare("B"))).do("a", "transfer", amount=5).refuses("sleeps", "a", "Scan")
    game.refuses("asleep", "b", "Interact")
    assert game.do("b", "transfer", amount=1).pool("a", "Scan") == Pool(3)


def test_waking_up_takes_a_turn():
    game = Game(fight(bare("A"), bare("B", energy=0), at=Range.NEAR)).do("a", "transfer").next()
    game.refuses("can do nothing", "b", "Scan")
    assert game.next(2).pool("b", "Scan") == Pool(3)


def test_the_gms_pool_is_a_ration_for_each_robot_and_is_not_saved_from_session_to_session():
    game = Game(scene(bare("A"), bare("B"), bare("C")))
    assert game.state.pool == 15
    assert game.act(actions.SetPool(energy=40)).act(actions.EndSession(), *[[1]] * 4).state.pool == 15


def test_npcs_spend_from_the_one_pool():
    game = Game(scene(npc("Toy Robot", "one"), npc("Toy Robot", "two")))
    game.do("one", "use/Holo-Projector/Record a scene", [3]).do("two", "Scan", [1, 3, 3, 3, 3], "push", 0, "1")
    assert (game.state.pool, game["one"].energy, game["two"].unit.damage) == (8, 8, {})


def test_an_empty_pool_stops_spending_and_puts_nobody_to_sleep():
    game = Game(scene(npc("Toy Robot"))).act(actions.SetPool(energy=0))
    game.refuses("the GM’s pool has 0", "npc", "use/Holo-Projector/Record a scene")
    assert game.pool("npc", "Scan") == Pool(2, 3)
