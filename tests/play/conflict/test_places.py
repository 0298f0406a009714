"""Named places: the ranges that they give, going between them, and their cover."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mechatron import Refusal, limits
from mechatron.campaign import actions
from mechatron.campaign.fight import LayOut
from mechatron.play import Stage, gate
from mechatron.play.conflict import movement, places
from mechatron.play.deeds import deeds
from mechatron.play.ground import Ground, Place, Position
from mechatron.rulebook import Range
from tests.table import Game, bare, fight, noted, npc, scene

DOOR, GANTRY, TOWER = "the door", "the gantry", "the tower"
YARD = Ground(places=[DOOR, Place(name=GANTRY, cover="Wall"), TOWER]).with_range(DOOR, TOWER, Range.LONG)


def yard():
    """A and B are at the door, and two guards on the gantry."""
    units = bare("A", Assault=1), bare("B"), npc("Guard Robot", "g"), npc("Guard Robot", "h")
    return Game(fight(*units, at=Range.DISTANT).but(YARD))


def spent(game, id="a"):
    return game.state.fight.combatant(id).maneuvers


def test_one_place_is_near_and_two_are_short_unless_the_gm_says_otherwise():
    game = yard().do("h", "put", subject="The  Tower")
    assert [game.state.range_between("a", id) for id in "bgh"] == [Range.NEAR, Range.SHORT, Range.LONG]
    assert game.state.range_between("h", "g") is Range.SHORT


def test_going_to_a_place_at_short_range_takes_one_maneuver():
    game = yard().do("a", "go", subject=GANTRY)
    assert [game.state.range_between("a", id) for id in "bgh"] == [Range.SHORT, Range.NEAR, Range.NEAR]
    assert spent(game) == 1
    assert noted(game.notes, "goes-to", who="a", place=GANTRY, range=None)


def test_a_place_at_long_range_takes_a_whole_turn_and_then_a_maneuver():
    game = yard().do("h", "put", subject=TOWER)
    assert places.maneuvers_to(Stage(game.state)["a"], YARD.place(TOWER)) == 3
    game.do("a", "go", subject=TOWER)
    assert (spent(game), game.state.range_between("a", "h")) == (2, Range.SHORT)
    assert str(game.state.position("a")) == "Short range from the tower"
    game.next(4).do("a", "go", subject=TOWER)
    assert (spent(game), game.state.position("a")) == (1, Position(place=TOWER))


def test_a_long_way_is_refused_to_one_that_has_used_a_maneuver():
    yard().do("a", "aim").refuses("takes 2 maneuvers", "a", "go", subject=TOWER)


def test_arms_length_stays_between_a_pair():
    game = yard().do("a", "advance", target="g").do("a", "advance", target="g").next()
    game.do("b", "advance", target="g").do("b", "advance", target="g")
    assert [game.state.range_between("g", id) for id in "ab"] == [Range.ARMS_LENGTH] * 2
    assert [game.state.range_between("a", id) for id in "bh"] == [Range.NEAR] * 2
    assert game.state.position("a") == game.state.position("g")


def test_leaving_an_enemy_at_arms_length_takes_a_maneuver_more():
    game = yard().do("a", "range", target="g", distance=Range.ARMS_LENGTH)
    assert places.maneuvers_to(Stage(game.state)["a"], YARD.place(DOOR)) == 2
    game.do("a", "go", subject=DOOR)
    assert (spent(game), game.state.range_between("a", "g")) == (2, Range.SHORT)


def test_with_one_maneuver_left_it_only_gets_clear():
    game = yard().do("a", "range", target="g", distance=Range.ARMS_LENGTH).do("a", "aim").do("a", "go", subject=DOOR)
    assert (game.state.position("a").place, game.state.range_between("a", "g")) == (GANTRY, Range.NEAR)


def test_cover_is_the_places_and_still_takes_a_maneuver():
    game = yard()
    assert "cover" not in deeds(Stage(game.state)["a"])
    game.do("a", "go", subject=GANTRY)
    assert not game.has("a", "In cover")
    game.do("a", "cover")
    assert (spent(game), game["a"].condition("In cover").value) == (2, 7)


def test_the_gm_puts_a_unit_anywhere_for_free_and_it_leaves_its_cover():
    game = yard().next(2).do("g", "cover").do("g", "put", subject=GANTRY)
    assert game.has("g", "In cover")
    game.do("g", "put", subject=TOWER)
    assert not game.has("g", "In cover")
    assert gate.maneuvers_left(Stage(game.state)["g"]) == 1


def test_a_unit_that_changes_sides_stays_where_it_is():
    assert yard().do("g", "sides").state.position("g").place == GANTRY


def test_a_removed_npc_leaves_no_position_for_the_next_with_its_id():
    game = Game(scene(bare("A")).but(YARD)).act(actions.AddNpcs(stat_block="Guard Robot"))
    game.do("npc-1", "put", subject=TOWER).do("npc-1", "remove").act(actions.AddNpcs(stat_block="Guard Robot"))
    assert game.state.position("npc-1").place == GANTRY


def test_places_that_are_laid_out_in_mid_fight_set_the_ranges():
    game = Game(fight(bare("A"), npc("Guard Robot", "g"))).do("a", "retreat", target="g")
    game.act(LayOut(ground=Ground(places=[DOOR, GANTRY])))
    assert game.state.range_between("a", "g") is Range.SHORT


def test_removing_a_place_moves_only_those_in_it_and_out_of_their_cover():
    game = yard().do("a", "put", subject=TOWER).do("b", "put", subject=TOWER).next(2).do("g", "cover")
    game.act(LayOut(ground=game.state.ground.without_place(DOOR)))
    game.act(LayOut(ground=game.state.ground.with_place("the bridge", "Wall", was=GANTRY)))
    assert (game.state.position("g").place, game.has("g", "In cover")) == ("the bridge", True)
    game.act(LayOut(ground=game.state.ground.without_place("the bridge")))
    assert (game.state.position("g").place, game.has("g", "In cover")) == (TOWER, False)


def test_a_new_place_parts_no_pair():
    game = yard().do("a", "range", target="g", distance=Range.ARMS_LENGTH)
    game.act(LayOut(ground=game.state.ground.with_place("the pit", "steel  DOOR")))
    assert game.state.range_between("a", "g") is Range.ARMS_LENGTH
    assert game.state.ground.place("the pit").cover == "Steel door"


def test_a_renamed_place_keeps_its_units_and_ranges_and_a_removed_one_gives_them_up():
    ground = YARD.with_position("a", Position(place=TOWER)).with_place("the mast", was="THE TOWER")
    assert ground.range_between(ground.positions["a"], Position(place=DOOR)) is Range.LONG
    assert ground.without_place("the mast") == Ground(places=[DOOR, YARD.places[1]])


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda: YARD.with_place(" The DOOR "), "already a place called The DOOR"),
        (lambda: YARD.with_place("  "), "Give the place a name"),
        (lambda: YARD.with_place("x" * 201), "200 characters"),
        (lambda: YARD.with_range(DOOR, GANTRY, Range.ARMS_LENGTH), "between two units"),
        (lambda: YARD.with_range(DOOR, DOOR, Range.LONG), "in one place"),
        (lambda: YARD.with_place("🔥").place("💧"), "no place called"),
        (lambda: YARD.without_place("the moon"), "the moon"),
        (lambda: Ground(places=map(str, range(limits.PLACES))).with_place("one more"), "limit is 20 places"),
        (lambda: yard().act(LayOut(ground=YARD.with_place("the pit", "Jelly"))), "Jelly"),
    ],
)
def test_a_mistake_in_the_places_is_refused(change, reason):
    with pytest.raises(Refusal, match=reason):
        change()


def test_sneaking_up_ends_beside_the_nearest_victim_only():
    game = Game(scene(bare("A", Infiltrate=1), npc("Guard Robot", "g"), npc("Guard Robot", "h")).but(YARD))
    game.do("g", "put", subject=TOWER)
    game.act(actions.StartConflict(ids=["a", "g", "h"], opening="sneak", attackers=["a"]), 0, 0, 1, [6], [1])
    assert [game.state.range_between("a", id) for id in "gh"] == [Range.SHORT, Range.ARMS_LENGTH]


IDS = st.sampled_from("abgh")


@given(st.lists(st.tuples(IDS, IDS, st.sampled_from(list(Range))), max_size=8))
def test_a_unit_is_at_the_range_that_it_moved_to_and_at_arms_length_of_nobody_else(moves):
    stage = Stage(yard().state)
    for mover, other, distance in (move for move in moves if move[0] != move[1]):
        movement.place(stage[mover], stage[other], distance)
        assert stage.scene.range_between(other, mover) is distance
        assert Range.ARMS_LENGTH not in [
            stage.scene.range_between(mover, id) for id in "abgh" if id not in mover + other
        ]
