"""A state machine that plays every deed that is offered, wherever the game has got to."""

import random
from collections import Counter

import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from mechatron.campaign import actions, settlement
from mechatron.play import Stage
from mechatron.play.deeds import deeds
from mechatron.rulebook import Range, book
from tests.play.test_any_play import any_scene, check_bounds, finish, picked_for

PLAYED = Counter()  # by key, the deeds that were played to their end


class AnyGame(RuleBasedStateMachine):
    """Anything but a `Refusal` fails it, and so does a refusal that comes after a question."""

    @initialize(seed=st.integers(0, 10**6))
    def begin(self, seed):
        """One robot has every program and something to repair, and has the first go, at peace."""
        self.chance = random.Random(seed)
        state = any_scene(self.chance)
        self.state = state.but(state.sheet("r0").but(programs=dict.fromkeys(book().programs, 1), armor_lost=1))
        self.play_every_deed("r0")

    def play(self, action):
        if progress := finish(self.chance, action, self.state):
            self.state = progress.result

    @rule()
    def play_every_deed(self, id=None):
        """Each from the same scene, by whoever is up or else by anyone. The game goes on from one of them."""
        stage, results = Stage(self.state), []
        actor = stage[id or (self.state.fight.current if self.state.conflict else self.chance.choice(stage.cast).id)]
        for deed in deeds(actor).values():
            action = picked_for(self.chance, deed)
            if progress := finish(self.chance, action, self.state):
                assert action.title(self.state)
                check_bounds(progress.result)
                PLAYED[deed.key.partition("/")[0]] += 1
                results += [progress.result] * (deed.key != "remove")
        self.state = self.chance.choice(results)

    @precondition(lambda self: not self.state.conflict)
    @rule(opening=st.sampled_from(["open", "surprise", "sneak", "ambush"]), distance=st.sampled_from(list(Range)[:3]))
    def start_a_conflict(self, opening, distance):
        ids = [sheet.id for sheet in self.state.cast]
        self.play(actions.StartConflict(ids=ids, distance=distance, opening=opening, attackers=ids[:1]))
        self.play_every_deed()

    @precondition(lambda self: self.state.conflict)
    @rule()
    def pass_the_turn(self):
        self.play(actions.NextTurn())
        self.play_every_deed()

    @rule()
    def change_the_world(self):
        changes = [
            actions.EndConflict(),
            actions.SetDarkness(dark=not self.state.setting.dark),
            actions.Travel(outside=not self.state.setting.outside),
            actions.PassTime(span="day", charging=True),
            actions.AddNpcs(stat_block=self.chance.choice(list(book().stat_blocks)), hidden=self.chance.random() < 0.5),
            settlement.FoundSettlement(name="Home"),
        ]
        self.play(self.chance.choice(changes))

    @invariant()
    def is_within_bounds(self):
        check_bounds(self.state)


@pytest.mark.slow
def test_every_offered_deed_plays_to_its_end_or_is_refused():
    quick = settings(max_examples=20, stateful_step_count=8, suppress_health_check=list(HealthCheck))
    run_state_machine_as_test(AnyGame, settings=quick)
    programs = book().programs.keys() - {"Assault", "Shoot", "Protect"}
    others = {"attack", "flee", "overwatch", "opposed", "order", "use", "mount", "install", "overclock", "explosion"}
    assert (programs | others) - PLAYED.keys() == set()
