"""Running an adventure from the GM's screen."""

import pytest

from mechatron.adventure import Adventure, shipped
from mechatron.campaign import Adventures, Campaign, actions, scenes
from mechatron.campaign.adventures import LOOSE
from mechatron.campaign.campaign import DISPLAY
from mechatron.dice import Script
from mechatron.rulebook import Dev, Range
from tests.table import bare, campaign_of
from tests.workbook.user import User
from workbook.pages import GmPage
from workbook.recap import recap
from workbook.widgets import Clocks, LastRoll, RollBoard, RunSheet, SceneMap
from workbook.widgets.story.map_layout import COLUMNS, laid_out

MARKUP = "<img src=x>&amp;"
MILL = Adventure(
    title="The Mill",
    about="It has stopped.",
    dev="production",
    npcs={"Miller": {"like": "Guard Robot", "notes": "Is tired."}},
    clocks={"Dust": {"segments": 2, "when_full": "It blows up."}},
    scenes=[
        {"name": "Yard", "text": "Sacks.", "cast": ["Toy Robot"], "range": "Long", "leads_to": ["Loft", "Rats"]},
        {
            "name": "Loft",
            "hidden": ["Miller"],
            "checks": [{"program": "Scan", "why": "Look", "success": "A spark.", "on_failure": {"clock": "Dust"}}],
            "hazards": [{"why": "A short", "energy_lost": 2}],
            "loot": ["E-Pack"],
        },
        {"name": "Rats", "event": True, "cast": ["2 Zone Rats"]},
    ],
)


@pytest.fixture
def dice():
    return Script()


@pytest.fixture
def game(tmp_path, dice):
    with campaign_of(tmp_path / "game", bare("Ann"), bare("Bo"), bare("Cy"), dice=dice) as campaign:
        Adventures(campaign).save(MILL)
        yield campaign


@pytest.fixture
def user(game):
    user = User(GmPage(game))
    assert user.send("open_adventure", value="the mill") is None
    return user


def roll(game, dice, id, faces, *then):
    dice.left.append(faces)
    for answer in "roll", *then:
        game.seat(id).answer(answer)


def board(user):
    return [" ".join(row.get_text(" ").split()) for row in user.html.select(".rolled li")]


def test_the_empty_screen_offers_a_first_evening(campaign):
    user = User(GmPage(campaign))
    user.press("Run a first evening")
    assert user.html.select_one(".location.here").text.startswith(next(iter(shipped().values())).scenes[0].name)
    assert not user.troubles


def test_reading_a_scene_changes_nothing_and_one_press_sets_it(user, game):
    before = game.view()
    user.press("Loft")
    assert ("Is tired." in user.text, game.view()) == (True, before)
    user.press("Yard", "Set the scene", "Go to Loft")
    assert [node.contents[0] for node in user.html.select(".location.been, .location.here")] == ["Yard", "Loft"]
    assert user.html.select_one(".run-sheet h2").text == "Loft"
    user.press("Undo")
    assert user.html.select_one(".run-sheet h2").text == "Yard"
    assert User(GmPage(game)).html.select_one(".run-sheet h2").text == "Yard"


def test_a_scene_is_shown_only_by_a_press_of_its_own(user, game):
    user.press("Set the scene")
    assert game.seat(DISPLAY).view().scene.shown.display is None
    user.press("Show the players")
    assert game.seat(DISPLAY).view().scene.shown.display.text == "Sacks."
    user.press("Go to Loft")
    assert game.seat(DISPLAY).view().scene.shown.display is None


def test_a_fight_starts_at_the_scenes_range_whatever_was_picked_before(user, game, dice):
    user.press("Near", "Set the scene")
    dice.left += [[4], [3], [2], [1]]
    user.press("Roll initiative")
    assert game.view().scene.fight.starting_range is Range.LONG


def test_an_event_can_be_played_with_its_cast_in_hiding(user, game):
    user.press("Rats", "In hiding")
    assert [npc.hidden for npc in game.view().scene.npcs.values()] == [True, True]


def test_the_board_shows_who_has_rolled_passed_failed_or_pushed(user, game, dice):
    user.press("Loft", "Set the scene", "Look: everyone")
    roll(game, dice, "ann", [6, 6, 2], "keep", "done")
    roll(game, dice, "bo", [2, 2, 2])
    dice.left.append([2, 2, 2])
    game.seat("bo").answer("push")
    assert board(user) == ["Ann Passed, 2 successes", "Bo Failed, pushed", "Cy Rolling…"]
    assert "Dust moves on by 1" in user.text
    assert board(User(RollBoard(Campaign(game.path)))) == board(user)
    user.press("Cancel", "Only to Ann")
    assert len(board(user)) == 2
    assert [[clue.text for clue in game.seat(id).view().scene.shown.clues] for id in ("ann", "bo")] == [
        ["A spark."],
        [],
    ]
    user.press("Yard", "Set the scene")
    assert board(user) == []


def test_some_who_are_asked_one_after_another_share_the_board_and_are_told_why(user, game, dice):
    user.press("Ask for a roll")
    user.type("Reason", "Hear the wheel")
    user.press("Ask Ann", "Ask Cy")
    assert game.seat("cy").view().waiting.title == "The GM asks Cy for Scan: Hear the wheel"
    roll(game, dice, "ann", [2, 2, 2], "keep")
    assert board(user) == ["Ann Failed", "Cy Rolling…"]
    roll(game, dice, "cy", [2, 2, 2], "keep")
    user.press("Ask Ann")
    assert board(user) == ["Ann Rolling…"]


