"""Scenes, checks, hazards, loot and clocks, with scripted dice."""

from dataclasses import replace

import pytest

from mechatron import Refusal
from mechatron.adventure import Adventure, Clock
from mechatron.adventure.amounts import Amount, numbered
from mechatron.campaign import actions, people, scenes, story
from mechatron.dice import RandomDice, run
from mechatron.play import Stage
from mechatron.play.deeds import deed_of
from mechatron.rulebook import Attribute, Dev, Range
from tests.table import asked, bare, fight, noted, outcome, played, scene

DEPOT = Adventure(
    title="The Depot",
    dev="production",
    npcs={"Foreman Ada": {"like": "Guard Robot", "attributes": {"servos": 7}, "notes": "Counts crates."}},
    clocks={
        "Alarm": {"segments": 2, "when_full": "Sirens.", "on_full": {"dark": True, "start": ["Fuse"]}},
        "Fuse": {"turns": 2, "secret": True, "on_full": {"energy_lost": 2}},
    },
    scenes=[
        {"name": "Yard", "cast": ["2 Guard Robot", "Foreman Ada"], "hidden": ["Razorback"], "cover": "wall"},
        {"name": "Vault", "dark": True, "network": False, "charging": False, "range": "Near"},
        {"name": "Office", "cast": ["Foreman Ada"]},
        {"name": "Blackout", "event": True, "dark": True},
        {"name": "Patrol", "event": True, "cast": ["Toy Robot"]},
        {"name": "Swarm", "cast": ["D6 Toy Robot", "2 per robot Chef Robot"]},
    ],
)
CHECK = {"program": "Scan", "why": "Listen", "success": "Steps.", "on_failure": {"clock": "Alarm"}}


def ours(**plan):
    """The Depot with one more scene, called Here."""
    return Adventure(**DEPOT.model_dump() | {"scenes": [{"name": "Here", **plan}]})


def go(state, *names, adventure=DEPOT):
    for name in names:
        state = run(scenes.SetScene.of(adventure, name).play(state), RandomDice(1))
    return state


def names(state):
    return sorted(npc.name for npc in state.npcs.values())


@pytest.fixture
def party():
    return scene(bare("Ann", online=True), bare("Bo"))


@pytest.mark.parametrize(
    ("line", "amount", "name"),
    [
        ("Guard Robot", Amount(1), "Guard Robot"),
        ("2x Guard Robot", Amount(2), "Guard Robot"),
        (" 2 d6 + 1 × Guard Robot", Amount(1, 2), "Guard Robot"),
        ("3 PER ROBOT Zone Rats", Amount(3, per_robot=True), "Zone Rats"),
        ("7 of 9", Amount(1), "7 of 9"),
    ],
)
def test_a_line_of_a_cast_has_an_amount_and_a_name(line, amount, name):
    assert numbered(line, ["7 of 9"]) == (amount, name)


def test_a_scene_brings_on_its_cast_openly_and_in_hiding(party):
    after = go(party, "yard")
    assert names(after) == ["Foreman Ada", "Guard Robot", "Guard Robot 2", "Hidden Razorback"]
    assert [npc.name for npc in after.npcs.values() if npc.hidden] == ["Hidden Razorback"]
    (ada,) = (sheet for sheet in after.cast if sheet.name == "Foreman Ada")
    assert (ada.scores[Attribute.SERVOS], ada.npc.notes) == (7, "Counts crates.")


def test_the_numbers_of_a_cast_are_rolled_and_counted_by_the_robots(party):
    after = outcome(scenes.SetScene.of(DEPOT, "Swarm").play(party), [3])
    assert [npc.stat_block for npc in after.npcs.values()] == ["Toy Robot"] * 3 + ["Chef Robot"] * 4


def test_those_who_stay_behind_are_there_again_as_they_were_and_none_is_made_twice(party):
    yard = go(party, "Yard")
    yard = yard.but(yard.sheet("npc-2").damaged(Attribute.SERVOS, 2))
    away = go(yard, "Vault")
    assert (names(away), len(away.away)) == ([], 4)
    back = go(away, "Yard")
    assert {npc.name: (npc.damage, npc.hidden) for npc in back.npcs.values()} == {
        npc.name: (npc.damage, npc.hidden) for npc in yard.npcs.values()
    }
    assert not back.away
    assert names(go(back, "Yard")) == names(yard)


def test_a_named_npc_is_the_same_one_in_every_scene_even_under_a_new_name(party):
    yard = go(party, "Yard")
    yard = yard.but(yard.sheet("npc-3").damaged(Attribute.SERVOS, 3).but(name="Ada the Bold"))
    for office in go(yard, "Office"), go(yard, "Vault", "Office"):
        assert [(npc.name, npc.damage) for npc in office.npcs.values()] == [("Ada the Bold", {Attribute.SERVOS: 3})]


def test_a_friend_comes_along(party):
    friendly = run(actions.AddNpcs(stat_block="Toy Robot", friendly=True).play(party), RandomDice(1))
    assert names(go(friendly, "Vault")) == ["Toy Robot"]


