"""What the GM shows, on the GM's screen, a phone and the display."""

import base64
import io
import random
import re

import pytest
from PIL import Image

from mechatron.adventure import Clock, Person
from mechatron.adventure.plot import Handout
from mechatron.campaign import DISPLAY, Campaign, actions, gm, people, scenes, story
from mechatron.campaign.showing import Show, Withdraw, WriteLine, face_of
from mechatron.dice import RandomDice
from tests.campaign.prying import LURKER, add_lurker
from tests.collective.playing import settled
from tests.table import campaign_of, npc, pontiac, rani
from tests.workbook.user import User
from workbook.pages import PlayerPage, TablePage
from workbook.parts.markup import _templates
from workbook.widgets import Clues, Showing

MARKUP = "<img src=x>&amp;"


@pytest.fixture
def game(tmp_path):
    with campaign_of(tmp_path / "game", rani(), pontiac(), dice=RandomDice(1)) as campaign:
        yield campaign


def show(game, title, *to, **more):
    game.act(Show(handout=Handout(title=title, to=to or ["everyone"], **more)))


def shown(game):
    return [(clue.title, *clue.to) for clue in game.view().scene.shown.clues]


def texts(user, selector):
    return [" ".join(element.text.split()) for element in user.html.select(selector)]


def upload(user, colour):
    Image.new("RGB", (8, 8), colour).save(file := io.BytesIO(), "PNG")
    assert user.type("Upload a picture", base64.b64encode(file.getvalue()).decode()) is None


def test_the_gm_writes_a_handout_sends_it_to_one_player_and_then_to_another_and_takes_it_back(game):
    user = User(Showing(game))
    user.type("Title", "A torn page")
    user.type("Text", "Go **east**.")
    assert texts(user, ".as-shown strong") == ["east"]
    user.press("Rani", "Show it to Rani")
    user.press("Shown before", "Rani", "Pontiac", "Show it to Pontiac")
    assert shown(game) == [("A torn page", "rani"), ("A torn page", "pontiac")]
    user.press("Take back")
    assert shown(game) == [("A torn page", "rani")]
    user.press("The display", "Show it on the display", "Clear the display")
    assert game.view().scene.shown.display is None


def test_what_the_gm_has_typed_outlasts_another_pick_a_refusal_and_a_restart(game):
    user = User(Showing(game))
    user.type("Text", "Go east.")
    assert "limit" in user.type("Title", "x" * 201)
    user.press("NPC")
    assert "nothing to show" in user.use(user.control("Show it"))
    with Campaign(game.path) as again:
        assert texts(User(Showing(again)), "textarea") == ["Go east."]


def test_only_npcs_that_were_seen_and_orders_that_were_issued_are_offered(game):
    add_lurker(game)
    for name in "Usher", "Stranger":
        game.act(people.SaveNpc(name=name, person=Person(like="Guard Robot")))
    game.act(people.BringOn(id=next(id for id, npc in game.view().scene.away.items() if npc.name == "Usher")))
    game.act(people.PutAway(id=next(id for id, npc in game.view().scene.npcs.items() if npc.name != LURKER)))
    game.act(story.IssueWorkOrders(names=["Dockyard Divergence"]))
    user = User(Showing(game))
    for source, offered in ("NPC", "Usher"), ("Work order", "Dockyard Divergence"):
        user.press(source)
        assert texts(user, "option") == [offered]
        user.press("Show it")
    assert shown(game) == [("Usher", "everyone"), ("Dockyard Divergence", "everyone")]


@pytest.mark.parametrize("stat_block", ["Guard Robot", "Razorback", "Zone Rats", "Typical Mutant", "Beast Mutant"])
def test_a_face_has_the_shapes_that_the_npc_is_drawn_with(game, stat_block):
    game.act(Show(handout=face_of(sheet := npc(stat_block))))
    face = str(User(Clues(game)).html.select_one(".robot"))
    usual = _templates.get_template("parts/picture.html").module.picture(sheet)
    assert re.findall(r' d="(.*?)"', face) == re.findall(r' d="(.*?)"', usual)


def test_a_picture_is_uploaded_picked_again_and_deleted_only_if_unused_and_at_a_second_press(game):
    user = User(Showing(game))
    upload(user, "red")
    upload(user, "blue")
    red, blue = game.pictures()
    user.press("Your pictures", "Show it", "No picture")
    assert game.seat("rani").picture(blue)
    assert user.send("delete_picture", name=blue) == "That picture is in use."
    user.press("Delete")
    assert game.pictures() == [red, blue]
    user.press("Delete for good")
    assert game.pictures() == [blue]
    user.use(user.html.select_one(".album button"))
    assert user.html.select_one(".as-shown img")["data-picture"] == blue


