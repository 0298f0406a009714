import csv
import io

import pytest

from mechatron.campaign import actions, gm, records, story
from mechatron.collective.story import WorkOrder


@pytest.fixture
def played(campaign, dice):
    """One game session, with a work order, a secret and an undone roll."""
    dice.left += [[2, 2, 2], "keep", [4], [1], [2], [3], [6]]
    campaign.act(actions.SaveRobot(id="pontiac", robot=campaign.view().scene.robots["pontiac"].but(name="=1+1")))
    campaign.act(actions.Do(id="pontiac", deed="Scan"))
    campaign.act(story.PrepareWorkOrder(order=WorkOrder(name="=1+1;@x [a](b) <i>", devs=["energy"])))
    campaign.act(story.IssueWorkOrders(names=["11xabi"]))
    campaign.act(story.SettleWorkOrder(name="11xabi", outcome="completed"))
    campaign.act(actions.AddNpcs(stat_block="Razorback", hidden=True))
    campaign.act(gm.OverrideDev(dev="defense", level=9))
    campaign.undo()
    campaign.act(actions.EndSession())
    campaign.act(actions.Pay(id="rani", energy=1))
    return campaign


def test_the_frames_say_when_each_thing_happened_and_whether_it_stands(played):
    journal = records.journal(played)
    assert journal.filter(~journal["stands"])["kind"].to_list() == ["action", "undo"]
    assert journal.select("session", "title").row(-1) == (2, "Rani NON-836 pays 1 EP")
    assert records.rolls(played)[1:].select("session", "faces", "plain").rows() == [(1, face, 1) for face in "41236"]
    assert records.devs(played)["by"].to_list() == [4, -1, -2, -3, -6]


@pytest.mark.parametrize("delimiter", ",;")
@pytest.mark.parametrize("table", records.FRAMES)
def test_no_cell_of_a_csv_starts_like_a_formula_but_a_negative_number(played, table, delimiter):
    text = records.csv(records.FRAMES[table](played)).removeprefix("\ufeff")
    cells = [cell.strip() for row in csv.reader(io.StringIO(text), delimiter=delimiter) for cell in row]
    assert any("1+1" in cell for cell in cells)
    assert [cell for cell in cells if cell.startswith(tuple("=+-@")) and not cell[1:].isdigit()] == []


def test_tests_has_a_row_for_each_program_roll_that_stands(campaign, dice):
    dice.left += [[2, 2, 2], "push", [6, 2, 2]]
    campaign.act(actions.Do(id="rani", deed="Scan"))
    dice.left += [[6, 2, 2], "keep"]
    campaign.act(actions.Do(id="pontiac", deed="Scan"))
    campaign.undo()
    dice.left += ["roll", [2, 2, 2], "keep"]
    campaign.act(gm.AskForRoll(id="pontiac", program="Scan"), secret=True)
    frame = records.tests(campaign)
    assert frame["who", "program", "secret", "pushed", "succeeded"].rows() == [
        ("Rani NON-836", "Scan", False, True, True),
        ("Pontiac", "Scan", True, False, False),
    ]
    assert frame["chance"].to_list() == pytest.approx([1 - (5 / 6) ** 3] * 2)


def test_in_tests_an_opposed_roll_needs_more_successes_than_its_opponent_had(campaign, dice):
    dice.left += [[6, 2, 2], [6, 2, 2], "keep"]
    campaign.act(actions.Do(id="rani", deed="opposed", target="pontiac", subject="Scan"))
    frame = records.tests(campaign)
    assert frame["id", "needed", "successes", "succeeded"].rows() == [("pontiac", 1, 1, True), ("rani", 2, 1, False)]
    assert frame["chance"][1] == pytest.approx(16 / 216)
