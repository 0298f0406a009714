import pytest

from mechatron import Pool, Refusal
from mechatron.dice import Kind, Source
from mechatron.robot import use
from tests.table import WRECKED, asked, noted, outcome, played, rani, robot


def welding(**fields):
    """Assault with 3 Base and 2 Gear Dice."""
    sheet = robot("Welder", servos=3, gear=["Laser Welder"], **fields)
    return use(sheet, "Assault", tool=sheet.weapons["Laser Welder"])


def state(sheet):
    return sheet.energy, sheet.attributes["servos"], sheet.weapons["Laser Welder"].bonus


TO_TWO_BASE_BANES_AND_A_GEAR_BANE = [1, 2, 3, 1, 4], "push", [1, 6, 5]


def test_the_books_example_of_a_move():
    assert asked(use(rani(), "Move")).counts == {Kind.BASE: 4, Kind.PROGRAM: 2}


def test_the_books_example_of_a_push():
    request = asked(use(rani(), "Move"), [1, 2, 3, 4, 5, 2], "push")
    assert request.counts == {Kind.BASE: 3, Kind.PROGRAM: 2}


@pytest.mark.parametrize(("in_energy", "left"), [("1", (4, 5)), ("0", (5, 4))])
def test_the_books_example_of_the_hammer(in_energy, left):
    sheet = rani(gear=["Blunt Instrument"])
    assault = use(sheet, "Assault", tool=sheet.weapons["Blunt Instrument"])
    sheet, roll = outcome(assault, [3] * 8, "push", [6, 1, 2, 3, 4, 5, 2, 3], in_energy)
    assert roll.successes == 1
    assert (sheet.energy, sheet.attributes["servos"]) == left
    assert sheet.weapons["Blunt Instrument"].bonus == 1


def test_the_books_example_of_help_with_a_hard_task():
    lifting = use(rani(damage={"servos": 1}, programs={"Force": 1}), "Force", Source("Help", 2), Source("Hard", -2))
    (note,) = played(lifting, [6, 2, 3, 4, 5], "keep").notes
    assert (note.rule, str(note.roll)) == ("Force", "B[6,2,3,4] P[5]")
    assert noted([note], "rolls", who="rani", successes=1)
    assert list(map(str, note.sources)) == ["Servos +4", "Force +1", "Help +2", "Hard -2"]


def test_an_unpushed_roll_costs_nothing():
    sheet, _ = outcome(welding(), [1, 1, 6, 1, 5], "keep")
    assert state(sheet) == (5, 3, 2)


@pytest.mark.parametrize(("in_energy", "left"), [("0", (5, 1, 1)), ("1", (4, 2, 1)), ("2", (3, 3, 1))])
def test_base_banes_are_split_as_the_player_likes_and_gear_banes_wear_the_tool(in_energy, left):
    sheet, roll = outcome(welding(), *TO_TWO_BASE_BANES_AND_A_GEAR_BANE, in_energy)
    assert str(roll) == "B[1,1,6] G[1,5]"
    assert state(sheet) == left


def test_a_robot_cannot_pay_with_energy_that_it_lacks_and_is_warned_of_sleep():
    options = asked(welding(energy=1), *TO_TWO_BASE_BANES_AND_A_GEAR_BANE).options
    assert [(option.label, option.hint) for option in options] == [
        ("Pay 1 EP and 1 Servos", "0 EP and Servos 2 left, goes into sleep mode"),
        ("Pay 2 Servos", "1 EP and Servos 1 left"),
    ]


def test_a_roll_still_counts_when_it_breaks_the_attribute_and_the_tool():
    sheet, roll = outcome(welding(programs={"Assault": 1}), [1, 1, 1, 2, 1, 1], "push", [6], "0")
    assert (roll.successes, state(sheet)) == (1, (5, 0, 0))
    assert sheet.weapons["Laser Welder"].broken


def test_a_roll_is_pushed_only_once():
    assert played(welding(), [2] * 5, "push", [3] * 5).request is None


def test_overdrive_pushes_twice_and_each_bane_is_paid_once():
    sheet, roll = outcome(welding(functions=["Overdrive"]), [1, 2, 2, 1, 2], "push", [1, 2, 2], "push", [2, 6], "2")
    assert (roll.pushes, state(sheet)) == (2, (3, 3, 1))


def test_declining_a_second_push_still_pays_for_the_first():
    sheet, _ = outcome(welding(functions=["Overdrive"]), *TO_TWO_BASE_BANES_AND_A_GEAR_BANE, "keep", "2")
    assert state(sheet) == (3, 3, 1)


def test_no_push_is_offered_when_every_die_is_locked():
    sheet, _ = outcome(welding(), [1, 1, 6, 1, 6])
    assert state(sheet) == (5, 3, 2)


def test_a_basic_program_needs_no_level_and_is_found_however_it_is_typed():
    assert asked(use(rani(), " scan ")).kinds == Pool(3).kinds


@pytest.mark.parametrize(
    ("fields", "program", "reason"),
    [
        ({"energy": 0}, "Move", "has no EP"),
        ({"damage": {"stability": 4}}, "Move", "cannot Move: its Stability is broken"),
        ({"damage": WRECKED}, "Move", "is deactivated"),
        ({}, "Protect", "Protect is a special program"),
        ({}, "Shot", "Did you mean Shoot"),
    ],
)
def test_a_roll_that_cannot_be_made_is_refused(fields, program, reason):
    with pytest.raises(Refusal, match=reason):
        played(use(rani(**fields), program))
