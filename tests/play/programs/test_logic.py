import pytest

from mechatron import Pool
from mechatron.campaign import actions
from mechatron.rulebook import Range, book
from tests.table import Game, bare, fight, noted, npc, scene

FOR, AGAINST = book().logic.factors_for, book().logic.factors_against
HIERARCHY = {0: "Scrap Robot", 2: "Industrial Robot", 4: "Security Robot", 5: "Coordination Robot"}


def talk(other=None, ranks=(2, 2), **a):
    a = bare("A", model=HIERARCHY[ranks[0]], Interact=3, Manipulate=3, **a)
    return Game(scene(a, other or bare("B", model=HIERARCHY[ranks[1]], Question=1)))


@pytest.mark.parametrize(
    ("ranks", "situations", "ours", "theirs"),
    [((2, 2), [], 0, 0), ((5, 2), [], 3, 0), ((2, 4), [], 0, 2), ((2, 2), FOR, 3, 0), ((2, 2), AGAINST, 0, 3)],
)
def test_hierarchy_and_the_logical_basis_go_to_the_side_that_they_favor(ranks, situations, ours, theirs):
    game = talk(ranks=ranks).do("a", "Interact", 0, 0, situations=situations)
    assert game.pools == [Pool(2, 1 + theirs), Pool(2, 3 + ours)]


def test_an_opponent_that_is_not_self_aware_does_not_roll_and_its_modifications_count_against_the_speaker():
    game = talk(npc("Guard Robot"), ranks=[0]).do("a", "Interact", 1, situations=AGAINST[:2])
    assert game.pools == [Pool(2, 3 - 3 - 2)]
    assert noted(game.notes, "succeeds", who="a", program="Interact")


@pytest.mark.parametrize(
    ("at", "online", "theirs"), [(Range.NEAR, False, 0), (Range.SHORT, False, 1), (Range.DISTANT, True, 0)]
)
def test_distance_favors_the_opponent_unless_both_are_online(at, online, theirs):
    game = Game(fight(bare("A", online=online), bare("B", online=online), at=at)).do("a", "Interact", 0, 0)
    assert game.pools[0] == Pool(2, theirs)
    assert [combatant.acted for combatant in game.state.fight.order] == [True, False]


@pytest.mark.parametrize(("successes", "told"), [(1, "fails"), (2, "succeeds")])
def test_the_speaker_needs_more_successes_than_the_listener(successes, told):
    assert noted(talk().do("a", "Interact", 1, successes).notes, told, who="a", program="Interact")


@pytest.mark.parametrize(("spent", "damage"), [("0", {}), ("1", {"network": 1}), ("2", {"network": 2})])
def test_each_success_beyond_those_needed_can_damage_the_listeners_network(spent, damage):
    assert talk().offers("a", "Interact", 1, 4) == ["2", "1", "0"]
    assert talk().do("a", "Interact", 1, 4, spent)["b"].unit.damage == damage


@pytest.mark.parametrize(("question", "asks"), [(1, []), (2, [("b", 1)]), (3, [("b", 2)])])
def test_a_listeners_extra_successes_are_truthful_answers(question, asks):
    notes = talk().do("a", "Interact", question, 0).notes
    assert [(note.who.id, note.figures["questions"]) for note in noted(notes, "may-ask")] == asks


@pytest.mark.parametrize(
    ("other", "reason"),
    [(bare("B", damage={"network": 2}), "cannot communicate"), (npc("Typical Mutant"), "no target here")],
)
def test_interact_needs_a_robot_that_can_answer(other, reason):
    talk(other).refuses(reason, "a", "Interact")


def test_robots_out_of_earshot_must_both_be_online():
    Game(fight(bare("A", online=True), bare("B"), at=Range.DISTANT)).refuses("out of earshot", "a", "Interact")


@pytest.mark.parametrize(("ranks", "reason"), [((2, 2), "not above"), ((2, 4), "not above"), ((4, 0), "Hierarchy 0")])
def test_an_order_goes_down_the_hierarchy_and_not_to_a_scrap_robot(ranks, reason):
    talk(ranks=ranks).refuses(reason, "a", "order")


@pytest.mark.parametrize(("answer", "kind"), [("no", "obeys"), ("overruled", "has-other-orders")])
def test_the_gm_is_asked_whether_an_npc_obeys_a_superior_and_nobody_rolls(answer, kind):
    assert noted(talk(npc("Guard Robot"), ranks=[4]).do("a", "order", answer).notes, kind, who="npc")


