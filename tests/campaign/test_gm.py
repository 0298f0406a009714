"""Asking for rolls, the table's habits, overruling, and the GM's other actions."""

from itertools import permutations

import pytest

from mechatron import Refusal, limits
from mechatron.campaign import actions, gm
from mechatron.dice import Choice, Dice
from tests.table import bare, campaign_of, noted, rani

SCOUTS = "a", "b", "c"
HIT = {"base": "6 2 2", "program": "22", "gear": "22"}


@pytest.fixture
def scouts(path, dice):
    """Three robots, each asked to Scan with three dice."""
    with campaign_of(path, *(bare(id.title()) for id in SCOUTS), dice=dice) as campaign:
        for id in SCOUTS:
            campaign.act(gm.AskForRoll(id=id, program="Scan"))
        yield campaign


def rolled(entry):
    return [str(note.roll) for note in entry.notes if note.roll]


@pytest.mark.parametrize("order", list(permutations(SCOUTS)), ids="".join)
def test_rolls_that_are_asked_for_are_answered_in_any_order(scouts, dice, order):
    seen = {id: scouts.seat(id).view().revision for id in SCOUTS}
    for face, id in enumerate(order, 2):
        dice.left.append([face] * 3)
        scouts.seat(id).answer("roll", seen=seen[id])
    seen = {id: scouts.seat(id).view().revision for id in SCOUTS}
    for id in reversed(order):
        scouts.seat(id).answer("keep", seen=seen[id])
    view = scouts.view(entries=3)
    assert not view.pending
    assert [(e.unit, *rolled(e)) for e in view.log] == [(id, f"B[{n},{n},{n}]") for n, id in enumerate(order, 2)]


def test_each_player_has_their_own_request_first_and_sees_who_else_is_waited_for(scouts):
    assert [(w.request.who, bool(w.request.options)) for w in scouts.seat("b").view().pending] == [
        ("B", True),
        ("A", False),
        ("C", False),
    ]


def test_pushes_side_by_side_are_each_paid_for(scouts, dice):
    for id in "a", "b":
        dice.left += [[1, 2, 2], "push", [1 if id == "b" else 2, 2]]
        scouts.seat(id).answer("roll")
    scouts.seat("b").answer("2")
    scouts.seat("a").answer("1")
    assert [sheet.energy for sheet in scouts.view().scene.sheets] == [4, 3, 5]


def test_a_robot_is_not_asked_twice_at_once(scouts):
    with pytest.raises(Refusal, match="is waiting for B"):
        scouts.act(gm.AskForRoll(id="b", program="Move"))


def test_the_gm_answers_or_cancels_the_first_that_waits(scouts, dice):
    scouts.undo()
    dice.left += [[2] * 3, "keep"]
    scouts.answer("roll")
    view = scouts.view(entries=2)
    assert [(entry.kind, entry.title) for entry in view.log] == [
        ("action", "The GM asks B for Scan"),
        ("cancel", "The GM asks A for Scan"),
    ]
    assert [waiting.player for waiting in view.pending] == ["c"]


def test_the_modification_that_is_asked_for_is_rolled(campaign):
    campaign.use_real_dice(True)
    campaign.act(gm.AskForRoll(id="rani", program="Scan", modification=2))
    campaign.seat("rani").answer("roll")
    assert len(campaign.view().waiting.request.kinds) == 5


def test_players_roll_side_by_side_outside_a_fight(campaign):
    campaign.use_real_dice(True)
    for id in "rani", "pontiac":
        campaign.seat(id).act(actions.Do(id=id, deed="Scan"))
    assert [waiting.player for waiting in campaign.view().pending] == ["rani", "pontiac"]
    with pytest.raises(Refusal, match="is waiting for Rani"):
        campaign.act(actions.StartConflict(ids=["rani", "pontiac"]))


def test_cancelling_changes_nothing_and_the_players_are_told(waiting):
    before = waiting.view()
    waiting.undo()
    view = waiting.view()
    assert (view.scene, view.undo, view.pending) == (before.scene, before.undo, ())
    assert waiting.seat("rani").view().log[0].kind == "cancel"