def test_a_player_keeps_each_clue_once_and_newest_first(game):
    for title, to in ("Map", "rani"), ("Key", "everyone"), ("Threat", "pontiac"), ("Map", "everyone"):
        show(game, title, to)
    assert texts(User(PlayerPage(game, player="rani")), ".clues h3") == ["Map", "Key"]
    for nth in range(5):
        show(game, f"Page {nth}")
    user = User(Clues(game.seat("rani")))
    user.press("3 earlier clues")
    assert len(texts(user, ".clues h3")) == 7


def test_a_new_clue_is_announced_until_it_is_dismissed_even_across_a_reload(game):
    def announced():
        return texts(User(Clues(game.seat("rani"))), ".new-clue h3")

    user = User(Clues(game.seat("rani")))
    show(game, "Map")
    dismissal = user.control("Dismiss")
    show(game, "Key")
    user.use(dismissal)
    assert announced() == ["Key"]
    user.press("Dismiss")
    assert announced() == []
    show(game, "Map")
    assert announced() == ["Map"]
    user.press("Dismiss")
    User(Showing(game)).press("Show again")
    assert announced() == ["Map"]
    user.press("Dismiss")
    game.act(Withdraw(nth=1))
    assert announced() == []


def test_beside_a_question_a_new_clue_is_only_a_bar_and_the_answer_still_counts(game):
    game.act(gm.AskForRoll(id="rani", program="Scan"))
    user = User(PlayerPage(game, player="rani"))
    answer = user.control("Roll")
    show(game, "Map", "rani")
    assert (texts(user, ".new-clue > header b"), texts(user, ".new-clue > .stack")) == (["Map"], [])
    assert user.use(answer) is None


def test_a_players_notes_are_kept_for_that_player_alone(game):
    User(Clues(game.seat("rani"))).type("Your notes", MARKUP)
    assert [texts(User(Clues(game.seat(seat))), "textarea") for seat in ("rani", "pontiac")] == [[MARKUP], [""]]
    assert User(Clues(game.seat(DISPLAY))).send("write_own_notes", value="x") == "That is not yours to do."


def test_the_gm_on_the_players_page_has_the_clues_of_the_picked_robot(game):
    show(game, "Map", "rani")
    user = User(PlayerPage(game))
    assert "Map" not in user.text
    user.press("Rani")
    assert texts(user, ".clues h3") == ["Map"]
    user.press("Play another robot", "Pontiac")
    assert "Map" not in user.text


def test_a_step_that_shows_a_player_nothing_sends_their_clues_nothing(game):
    show(game, "Map")
    before = (clues := Clues(game.seat("rani"))).get_state()
    game.act(actions.SetDarkness(dark=True))
    show(game, "Threat", "pontiac")
    game.act(WriteLine(text="Soon", secret=True))
    assert clues.get_state() == before


@pytest.mark.parametrize("page", [PlayerPage, TablePage])
def test_what_is_shown_stays_text_and_open_clocks_are_there_too(game, page):
    show(game, MARKUP, text="<script>x</script> ![a](http://elsewhere/a.png)")
    for name, secret in ("Alarm", False), ("Treason", True):
        game.act(scenes.StartClock(name=name, clock=Clock(segments=4, secret=secret)))
    user = User(page(game, player="rani"))
    assert (texts(user, ".exhibit h3")[0], user.html.select("img, script")) == (MARKUP, [])
    assert texts(user, ".clock b") == ["Alarm"]


def test_a_fight_takes_the_display_and_what_is_shown_in_it_is_large_until_the_next_roll(game):
    def play(action):
        settled(game, action, random.Random(1))
        return [(each.h3.text, "small" in each["class"]) for each in user.html.select(".on-display")]

    user = User(TablePage(game))
    assert play(Show(handout=Handout(title="Gate"))) == [("Gate", False)]
    assert play(actions.StartConflict(ids=["rani", "pontiac"])) == []
    assert play(Show(handout=Handout(title="Map"))) == [("Map", False)]
    assert play(gm.AskForRoll(id="rani", program="Scan")) == [("Map", True)]
    assert play(actions.EndConflict()) == [("Map", False)]
