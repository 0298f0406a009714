import pytest

from mechatron import Pool
from mechatron.rulebook import book
from tests.table import Game, asked, bare, doing, noted, npc, played, pontiac, rani, robot, scene


def contest(one, other, program, **particulars):
    return doing(scene(one, other), one.id, "opposed", subject=program, **particulars)


@pytest.mark.parametrize(("watcher", "scan", "margin"), [(rani(), [2, 3, 4], 1), (pontiac(), [2, 3, 6], 0)])
def test_the_books_example_of_sneaking_up(watcher, scan, margin):
    bug = robot("Bug", stability=2, programs={"Infiltrate": 2})
    progress = played(contest(bug, watcher, "Infiltrate", modification=-2), scan, [6, 2], "keep")
    assert noted(progress.notes, "contest", rule="Opposed roll", who="bug", other=watcher.id, margin=margin)


def test_only_the_aggressor_may_push_and_it_knows_what_to_beat():
    choice = asked(contest(rani(), pontiac(), "Move"), [6, 6, 2], [6, 2, 2, 2, 2, 2])
    assert (choice.who, choice.question, choice.until) == ("Rani NON-836", "Push the roll?", 3)
    assert choice.stakes.success == pytest.approx(1 - (5 / 6) ** 5 - 5 / 6 * (5 / 6) ** 4)


@pytest.mark.parametrize("fields", [{"energy": 0}, {"damage": {"stability": 3}}])
def test_an_opponent_that_cannot_use_its_program_does_not_roll(fields):
    progress = played(contest(rani(), pontiac(**fields), "Move"), [6, 6, 2, 2, 2, 2], "keep")
    assert noted(progress.notes, "contest", rule="Opposed roll", who="rani", margin=2)


@pytest.mark.parametrize(
    ("program", "base"),
    [
        *[("Overload", 5), ("Force", 5), ("Infiltrate", 4), ("Move", 4), ("Clean", 4)],
        *[("Scan", 3), ("Datamine", 3), ("Analyze", 3), ("Question", 2)],
    ],
)
@pytest.mark.parametrize(("successes", "told"), [(0, "failure"), (1, "success")])
def test_a_program_rolls_its_attribute_and_level_and_tells_how_it_went(program, base, successes, told):
    game = Game(scene(bare("A", **{program: 2}))).do("a", program, successes)
    assert game.pools == [Pool(base, 2)]
    assert noted(game.notes, "succeeds" if successes else "fails", outcome=getattr(book().programs[program], told))


@pytest.mark.parametrize(
    "program", ["Target", "Clean", "Manipulate", "Coordinate", "Manufacture", "Calculate", "Recycle"]
)
def test_a_special_program_takes_a_level(program):
    Game(scene(bare("A"), bare("B"))).refuses("not something", "a", program)


def test_the_books_example_of_pushing_a_move():
    game = Game(scene(rani())).do("rani", "Move", [1, 3, 3, 3, 3, 3], "push", [6, 3, 3, 3, 3], "0")
    assert game["rani"].unit.damage == {"stability": 1}
    assert noted(game.notes, "succeeds", who="rani", program="Move")


@pytest.mark.parametrize("program", ["Overload", "Move"])
@pytest.mark.parametrize(("answers", "through"), [([2, "c"], ["a", "c"]), ([1, "yes", "b"], ["b"])])
def test_a_stunt_gets_a_friend_through_and_so_can_the_only_success(program, answers, through):
    game = Game(scene(*map(bare, "ABC"))).do("a", program, *answers)
    assert noted(game.notes, "get-through", who="a", others=through, left_behind="a" not in through)


def test_force_hurls_the_load_for_as_much_damage_as_there_are_extra_successes():
    game = Game(scene(bare("A"), bare("B"))).do("a", "Force", 4, "Hurl it at someone", [1])
    assert game["b"].unit.damage == {"servos": 3}


@pytest.mark.parametrize(("program", "questions"), [("Force", 1), ("Scan", 3), ("Analyze", 2), ("Datamine", 4)])
def test_each_stunt_is_an_answer_from_the_gm_and_only_datamine_never_runs_out(program, questions):
    stunts = [stunt.name for stunt in book().programs[program].stunts if stunt.kind != "throw"]
    game = Game(scene(bare("A", **{program: 2}))).do("a", program, 5, *(stunts * 4)[:questions])
    assert len(noted(game.notes, "stunt")) == questions


@pytest.mark.parametrize(("subject", "modification"), [("other", 0), ("Acid Rain", 0), ("Drone Tornado", -1)])
def test_analyze_is_modified_by_what_is_analyzed(subject, modification):
    assert Game(scene(bare("A"), npc("Drone Tornado"))).pool("a", "Analyze", subject=subject) == Pool(3, modification)


def test_each_success_cleans_as_large_an_area_again():
    assert noted(Game(scene(bare("A", Clean=1))).do("a", "Clean", 3).notes, "succeeds", areas=3, side=10)


def test_infiltrate_is_opposed_by_scan_or_scout():
    game = Game(scene(bare("A", Infiltrate=1), npc("Johenna"))).do("a", "opposed", 0, 1, subject="Infiltrate")
    assert game.pools == [Pool(3, 3), Pool(4, 1)]
    assert noted(game.notes, "succeeds", who="a", program="Infiltrate")


def test_an_artifact_is_useless_until_datamine_explains_it_to_the_whole_side():
    found = [{"name": "Laser Pistol", "understood": False}]
    game = Game(scene(bare("A", gear=found), bare("B", gear=found))).do("a", "understand", 0)
    game.refuses("does not yet understand", "a", "attack").do("a", "understand", 1)
    assert (game.pools, game.pool("b", "attack").gear) == ([Pool(3)], 3)


def laden(clubs, *more, **fields):
    return Game(scene(bare("A", gear=["Scrap Club"] * clubs + list(more), **fields)))


@pytest.mark.parametrize(
    "gear", [[10, "E-Pack"], [8, "Scrap Axe"], [9, "Scrap Knife", "Scrap Knife"]], ids=["tiny", "heavy", "light"]
)
def test_a_robot_carries_twice_its_undamaged_servos(gear):
    laden(*gear, damage={"servos": 2}).refuses("not something", "a", "trudge")
    assert laden(*gear, "Scrap Knife").pool("a", "trudge") == Pool(5)


@pytest.mark.parametrize(
    ("answers", "load", "damage"),
    [([1], 12, {}), ([0, "stay"], 12, {}), ([0, "drop"], 10, {}), ([0, "strain"], 12, {"servos": 1})],
)
def test_an_overloaded_robot_that_fails_overload_stays_drops_or_strains(answers, load, damage):
    sheet = laden(12).do("a", "trudge", *answers)["a"]
    assert (sheet.load, sheet.unit.damage) == (load, damage)