@pytest.mark.parametrize(("gms", "ranis"), [(False, True), (True, False)])
def test_each_player_chooses_their_own_dice(campaign, dice, gms, ranis):
    campaign.seat("rani").use_real_dice(ranis)
    campaign.use_real_dice(gms)
    dice.left.append([2] * 3)
    for id, real in ("rani", ranis), ("pontiac", gms):
        campaign.seat(id).act(actions.Do(id=id, deed="Scan"))
        view = campaign.seat(id).view()
        assert (view.real_dice, type(view.waiting.request) is Dice) == (real, real)


@pytest.mark.parametrize("on", [True, False])
def test_an_npc_decides_on_a_push_by_itself_only_on_autopilot(campaign, on):
    campaign.act(actions.AddNpcs(stat_block="Guard Robot"))
    campaign.use_autopilot(on)
    campaign.use_real_dice(True)
    campaign.act(actions.Do(id="npc-1", deed="Scan"))
    campaign.answer([2] * len(campaign.view().waiting.request.kinds))
    view = campaign.view()
    assert (view.autopilot, bool(view.waiting and isinstance(view.waiting.request, Choice))) == (on, not on)


def test_the_autopilot_makes_no_choice_for_a_player(waiting):
    assert (waiting.view().autopilot, waiting.view().waiting.request.question) == (True, "Push the roll?")


def test_overruling_a_waiting_roll_asks_again_with_the_new_dice(waiting):
    seen = waiting.seat("pontiac").view().revision
    waiting.overrule(0, HIT)
    shown = waiting.seat("pontiac").view().waiting
    assert shown.request.roll.successes == 1
    assert noted(shown.notes[:1], "overruled", who="pontiac", why="Shoot", old=list("1234512"), new=list("6222222"))
    with pytest.raises(Refusal, match="already moved on"):
        waiting.seat("pontiac").answer("push", seen=seen)


@pytest.mark.parametrize("redone", [0, 2])
def test_overruling_a_finished_action_plays_it_again_and_is_undone_whole(waiting, dice, redone):
    before = waiting.view().scene
    waiting.answer("keep")
    for _ in range(redone):
        waiting.undo()
        waiting.redo()
    dice.left += ["keep", [2] * 6, [1]]
    waiting.overrule(0, HIT)
    view = waiting.view()
    assert not view.waiting
    assert view.scene.sheet("rani").unit.damage
    assert [entry.kind for entry in view.log[:2]] == ["action", "undo"]
    waiting.undo()
    assert (waiting.view().scene, waiting.view().undo) == (before, "Roll initiative")
    waiting.redo()
    assert waiting.view().scene == view.scene


def test_overruling_a_secret_roll_keeps_it_secret(campaign, dice):
    before = campaign.seat("rani").view()
    dice.left += [[2] * 3, "keep", "keep"]
    campaign.act(actions.Do(id="rani", deed="Scan"), secret=True)
    campaign.overrule(0, {"base": "622"})
    assert (rolled(campaign.view().log[0]), campaign.seat("rani").view()) == (["B[6,2,2]"], before)


@pytest.mark.parametrize(("roll", "typed", "reason"), [(0, {"base": "7"}, "not a face"), (1, HIT, "no longer")])
def test_an_overruling_that_does_not_fit_changes_nothing(waiting, roll, typed, reason):
    waiting.answer("keep")
    before = waiting.view()
    with pytest.raises(Refusal, match=reason):
        waiting.overrule(roll, typed)
    assert waiting.view() == before


@pytest.mark.parametrize(
    ("action", "read", "value"),
    [
        (gm.Override(id="rani", figure="servos", value=2), lambda s: s.sheet("rani").scores["servos"], 2),
        (gm.Override(id="rani", figure="armor", value=1), lambda s: s.sheet("rani").armor, 1),
        (gm.Override(id="rani", figure="energy", value=9), lambda s: s.sheet("rani").energy, 9),
        (gm.Override(id="rani", figure="initiative", value=7), lambda s: s.fight.order[1].next_initiative, 4),
        (gm.OverrideModule(id="rani", module="Chainsaw", broken=True), lambda s: len(s.sheet("rani").whole_modules), 1),
        (gm.OverrideDev(dev="energy", level=7), lambda s: s.collective.levels["energy"], 7),
    ],
)
def test_an_override_is_made_journalled_and_undone(fighting, action, read, value):
    before = fighting.view().scene
    fighting.act(action)
    assert read(fighting.view().scene) == value != read(before)
    assert fighting.seat("rani").view().log[0].notes[0].rule == "GM’s call"
    fighting.undo()
    assert fighting.view().scene == before


