import pytest

from mechatron import Refusal
from mechatron.campaign import Campaign, actions


def robots(campaign):
    return sorted(campaign.view().scene.robots)


def test_undo_and_redo_walk_the_whole_history(campaign):
    seen = []
    for step in "undo", "undo", "redo", "undo", "redo", "redo":
        getattr(campaign, step)()
        seen.append(robots(campaign))
    assert seen == [["rani"], [], ["rani"], [], ["rani"], ["pontiac", "rani"]]


def test_an_undo_is_added_to_the_journal_and_erases_nothing(campaign):
    before = campaign.view().log
    campaign.undo()
    view = campaign.view()
    assert (view.log[0].kind, view.log[0].reverses, view.log[1:]) == ("undo", 2, before)
    assert (view.undo, view.redo) == ("Build Rani NON-836", "Build Pontiac")


def test_a_new_action_leaves_nothing_to_redo(campaign):
    campaign.undo()
    campaign.act(actions.RemoveRobot(id="rani"))
    with pytest.raises(Refusal, match="nothing to redo"):
        campaign.redo()


def test_a_new_campaign_has_nothing_to_undo(path):
    with Campaign(path) as campaign, pytest.raises(Refusal, match="nothing to undo"):
        campaign.undo()


def test_a_double_click_on_undo_takes_back_one_action(campaign):
    seen = campaign.view().revision
    campaign.undo(seen=seen)
    with pytest.raises(Refusal, match="already moved on"):
        campaign.undo(seen=seen)
    assert robots(campaign) == ["rani"]


def test_undo_cancels_a_waiting_action_and_the_journal_keeps_its_dice(waiting):
    before = waiting.view()
    waiting.undo()
    view = waiting.view()
    assert (view.waiting, view.scene, view.undo) == (None, before.scene, "Roll initiative")
    assert (view.log[0].kind, view.log[0].notes) == ("cancel", before.waiting.notes)


def test_an_action_that_the_rules_no_longer_allow_can_still_be_seen_and_cancelled(waiting, monkeypatch):
    monkeypatch.delitem(actions.Action.kinds, "do")
    stuck = waiting.view().waiting
    assert (stuck.title, stuck.request.options) == ("Pontiac attacks Rani NON-836: Maser Pistol", ())
    waiting.undo()
    assert waiting.view().waiting is None


def test_nothing_is_redone_while_an_action_waits_but_it_can_be_after_a_cancel(campaign):
    campaign.undo()
    campaign.act(actions.EndSession())
    with pytest.raises(Refusal, match="finished or cancelled first"):
        campaign.redo()
    campaign.undo()
    campaign.redo()
    assert robots(campaign) == ["pontiac", "rani"]
