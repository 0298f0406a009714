import pytest

from mechatron import Pool, Refusal
from mechatron.campaign import actions, gm
from mechatron.rulebook import Range, book
from tests.table import Game, bare, fight, noted, npc, scene


def crew(**a):
    return Game(scene(bare("A", **a), *map(bare, "BCDE")))


def test_the_books_example_of_help():
    game = crew(Force=1, damage={"servos": 1}).do("a", "Force", 1, helpers=["b", "c"], modification=-2)
    assert game.pools == [Pool(4, 1)]
    assert [(source.label, source.dice) for source in game.pools[0].sources] == [
        ("Servos", 4),
        ("Force", 1),
        ("Help", 2),
        ("GM’s modification", -2),
    ]


def test_the_difficulties_run_from_plus_three_to_minus_three():
    assert list(book().rolls.difficulty.values()) == [3, 2, 1, 0, -1, -2, -3]


def test_at_most_three_can_help():
    assert crew().pool("a", "Force", helpers=list("bcd")) == Pool(5, 3)
    crew().refuses("At most 3", "a", "Force", helpers=list("bcde"))


def test_nobody_can_help_with_a_special_program():
    crew(Clean=1).refuses("special program", "a", "Clean", helpers=["b"])


@pytest.mark.parametrize(("helper", "reason"), [("a", "not there to help"), ("b", "sleeps")])
def test_a_helper_is_someone_else_and_awake(helper, reason):
    crew().change("b", energy=0).refuses(reason, "a", "Force", helpers=[helper])


def test_in_a_conflict_helping_is_the_helpers_action_and_leaves_its_maneuver():
    game = Game(fight(bare("A"), bare("B"), bare("C"), npc("Guard Robot"))).do("a", "Force", 0, helpers=["b"]).next()
    game.refuses("no action left", "b", "Scan").do("b", "cover").next()
    game.refuses("A has no action left", "c", "Force", helpers=["a"])


def test_a_group_of_npcs_attacks_with_one_roll_and_a_die_for_each_of_the_others():
    game = Game(fight(*(npc("Guard Robot", id) for id in "abcde"), bare("Z"), at=Range.NEAR))
    game.do("a", "attack", 0, target="z", subject="Laser Pistol", helpers=list("bcde"))
    assert game.pools == [Pool(2, 2 + 4, 3)]
    assert [combatant.acted for combatant in game.state.fight.order] == [True] * 5 + [False]


def test_a_tool_gives_its_gear_dice_to_the_programs_that_it_suits():
    game = crew(gear=["Power Tool", "Laser Welder"]).refuses("no tool for Scan", "a", "Scan", tool="Power Tool")
    assert game.pool("a", "tinker", tool="Power Tool") == Pool(2, 0, 2)


def test_a_tool_that_is_pushed_to_no_bonus_is_broken():
    game = crew(gear=["Power Tool"]).do("a", "tinker", [3, 3, 1, 3], "push", [6, 3, 1], tool="Power Tool")
    game.refuses("Power Tool is broken", "a", "tinker", tool="Power Tool")


def test_a_monster_never_pushes():
    assert Game(scene(npc("Devourer"))).do("npc", "Force", 0).pushes_offered == 0


def test_a_mutant_pays_for_a_push_in_trauma_and_gains_nothing():
    game = Game(scene(npc("Typical Mutant"))).do("npc", "Move", [1, 3, 3], "push", [6, 1])
    assert (game["npc"].unit.damage, game.state.pool) == ({"stability": 2}, 10)


def test_a_creature_rolls_its_skill_in_place_of_a_program():
    game = Game(scene(npc("Devourer"))).do("npc", "Infiltrate", 0).refuses("not something", "npc", "Interact")
    assert [(source.label, source.dice) for source in game.pools[0].sources] == [("Agility", 5), ("Sneak", 4)]


BOLTED = [{"name": "Lock-bolted"}]


def sneaking(game, *answers):
    return game.act(
        actions.StartConflict(ids=["a", "b"], opening="sneak", attackers=["a"], approach=Range.SHORT), *answers
    )


def test_an_ir_camera_counts_against_a_sneaker_in_an_opposed_roll_and_when_the_gm_asks():
    def watch():
        return Game(scene(bare("A"), bare("B", functions=["IR Camera"])))

    assert sneaking(watch(), 1, 0, [1], [2]).pools[0] == Pool(3, 1)
    assert watch().do("a", "opposed", 0, 0, subject="Infiltrate").pools[0] == Pool(3, 1)
    asked = gm.AskForRoll(id="b", program="Scan")
    assert [watch().act(asked, warm, "roll", 0).pools for warm in ("yes", "no")] == [[Pool(3, 1)], [Pool(3)]]