def test_a_hazard_a_find_and_a_reveal_are_one_press_each(user, game):
    user.press("Loft", "Set the scene", "A short: everyone", "E-Pack: Bo", "Reveal Miller to the players")
    scene = game.view().scene
    assert [(sheet.energy, len(sheet.unit.gear)) for sheet in scene.sheets] == [(3, 0), (3, 1), (3, 0)]
    assert [npc.name for npc in game.seat("ann").view().scene.npcs.values()] == ["Miller"]
    assert "given to Bo" in user.text


def test_the_work_order_is_issued_shown_and_completed_from_the_map(user, game, dice):
    before = game.view().scene.collective.levels[Dev.PRODUCTION]
    dice.left.append([3])
    user.press("Issue the work order", "Show it", "Completed: raise Production")
    assert game.seat("ann").view().scene.shown.clues[0].text == "It has stopped."
    assert game.view().scene.collective.levels[Dev.PRODUCTION] == before + 3


def test_a_scene_is_made_up_on_the_spot_with_or_without_an_adventure(user, game, campaign):
    user.press("Set the scene")
    assert user.send("make_up", fields={"name": " yard "}) == "The Mill already has a scene called yard."
    assert user.send("make_up", fields={"name": MARKUP, "text": MARKUP}) is None
    assert Adventures(game)["The Mill"].scene("Yard").leads_to[-1] == game.view().scene.plot.place.scene == MARKUP
    assert (MARKUP in user.text, user.html.select("img")) == (True, [])
    assert User(SceneMap(campaign)).send("make_up", fields={"name": "A lift"}) is None
    assert campaign.view().scene.plot.place.adventure == LOOSE


def test_the_screen_outlasts_the_deletion_of_the_adventure_in_play(user, game):
    user.press("Set the scene")
    Adventures(game).remove("The Mill")
    assert ("The party is at Yard" in user.text, user.troubles) == (True, [])


def test_a_clock_is_made_up_moved_revealed_and_put_away(user, game):
    watching = User(Clocks(game.seat("ann")))
    user.press("Lower its length", "Lower its length")
    fields = {"name": "Fuse", "when_full": "Bang.", "turns": "on", "secret": "on"}
    assert User(user.the(Clocks)).send("start_clock", fields=fields) is None
    user.press("A turn passes")
    assert (watching.text, "Fuse 1 of 2 turns, secret" in user.text) == ("", True)
    user.press("Show the clock", "Raise Fuse")
    assert watching.text == "Fuse Full Bang."
    assert watching.send("stop_clock", name="Fuse") == "That is not yours to do."
    user.press("Put it away")
    assert watching.text == ""


def test_a_scene_with_a_cast_has_a_forecast_when_asked(user):
    assert not user.html.select(".verdict-in-brief")
    user.type("Forecast a fight", True)
    assert ("The party wins" in user.text, "from Long range" in user.text) == (True, True)


@pytest.mark.parametrize("adventure", shipped().values(), ids=list(shipped()))
def test_every_scene_is_drawn_and_every_location_has_a_cell_of_its_own(adventure, game):
    cells = laid_out(adventure).cells
    assert len(set(cells.values())) == sum(not plan.event for plan in adventure.scenes)
    assert laid_out(adventure).size[0] <= len(cells) // COLUMNS + 3
    assert not User(SceneMap(game, adventure.title)).troubles
    user = User(sheet := RunSheet(game, adventure.title))
    for plan in adventure.scenes:
        sheet.value = plan.name
        assert (user.troubles, user.html.h2.text) == ([], plan.name)


def test_two_locations_that_an_event_joins_are_joined_on_the_map():
    plans = [{"name": "A", "leads_to": ["E"]}, {"name": "E", "event": True, "leads_to": ["e", "B"]}, {"name": "B"}]
    assert laid_out(Adventure(title="T", scenes=plans)).ways == [("A", "B")]


def test_the_board_gives_way_to_a_fight(user, game, dice):
    game.act(scenes.SetScene.of(MILL, "Loft"))
    user.press("Look: Ann")
    roll(game, dice, "ann", [2, 2, 2], "keep")
    dice.left += [[4], [3]]
    game.act(actions.StartConflict(ids=["ann", "bo"]))
    assert board(user) == []


def test_the_recap_has_a_find_and_meets_each_npc_once(user, game):
    user.press("Set the scene", "Go to Loft", "E-Pack: Bo", "Yard", "Set the scene")
    told = recap(game, 1)
    assert (told.count("met Toy Robot"), "Bo got the E-Pack." in told) == (1, True)


def test_a_roll_leaves_the_display_when_the_party_moves_on(user, game, dice):
    display = User(LastRoll(game.seat(DISPLAY)))
    user.press("Set the scene", "Ask for a roll", "Ask Ann")
    roll(game, dice, "ann", [2, 2, 2], "keep")
    assert "Ann rolls" in display.text
    game.act(scenes.SetScene.of(MILL, "Loft"))
    assert "Ann rolls" not in display.text
