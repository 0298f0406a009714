import pytest

from mechatron import Refusal, Robot, limits
from mechatron.campaign import Campaign, actions
from mechatron.dice import RandomDice
from mechatron.play import Scene
from tests.table import WRECKED, noted, outcome, played, pontiac, rani, robot, scene

BATTERED = (
    rani(energy=3, damage={"servos": 2}, armor_lost=1, broken_modules=["Chainsaw"], name="Åsa NON-837")
    .with_item(0, wear=1)
    .robot
)


def saving(sheet, id="new"):
    return actions.SaveRobot(id=id, robot=sheet.robot)


def test_a_new_robot_draws_todays_ration():
    assert outcome(saving(rani()).play(scene(energy=25))).robots["new"].energy == 3


def test_a_robot_that_bends_the_creation_rules_is_saved_with_a_note():
    notes = played(saving(rani(modules=["Howler"])).play(scene())).notes
    assert noted(notes[:1], "built", faults=["1 module slot still to fill."])


def test_a_rebuilt_robot_keeps_what_has_happened_to_it():
    before = outcome(actions.SaveRobot(id="rani", robot=BATTERED).play(scene()))
    design = rani(modules=["Wire System", "Howler"], gear=["E-Pack", "Laser Welder"], energy=10)
    after = outcome(saving(design, id="rani").play(before)).robots["rani"]
    assert (after.name, after.energy, after.damage, after.armor_lost) == ("Rani NON-836", 3, BATTERED.damage, 1)
    assert ([item.wear for item in after.gear], after.broken_modules) == ([0, 1], ())


def test_a_restored_robot_is_as_good_as_new():
    before = outcome(actions.SaveRobot(id="rani", robot=BATTERED).play(scene()))
    after = outcome(actions.Do(id="rani", deed="restore").play(before))
    assert after.sheet("rani") == rani(name=BATTERED.name, energy=5, in_play=True)


def test_the_ration_wakes_the_sleeping_and_passes_over_the_deactivated():
    before = scene(rani(energy=0), pontiac(energy=8), robot("Wreck", energy=0, damage=WRECKED))
    after = outcome(actions.Recharge().play(before))
    assert {id: robot.energy for id, robot in after.robots.items()} == {"rani": 5, "pontiac": 8, "wreck": 0}


def test_the_demo_is_a_fight_ready_to_run_and_loads_once(path):
    with Campaign(path, RandomDice(1)) as campaign:
        campaign.act(actions.LoadDemo())
        state = campaign.view().scene
        assert (len(state.robots), len(state.npcs), len(state.fight.ids)) == (4, 3, 7)
        with pytest.raises(Refusal, match="already in this campaign"):
            campaign.act(actions.LoadDemo())


def test_an_action_refused_half_way_leaves_nothing_behind(path):
    with Campaign(path) as campaign:
        campaign.act(saving(robot("SPROCKET")))
        before = campaign.view()
        with pytest.raises(Refusal, match="already has someone called Sprocket"):
            campaign.act(actions.LoadDemo())
        assert campaign.view() == before


@pytest.mark.parametrize(
    ("action", "reason"),
    [
        (actions.SaveRobot(robot=Robot.blank()), "Give the robot a name. Choose a model. Choose a head."),
        (saving(rani(name="PONTIAC")), "already has someone called PONTIAC"),
        (saving(rani(name="New", modules=["Chansaw"])), "Did you mean Chainsaw"),
        (saving(rani().but(name="x" * 201)), "limit is 200 characters in a name"),
        (actions.RemoveRobot(id="rani"), "is in a conflict"),
        (actions.RemoveRobot(id="nobody"), "not in the campaign"),
        (actions.Recharge(), "No robot has less than the ration of 5 EP"),
    ],
)
def test_an_action_that_cannot_be_done_is_refused(fighting, action, reason):
    with pytest.raises(Refusal, match=reason):
        fighting.act(action)


def test_a_full_campaign_takes_a_rebuild_but_no_new_robot():
    sheet = rani()
    full = Scene({str(number): sheet.robot.but(name=str(number)) for number in range(limits.ROBOTS)})
    assert outcome(saving(sheet, id="7").play(full)).robots["7"].name == "Rani NON-836"
    with pytest.raises(Refusal, match="limit is 500 robots"):
        played(saving(sheet).play(full))
