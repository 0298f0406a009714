"""The NPCs' whole turns: what is said of them, what they do, and where a run of them stops."""

import random
from collections import Counter
from itertools import cycle

import pytest

from mechatron import Refusal
from mechatron.campaign import actions, spoils
from mechatron.campaign.npc_turns import GiveTactic, PlayNpcs, PlayTurn
from mechatron.dice import Dice, RandomDice, play, run
from mechatron.play import Stage
from mechatron.play.conflict import victory
from mechatron.play.conflict.tactics import CAUTIOUS
from mechatron.play.deeds import Intent, deed_of, whole_turn
from mechatron.play.deeds.fighting import NO_FOE
from mechatron.play.deeds.preview import preview
from mechatron.play.ground import Ground
from mechatron.play.scene import Combatant
from mechatron.rulebook import Range, book
from tests.table import bare, campaign_of, fight, noted, npc, rani, scene

LAMED = {"damage": {"stability": 2}}  # for a guard
WRECKED = {"damage": {"servos": 5, "stability": 2, "processor": 2, "network": 2}}
YARD = Ground(places=["the door", {"name": "the gantry", "cover": "Wall"}])


def guard(id="npc", **fields):
    return npc("Guard Robot", id, **fields)


def played(action, state, face=3):
    """With every die showing this face, except that damage goes to Stability first, and nothing taken up."""
    systems = cycle([3, 3, 1, 4, 5])

    def answer(request):
        if not isinstance(request, Dice):
            return CAUTIOUS.plainly(request)
        return [next(systems) if request.why == "Damage roll" else face] * len(request.kinds)

    return play(action.play(state), answer)


def plan(state, id="npc"):
    return whole_turn.plan(Stage(state)[id])


def attacked(progress):
    return [note.about["other"][0].id for note in noted(progress.notes, "attacks")]


def lurking(state, sheet):
    return state.but(sheet.but(hidden=True), state.fight.but(unseen=(Combatant(id=sheet.id, initiative=9),)))


@pytest.mark.parametrize(
    ("fields", "at", "words"),
    [
        ({}, Range.SHORT, "Shoot Rani with the Laser Pistol"),
        ({"gear": ["Stun Baton"]}, Range.NEAR, "Close in and hit Rani with the Stun Baton"),
        ({"tactic": "Charge"}, Range.SHORT, "Close in and shoot Rani with the Laser Pistol"),
        ({}, Range.DISTANT, "Close in on Rani NON-836"),
        ({"tactic": "Hold and shoot"}, Range.SHORT, "Take cover and shoot Rani with the Laser Pistol"),
        ({"tactic": "Flee"}, Range.NEAR, "Back away and flee"),
        ({"conditions": [{"name": "Prone"}]}, Range.SHORT, "Get up and shoot Rani with the Laser Pistol"),
        ({"conditions": [{"name": "Glued"}]}, Range.SHORT, "Break free"),
        ({"conditions": [{"name": "Rebooting"}]}, Range.SHORT, "Pass"),
        (LAMED, Range.SHORT, "Pass"),
    ],
)
def test_the_words_for_a_turn(fields, at, words):
    state = fight(guard(**fields), rani(), guard("other"), at=at)
    assert plan(state).words == words
    assert played(PlayTurn(id="npc"), state).result.fight.current == "rani"


def test_the_chance_is_that_of_its_dice():
    assert plan(fight(guard(), rani())).odds.chance() == pytest.approx(1 - (5 / 6) ** (2 + 2 - 1 + 3))


def test_any_stat_block_rolls_the_dice_that_were_foretold_against_the_target_that_was_named():
    chance, rolled = random.Random(1), 0
    for name in book().stat_blocks:
        tactic = chance.choice([tactic.name for tactic in book().tactics.values() if tactic.target != "random"])
        state = fight(npc(name, tactic=tactic), rani(), bare("B"), at=chance.choice(list(Range)[:4]))
        state = state.but(YARD) if chance.random() < 0.3 else state
        foretold, progress = plan(state), played(PlayTurn(id="npc"), state)
        pools = [roll.pool for roll in progress.answered if isinstance(roll, Dice) and roll.role == "decides"]
        assert foretold.odds.pool == next(iter(pools), None), name
        assert attacked(progress) in ([], [foretold.target]), name
        assert not noted(progress.notes, "stymied"), name
        rolled += bool(pools)
    assert rolled > 40


def test_a_random_target_is_not_named_and_has_no_chance():
    state = fight(guard(tactic="Run amok"), bare("A"), bare("B"))
    assert (plan(state).words, plan(state).odds.chance()) == ("Go for an enemy at random", None)
    assert [attacked(played(PlayTurn(id="npc"), state, face)) for face in (2, 5)] == [["a"], ["b"]]


