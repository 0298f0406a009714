import pytest

from mechatron import Pool
from mechatron.campaign import actions
from mechatron.rulebook import Range
from tests.table import WRECKED, Game, bare, fight, npc, scene


def skirmish(**a):
    return Game(fight(bare("A", **a), npc("Guard Robot")))


def test_restore_undoes_all_harm():
    harm = {"damage": WRECKED, "broken_modules": ["Chainsaw"], "conditions": [{"name": "Prone"}], "energy": 0}
    gun = {"name": "Laser Pistol", "wear": 2, "lasting_wear": 1, "fired": 1, "place": "dropped"}
    game = Game(scene(bare("A", modules=["Chainsaw"], gear=[gun], **harm))).do("a", "restore")
    assert game["a"].unit == bare("A", modules=["Chainsaw"], gear=["Laser Pistol"], armor_lost=0, in_play=True).unit


@pytest.mark.parametrize(("id", "amount", "energy"), [("a", 2, 2), ("a", 30, 10), ("npc", 30, 30)])
def test_the_gm_sets_a_robots_ep_up_to_its_cap_or_the_pool(id, amount, energy):
    assert skirmish().do(id, "energy", amount=amount)[id].energy == energy


@pytest.mark.parametrize(
    ("item", "friend_has", "understood"),
    [("Scrap Club", [], True), ("Laser Rifle", [], False), ("Laser Rifle", ["Laser Rifle"], True)],
)
def test_a_given_artifact_is_a_mystery_unless_a_friend_knows_it(item, friend_has, understood):
    (given,) = Game(scene(bare("A"), bare("B", gear=friend_has))).do("a", "give", subject=item)["a"].unit.gear
    assert (given.name, given.understood) == (item, understood)


def test_the_gm_takes_an_item_and_sets_ammunition():
    game = skirmish(gear=["Scrap Club", "Bow"]).do("a", "take", subject="Scrap Club").do("a", "stock", amount=7)
    assert [(item.name, item.uses) for item in game["a"].unit.gear] == [("Bow", 7)]


def test_a_condition_holds_until_the_gm_ends_it():
    game = skirmish().do("a", "impose", subject="Glued").refuses("Glued", "a", "flee")
    assert game.do("a", "lift").pool("a", "flee") == Pool(4)


def test_the_gm_sets_a_range_at_no_cost():
    state = skirmish().do("a", "range", distance=Range.LONG).state
    assert (state.range_between("a", "npc"), state.fight.combatant("a").maneuvers) == (Range.LONG, 0)


def test_an_npc_changes_sides():
    assert [skirmish().state.allied("a", "npc"), skirmish().do("npc", "sides").state.allied("a", "npc")] == [
        False,
        True,
    ]


def test_a_unit_is_taken_out_of_a_conflict_and_rolls_initiative_to_come_back():
    game = skirmish().do("npc", "leave")
    assert game.state.fight.ids == ["a"]
    conflict = game.do("npc", "join", [2]).state.fight
    assert (conflict.queue, conflict.combatant("npc").initiative) == (("a", "npc"), 2)


def test_a_latecomer_whose_place_has_passed_waits_for_the_next_turn():
    conflict = skirmish().next().act(actions.AddNpcs(stat_block="Sentinel"), [6]).state.fight
    assert (conflict.ids, conflict.queue) == (["a", "npc-1", "npc"], ("npc",))


def test_a_removed_npc_leaves_no_trace():
    game = skirmish(Target=1).do("a", "Target", 0).do("npc", "remove")
    assert (game.state.npcs, game.state.fight.ids, game["a"].unit.conditions) == ({}, ["a"], ())


@pytest.mark.parametrize(("switches", "answers", "damage"), [([], [1, [1]], 2), (["Ignores armor"], [[1]], 3)])
def test_the_gm_deals_damage(switches, answers, damage):
    game = skirmish(armor_lost=0).do("a", "damage", *answers, amount=3, switches=switches)
    assert game["a"].unit.damage == {"servos": damage}
