import pytest

from mechatron.collective import complete_work_order, end_session
from mechatron.rulebook import Dev, book
from tests.table import collective, noted, outcome, played, rani


def levels(by_dev):
    return [by_dev[dev] for dev in Dev]


def test_each_dev_decays_by_its_own_die_after_a_game_session():
    after = outcome(end_session(collective(), book()), [1], [2], [3], [6])
    assert (levels(after.levels), after.session) == ([49, 48, 47, 44], 2)


def test_a_dev_stops_at_zero():
    after = outcome(end_session(collective(energy=2), book()), [6], [1], [1], [1])
    assert (after.levels[Dev.ENERGY], after.history[0].by) == (0, -2)


def test_a_work_order_raises_one_dev_with_no_upper_limit():
    after = outcome(complete_work_order(collective(defense=99), book(), Dev.DEFENSE), [4])
    assert (levels(after.levels), after.session) == ([50, 50, 103, 50], 1)


@pytest.mark.parametrize(("face", "after", "gives"), [(1, 50, None), (2, 51, "6 EP a day")])
def test_the_note_says_when_a_dev_gives_something_new(face, after, gives):
    notes = played(complete_work_order(collective(energy=49), book(), Dev.ENERGY), [face]).notes
    assert noted(notes[:1], "level-changes", dev="Energy", before=49, after=after, gives=gives)


def test_the_history_has_the_start_the_end_of_each_session_and_now():
    state = collective()
    assert list(map(levels, state.by_session())) == [[50] * 4]
    state = outcome(complete_work_order(state, book(), Dev.ENERGY), [5])
    state = outcome(end_session(state, book()), [1], [2], [3], [4])
    state = outcome(complete_work_order(state, book(), Dev.DEFENSE), [6])
    assert list(map(levels, state.by_session())) == [[50] * 4, [54, 48, 47, 46], [54, 48, 53, 46]]


@pytest.mark.parametrize(
    ("ends", "ration", "modification"),
    [
        ((0, 0), 0, "−2"),
        ((1, 10), 1, "−1"),
        ((11, 20), 2, "±0"),
        ((21, 30), 3, "+1"),
        ((31, 40), 4, "+1"),
        ((41, 50), 5, "+2"),
        ((51, 75), 6, "+2"),
        ((76, 500), 7, "+3"),
    ],
)
def test_the_online_table_at_both_ends_of_each_band(ends, ration, modification):
    for level in ends:
        state = collective(energy=level, defense=level)
        assert state.ration(book()) == ration
        assert state.gives(Dev.DEFENSE, book()) == f"{modification} to Assault and Shoot"


@pytest.mark.parametrize(
    ("program", "sources"),
    [
        ("Overload", ["Online (Production) +3"]),
        ("Assault", ["Online (Defense) +1"]),
        ("Shoot", ["Online (Defense) +1"]),
        ("Datamine", ["Online (Information) -2"]),
        ("Move", []),
    ],
)
def test_each_dev_modifies_its_own_programs_for_a_robot_that_is_online(program, sources):
    state = collective(production=80, defense=30, information=0)
    assert list(map(str, state.modifications(rani(online=True), program))) == sources
    assert state.modifications(rani(online=False), program) == []
