"""The GM's list of NPCs, and the places where a robot's ties can point at one."""

import base64
import io

import pytest
import traitlets
from PIL import Image

from mechatron.adventure import Adventure, Person
from mechatron.campaign import actions, gm, zone
from mechatron.campaign.people import PutAway, SaveNpc
from mechatron.campaign.scenes import SetScene
from tests.table import rani
from tests.workbook.user import User
from workbook import pages, widgets

DOCKS = Adventure(title="Docks", scenes=[{"name": "The gate", "cast": ["2 Guard Robot"]}, {"name": "The pier"}])


@pytest.fixture
def game(campaign):
    campaign.act(actions.SaveRobot(id="rani", robot=rani().robot))
    return campaign


@pytest.fixture
def user(game):
    return User(widgets.People(game))


@pytest.fixture
def guard(game, user):
    """The second of two guards is open."""
    game.act(SetScene.of(DOCKS, "The gate"))
    user.press("Guard Robot 2")
    return user


def opened(user):
    scene = user.page.scene
    return {**scene.npcs, **scene.away}[user.page.value]


def add(user, what, name):
    form = user.html.select_one(f"[aria-label='Add {what}']").find_parent("form")
    return user.use(form, fields={"name": name})


def test_two_presses_put_a_named_npc_on_stage(game, user):
    user.press("New NPC", "Bring on")
    assert game.seat("rani").view().scene.plot.met == {"met-1": opened(user).name}
    assert user.page.value == "npc-1"


def test_a_refused_name_stays_in_its_field_and_a_typed_one_outlasts_the_source(game, user):
    user.press("New NPC")
    user.type("Made from", "like:Razorback")
    assert not user.page.new_name[-1].isdigit()
    user.type("Name", rani().name)
    user.type("Made from", "copy:rani")
    assert "already has someone" in user.use(user.control("Keep for later"))
    assert user.control("Name")["value"] == rani().name
    user.type("Name", "<b>Twin</b>")
    user.press("Bring on hidden")
    assert game.view().scene.sheet("hidden-1").full_attributes == rani().full_attributes
    assert user.html.h2.text == "<b>Twin</b>"


def test_each_change_is_to_that_one_guard(game, guard):
    before = game.view().scene
    guard.press("Raise Servos", "Raise Armor", "Lower Hierarchy", "Raise Recycle", "Take away Flashlight")
    assert add(guard, "a function", "Extra Plating") is None
    assert add(guard, "an item", "") == "Choose one first."
    was, after = before.sheet("npc-2"), game.view().scene
    sheet = after.sheet("npc-2")
    assert (sheet.full_armor - was.full_armor, sheet.hierarchy - was.hierarchy, sheet.level("Recycle")) == (4, -1, 1)
    assert sheet.scores["servos"] == was.scores["servos"] + 1
    assert (sheet.unit.gear, after.npcs["npc-1"]) == (was.unit.gear[:2], before.npcs["npc-1"])


def test_typed_text_follows_its_npc_through_hiding_a_new_scene_and_a_restart(game, guard):
    guard.type("Notes", "Took a bribe")
    guard.type("Tags", " gate,, bribed, gate")
    game.act(gm.Override(id="npc-2", figure="servos", value=1))
    game.act(gm.Hide(id="npc-2"))
    assert guard.page.value == "hidden-1"
    game.act(SetScene.of(DOCKS, "The pier"))
    game.act(actions.AddNpcs(stat_block="Guard Robot", number=2))
    assert "Stayed behind: The gate" in guard.text
    again = User(widgets.People(game, value=guard.page.value))
    again.press("Save")
    npc = opened(again)
    assert (npc.notes, npc.tags, npc.hidden, bool(npc.damage)) == ("Took a bribe", ("gate", "bribed"), True, True)


def test_saving_notes_does_not_undo_a_rename_made_meanwhile(game, guard):
    guard.type("Notes", "Took a bribe")
    game.act(gm.Rename(id="npc-2", name="Tova"))
    guard.press("All people")
    npc = game.view().scene.npcs["npc-2"]
    assert (npc.name, npc.notes, guard.page.value) == ("Tova", "Took a bribe", None)


def test_text_typed_for_one_that_is_cleared_away_stays_in_sight(game, guard):
    guard.type("Notes", "Took a bribe")
    game.act(actions.ClearNpcs())
    assert (guard.page.value, "Took a bribe" in guard.text) == (None, True)
    game.undo()
    guard.press("Guard Robot 2")
    assert guard.control("Notes").text.strip() == "Took a bribe"


