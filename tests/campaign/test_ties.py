"""Relationships outlast a new name and a removal, and a removed robot can come back."""

import pytest

from mechatron import Refusal, robot
from mechatron.campaign import Drafts, actions
from mechatron.robot import Relationship, foundry


def ties(campaign):
    return [(tie.id, tie.to, tie.buddy) for tie in campaign.view().scene.robots["rani"].relationships]


def edit(campaign, id, **fields):
    campaign.act(actions.SaveRobot(id=id, robot=campaign.view().scene.robots[id].but(**fields)))


@pytest.fixture
def friends(campaign):
    edit(campaign, "rani", relationships=(Relationship(to="pontiac", text="It saved me.", buddy=True),))
    return campaign


def test_a_tie_is_stored_by_id_and_follows_a_new_name_and_its_undo(friends):
    assert friends.snapshot().documents["robot/rani"]["relationships"][0]["id"] == "pontiac"
    edit(friends, "pontiac", name="Buick")
    assert ties(friends) == [("pontiac", "Buick", True)]
    friends.undo()
    assert ties(friends) == [("pontiac", "Pontiac", True)]


def test_a_tie_does_not_pass_to_another_robot_that_takes_the_name(friends):
    old = friends.view().scene.robots["pontiac"]
    edit(friends, "pontiac", name="Buick")
    friends.act(actions.SaveRobot(id="other", robot=old))
    assert ties(friends) == [("pontiac", "Buick", True)]


def test_files_have_names_and_no_ids(friends):
    edit(friends, "pontiac", name="Buick")
    sheet = friends.view().scene.sheet("rani")
    for text in robot.dumps(sheet.robot), foundry.dumps(sheet):
        assert "pontiac" not in text
        assert robot.loads(text).relationships == (Relationship(to="Buick", text="It saved me.", buddy=True),)


def test_a_draft_keeps_its_edit_of_a_tie_when_the_other_is_renamed(friends):
    def rewritten(sheet, party):
        return sheet.but(relationships=(sheet.robot.relationships[0].but(text="I owe it."),))

    Drafts(friends).edit("rani", rewritten)
    edit(friends, "pontiac", name="Buick")
    assert [(tie.to, tie.text) for tie in Drafts(friends).bench().sheet("rani").robot.relationships] == [
        ("Buick", "I owe it.")
    ]


@pytest.mark.parametrize("buddy", ["pontiac", "Pontiac"])
def test_a_new_buddy_is_given_by_id_or_by_name(campaign, dice, buddy):
    dice.left += [[1]] * 4
    campaign.act(actions.EndSession(debriefs={"rani": {"buddy": buddy}}))
    assert ties(campaign) == [("pontiac", "Pontiac", True)]


def test_a_removed_robot_is_restored_as_it_was_at_any_later_time_and_its_ties_hold(friends, dice):
    friends.act(actions.Pay(id="pontiac", energy=2))
    was = friends.view().scene.robots["pontiac"]
    friends.act(actions.RemoveRobot(id="pontiac"))
    dice.left += [[1]] * 4
    for action in actions.EndSession(), *(actions.SetPool(energy=energy) for energy in range(60)):
        friends.act(action)
    assert (friends.removed(), ties(friends)) == ({"pontiac": was}, [("pontiac", "Pontiac", True)])
    friends.act(actions.RestoreRobot(id="pontiac", robot=was))
    assert (friends.removed(), friends.view().scene.robots["pontiac"]) == ({}, was)
    with pytest.raises(Refusal, match="already in the campaign"):
        friends.act(actions.RestoreRobot(id="pontiac", robot=was))
    friends.undo()
    assert friends.removed() == {"pontiac": was}


def test_a_robot_whose_building_was_undone_is_not_among_the_removed(campaign):
    campaign.undo()
    assert campaign.removed() == {}