@pytest.mark.parametrize(
    ("action", "reason"),
    [
        (gm.Override(id="rani", figure="servos", value=6), "runs from 0 to 5"),
        (gm.Override(id="rani", figure="armor", value=-1), "runs from 0 to 6"),
        (gm.Override(id="rani", figure="initiative", value=1), "not in a conflict"),
        (gm.OverrideModule(id="rani", module="Howler", broken=True), "Howler"),
        (gm.Hide(id="rani"), "is a player’s robot"),
        (gm.Rename(id="rani", name="Other"), "is a player’s robot"),
        (gm.Rename(id="npc-1", name="pontiac"), "already has someone"),
        (gm.Rename(id="npc-1", name="the GM"), "already has someone"),
        (gm.Rename(id="npc-1", name=" "), "Give it a name"),
        (gm.AskForRoll(id="rani", program="Dance"), "Dance"),
        (gm.AddEncounter(name="Trap", npcs={}), "nobody in Trap"),
        (gm.AddEncounter(name="Trap", npcs={"Toy Robot": 1, "Nonesuch": 1}), "Nonesuch"),
        (gm.AddEncounter(name="Trap", npcs={"Toy Robot": limits.COMBATANTS, "Chef Robot": 1}), "limit is 100"),
        (actions.Pay(id="rani", energy=6), "takes 6 EP"),
    ],
)
def test_what_cannot_be_done_is_refused_whole(campaign, action, reason):
    campaign.act(actions.AddNpcs(stat_block="Guard Robot"))
    before = campaign.view()
    with pytest.raises(Refusal, match=reason):
        campaign.act(action)
    assert campaign.view() == before


@pytest.mark.parametrize("hidden", [False, True])
def test_an_encounter_joins_a_fight_at_once_and_its_name_is_not_told(fighting, dice, hidden):
    dice.left += [[1], [2]]
    fighting.act(gm.AddEncounter(name="The trap", npcs={"Toy Robot": 2, "Chef Robot": 1}, hidden=hidden))
    seen = fighting.seat("rani").view()
    assert (len(fighting.view().scene.fight.ids), len(seen.scene.fight.ids)) == (5, 2 if hidden else 5)
    assert "trap" not in str(seen.log)
    assert fighting.view().log[0].openness == ("secret" if hidden else "open")
    assert any(note.kind == "enters" for note in seen.log[0].notes) is not hidden
    fighting.undo()
    assert not fighting.view().scene.npcs


def test_a_drone_is_hidden_revealed_and_renamed_with_its_owner(campaign):
    blocks = campaign.view().scene.rules.stat_blocks.values()
    campaign.act(actions.AddNpcs(stat_block=next(b.name for b in blocks if "Hover Drone" in b.modules), hidden=True))
    campaign.act(actions.Do(id="hidden-1", deed="use/Hover Drone/Launch the drone"))
    campaign.act(gm.Rename(id="hidden-1", name="Stranger"))
    campaign.act(gm.Hide(id="hidden-2", hidden=False))
    assert [(npc.name, npc.owner) for npc in campaign.seat("rani").view().scene.npcs.values()] == [
        ("Hover Drone", None)
    ]
    campaign.undo()
    assert not campaign.seat("rani").view().scene.npcs
    campaign.act(gm.Hide(id="hidden-1", hidden=False))
    assert {npc.name for npc in campaign.seat("rani").view().scene.npcs.values()} == {
        "Stranger",
        "Stranger’s Hover Drone",
    }


def test_paying_the_last_ep_puts_a_robot_to_sleep(path):
    with campaign_of(path, rani(energy=2)) as campaign:
        campaign.seat("rani").act(actions.Pay(id="rani", energy=2))
        assert campaign.view().scene.sheet("rani").asleep
