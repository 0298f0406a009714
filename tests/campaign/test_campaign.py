from concurrent.futures import ThreadPoolExecutor

import pytest

from mechatron import Refusal
from mechatron.campaign import Campaign, actions, default_path
from mechatron.dice import RandomDice, Script
from tests.table import campaign_of, pontiac, rani, robot


def reopened(campaign):
    campaign.close()
    with Campaign(campaign.path) as again:
        return again.view()


@pytest.mark.parametrize(("energy", "functions", "cap"), [(0, [], 10), (10, [], 10), (12, ["Backup Power"], 12)])
def test_both_ends_of_the_energy_track_survive_reopening(path, energy, functions, cap):
    sheet = reopened(campaign_of(path, rani(energy=energy, functions=functions))).scene.sheet("rani")
    assert (sheet.energy, sheet.energy_cap) == (energy, cap)


def test_a_settled_tie_survives_reopening(path):
    sheets = robot("A", stability=3), robot("B", stability=5), robot("C", stability=3)
    campaign = campaign_of(path, *sheets, dice=Script([4], [4], [4], [2], [2], [1], [6]))
    campaign.act(actions.StartConflict(ids=["a", "b", "c"]))
    assert reopened(campaign).scene.fight.ids == ["b", "c", "a"]


def test_reopening_in_mid_action_rerolls_nothing(waiting, path):
    before = waiting.view()
    assert reopened(waiting) == before
    with Campaign(path, Script([5, 5, 3, 3, 4])) as again:
        again.answer("push")
    with Campaign(path) as again:
        again.answer("1")
        (entry,) = again.view(entries=1).log
    assert [str(note.roll) for note in entry.notes if note.roll] == ["B[1,2,3] P[4,5] G[1,2]", "B[1,5,5] P[3,3] G[1,4]"]
    assert entry.answers == ([1, 2, 3, 4, 5, 1, 2], "push", [5, 5, 3, 3, 4], "1")


def test_a_half_finished_action_has_changed_nothing(fighting, dice, shot):
    before = fighting.view()
    dice.left += [[1, 2, 3, 4, 5, 1, 2], "push", [2] * 5]
    fighting.act(shot)
    view = fighting.view()
    assert view.waiting.request.rule == "Cost of pushing"
    assert (view.scene, view.log) == (before.scene, before.log)


def test_a_double_click_on_push_is_one_reroll_and_one_cost(path, shot):
    dice = Script([5], [3], [1, 2, 3, 4, 5, 1, 2])
    with campaign_of(path, pontiac(functions=["Overdrive"]), rani(), dice=dice) as campaign:
        campaign.act(actions.StartConflict(ids=["pontiac", "rani"], distance="Near"))
        campaign.act(shot)
        seen = campaign.view().revision
        dice.left.append([2] * 5)
        campaign.answer("push", seen=seen)
        with pytest.raises(Refusal, match="already moved on"):
            campaign.answer("push", seen=seen)
        assert campaign.view().waiting.request.roll.pushes == 1
        campaign.answer("keep")
        campaign.answer("1")
        sheet = campaign.view().scene.sheet("pontiac")
    assert (sheet.energy, sheet.weapons["Maser Pistol"].bonus) == (4, 1)


def test_of_several_pages_acting_on_one_view_only_one_gets_through(campaign, path):
    seen = campaign.view().revision

    def end_session(seed):
        with Campaign(path, RandomDice(seed)) as page:
            page.act(actions.EndSession(), seen=seen)

    with ThreadPoolExecutor(4) as pages:
        refusals = [done.exception() for done in [pages.submit(end_session, seed) for seed in range(4)]]
    assert sum("already moved on" in str(refusal) for refusal in refusals) == 3
    assert campaign.view().scene.collective.session == 2


def test_another_page_notices_a_change(campaign, path):
    with Campaign(path) as other:
        version = other.data_version
        campaign.view()
        assert other.data_version == version
        campaign.act(actions.RemoveRobot(id="rani"))
        assert other.data_version != version
        assert list(other.view().scene.robots) == ["pontiac"]


@pytest.mark.parametrize("answer", ["shove", [6], None])
def test_a_wrong_answer_is_refused_and_the_action_still_waits(waiting, answer):
    before = waiting.view()
    with pytest.raises(Refusal, match="is answered with push or keep"):
        waiting.answer(answer)
    assert waiting.view() == before


def test_an_answer_needs_a_question(campaign):
    with pytest.raises(Refusal, match="Nothing is waiting"):
        campaign.answer("push")


def test_real_dice_are_waited_for_and_any_one_roll_may_be_left_to_the_workbook(campaign, dice):
    dice.left += [[4], [6]]
    campaign.use_real_dice(True)
    campaign.act(actions.EndSession())
    assert campaign.view().waiting.request.why == "Decay: Energy"
    with pytest.raises(Refusal, match="takes 1 face from 1 to 6"):
        campaign.answer([7])
    for answer in [1], None, [2], [3]:
        campaign.answer(answer)
    view = reopened(campaign)
    assert (list(view.scene.collective.levels.values()), view.real_dice) == ([49, 46, 48, 47], True)


def test_an_unrelated_action_may_happen_while_one_waits_and_both_count(waiting):
    before = waiting.view().waiting
    waiting.act(actions.SaveRobot(id="new", robot=robot("New").robot))
    assert waiting.view().waiting == before
    waiting.answer("keep")
    scene = waiting.view().scene
    assert (scene.robots["new"].name, scene.fight.order[0].acted) == ("New", True)


@pytest.mark.parametrize(
    "action",
    [
        actions.NextTurn(),
        actions.EndConflict(),
        actions.SetOnline(id="pontiac", online=True),
        actions.Do(id="pontiac", deed="attack", subject="Thrown Scrap"),
    ],
    ids=lambda action: type(action).__name__,
)
def test_an_action_that_would_disturb_the_waiting_one_is_refused(waiting, action):
    before = waiting.view()
    with pytest.raises(Refusal, match="is waiting for Pontiac"):
        waiting.act(action)
    assert waiting.view() == before


def test_a_game_session_that_waits_for_real_dice_cannot_be_ended_a_second_time(campaign, dice):
    campaign.use_real_dice(True)
    campaign.act(actions.EndSession())
    campaign.use_real_dice(False)
    dice.left += [[1]] * 4
    with pytest.raises(Refusal, match="is waiting for the GM"):
        campaign.act(actions.EndSession())


def test_a_page_can_keep_a_draft_outside_the_journal(campaign):
    before = campaign.view()
    campaign.remember("revision", {"name": "Åsa"})
    assert (campaign.recall("revision"), campaign.view()) == ({"name": "Åsa"}, before)
    campaign.remember("revision", None)
    assert campaign.recall("revision") is None


def test_the_environment_can_name_the_campaign_file(monkeypatch, path):
    monkeypatch.setenv("MECHATRON_CAMPAIGN", str(path))
    assert default_path() == path