def test_what_has_to_go_right_first_is_said():
    state = fight(guard(gear=["Stun Baton"]), bare("A", gear=["Laser Pistol"], conditions=[{"name": "On overwatch"}]))
    assert plan(state).hints == ("A may shoot first",)
    state = fight(guard(gear=["Stun Baton"]), rani(), at=Range.ARMS_LENGTH)
    assert "Scan" in plan(state.but(state.setting.but(dark=True))).hints[0]


def test_it_crosses_long_range_to_its_enemys_place():
    state = fight(guard(tactic="Charge"), rani()).but(YARD.with_range("the door", "the gantry", Range.LONG))
    for words in "Head for the door", "Go to the door and shoot Rani", "Close in and hit Rani":
        assert plan(state).words.startswith(words)
        state = played(actions.NextTurn(), played(PlayTurn(id="npc"), state).result).result
    assert (str(state.position("npc")), state.range_between("npc", "rani")) == ("the door", Range.ARMS_LENGTH)


def test_it_takes_only_the_cover_of_its_own_place():
    state = fight(guard(tactic="Hold and shoot"), rani())
    assert noted(played(PlayTurn(id="npc"), state.but(YARD)).notes, "takes-cover", cover="wall")
    assert plan(state.but(Ground(places=["the door", "the yard"]))).words.startswith("Aim and shoot")


def test_a_sneak_attack_gives_no_maneuver():
    state = fight(guard(), rani(), at=Range.NEAR)
    state = state.but(state.fight.but(turn=0, queue=("npc",)))
    assert plan(state).words == "Shoot Rani with the Laser Pistol"
    assert played(PlayTurn(id="npc"), state).result.fight.turn == 1


def test_six_share_out_three_robots_and_keep_to_them():
    state = fight(*(guard(f"g{n}") for n in range(6)), bare("A"), bare("B"), bare("C", damage={"stability": 2}))
    first = played(PlayNpcs(), state)
    assert (Counter(attacked(first)), first.result.fight.current) == ({"a": 2, "b": 2, "c": 2}, "a")
    state = first.result.but(first.result.sheet("a").but(damage={"stability": 3}))
    for _ in range(3):
        state = played(actions.NextTurn(), state).result
    assert attacked(played(PlayNpcs(), state)) == attacked(first)
    state = run(GiveTactic(ids=list(state.npcs), tactic="pick off the weakest").play(state))
    assert attacked(played(PlayNpcs(), state)) == ["a"] * 6


def test_it_remembers_whom_the_gm_had_it_attack():
    state = fight(guard(), bare("A", damage={"stability": 2}), bare("B"))
    state = played(actions.Do(id="npc", deed="attack", target="b"), state).result
    for _ in range(3):
        state = played(actions.NextTurn(), state).result
    assert plan(state).target == preview(deed_of(Stage(state)["npc"], "attack"), Intent()).intent.target == "b"


def test_a_run_stops_at_a_drone_and_at_one_that_is_controlled():
    drone = npc("Hover Drone", "drone", owner="rani", friendly=True)
    controlled = guard("puppet", conditions=[{"name": "Controlled", "other": "rani"}])
    for stop in drone, controlled:
        state = played(PlayNpcs(), fight(guard(), stop, guard("last"), rani())).result
        assert state.fight.current == stop.id
        with pytest.raises(Refusal):
            played(PlayTurn(id=stop.id), state)


def test_a_run_with_no_player_plays_each_once():
    progress = played(PlayNpcs(), fight(guard("a"), guard("b"), guard("c")))
    assert (len(attacked(progress)), progress.result.fight.turn) == (3, 2)


def test_a_run_stops_when_a_side_has_won():
    state = fight(guard("friend", friendly=True), guard("other", friendly=True), guard(), rani())
    progress = played(PlayNpcs(), state.but(state.sheet("npc").but(armor_lost=4)), face=6)
    assert attacked(progress) == ["npc"]
    assert victory.decision(Stage(progress.result)).outcome == "won"
    with pytest.raises(Refusal, match="decided"):
        played(PlayNpcs(), progress.result)


def test_one_that_flees_passes_the_turn_only_once():
    state = played(PlayTurn(id="npc"), fight(guard(tactic="Flee"), guard("next"), rani()), face=6).result
    assert (state.fight.ids, state.fight.current) == (["next", "rani"], "next")


def test_the_hidden_make_no_difference_to_a_run():
    state = fight(guard("a"), guard("b"), rani(), bare("B"))
    secretive = lurking(state, guard("lurker"))
    secretive = secretive.but(secretive.fight.with_combatant("lurker", quarry="rani"))
    assert played(PlayNpcs(), secretive).notes == played(PlayNpcs(), state).notes


