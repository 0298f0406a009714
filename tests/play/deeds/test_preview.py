import pytest

from mechatron import Pool, odds
from mechatron.campaign import actions
from mechatron.dice import Choice, Dice, play
from mechatron.play.deeds import deeds
from mechatron.play.stage import Stage
from mechatron.rulebook import Range, book
from tests.table import Game, bare, doing, fight, npc, planned, scene

GEAR = ["Laser Pistol", "Power Tool", {"name": "Maser Pistol", "understood": False}]
HANDY = bare("A", **dict.fromkeys(book().programs, 2), gear=GEAR, online=True, damage={"servos": 1})
OTHERS = bare("B"), npc("Child Robot")
SCENES = {
    "at leisure": scene(HANDY, *OTHERS),
    "in a fight": fight(HANDY, *OTHERS),
    "in the dark": Game(fight(HANDY, *OTHERS, at=Range.NEAR)).act(actions.SetDarkness(dark=True)).state,
}


def deciding_pool(procedure):
    """What is really rolled when each offer is declined, and every roll on the way has one success."""

    def answer(request):
        if isinstance(request, Choice):
            return "keep" if request.rule == "Pushing" else request.options[0].key
        return None if request.role == "decides" else [6] + [3] * (len(request.kinds) - 1)

    request = play(procedure, answer).request
    return request.pool if isinstance(request, Dice) else None


@pytest.mark.parametrize("state", SCENES.values(), ids=SCENES)
def test_every_preview_shows_the_pool_that_is_then_rolled(state):
    plans = (planned(state, "a", key, modification=-1) for key in deeds(Stage(state)["a"]))
    shown = [plan for plan in plans if plan.pool]
    assert len(shown) >= 15
    for plan in shown:
        rolled = deciding_pool(doing(state, "a", plan.deed.key, **dict(plan.intent)))
        assert (rolled, rolled.sources) == (plan.pool, plan.pool.sources), plan.deed.key


def test_the_chance_is_that_of_the_pool_with_and_without_a_push():
    plan = planned(scene(bare("A", Scan=2)), "a", "Scan")
    assert plan.chance() == pytest.approx(1 - (5 / 6) ** 5)
    assert plan.chance(pushed=True) == pytest.approx(odds.chance(Pool(3, 2), 1))


def test_the_chance_of_an_opposed_roll_counts_the_opponent():
    plan = planned(scene(bare("A", damage={"network": 1}), bare("B", damage={"network": 1})), "a", "Interact")
    assert (plan.against, plan.chance()) == (Pool(1), pytest.approx(1 / 6 * 5 / 6))


def test_a_monster_gains_nothing_from_a_push():
    plan = planned(scene(npc("Devourer")), "npc", "Force")
    assert plan.chance(pushed=True) == plan.chance() == pytest.approx(1 - (5 / 6) ** 6)


def test_a_deed_that_is_not_allowed_says_why_and_has_no_chance():
    plan = planned(fight(bare("A"), bare("B")), "b", "Scan")
    assert (plan.refusal, plan.chance()) == ("It is A’s turn, not B’s.", None)


def test_a_preview_picks_the_first_weapon_that_can_reach_and_changes_nothing():
    state = fight(bare("A", gear=["Scrap Club", "Laser Pistol"]), bare("B"), at=Range.LONG)
    plan = planned(state, "a", "attack")
    assert (plan.intent.subject, plan.pool, plan.actor.stage.scene) == ("Laser Pistol", Pool(4, -2, 3), state)


@pytest.mark.parametrize(
    ("at", "weapon"), [(Range.ARMS_LENGTH, "Tusks"), (Range.NEAR, "Tusks"), (Range.SHORT, "Charge")]
)
def test_the_usual_attack_suits_the_range_whether_or_not_the_unit_is_up(at, weapon):
    up, waiting = fight(npc("Razorback"), bare("B"), at=at), fight(bare("B"), npc("Razorback"), at=at)
    assert [planned(state, "npc", "attack").intent.subject for state in (up, waiting)] == [weapon, weapon]
    assert actions.Do(id="npc", deed="attack").title(up) == f"Npc attacks B: {weapon}"
    assert deciding_pool(doing(up, "npc", "attack")) == Pool(10, 4)


def test_the_usual_attack_suits_a_range_that_is_given_or_not_tracked():
    apart, at_leisure = fight(npc("Razorback"), bare("B")), scene(npc("Razorback"), bare("B"))
    assert actions.Do(id="npc", deed="attack", distance=Range.ARMS_LENGTH).title(apart).endswith("Tusks")
    assert actions.Do(id="npc", deed="attack").title(at_leisure).endswith("Tusks")
