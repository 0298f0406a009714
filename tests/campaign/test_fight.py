"""The GM's quick actions in a fight, and what the players learn of them."""

import pytest

from mechatron import Refusal, robot
from mechatron.campaign import DISPLAY, Campaign, actions
from mechatron.campaign.fight import HideAll, LayOut, Rule, SpringAmbush, Tag
from mechatron.dice import Choice, RandomDice, Script
from mechatron.play.damage import hazards
from mechatron.play.ground import Ground
from mechatron.rulebook import Range
from tests.adventure.samples import png
from tests.table import Game, bare, campaign_of, fight, noted, npc, rani

YARD = Ground(places=["the door", "the gantry", "the pit"])


@pytest.fixture
def game(tmp_path):
    """Rani, two guards and two that are hidden."""
    with campaign_of(tmp_path / "ours", rani(), dice=RandomDice(3)) as campaign:
        campaign.act(actions.AddNpcs(stat_block="Guard Robot", number=2))
        campaign.act(actions.AddNpcs(stat_block="Guard Robot", number=2, hidden=True))
        yield campaign


def begin(game):
    game.act(actions.StartConflict(ids=[sheet.id for sheet in game.view().scene.cast]))


def finish(game):
    while waiting := game.view().waiting:
        game.answer(waiting.request.options[0].key if isinstance(waiting.request, Choice) else None)


def test_damage_to_several_is_one_step_and_tells_nothing_of_the_hidden(game):
    before = game.view().scene
    game.act(Rule(ids=["hidden-1", "npc-1", "npc-2"], deed="damage", amount=1, switches=["Ignores armor"]))
    assert [id for id in before.npcs if game.view().scene.sheet(id).health == "hurt"] == ["hidden-1", "npc-1", "npc-2"]
    told = game.seat("rani").view().log[0]
    assert told.title == "Damage: Guard Robot, Guard Robot 2"
    assert {who.id for note in told.notes for who in note.units} == {"npc-1", "npc-2"}
    game.undo()
    assert game.view().scene == before


def test_a_ruling_on_the_hidden_alone_leaves_no_trace(game):
    begin(game)
    before = game.seat("rani").view()
    game.act(Rule(ids=["hidden-1", "hidden-2"], deed="fall", amount=9))
    game.act(Tag(ids=["hidden-1"], text="limping"))
    assert game.seat("rani").view() == before


def test_players_see_an_enemy_as_unhurt_hurt_or_down_and_never_its_figures(game):
    seen = []
    for amount in 1, 1, 40:
        seen.append(game.seat("rani").view().scene.sheet("npc-1"))
        game.act(Rule(ids=["npc-1"], deed="damage", amount=amount, switches=["Ignores armor"]))
        finish(game)
    assert [sheet.health for sheet in seen] == ["unhurt", "hurt", "hurt"]
    assert seen[1].unit == seen[2].unit
    assert game.seat("rani").view().scene.sheet("npc-1").health == "down"


def test_the_turn_passes_from_one_that_a_ruling_has_put_out():
    game = Game(fight(npc("Razorback", "r"), bare("A"), npc("Razorback", "s")))
    assert game.act(Rule(ids=["r"], deed="damage", amount=40, switches=["Ignores armor"])).state.fight.current == "a"


def test_hiding_and_revealing_pass_over_whom_they_do_not_fit(game):
    game.act(HideAll(ids=["rani", "npc-1", "hidden-1"]))
    assert list(game.seat("rani").view().scene.npcs) == ["npc-2"]
    game.act(HideAll(ids=list(game.view().scene.npcs), hidden=False))
    assert len(game.seat("rani").view().scene.npcs) == 4
    with pytest.raises(Refusal, match="None of these is hidden"):
        game.act(HideAll(ids=["npc-1"], hidden=False))


def test_removing_passes_over_a_players_robot(game):
    game.act(Rule(ids=["rani", "npc-1", "hidden-2"], deed="remove"))
    assert [sheet.id for sheet in game.view().scene.cast] == ["rani", "npc-2", "hidden-1"]


@pytest.mark.parametrize(
    ("action", "reason"),
    [
        (Rule(ids=[], deed="damage"), "Select at least one"),
        (Rule(ids=["rani"], deed="remove"), "cannot be done to any"),
        (Rule(ids=["rani"], deed="attack"), "cannot be done to any"),
        (Tag(ids=["rani"], text=" "), "Type the tag"),
        (Tag(ids=["rani"], text="wet", turns=2), "not in a conflict"),
        (SpringAmbush(ids=["rani", "npc-1"]), "No enemy is hidden"),
    ],
)
def test_what_cannot_be_done_is_refused(game, action, reason):
    with pytest.raises(Refusal, match=reason):
        game.act(action)


def test_a_tag_lasts_so_many_of_the_units_turns():
    game = Game(fight(bare("A"), npc("Guard Robot", "g"))).act(Tag(ids=["g"], text="on fire", turns=2))
    tagged = [game.next().has("g", "Tag") for _ in range(5)]
    assert tagged == [True, True, True, True, False]


