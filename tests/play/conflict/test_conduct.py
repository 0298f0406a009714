"""A whole turn, played by tactics."""

import pytest

from mechatron.dice import Dice, play
from mechatron.play.conflict import conduct
from mechatron.play.conflict.tactics import Tactics
from mechatron.play.stage import Stage
from mechatron.rulebook import Range
from tests.table import bare, fight, noted, npc


def turn(state, **given):
    """The notes of the first one's turn, in which every die shows a 3."""
    stage, tactics = Stage(state), Tactics(push="never", **given)
    actor = stage[state.fight.current]
    enemies = {enemy: tactics.margin(enemy.sheet) for enemy in actor.enemies}

    def plainly(request):
        return [3] * len(request.kinds) if isinstance(request, Dice) else tactics.plainly(request)

    return play(conduct.take_turn(actor, tactics, enemies), plainly).notes


def used(notes):
    """All that the notes name, in their figures and in the sources of their dice."""
    return " ".join(str(each) for note in notes for each in (*note.figures.values(), *note.sources))


@pytest.mark.parametrize(("at", "weapon"), [(Range.SHORT, "Laser Pistol"), (Range.ARMS_LENGTH, "Stun Baton")])
def test_it_uses_the_best_weapon_for_the_range(at, weapon):
    assert weapon in used(turn(fight(npc("Guard Robot"), bare("B"), at=at)))


@pytest.mark.parametrize(("target", "id"), [("weakest", "weak"), ("strongest", "strong")])
def test_whom_it_attacks(target, id):
    state = fight(npc("Guard Robot"), bare("Strong"), bare("Weak", damage={"stability": 2}))
    assert noted(turn(state, target=target), "misses", other=id)


def test_one_that_is_out_of_reach_is_passed_over():
    state = fight(npc("Guard Robot"), bare("Strong"), bare("Weak", damage={"stability": 2}))
    assert noted(turn(state.but(state.fight.with_range("npc", "weak", Range.DISTANT))), "misses", other="strong")


def test_with_nothing_that_reaches_it_closes_in_and_throws_scrap_on_the_way():
    state = fight(bare("A", gear=["Machete"]), npc("Guard Robot"))
    assert noted(turn(state), "moves", start=Range.SHORT, end=Range.NEAR)
    assert noted(turn(state), "misses")
    assert not noted(turn(state, closes_in=False), "moves")
    assert "Machete" in used(turn(fight(bare("A", gear=["Machete"]), npc("Guard Robot"), at=Range.NEAR)))


def test_a_razorback_charges():
    assert noted(turn(fight(npc("Razorback"), bare("B"))), "closes-in", other="b")


def test_it_reloads_if_it_can():
    drained = {"name": "Laser Pistol", "fired": 1}
    assert "Laser Pistol +3" in used(turn(fight(bare("A", gear=[drained, "E-Pack"]), npc("Guard Robot"))))
    assert "Laser Pistol" not in used(turn(fight(bare("A", gear=[drained]), npc("Guard Robot"))))


def test_it_gets_up_and_breaks_free():
    assert noted(turn(fight(bare("A", conditions=[{"name": "Prone"}]), npc("Guard Robot"))), "gets-up")
    assert noted(turn(fight(bare("A", conditions=[{"name": "Glued"}]), npc("Guard Robot"))), "is-not-rid")


def test_a_module_is_the_last_resort_against_a_swarm():
    pulse = bare("A", modules=["Energy Pulse"], gear=["Laser Pistol"])
    assert "Energy Pulse" in used(turn(fight(pulse, npc("Zone Rats"))))
    assert "Energy Pulse" not in used(turn(fight(pulse, npc("Guard Robot"))))


def test_no_shell_is_fired_where_it_would_catch_the_gunner():
    gunner = bare("A", modules=["Grenade Launcher"])
    assert noted(turn(fight(gunner, npc("Guard Robot"), at=Range.LONG), modules="freely"), "explosion")
    assert not noted(turn(fight(gunner, npc("Guard Robot"), at=Range.NEAR), modules="freely"), "explosion")