@pytest.mark.parametrize(
    ("answers", "told", "facts"),
    [
        (["no"], "obeys", {"who": "b"}),
        (["yes", 1, 1], "fails", {"program": "Interact"}),
        (["yes", 1, 2], "succeeds", {"program": "Interact"}),
    ],
)
def test_a_self_aware_robot_may_question_an_order(answers, told, facts):
    assert noted(talk(ranks=(4, 2)).do("a", "order", *answers).notes, told, **facts)


def test_the_network_logs_a_refusal():
    assert noted(talk(bare("B", online=True), ranks=[4]).do("a", "order", "yes", 0, 0).notes, "defies-online", who="b")


@pytest.mark.parametrize(
    ("robot", "answers", "obeys"),
    [
        (npc("Toy Robot", "b"), [1], True),
        (npc("Toy Robot", "b"), [0], False),
        (bare("B"), [1, 2], True),
        (bare("B"), [2, 0], False),
    ],
)
def test_a_humans_order_is_manipulate_which_a_self_aware_robot_questions(robot, answers, obeys):
    notes = Game(scene(npc("Typical Mutant"), robot)).do("npc", "Manipulate", *answers).notes
    assert noted(notes, "is-ordered", who="b", obeys=obeys)
    assert not noted(notes, "may-ask")


@pytest.mark.parametrize(
    ("speaker", "listener", "reason"),
    [
        ("Beast Mutant", "Toy Robot", "is not human"),
        ("Typical Mutant", "Guard Robot", "Command Override"),
        ("Domus", "Devourer", "no mind"),
    ],
)
def test_some_cannot_be_manipulated(speaker, listener, reason):
    Game(scene(npc(speaker), npc(listener, "b"))).refuses(reason, "npc", "Manipulate")


@pytest.mark.parametrize(("other", "resists"), [(None, Pool(2, 1)), (npc("Beast Mutant"), Pool(4))])
@pytest.mark.parametrize(("successes", "told"), [(1, "fails"), (2, "succeeds")])
def test_manipulate_meets_question_or_sense_emotion_and_hierarchy_plays_no_part(other, resists, successes, told):
    game = talk(other, ranks=(0, 5)).do("a", "Manipulate", 1, successes)
    assert game.pools == [resists, Pool(2, 3)]
    assert noted(game.notes, told, who="a", program="Manipulate")


def test_the_stunts_of_manipulate_are_doubt_and_confusion():
    game = talk(npc("Typical Mutant")).do("a", "Manipulate", 0, 3, "doubt", "confusion")
    assert game["npc"].unit.damage == {"network": 1, "processor": 1}


def test_a_creature_broken_by_manipulation_asks_for_nothing_in_return():
    game = talk(npc("Typical Mutant")).do("a", "Manipulate", 0, 5, "doubt", "doubt", [3])
    assert noted(game.notes, "gives-in", who="npc")


def test_a_robot_suffers_no_doubt_or_confusion():
    assert talk().do("a", "Manipulate", 0, 4)["b"].unit.damage == {}


def test_the_collectives_robots_are_online_which_waives_the_distance_in_interact():
    def pool(**a):
        return Game(fight(bare("A", Interact=3, **a), npc("Chef Robot"), at=Range.SHORT)).pool("a", "Interact")

    assert pool(online=True).program == pool(online=False).program + 1
    assert [npc(name).online for name in ("Guard Robot", "Curly CRL", "Kitt BVK", "Razorback")] == [
        True,
        False,
        False,
        False,
    ]


def test_an_npc_is_offline_in_the_outside_and_rolls_only_its_stat_block_online():
    game = (
        Game(scene(bare("A"), defense=90))
        .act(actions.Travel(outside=True))
        .act(actions.AddNpcs(stat_block="Guard Robot"))
    )
    offline = game["npc-1"].online, game.pool("npc-1", "attack")
    game.act(actions.Travel(outside=False))
    assert (offline[0], game["npc-1"].online, game.pool("npc-1", "attack")) == (False, True, offline[1])


def test_manipulate_has_no_effect_on_command_override():
    talk(bare("B", functions=["Command Override"])).refuses("Command Override", "a", "Manipulate")


@pytest.mark.parametrize(("speaker", "questions"), [(0, 2), (2, 2), (3, 2), (4, None)])
def test_question_earns_a_question_for_each_success_past_its_first_if_it_holds(speaker, questions):
    notes = talk().do("a", "Interact", 3, speaker).notes
    assert [note.figures["questions"] for note in noted(notes, "may-ask", who="b")] == [questions] * bool(questions)