def test_a_tag_is_seen_by_all_and_is_one_however_it_is_typed(game):
    game.act(Tag(ids=["npc-1"], text="on fire"))
    game.act(Tag(ids=["npc-1"], text=" On  Fire"))
    public = game.seat(DISPLAY).view().scene
    assert [public.described(condition) for condition in public.npcs["npc-1"].conditions] == ["On Fire"]
    game.act(Tag(ids=["npc-1"], text="ON FIRE", lifted=True))
    assert not game.view().scene.npcs["npc-1"].conditions


def test_players_learn_of_the_places_and_their_background_only_in_a_conflict(game):
    phone, picture = game.seat("rani"), game.add_picture(png())
    before = phone.view()
    game.act(LayOut(ground=YARD.but(picture=picture)))
    game.act(Rule(ids=["rani", "npc-1", "hidden-1"], deed="put", subject="the pit"))
    assert phone.view() == before
    with pytest.raises(Refusal, match="no such picture"):
        phone.picture(picture)
    begin(game)
    ground = phone.view().scene.ground
    assert {id: at.place for id, at in ground.positions.items()} == {
        "rani": "the pit",
        "npc-1": "the pit",
        "npc-2": "the gantry",
    }
    assert phone.picture(picture)


def test_an_ambush_is_sprung_from_where_the_hidden_lie(game):
    game.act(LayOut(ground=YARD.with_range("the door", "the pit", Range.LONG)))
    game.act(Rule(ids=["hidden-1", "hidden-2"], deed="put", subject="the pit"))
    ambush = Game(game.view().scene).act(SpringAmbush(ids=["rani", "hidden-1", "hidden-2"]), 0, 1, 1, [6], [1])
    scene = ambush.state
    assert (scene.fight.turn, scene.fight.queue, scene.fight.unseen) == (0, ("npc-3", "npc-4"), ())
    assert scene.range_between("rani", "npc-3") is Range.LONG
    assert noted(ambush.notes, "sneaks-up", range=Range.LONG)


def test_an_answer_does_not_replay_those_before_it(game, monkeypatch):
    caught, real = [], hazards.caught_in_blast
    monkeypatch.setattr(hazards, "caught_in_blast", lambda victim, *how: caught.append(victim.id) or real(victim, *how))
    begin(game)
    game.use_real_dice(True)
    game.act(actions.Do(id="npc-1", deed="explosion", amount=9, switches=["All around it"]))
    finish(game)
    assert sorted(caught) == sorted(game.view().scene.fight.ids)


def test_an_action_goes_on_rightly_after_another_opening_has_answered_or_cancelled(game):
    def blast(first, second, faces):
        first.act(actions.Do(id="rani", deed="explosion", amount=2))
        first.view()
        second.answer(faces)
        return first.view()

    game.use_real_dice(True)
    with Campaign(game.path, Script()) as other:
        assert blast(game, other, [6, 6]).waiting
        game.undo()
        assert not blast(game, other, [2, 2]).waiting


def test_a_tagged_robot_can_be_edited_and_saved_as_a_file(game):
    game.act(Tag(ids=["rani"], text="wet"))
    tagged = game.view().scene.robots["rani"]
    game.act(actions.SaveRobot(id="rani", robot=tagged.but(notes="Damp.")))
    assert robot.loads(robot.dumps(tagged)).conditions == tagged.conditions


def test_a_tag_that_counts_turns_ends_with_the_conflict_and_another_stays():
    game = Game(fight(bare("A"), bare("B"))).act(Tag(ids=["a"], text="lit", turns=2)).act(Tag(ids=["a"], text="wet"))
    assert [tag.detail for tag in game.act(actions.EndConflict())["a"].unit.conditions] == ["wet"]


def test_each_in_an_ambush_rolls_for_its_own_range(game):
    game.act(LayOut(ground=YARD.with_range("the door", "the pit", Range.LONG)))
    game.act(Rule(ids=["hidden-2"], deed="put", subject="the pit"))
    ambush = Game(game.view().scene).act(SpringAmbush(ids=["rani", "hidden-1", "hidden-2"]), 0, 1, 1, [6], [1])
    at_short, at_long = (len(pool.kinds) for pool in ambush.pools[1:])
    assert at_long == at_short + 1


def test_a_player_who_names_no_target_does_not_attack_a_friend(tmp_path):
    with campaign_of(tmp_path / "ours", rani(), bare("A"), dice=Script([6], [2], [1])) as game:
        game.act(actions.AddNpcs(stat_block="Guard Robot"))
        game.act(actions.StartConflict(ids=["rani", "a", "npc-1"]))
        game.act(Rule(ids=["npc-1"], deed="remove"))
        with pytest.raises(Refusal, match="no enemy to aim at"):
            game.seat("rani").act(actions.Do(id="rani", deed="attack"))
