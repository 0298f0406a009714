"""The party's chance as the players are shown it, and how a fight swung."""

from collections import Counter

import pytest

from mechatron import Refusal
from mechatron.campaign import DISPLAY, Campaign, actions, gm, npc_turns, showing
from mechatron.campaign.chances import ShownChance, in_the_open, moment
from mechatron.campaign.documents import to_scene
from mechatron.campaign.swings import Point, Swing
from mechatron.dice import RandomDice, Script
from mechatron.forecast import Encounter, Estimate
from mechatron.forecast.chances import Chance, Sharpening
from mechatron.rulebook import Range
from tests.campaign.prying import add_lurker
from tests.campaign.twins import PLAYERS, Twins, outcome
from tests.table import campaign_of, pontiac


def figure(wins, fights):
    share = Estimate.share(wins, fights)
    return Chance(wins=share, sharp=share.margin <= 0.03)


@pytest.fixture
def duel(path):
    """Pontiac is up, against one Guard Robot."""
    with campaign_of(path, pontiac(), dice=(dice := Script())) as game:
        game.act(actions.AddNpcs(stat_block="Guard Robot"))
        dice.left += [[6], [1]]
        game.act(actions.StartConflict(ids=["pontiac", "npc-1"], distance=Range.NEAR))
    with Campaign(path, RandomDice(1)) as game:
        yield game


def test_it_is_off_until_the_gm_shows_it_and_only_the_gm_writes(duel):
    seat, found = duel.seat("pontiac"), ShownChance(moment="now", chance=figure(3, 4))
    duel.publish_chance(found)
    assert seat.shown_chance() is None
    for step in lambda: seat.show_chance(True), lambda: seat.publish_chance(found), seat.last_fight:
        with pytest.raises(Refusal, match="for the GM"):
            step()
    duel.show_chance(True)
    duel.publish_chance(found)
    assert seat.shown_chance() == found
    duel.show_chance(False)
    assert seat.shown_chance() is None


def test_publishing_outdates_no_view(duel):
    seat = duel.seat("pontiac")
    before = duel.view(), seat.view(), duel.stamp
    duel.show_chance(True)
    duel.publish_chance(ShownChance(moment="now", chance=figure(3, 4)))
    assert (duel.view(), seat.view(), duel.stamp) == before
    seat.act(actions.NextTurn(), seen=before[1].revision)


def test_a_moment_is_common_to_the_players_and_moves_with_what_they_are_told(duel):
    def now():
        (only,) = {moment(duel.seat(seat).view()) for seat in ("pontiac", DISPLAY)}
        return only

    duel.act(actions.SaveRobot(id="pontiac", robot=duel.view().scene.robots["pontiac"].but(notes="Mine")))
    first = now()
    add_lurker(duel)
    assert now() == first
    duel.act(actions.NextTurn())
    assert now() != first


def test_a_blunter_figure_never_replaces_a_sharper_one_of_the_same_moment():
    blunt, better, sharp = (ShownChance(moment="a", chance=figure(n // 2, n)) for n in (4, 40, 2000))
    assert [one.replaces(better) for one in (blunt, better, sharp, blunt.but(moment="b"))] == [False, False, True, True]


def test_the_players_figure_counts_no_hidden_enemy_nor_the_gms_pool(duel):
    def chances():
        scene = duel.view().scene
        return [next(iter(Sharpening(made(scene)))).wins[0] for made in (in_the_open, Encounter.under_way)]

    public, whole = chances()
    add_lurker(duel)
    duel.act(npc_turns.GiveTactic(ids=["npc-1"], tactic="Pick off the weakest"))
    assert not in_the_open(duel.view().scene).sides[1].members[0].who.tactic
    duel.act(actions.SetPool(energy=0))
    assert duel.view().scene.in_conflict("hidden-1")
    still, worse = chances()
    assert (still, worse.high < whole.low) == (public, True)
    duel.act(gm.Hide(id="hidden-1", hidden=False))
    assert chances()[0].high < public.low


@pytest.mark.slow
def test_two_games_that_differ_only_in_their_secrets_forecast_one_fight_at_one_moment(tmp_path):
    def opened(game):
        found = outcome(in_the_open, game.view(0).scene)
        # A secret stat block is in the rules, and matters only to an NPC that has it.
        return found if isinstance(found, str) else repr((found.sides, found.terms, found.scene))

    def compare():
        assert len({moment(game.seat(id).view(1)) for game in (plain, secretive) for id in (PLAYERS[0], DISPLAY)}) == 1
        assert opened(plain) == opened(secretive)
        conflict = secretive.view(0).scene.conflict
        seen["with the hidden"] += bool(conflict and conflict.unseen)

    seen = Counter()
    for seed in range(3):
        with (
            Campaign(tmp_path / f"a{seed}", RandomDice(seed)) as plain,
            Campaign(tmp_path / f"b{seed}", RandomDice(seed)) as secretive,
        ):
            twins = Twins(plain, secretive, seed, compare)
            for _ in range(25):
                twins.step()
    assert seen["with the hidden"] > 20


def shoot(game):
    game.act(actions.Do(id="pontiac", deed="attack", target="npc-1", subject="Maser Pistol"))
    while waiting := game.view().waiting:
        game.answer(waiting.request.options[-1].key)


def test_the_last_fight_is_rebuilt_from_the_journal_without_what_was_undone(duel):
    def fights():
        return duel.view().scene.conflict, duel.view().scene.npcs

    expected = [fights()]
    duel.act(gm.Override(id="npc-1", figure="stability", value=1))
    duel.undo()
    shoot(duel)
    expected.append(fights())
    duel.undo()
    duel.redo()
    duel.act(actions.NextTurn())
    expected.append(fights())
    duel.act(actions.EndConflict())
    duel.act(actions.ClearNpcs())
    duel.act(actions.LoadDemo())
    duel.undo()
    with Campaign(duel.path) as reloaded:
        scenes = [to_scene(documents) for _, documents in reloaded.last_fight().steps]
    assert [(scene.conflict, scene.npcs) for scene in scenes] == expected


def test_each_point_is_what_the_bar_showed_and_the_roll_that_won_is_named(duel):
    def bar():
        *_, found = Sharpening(Encounter.under_way(duel.view().scene))
        return Chance.of(found)

    shown = [bar()]
    duel.act(gm.Override(id="npc-1", figure="stability", value=1))
    shown.append(bar())
    duel.act(showing.WriteLine(text="Nothing to do with it"))
    shoot(duel)
    shown.append(bar())
    *_, swing = duel.last_fight()
    assert [point.chance for point in swing.points] == shown
    assert (swing.is_sharp, swing.turning_points) == (True, [2])
    assert swing.points[2].rolls[0].startswith("Pontiac")
    assert [point.fallen for point in swing.points] == [(), (), ("Guard Robot",)]


def test_a_roll_is_named_only_on_enough_fights_and_if_it_beats_the_luck_of_the_sample():
    def swing(fights, *shares):
        chances = (figure(round(share * fights), fights) for share in shares)
        return Swing(tuple(Point(1, "", ("A roll",), (), chance) for chance in chances), len(shares))

    shares = 0.5, 0.6, 0.2, 0.25, 0.9, 0.91
    assert swing(5000, *shares).turning_points == [4, 2, 1]
    assert (swing(40, *shares).turning_points, swing(40, *shares).is_sharp) == ([], False)
    assert swing(1100, 0.5, 0.51, 0.9).turning_points == [2]


def test_with_no_fight_there_is_nothing_to_look_back_on(campaign):
    with pytest.raises(Refusal, match="no fight"):
        campaign.last_fight()
