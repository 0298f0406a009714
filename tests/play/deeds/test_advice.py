"""A player's best moves."""

import pytest

from mechatron.campaign import actions
from mechatron.campaign.secrecy import public_scene
from mechatron.dice import RandomDice, run
from mechatron.play import Stage
from mechatron.play.conflict.tactics import CAUTIOUS
from mechatron.play.deeds.advice import advice
from mechatron.play.ground import Ground, Place
from mechatron.robot import Condition
from mechatron.rulebook import Range
from tests.table import Game, bare, fight, npc, pontiac

COVER = Condition(name="In cover", detail="Wall", value=7)


def moves(state, id="pontiac"):
    return advice(Stage(public_scene(state, id))[id])


def deeds_of(move):
    return [step.deed for step in move.steps]


def test_the_best_move_is_an_aimed_shot_with_odds_that_can_be_worked_by_hand():
    best = moves(fight(pontiac(), npc("Guard Robot", "g"), at=Range.NEAR))[0]
    dice, damage = 3 + 2 + 2 + 1, pontiac().rules.weapons["Maser Pistol"].damage
    hit = 1 - (5 / 6) ** dice
    assert best.words == "Aim and shoot G with the Maser Pistol"
    assert best.chance == pytest.approx(hit)
    assert best.damage == pytest.approx(hit * (damage - 1) + dice / 6)


def test_attacks_are_ranked_by_damage_and_fleeing_comes_last():
    *attacks, last = moves(fight(pontiac(), npc("Guard Robot", "g"), at=Range.NEAR))
    bold = [move.damage for move in attacks if "cover" not in deeds_of(move)]
    assert len(bold) > 1
    assert bold == sorted(bold, reverse=True)
    assert (deeds_of(attacks[-1]), deeds_of(last)) == (["cover", "attack"], ["flee"])


def test_it_passes_over_friends_wrecks_and_an_enemy_in_cover():
    wreck = npc("Guard Robot", "w", damage=dict.fromkeys(["servos", "stability", "processor", "network"], 9))
    state = fight(pontiac(), bare("Pal"), wreck, npc("Guard Robot", "c", conditions=[COVER]), npc("Guard Robot", "g"))
    assert moves(state)[0].last.deed.target.id == "g"


def test_it_does_not_turn_on_a_team_mate_while_every_enemy_is_hidden():
    assert not moves(fight(pontiac(), bare("Pal")))


def test_it_goes_for_an_enemy_that_still_stands_before_one_that_has_toppled():
    state = fight(pontiac(), npc("Guard Robot", "t", damage={"stability": 9}), npc("Guard Robot", "g"))
    assert moves(state)[0].last.deed.target.id == "g"


def test_scrap_is_thrown_on_the_way_in():
    assert moves(fight(bare("A"), npc("Guard Robot", "g")), "a")[0].words == "Advance and throw scrap at G"


def test_an_enemys_figures_make_no_difference():
    def said(**fields):
        return [(m.words, m.chance, m.damage) for m in moves(fight(pontiac(), npc("Guard Robot", "g", **fields)))]

    assert said() == said(own={"armor": 30, "attributes": {"stability": 1}})


def test_out_of_reach_it_says_to_advance():
    assert [deeds_of(move) for move in moves(fight(bare("A"), npc("Guard Robot", "g"), at=Range.DISTANT), "a")] == [
        ["advance"],
        ["cover"],
        ["flee"],
    ]


def test_one_that_is_held_is_told_to_break_free():
    held = pontiac(conditions=[Condition(name="Grappled", other="g")])
    assert [move.words for move in moves(fight(held, npc("Guard Robot", "g")))] == ["Break free"]


def test_with_nothing_left_of_its_turn_there_is_no_move():
    assert not moves(Game(fight(pontiac(), npc("Guard Robot", "g"))).do("pontiac", "cover").do("pontiac", "aim").state)


@pytest.mark.parametrize("distance", list(Range))
@pytest.mark.parametrize("conditions", [[], [Condition(name="Prone")]])
@pytest.mark.parametrize("ground", [Ground(), Ground(places=[Place(name="here", cover="Wall"), "there"])])
def test_every_move_can_be_played_and_rolls_the_dice_that_it_promised(distance, conditions, ground):
    state = fight(pontiac(conditions=conditions), npc("Guard Robot", "g"), at=distance).but(ground)
    offered = moves(state)
    assert offered
    for move in offered:
        *first, last = (actions.Do(id="pontiac", deed=step.deed, **dict(step.intent)) for step in move.steps)
        now = state
        for action in first:
            now = run(action.play(now), RandomDice(1), CAUTIOUS.plainly)
        assert Game(now).pool("pontiac", last.deed, **dict(move.steps[-1].intent)) == move.last.pool