def test_the_face_is_shown_with_its_picture_and_the_name_just_typed(game, guard):
    Image.new("RGB", (8, 8)).save(file := io.BytesIO(), "PNG")
    assert guard.type("Add a picture", base64.b64encode(file.getvalue()).decode()) is None
    guard.type("Name", "Tova")
    guard.press("Show face and name")
    seat = game.seat("rani")
    (clue,) = seat.view().scene.shown.clues
    assert (clue.title, clue.drawn_as, clue.picture) == ("Tova", "Tova", opened(guard).picture)
    assert seat.picture(clue.picture)


def test_clearing_out_the_nameless_spares_those_who_are_someone(game, guard):
    guard.press("Take away Flashlight", "All people")
    game.act(SetScene.of(DOCKS, "The pier"))
    guard.press("Clear out the nameless")
    assert [npc.name for npc in game.view().scene.away.values()] == ["Guard Robot 2"]
    guard.press("Guard Robot 2", "Delete")
    assert (game.view().scene.away, guard.page.value) == ({}, None)


def test_the_list_is_paged_and_searched_and_shows_wounds(game, user):
    game.act(actions.AddNpcs(stat_block="Toy Robot", number=9))
    game.act(SaveNpc(name="Tova", person=Person(notes="Owes Rani"), enters="openly"))
    game.act(gm.Override(id="npc-10", figure="servos", value=1))
    game.act(PutAway(id="npc-10"))
    assert "Tova" not in user.text
    user.press("Next")
    assert "9–10 of 10" in user.text
    user.type("Search", "owes")
    assert "Tova Away Met Servos 1/3" in user.text
    user.press("Bring on Tova")
    assert not game.view().scene.away


def test_a_player_gets_nothing_and_an_unknown_id_is_refused(game, guard):
    with pytest.raises(traitlets.TraitError, match="no NPC"):
        guard.page.value = "rani"
    guard.page.campaign = game.seat("rani")
    assert "Guard" not in str(guard.page.get_state())
    assert guard.send("begin") == "That is for the GM."


def test_no_run_of_presses_breaks_it(demo):
    # The suggested names differ from run to run, and so does the order of the list.
    assert len(User(widgets.People(demo)).wander(120, 1, avoiding={"set_picture"})) >= 8


def test_the_gms_sheet_has_notes_and_tags_and_no_link_to_a_missing_stat_block(game):
    game.act(SaveNpc(name="Tova", person=Person(notes="A **spy** <i>", tags=["docks"]), enters="openly"))
    html = User(widgets.Overrides(game, "npc-1")).html
    assert (html.strong.text, "docks" in html.text, html.select("a, dd i")) == ("spy", True, [])


def test_a_player_ties_their_robot_to_an_npc_that_has_been_met(game):
    game.act(SaveNpc(name="Tova", enters="openly"))
    game.act(SaveNpc(name="Lurker", enters="hidden"))
    user = User(widgets.DraftBuilder(game.seat("rani"), step="relationships"))
    assert "Lurker" not in user.text
    user.type("Add an NPC", "met-1")
    user.type("Tova…", "lied to me.")
    user.type("The NPC it hates, from those met", "Tova")
    assert "not an NPC" in user.send("pick_buddy", to="met-1", value=True)
    user.press("Save")
    game.act(gm.Rename(id="npc-1", name="Zed"))
    robot = game.view().scene.robots["rani"]
    assert (robot.relationships[-1].to, robot.relationships[-1].text, robot.hate) == ("Zed", "lied to me.", "Zed")


def test_the_debrief_offers_those_met_to_protect_and_not_as_buddies(game):
    game.act(SaveNpc(name="Tova", enters="openly"))
    user = User(widgets.GameSession(game))
    assert ["Tova" in user.control(label).text for label in ("Buddy", "Protects, from those met")] == [False, True]
    user.type("Protects, from those met", "Tova")
    user.press("End the game session")
    assert game.view().scene.robots["rani"].protect == "Tova"


def test_the_collective_page_shows_a_fight_while_it_is_on(demo):
    user = User(pages.CollectivePage(demo))
    assert user.html.select("a[href='/conflict']")
    demo.act(actions.EndConflict())
    assert not user.html.select("a[href='/conflict']")


def test_meet_leads_on_to_the_gms_screen(game):
    game.act(zone.StockSector(square="C3", name="Devourer"))
    sector, sent = widgets.ZoneSector(game, square="C3"), []
    sector.send = sent.append
    User(sector).press("Meet Devourer")
    assert sent == [{"open": "/gm"}]
