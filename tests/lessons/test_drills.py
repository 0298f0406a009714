from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mechatron.lessons import drill
from mechatron.lessons.drills import draw_topic, topics
from mechatron.rulebook import book
from mechatron.rulebook.reference.text import plain
from tests.lessons.learner import Learner, under, wrong_answers
from workbook.learning.progress import Progress

HOUSE = under("[figures.sheet]\npushes = 2\n[figures.rolls]\nhelp_bonus = 2\nmost_helpers = 1")


@pytest.mark.parametrize("topic", topics())
@settings(max_examples=25, derandomize=True, deadline=None)
@given(seed=st.integers(0, 2**32), rules=st.sampled_from([book(), HOUSE]))
def test_every_drill_has_a_right_answer_that_can_be_given_and_is_accepted(topic, seed, rules):
    learner = Learner(None, Progress(seed=seed, focus=topic), rules)
    exercise = learner.sitting.exercise
    assert (exercise.topic, exercise.rules) == (topic, rules)
    assert all(plain(exercise.fault(work)) for work in wrong_answers(exercise))
    assert learner.gives(exercise.solution()).finished
    assert learner.progress.records[topic].right == 1


@pytest.mark.parametrize("seed", range(20))
def test_what_a_drill_shows_is_enough_to_work_out_its_answer(seed):
    dice = [pick.die for pick in drill("rerolled", seed).posed().form.picks]
    loose = [
        str(at) for at, die in enumerate(dice) if die.face != 6 and (die.face != 1 or die.kind in "program negative")
    ]
    assert list(drill("rerolled", seed).posed().solution()) == loose

    blow = drill("through", seed).posed()
    faces = blow.shown[0][1].faces
    passed = max(0, blow.reading.values["damage"] - faces.count(6))
    assert blow.solution() == (str(passed), str(len(faces) - (faces.count(1) if passed else 0)))

    turn = drill("next", seed).posed()
    shown = {
        pick: [int(word) for word in pick.hint.replace(",", "").split() if word.isdigit()] for pick in turn.form.picks
    }
    order = sorted(shown, key=shown.get, reverse=True) * 2
    up = [pick.label for pick in order].index(turn.reading.values["name"])
    assert turn.solution() == (order[up + 1].key,)


@pytest.mark.parametrize("topic", topics())
def test_a_seed_repeats_its_drill_and_other_seeds_differ(topic):
    assert drill(topic, 3) == drill(topic, 3)
    assert len({drill(topic, seed).posed().solution() for seed in range(30)}) >= 4


def test_drills_come_back_to_what_was_missed():
    learner = Learner(None)
    drawn = Counter()
    for _ in range(60):
        exercise = learner.sitting.exercise
        drawn[exercise.topic] += 1
        learner.gives(wrong_answers(exercise)[0] if exercise.topic == "through" else exercise.solution())
        learner.progress = learner.progress.next_drill()
    assert drawn.pop("through") > 3 * max(drawn.values())
    assert {draw_topic({}, seed) for seed in range(60)} == set(topics())


def test_only_the_first_answer_counts():
    learner = Learner(None, Progress(seed=1, focus="pool", streak=4))
    exercise = learner.sitting.exercise
    learner.gives(wrong_answers(exercise)[0])
    assert learner.gives(exercise.solution()).finished
    record = learner.progress.records["pool"]
    assert (record.asked, record.right, learner.progress.streak) == (1, 0, 0)
