import pytest

from mechatron import Pool
from mechatron.rulebook import Range
from tests.table import Game, bare, fight, npc

ARMS_LENGTH, NEAR, SHORT, LONG, DISTANT = Range


def duel(at, **fields):
    return Game(fight(bare("A", **fields), bare("B"), at=at))


def squad(at=SHORT):
    return Game(fight(bare("A"), bare("B"), bare("C"), npc("Guard Robot"), at=at))


@pytest.mark.parametrize(
    ("near", "far", "maneuvers"), [(ARMS_LENGTH, NEAR, 1), (NEAR, SHORT, 1), (SHORT, LONG, 2), (LONG, DISTANT, 2)]
)
def test_a_range_band_takes_one_maneuver_up_to_short_and_two_beyond(near, far, maneuvers):
    for start, deed, end in (near, "retreat", far), (far, "advance", near):
        state = duel(start).do("a", deed).state
        assert (state.range_between("a", "b"), state.fight.combatant("a").maneuvers) == (end, maneuvers)


def test_a_long_step_leaves_no_room_for_an_action():
    duel(LONG).do("a", "Scan", 0).refuses("takes 2 maneuvers", "a", "advance")
    duel(LONG).do("a", "advance").refuses("no action left", "a", "Scan")


@pytest.mark.parametrize(("at", "deed"), [(ARMS_LENGTH, "advance"), (DISTANT, "retreat")])
def test_the_range_bands_end(at, deed):
    duel(at).refuses("already at", "a", deed)


def test_the_books_example_of_closing_in_and_backing_away():
    game = Game(fight(bare("Pontiac"), bare("Rani", modules=["Energy Pulse"]), npc("Trash Bugs", "bug"), at=NEAR))
    game.do("pontiac", "attack", "no", 0, target="bug", subject="Unarmed").refuses("none left", "pontiac", "cover")
    game.next().do("rani", "retreat", target="bug").do("rani", "use/Energy Pulse/Fire a beam", "1", [3], target="bug")
    assert [game.state.range_between(id, "bug") for id in ("pontiac", "rani")] == [ARMS_LENGTH, SHORT]


def test_whoever_advances_leaves_its_friends_behind():
    state = squad(LONG).do("a", "advance", target="npc").state
    assert [state.range_between(*pair) for pair in (("a", "npc"), ("a", "b"), ("b", "npc"))] == [SHORT, LONG, LONG]


@pytest.mark.parametrize(("at", "modification"), [(ARMS_LENGTH, -2), (NEAR, -1), (SHORT, 0), (LONG, 1)])
def test_fleeing_is_harder_the_nearer_the_enemy_is(at, modification):
    assert duel(at, Move=2).pool("a", "flee") == Pool(4, 2 + modification)


def test_it_is_the_nearest_enemy_that_counts():
    game = Game(fight(bare("A"), bare("B"), bare("C"), at=LONG))
    game.state = game.state.but(game.state.fight.with_range("a", "c", NEAR))
    assert game.pool("a", "flee") == Pool(4, -1)


@pytest.mark.parametrize(("at", "answers"), [(SHORT, [1]), (DISTANT, [])])
def test_one_success_gets_away_and_from_distant_range_there_is_no_roll(at, answers):
    assert duel(at).do("a", "flee", *answers).state.fight.ids == ["b"]


def test_whoever_fails_to_flee_stays_put_and_may_try_next_turn():
    game = duel(NEAR).do("a", "flee", 0).refuses("no action left", "a", "flee")
    assert game.state.range_between("a", "b") is NEAR
    assert game.next(2).do("a", "flee", 1).state.fight.ids == ["b"]


@pytest.mark.parametrize(
    ("answers", "left"),
    [([1, "no"], ["b", "c"]), ([1, "yes", "c"], ["a", "b"]), ([2, "b"], ["c"]), ([3, "b", "c"], [])],
)
def test_each_stunt_brings_a_friend_and_the_only_success_can_be_given_away(answers, left):
    assert squad().do("a", "flee", *answers).state.fight.ids == [*left, "npc"]


@pytest.mark.parametrize(("cover", "rating"), [("Furniture", 3), ("Steel door", 5), ("Wall", 7)])
def test_cover_is_rolled_before_armor(cover, rating):
    game = duel(NEAR, armor_lost=4).do("a", "cover", subject=cover).next()
    game.do("b", "attack", 3, "damage", 1, 1, [1], subject="Thrown Scrap")
    assert (game.pools[1:], game["a"].unit.damage) == ([Pool(gear=rating), Pool(gear=2)], {"servos": 1})


@pytest.mark.parametrize(("answers", "rating"), [([[1, 1, 2], [1]], 1), ([[1, 1, 6]], 3), ([[1, 1, 1], [1]], None)])
def test_cover_wears_as_armor_does(answers, rating):
    game = duel(NEAR).do("a", "cover").next().do("b", "attack", 1, *answers, subject="Thrown Scrap")
    assert getattr(game["a"].condition("In cover"), "value", None) == rating


def test_cover_is_no_use_in_close_combat():
    game = duel(ARMS_LENGTH).do("a", "cover").next().do("b", "attack", "no", 1, [1], subject="Unarmed")
    assert game["a"].unit.damage == {"servos": 1}


def test_moving_leaves_the_cover():
    assert not duel(NEAR).do("a", "cover").do("a", "retreat").has("a", "In cover")
