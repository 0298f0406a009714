import pytest

from mechatron import Pool
from tests.table import Game, bare, scene

PLAGUE, PURGE = "Machine Plague/servos", {"target": "a", "subject": "Machine Plague in Servos"}


def ward(**fields):
    return Game(scene(bare("A", Repair=1, **fields), bare("B", Repair=2, Scan=1, gear=["Power Tool"], **fields)))


def infected(virus=PLAGUE, **fields):
    """A has lost a point of Servos to it."""
    return ward(**fields).do("a", "fever", 1, 0, subject=virus)


@pytest.mark.parametrize(("virus", "virulence"), [("Dirty Code", 3), ("Robot Virus", 6), ("Machine Plague", 9)])
def test_virulence_meets_processor_and_the_difference_is_damage_that_armor_does_not_stop(virus, virulence):
    game = ward(armor_lost=0).do("a", "fever", 3, 1, subject=f"{virus}/stability")
    assert (game.pools, game["a"].unit.damage) == ([Pool(virulence), Pool(3)], {"stability": 2})


def test_the_roll_cannot_be_pushed():
    assert infected().pushes_offered == 0


@pytest.mark.parametrize("successes", [0, 2])
def test_a_tie_stops_the_virus_and_gives_immunity_to_that_contagion(successes):
    game = ward().do("a", "fever", successes, successes, subject=PLAGUE).refuses("immune", "a", "fever", subject=PLAGUE)
    assert game.do("a", "fever", 1, 0, subject="Dirty Code/network")["a"].unit.damage == {"network": 1}


@pytest.mark.parametrize(
    ("virus", "span", "quiet"), [("Machine Plague", "hour", 0), ("Robot Virus", "hour", 23), ("Dirty Code", "day", 6)]
)
def test_a_virus_attacks_again_at_its_frequency(virus, span, quiet):
    game = infected(f"{virus}/servos", energy=10)
    for _ in range(quiet):
        game.wait(span)
    assert game.wait(span, 2, 1)["a"].unit.damage == {"servos": 2}


def test_a_virus_that_is_beaten_later_is_gone_and_its_damage_can_be_repaired():
    game = infected().refuses("cannot be repaired until", "a", "Repair", subject="Servos").wait("day", 1, 0, 1, 1)
    assert (game.has("a", "Immune"), game["a"].unit.damage) == (True, {"servos": 2})
    assert game.do("a", "Repair", 2, subject="Servos")["a"].unit.damage == {}


def test_the_attacks_end_when_the_attribute_breaks_and_it_stays_broken_until_a_purge():
    game = infected().wait("day", 9, 0).wait("day")
    assert game["a"].unit.damage == {"servos": 5}
    game.refuses("cannot be repaired until", "b", "Repair", target="a", subject="Servos")
    game.do("b", "Repair", 1, 2, **PURGE).do("b", "Repair", 1, target="a", subject="Servos")
    assert game["a"].unit.damage == {"servos": 4}


def test_a_purge_is_repair_against_virulence_with_one_try_for_each_level():
    game = infected().do("b", "Repair", 1, 1, **PURGE)
    assert (game.pools, game.has("a", "Infected")) == ([Pool(9), Pool(2, 2)], True)
    game.refuses(r"needs a higher level\.", "b", "Repair", tool="Power Tool", **PURGE)
    assert not game.change("b", programs={"Repair": 3}).do("b", "Repair", 0, 1, **PURGE).has("a", "Infected")


@pytest.mark.parametrize(("giver", "taker"), [("a", "b"), ("b", "a")])
@pytest.mark.parametrize(("answers", "caught"), [([1], False), ([0, 1, 0], True)])
def test_a_virus_crosses_a_cable_either_way_unless_a_scan_spots_it(giver, taker, answers, caught):
    game = infected().do(giver, "transfer", *answers, target=taker)
    assert (game.pools[0], game.has("b", "Infected")) == (Pool(3, 1), caught)


@pytest.mark.parametrize(("deed", "answers"), [("Interact", [0, 0]), ("order", ["no"])])
@pytest.mark.parametrize("online", [False, True])
def test_a_virus_spreads_through_the_network(deed, answers, online):
    game = infected(online=online).change("a", model="Security Robot")
    assert game.do("a", deed, *answers, *[0, 1, 0] * online).has("b", "Infected") is online
