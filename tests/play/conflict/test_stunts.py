import pytest

from mechatron import Pool
from mechatron.rulebook import Range
from tests.table import Game, bare, fight, noted


def brawl(place="held"):
    a, b = bare("A", Assault=1, gear=["Scrap Club"]), bare("B", Assault=2, gear=[{"name": "Machete", "place": place}])
    return Game(fight(a, b, bare("C"), at=Range.ARMS_LENGTH))


def after(stunt):
    return brawl().do("a", "attack", "no", 2, stunt, [5], target="b")


def test_assault_has_every_stunt_and_shoot_all_but_the_grapple():
    shared = ["damage", "initiative", "disarm", "topple", "shove"]
    assert brawl().offers("a", "attack", "no", 2, target="b") == [*shared, "grapple"]
    assert brawl().offers("a", "attack", 2, target="b", subject="Thrown Scrap") == shared


def test_a_stunt_other_than_damage_is_taken_once():
    assert "initiative" not in brawl().offers("a", "attack", "no", 3, "initiative", target="b")


def test_a_disarmed_unit_loses_a_point_of_initiative_and_picks_up_with_a_maneuver():
    game = after("disarm").next().refuses("no weapon called", "b", "attack", subject="Machete").do("b", "pick up")
    assert game.pool("b", "attack", subject="Machete") == Pool(5, 2, 2)
    me = game.state.fight.combatant("b")
    assert (me.maneuvers, me.next_initiative) == (1, -1)


def test_a_mounted_weapon_cannot_be_knocked_away():
    assert "disarm" not in brawl("mounted").offers("a", "attack", "no", 2, target="b")


def test_whoever_is_knocked_down_can_shoot_but_must_get_up_to_assault():
    game = after("topple").next().refuses("Prone", "b", "attack")
    assert game.pool("b", "attack", subject="Thrown Scrap") == Pool(4, -3)
    assert game.do("b", "get up").pool("b", "attack") == Pool(5, 2, 2)
    assert game.state.fight.combatant("b").maneuvers == 1


def test_the_gm_says_where_a_push_ends():
    assert noted(after("shove").notes, "pushed-back", who="b")


@pytest.mark.parametrize("deed", ["attack", "retreat", "flee", "Force", "cover"])
def test_neither_side_of_a_grapple_can_do_anything_else_that_is_physical(deed):
    game = after("grapple").next().refuses("Grappled", "b", deed, target="c")
    game.next(2).refuses("must let go", "a", deed, target="c")


def test_the_grappled_can_still_think():
    assert after("grapple").next().pool("b", "Scan") == Pool(3)


def test_a_grapple_attack_is_unarmed_at_plus_two_and_meets_no_defense():
    game = after("grapple").next(3).refuses("has to be unarmed", "a", "attack", target="b", subject="Scrap Club")
    assert game.do("a", "attack", 1, [1], target="b", subject="Unarmed").pools == [Pool(5, 3)]


@pytest.mark.parametrize(("successes", "held"), [(1, True), (2, False)])
def test_breaking_free_is_an_opposed_assault_roll_and_the_victims_action(successes, held):
    game = after("grapple").next().do("b", "free/b/Grappled", 1, successes)
    assert (game.pools, game.has("b", "Grappled")) == ([Pool(5, 1), Pool(5, 2)], held)
    game.refuses("no action left", "b", "Scan")
    assert not game.next(2).state.fight.combatant("a").acted


@pytest.mark.parametrize(("deed", "how"), [("let go", {}), ("energy", {"amount": 0}), ("leave", {})])
def test_a_grapple_ends_when_the_holder_lets_go_or_is_out(deed, how):
    assert not after("grapple").do("a", deed, **how).has("b", "Grappled")