def test_a_place_ends_a_conflict_and_an_event_joins_it():
    fighting = fight(bare("Ann"), bare("Bo"))
    assert go(fighting, "Office").conflict is None
    assert go(fighting, "Patrol", "Patrol").conflict.ids.count("npc-2") == 1


def test_what_a_place_sets_ends_on_leaving_it_and_what_an_event_sets_lasts(party):
    vault = go(party, "Vault")
    assert (vault.setting.dark, vault.setting.range) == (True, Range.NEAR)
    assert go(vault, "Office").setting == party.setting
    assert go(vault, "Blackout", "Office").setting == party.setting.but(dark=True)


def test_a_scenes_cover_is_what_a_robot_takes_unless_it_picks_another(party):
    deed = deed_of(Stage(go(party, "Yard"))["ann"], "cover")
    assert deed.settled(actions.Intent()).subject == "Wall"


def test_a_place_with_no_network_cuts_everyone_off_and_only_those_who_were_online_come_back(party):
    vault = go(party, "Vault")
    assert not vault.sheet("ann").online
    with pytest.raises(Refusal, match="does not reach"):
        outcome(actions.SetOnline(id="ann", online=True).play(vault))
    with pytest.raises(Refusal, match="no charging station"):
        outcome(actions.Recharge().play(vault))
    assert not any(npc.online for npc in go(vault, "Patrol").npcs.values())
    assert [sheet.online for sheet in go(vault, "Office").sheets] == [True, False]


def checking(state, check=CHECK, **plan):
    return scenes.MakeCheck.of(ours(checks=[check], **plan), "Here", nth=0, id="bo", request="r").play(state)


def test_a_check_tells_its_player_why_and_the_gm_alone_what_comes_of_it(party):
    assert scenes.MakeCheck.of(ours(checks=[CHECK]), "Here", nth=0, id="bo").heading(party).endswith("Scan: Listen")
    progress = played(checking(party), "roll", [6, 2, 2], "keep")
    assert [note.known_to for note in progress.notes if note.kind == "check-outcome"] == ["gm"]
    assert not progress.result.plot.clocks


def test_a_checks_keys_are_played_and_its_result_is_kept_with_any_push(party):
    after = outcome(checking(party), "roll", [2, 2, 2], "push", [3, 3, 3])
    ((result,),) = (results.values() for results in after.plot.results.values())
    assert (result.successes, result.pushed, after.plot.clocks["Alarm"].filled) == (0, True, 1)


def test_a_checks_text_does_nothing(party):
    wordy = {"program": "Scan", "failure": "Take 3 damage, and the Alarm clock moves on."}
    after = outcome(checking(party, wordy), "roll", [2, 2, 2], "keep")
    assert replace(after, plot=party.plot) == party


def test_a_check_against_an_npc_is_opposed_and_needs_it_there(party):
    against = {"program": "Force", "against": "Foreman Ada", "resists": "Force"}
    with pytest.raises(Refusal, match="not in the scene"):
        played(checking(party, against))
    progress = played(checking(go(party, "Office"), against), "roll", [6] + [2] * 6, [6] + [2] * 4, "keep")
    assert noted(progress.notes, "contest", margin=0)
    assert [r.successes for results in progress.result.plot.results.values() for r in results.values()] == [0]


def springing(state, ids=("bo",), **effects):
    return scenes.SpringHazard.of(ours(hazards=[effects]), "Here", nth=0, ids=ids).play(state)


def test_a_hazard_spares_whoever_makes_its_roll(party):
    dice = [[6, 2, 2, 2], "keep", [2, 2, 2, 2], "keep", [1]]
    quiet = scene(bare("Ann"), bare("Bo"))
    after = outcome(springing(quiet, ("ann", "bo"), avoid="Move", energy_lost="D6"), *dice)
    assert [sheet.energy for sheet in after.sheets] == [5, 4]


def test_a_hazard_needs_a_victim_only_if_it_does_something_to_one(party):
    with pytest.raises(Refusal, match="whom it befalls"):
        played(springing(party, (), fall=5))
    assert outcome(springing(party, (), hours=3)).setting.hours == 3


def test_a_fall_rolls_the_books_dice(party):
    assert len(asked(springing(party, fall=5)).kinds) == 5 - party.rules.hazards.fall_subtraction


def taking(state, loot):
    return scenes.TakeLoot.of(ours(loot=[loot]), "Here", nth=0, id="bo").play(state)


def test_loot_is_gear_or_what_its_keys_give_or_else_a_clue(party):
    assert [item.name for item in outcome(taking(party, "2 e-pack")).robots["bo"].gear] == ["E-Pack"] * 2
    assert outcome(taking(party, {"name": "Purse", "energy": 3})).sheet("bo").energy == 8
    assert outcome(taking(party, {"name": "Box", "module": "Howler"})).robots["bo"].spare_modules == ("Howler",)
    kept = outcome(taking(party, "1984 calendar"))
    assert [[clue.title for clue in kept.shown.to(id).clues] for id in ("ann", "bo")] == [[], ["1984 calendar"]]