def test_a_situation_that_no_rule_knows_is_asked_about():
    game = Game(scene(bare("A"), bare("B", functions=["Telescopic Eye"])))
    assert game.do("a", "opposed", "yes", 0, 0, subject="Infiltrate").pools[0] == Pool(3, 1)


def test_camouflage_counts_in_a_sneak_attack():
    game = sneaking(Game(scene(bare("A", gear=["Camouflage"]), bare("B"))), 1, "Camouflage", 0, [1], [2])
    assert game.pools[1].gear == 2


def test_extra_plating_slows_a_robot_that_flees():
    assert Game(fight(bare("A", functions=["Extra Plating"]), bare("B"))).pool("a", "flee").program == (
        book().conflict.flee_modification.short - 1
    )


@pytest.mark.parametrize(("overload", "damage"), [([0, [1]], {"servos": 1}), ([1, 1, "parry"], {})])
def test_a_lock_bolted_robot_must_overload_to_defend(overload, damage):
    game = Game(fight(bare("A"), bare("B", conditions=BOLTED), at=Range.ARMS_LENGTH)).do(
        "a", "attack", "Unarmed", 1, *overload
    )
    assert (game.pools[1], game["b"].unit.damage) == (Pool(5, -1), damage)


def test_a_lock_bolted_robot_must_overload_to_repair_or_to_help():
    game = Game(scene(bare("A"), bare("B", conditions=BOLTED, damage={"servos": 1})))
    assert noted(game.do("b", "Repair", 0).notes, "cannot-overcome", who="b")
    assert [game.do("a", "Scan", overload, 0, helpers=["b"]).pools[1] for overload in (0, 1)] == [Pool(3), Pool(3, 1)]


def test_a_lock_bolted_robot_must_overload_to_shoot_from_overwatch():
    game = Game(fight(bare("A", conditions=BOLTED), bare("B"))).do("a", "overwatch").next()
    assert noted(game.do("b", "Scan", "Thrown Scrap", 0, 0).notes, "cannot-overcome", who="a")


def test_conditions_count_in_a_roll_that_the_gm_asks_for_and_in_a_defense():
    muddled = [{"name": "Muddled", "value": -1}]
    game = Game(fight(bare("A"), bare("B", conditions=muddled), at=Range.ARMS_LENGTH))
    assert game.act(gm.AskForRoll(id="b", program="Scan"), "roll", 0).pools == [Pool(3, -1)]
    assert game.do("a", "attack", "Unarmed", 1, 1, "parry").pools[1] == Pool(5, -1)
    with pytest.raises(Refusal, match="Glued"):
        game.change("b", conditions=bare("B", conditions=[{"name": "Glued"}]).unit.conditions).act(
            gm.AskForRoll(id="b", program="Move")
        )


def test_each_action_of_a_hover_drone_costs_ep_and_so_does_its_help():
    game = Game(scene(bare("A", modules=["Hover Drone"]))).do("a", "use/Hover Drone/Launch the drone")
    game.do("a", "Scan", [3], 0, helpers=["npc-1"])
    assert (game.pools[-1], game["a"].energy) == (Pool(3, 1), 4)


def test_a_scrap_companion_costs_a_maneuver_and_helps_only_to_scan():
    game = Game(fight(bare("A", functions=["Scrap Companion"]), bare("B"))).do(
        "a", "use/Scrap Companion/Call the companion"
    )
    game.refuses("cannot help", "a", "Force", helpers=["npc-1"]).do("a", "Scan", 0, helpers=["npc-1"])
    assert (game.pools, game.state.fight.combatant("a").maneuvers) == ([Pool(3, 1)], 1)


def test_a_hover_drones_sneaking_costs_its_owner():
    game = Game(scene(bare("A", modules=["Hover Drone"]), bare("B"))).do("a", "use/Hover Drone/Launch the drone")
    game.act(actions.StartConflict(ids=["npc-1", "b"], opening="sneak", attackers=["npc-1"]), 1, [3], 0, [1], [2])
    assert game["a"].energy == 4


@pytest.mark.parametrize(
    ("helper", "reason"),
    [
        ({"damage": {"servos": 5}}, "not able to Force"),
        ({"conditions": [{"name": "Controlled", "other": "a"}]}, "Controlled"),
    ],
)
def test_a_robot_that_could_not_do_it_itself_cannot_help(helper, reason):
    Game(scene(bare("A"), bare("B", **helper))).refuses(reason, "a", "Force", helpers=["b"])
