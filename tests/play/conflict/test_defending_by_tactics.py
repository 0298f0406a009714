"""When tactics defend in close combat, with what, and how they spend a defense's stunts."""

import pytest

from mechatron.play.conflict.tactics import CAUTIOUS, DEFAULTS, Tactics
from mechatron.rulebook import Range
from tests.table import bare, doing, fight, npc, played_in_shorthand

FRIEND = npc("Guard Robot", "friend")


def question(*answers, weapon="Scrap Knife", others=(FRIEND,), **state):
    """What is asked when A attacks a guard, which has Stability 2 and a baton. A knife does 2 damage, and a club 1."""
    scene = fight(bare("A", gear=[weapon]), npc("Guard Robot", **state), *others, at=Range.ARMS_LENGTH)
    return played_in_shorthand(doing(scene, "a", "attack", subject=weapon, target="npc"), *answers).request


def test_it_defends_with_its_best_weapon_when_the_blow_could_put_it_out():
    assert DEFAULTS.decide(question()) == "Stun Baton"
    assert DEFAULTS.decide(question(weapon="Scrap Club")) == "no"
    assert DEFAULTS.decide(question(weapon="Scrap Club", damage={"stability": 1})) == "Stun Baton"


@pytest.mark.parametrize(
    "others",
    [(), (FRIEND.but(damage={"stability": 2}),), (bare("B"),)],
    ids=["alone", "its friend is broken", "the other is an enemy"],
)
def test_the_last_of_a_side_keeps_its_action(others):
    assert DEFAULTS.decide(question(others=others)) == "no"


def test_a_hidden_friend_makes_no_difference():
    scene = fight(bare("A", gear=["Scrap Knife"]), npc("Guard Robot"), FRIEND.but(hidden=True), at=Range.ARMS_LENGTH)
    *seen, hidden = scene.fight.order
    scene = scene.but(scene.fight.but(order=tuple(seen), queue=("a", "npc"), unseen=(hidden,)))
    asked = played_in_shorthand(doing(scene, "a", "attack", subject="Scrap Knife", target="npc")).request
    assert DEFAULTS.decide(asked) == "no"


def test_other_tactics_defend_always_or_never():
    assert Tactics(defends="always").decide(question(weapon="Scrap Club", others=())) == "Stun Baton"
    assert Tactics(defends="never").decide(question()) == CAUTIOUS.decide(question()) == "no"


def test_it_cancels_then_strikes_back_then_knocks_down_and_leaves_the_rest():
    answers, taken = ["Stun Baton", 1, 4], []
    while request := question(*answers, *taken):
        taken.append(DEFAULTS.decide(request))
    assert taken == ["parry", "counter", "topple", "done"]