def test_a_full_clock_sets_off_what_it_leads_to_once(party):
    after = outcome(springing(party, (), clock="Alarm", by=5))
    assert (after.setting.dark, {name: c.filled for name, c in after.plot.clocks.items()}) == (
        True,
        {"Alarm": 2, "Fuse": 0},
    )
    lit = after.but(after.setting.but(dark=False))
    assert outcome(scenes.MoveClock(name="alarm").play(lit)) == lit


def test_a_clock_of_turns_moves_at_each_new_turn_of_a_conflict_and_spares_the_sheltered():
    state = outcome(scenes.StartClock(name="Fuse", clock=DEPOT.clocks["Fuse"]).play(fight(bare("Ann"), bare("Bo"))))
    state = outcome(scenes.Shelter(id="ann").play(state))
    with pytest.raises(Refusal, match="by themselves"):
        outcome(scenes.PassTurn().play(state))
    filled = [(state := outcome(actions.NextTurn().play(state))).plot.clocks["Fuse"].filled for _ in range(6)]
    assert (filled, [sheet.energy for sheet in state.sheets]) == ([0, 1, 1, 2, 2, 2], [5, 3])


def test_a_toll_that_stops_whoever_is_up_passes_the_turn_on():
    state = go(scene(bare("Ann", energy=1), bare("Bo")), "Here", adventure=ours(each_turn={"energy_lost": 1}))
    state = state.but(fight(bare("Ann"), bare("Bo")).conflict.but(queue=("bo",)))
    after = outcome(actions.NextTurn().play(state))
    assert (after.sheet("ann").asleep, after.conflict.current) == (True, "bo")


def test_a_clock_that_fills_itself_again_does_not_go_round_for_ever(party):
    endless = Clock(segments=1, on_full={"start": ["Loop"], "clock": "Loop", "energy_lost": 1})
    state = outcome(scenes.StartClock(name="Loop", clock=endless).play(party))
    assert outcome(scenes.MoveClock(name="Loop").play(state)).sheet("bo").energy == 4


def test_completing_an_adventure_raises_its_dev_once_and_puts_its_clocks_away(party):
    state = outcome(springing(outcome(story.AdvanceAdventure.of(DEPOT).play(party)), (), start=["Alarm"]))
    done = story.AdvanceAdventure.of(DEPOT, "completed")
    after = outcome(done.play(state), [4])
    assert after.collective.levels[Dev.PRODUCTION] == party.collective.levels[Dev.PRODUCTION] + 4
    assert not after.plot.clocks
    with pytest.raises(Refusal, match="completed"):
        played(done.play(after))


def test_a_mistake_in_an_effect_holds_up_nothing_and_is_told_to_the_gm_alone(party):
    progress = played(springing(party, virus="Traitor code", clock="Alarum", dark=True))
    assert [note.known_to for note in noted(progress.notes, "not-played")] == ["gm", "gm"]
    assert progress.result.setting.dark


def test_a_cast_that_has_grown_since_the_last_visit_brings_only_the_difference(party):
    grown = DEPOT.with_scene(DEPOT.scene("Yard").but(cast=("2 Guard Robot", "Guard Robot"), hidden=()))
    back = go(go(party, "Yard", "Vault"), "Yard", "Vault", "Yard", adventure=grown)
    assert [npc.kind for npc in back.npcs.values()].count("Guard Robot") == 3


def test_an_event_that_is_played_again_starts_its_clock_afresh(party):
    bout = ours(event=True, start=["Alarm"])
    moved = outcome(scenes.MoveClock(name="Alarm").play(go(party, "Here", adventure=bout)))
    assert go(moved, "Here", adventure=bout).plot.clocks["Alarm"].filled == 0


def test_one_of_the_books_npcs_that_was_added_by_hand_is_the_adventures_too(party):
    lurking = run(actions.AddNpcs(stat_block="Karelin VPV", hidden=True).play(party), RandomDice(1))
    trap = Adventure(
        title="T", npcs={"Karelin VPV": {}}, scenes=[{"name": "A", "event": True, "cast": ["Karelin VPV"]}]
    )
    assert names(go(lurking, "A", adventure=trap)) == ["Karelin VPV"]


def test_a_place_is_left_behind_on_the_way_home_from_the_outside(party):
    camp = ours(outside=True, dark=True, cast=["Toy Robot"], each_turn={"damage": 1})
    home = outcome(actions.Travel(outside=False).play(go(party, "Here", adventure=camp)))
    assert (home.setting, home.npcs, home.plot.each_turn) == (party.setting, {}, None)


def test_a_place_whose_nameless_were_deleted_brings_on_new_ones(party):
    left = go(party, "Yard", "Vault")
    cleared = outcome(people.DeleteNpcs(ids=[id for id, npc in left.away.items() if not npc.named]).play(left))
    assert names(go(cleared, "Yard")) == names(go(party, "Yard"))
