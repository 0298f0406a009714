import pytest

from mechatron import Pool
from mechatron.rulebook import Range
from tests.table import Game, bare, fight


def armed(*gear, at=Range.NEAR, **fields):
    return Game(fight(bare("A", gear=gear, **fields), bare("B"), at=at))


def places(game, id="a"):
    return [item.place for item in game[id].unit.gear]


@pytest.mark.parametrize(("place", "maneuvers"), [("carried", 1), ("held", 0), ("mounted", 0)])
def test_drawing_a_weapon_is_a_maneuver_and_a_mounted_one_is_always_ready(place, maneuvers):
    game = armed("Scrap Club", {"name": "Laser Pistol", "place": place}).do("a", "attack", 0, subject="Laser Pistol")
    assert game.state.fight.combatant("a").maneuvers == maneuvers


def test_there_is_no_time_to_draw_aim_and_shoot():
    armed("Scrap Club", "Laser Pistol").refuses(
        "no action left", "a", "attack", subject="Laser Pistol", switches=["Aim"]
    )


@pytest.mark.parametrize(
    ("drawn", "modules", "first"),
    [("Laser Pistol", [], "held"), ("Laser Rifle", [], "carried"), ("Laser Rifle", ["Extra Arms"], "held")],
)
def test_an_item_needs_free_pincers(drawn, modules, first):
    assert places(armed("Scrap Club", drawn, modules=modules).do("a", "draw")) == [first, "held"]


def test_dropping_takes_no_time():
    game = armed("Scrap Club").do("a", "drop")
    assert (places(game), game["a"].load, game.state.fight.combatant("a").maneuvers) == (["dropped"], 0, 0)


def test_an_item_is_handed_to_someone_near_and_comes_off_the_givers_power():
    pistol = {"name": "Laser Pistol", "power": "own power"}
    armed(pistol, at=Range.SHORT).refuses("reaches Near", "a", "hand over")
    game = armed(pistol).do("a", "hand over")
    assert (places(game), places(game, "b"), game["b"].unit.gear[0].power) == ([], ["carried"], "E-pack")


def test_a_weapon_with_reach_strikes_from_near_with_no_move():
    game = armed("Scrap Spear").do("a", "attack", "no", 0)
    assert (game.pools, game.state.range_between("a", "b")) == ([Pool(5, 0, 1)], Range.NEAR)