def test_a_hidden_npc_uses_its_action_and_the_turn_stays():
    state = lurking(fight(rani(), guard("seen")), guard())
    progress = played(PlayTurn(id="npc"), state)
    assert (attacked(progress), progress.result.fight.current) == (["rani"], "rani")
    assert PlayTurn(id="npc").openness(state) == "unseen"


def test_a_run_waits_for_a_players_choice_and_real_dice_and_is_one_step(tmp_path):
    with campaign_of(tmp_path / "game", rani(), dice=RandomDice(1)) as game:
        game.act(actions.AddNpcs(stat_block="Guard Robot", number=2))
        ids = ["rani", "npc-1", "npc-2"]
        game.act(actions.StartConflict(ids=ids, distance=Range.ARMS_LENGTH))
        while game.view().scene.fight.current != "rani":
            game.act(actions.NextTurn())
        game.act(actions.NextTurn())
        game.act(GiveTactic(ids=ids, tactic="Charge"))
        game.use_real_dice(True)
        before, seat, asked = game.view().scene, game.seat("rani"), []
        with pytest.raises(Refusal):
            seat.act(PlayNpcs())
        game.act(PlayNpcs())
        while waiting := game.view().waiting:
            asked.append(waiting.player)
            dice = isinstance(waiting.request, Dice)
            game.seat(waiting.player).answer([3] * len(waiting.request.kinds) if dice else "no")
        assert asked == ["rani", None, None] * 2  # her defense, and the GM's roll and push
        told, story = seat.view().log, ["attacks", "rolls", "pushes", "misses"]
        assert [note.kind for note in told[0].notes if note.kind in story] == story * 2
        assert "Charge" not in repr(told) + repr(seat.view().scene.npcs)
        game.undo()
        assert game.view().scene == before


def test_how_a_fight_is_decided():
    def decided(*sheets):
        return victory.decision(Stage(fight(*sheets)))

    assert decided(rani(), guard()) is decided(bare("A"), bare("B")) is None
    assert decided(rani(damage={"stability": 4}), guard()).outcome == "lost"
    assert decided(guard(), guard("other", **WRECKED)).outcome == "over"
    won = victory.decision(Stage(lurking(fight(rani(), guard(**LAMED), guard("wreck", **WRECKED)), guard("lurker"))))
    assert (won.outcome, [a.id for a in won.lamed], [a.id for a in won.hidden]) == ("won", ["npc"], ["lurker"])


@pytest.mark.parametrize("deed", ["attack", "Target", "use/Energy Pulse/"])
def test_no_harm_is_aimed_at_a_friend_or_a_wreck_by_default(deed):
    hunter = bare("A", Target=1, modules=["Energy Pulse"])
    for state in fight(hunter, bare("B"), guard(**WRECKED)), fight(hunter, bare("B")), scene(hunter, bare("B")):
        known = actions.deeds.deeds(Stage(state)["a"])
        offered = next(known[key] for key in known if key.startswith(deed))
        assert preview(offered, Intent(own=True)).refusal == NO_FOE
        assert preview(offered, Intent(target="b")).refusal != NO_FOE


def test_the_gm_is_offered_the_other_robot_in_a_duel_but_not_under_a_hidden_enemys_eye():
    duel = fight(bare("A"), bare("B"))
    targets = [
        preview(deed_of(Stage(s)["a"], "attack"), Intent()).intent.target for s in (duel, lurking(duel, guard()))
    ]
    assert targets == ["b", None]


def test_an_enemy_that_is_out_of_reach_is_still_the_default():
    state = fight(bare("A"), bare("B"), guard(), at=Range.DISTANT)
    assert preview(deed_of(Stage(state)["a"], "attack"), Intent()).intent.target == "npc"


def test_a_friendly_npc_in_a_free_for_all_only_hits_back():
    state = fight(guard(friendly=True), bare("A"), bare("B"))
    assert plan(state).words == "Pass"
    assert plan(state.but(state.fight.with_combatant("b", quarry="npc"))).target == "b"


def test_gear_is_taken_from_the_beaten_as_it_is():
    gear = [{"name": "Machete", "wear": 1}, {"name": "Stun Baton", "place": "mounted"}]
    state = scene(bare("A"), guard(gear=gear, **LAMED), guard("standing", gear=gear))
    after = run(spoils.TakeSpoil(id="a", enemy="npc", slot=0).play(state))
    assert [(item.name, item.wear) for item in after.robots["a"].gear] == [("Machete", 1)]
    assert [item.name for item in after.npcs["npc"].gear] == ["Stun Baton"]
    for enemy, slot in ("npc", 1), ("standing", 0):
        with pytest.raises(Refusal, match="not there"):
            run(spoils.TakeSpoil(id="a", enemy=enemy, slot=slot).play(state))
