"""Writing adventures at /adventures, and taking them in and out."""

import base64
import io
import json

import pytest
from PIL import Image

from mechatron.adventure import (
    Adventure,
    Check,
    Clock,
    Effects,
    Hazard,
    Loot,
    Person,
    PlacePlan,
    ScenePlan,
    files,
    shipped,
)
from mechatron.campaign import Campaign, actions, gm, scenes
from mechatron.campaign.adventures import LOOSE, Adventures
from tests.workbook.user import User
from workbook import visit
from workbook.pages.notebook import NotebookPage
from workbook.widgets import AdventureEditor, AdventureShelf
from workbook.widgets.adventures.form import LABELS

DOCKS = "Dockyard Divergence"
PUMP = """
title = "The pump"
[npcs.Marlow]
like = "Guard Robot"
[clocks.Flood]
segments = 4
[[scenes]]
name = "Gate"
cast = ["2 Guard Robot", "Marlow"]
leads_to = ["Hall"]
checks = [{ program = "Interact", against = "Marlow", on_failure = { clock = "Flood", by = 2 } }]
[[scenes]]
name = "Hall"
hidden = ["Marlow"]
start = ["Flood"]
hazards = [{ why = "Steam", damage = 2 }, { why = "Slip", fall = 5 }]
leads_to = ["Gate"]
"""


class Desk(NotebookPage):
    notebook = "adventures"


class Writer(User):
    def __init__(self, campaign, **query):
        with visit.standing_in(campaign, query):
            super().__init__(Desk(campaign))
        self.shelf = Adventures(campaign)

    @property
    def saved(self):
        return self.shelf[self.the(AdventureShelf).value]

    @property
    def faults(self):
        return [fault.get_text() for fault in self.html.select(".mistake")]

    def fill(self, **typed):
        for label, value in typed.items():
            assert self.type(label, value) is None
        assert not self.troubles

    def submit(self, label, **fields):
        return self.use(self.control(label), fields=fields)

    def upload(self, label, content):
        return self.type(label, base64.b64encode(content).decode())


@pytest.fixture
def writer(campaign):
    Adventures(campaign).save(files.loads(PUMP))
    return Writer(campaign)


def test_every_key_of_an_adventure_has_a_field():
    elsewhere = {"assumed", "name", "title", "order", "hidden", "scenes", "npcs", "clocks"}
    for model in Adventure, ScenePlan, PlacePlan, Check, Hazard, Loot, Effects, Person, Clock:
        shown = LABELS[model.__name__].keys() | (LABELS["Effects"].keys() if issubclass(model, Effects) else set())
        assert model.model_fields.keys() - elsewhere == shown - elsewhere


def test_an_encounter_takes_four_presses_and_can_be_set(demo):
    writer = Writer(demo)
    writer.press("New encounter", "Add Toy Robot", "Add Toy Robot", "Add Zone Rats")
    assert writer.saved.title == LOOSE
    assert writer.saved.scenes == (ScenePlan(name="Encounter 1", event=True, cast=("2 Toy Robot", "Zone Rats")),)
    demo.act(actions.EndConflict())
    demo.act(scenes.SetScene.of(writer.saved, "Encounter 1"))
    assert [npc.stat_block for npc in demo.view().scene.npcs.values()].count("Toy Robot") == 2


def test_an_adventure_is_written_from_nothing(campaign):
    writer = Writer(campaign)
    writer.press("New adventure")
    assert "already an adventure" in writer.submit("Begin", title="dockyard divergence")
    writer.submit("Begin", title=" Night  shift ")
    writer.press("Clocks")
    writer.submit("New clock", name="Alarm")
    writer.fill(**{"Or turns": "3"})
    writer.press("Scenes")
    writer.submit("New scene", name="Yard")
    writer.press("Add a check", "Add a find")
    writer.fill(**{"Your notes": "Quiet.\n", "Program": "Move", "Modification": "−2", "Light": "yes"})
    writer.fill(**{"Add to Effects of a failure": "damage", "Damage": "d6", "From": "fire", "What it is": "2 e-packs"})
    writer.fill(**{"Add to Effects of a failure": "clock", "A clock moves on": "Alarm"})
    check = Check(program="Move", modification=-2, on_failure=Effects(damage="D6", cause="fire", clock="Alarm"))
    yard = ScenePlan(name="Yard", notes="Quiet.", dark=True, checks=[check], loot=["2 E-Pack"])
    assert writer.saved == Adventure(title="Night shift", clocks={"Alarm": Clock(turns=3)}, scenes=[yard])
    assert writer.faults == []
    writer.press("Remove Damage")
    assert writer.saved.scenes[0].checks[0].on_failure == Effects(clock="Alarm")


def test_the_address_opens_a_scene_and_an_edit_makes_a_copy_that_can_be_given_up(campaign):
    writer = Writer(campaign, adventure="dockyard divergence", scene="Main access hatch")
    assert writer.shelf.own == []
    writer.fill(Modification="-1")
    edited = writer.shelf[DOCKS].scene("Main access hatch").checks[0]
    assert (writer.shelf.own, edited.modification, edited.assumed) == ([DOCKS], -1, ())
    writer.press("Restore the original")
    assert writer.shelf.own == [DOCKS]
    writer.press("Yes, restore")
    assert (writer.shelf.own, writer.saved) == ([], shipped()[DOCKS])


def test_a_mistake_stays_in_its_field_through_other_edits_and_a_reload_and_spoils_nothing(writer, campaign):
    writer.fill(**{"The open scene": "Hall", "A fall": "2D", "Your notes": "Wet."})
    writer.press("Remove hazard 1", "Move up")
    again = Writer(campaign, scene="Hall")
    assert (again.control("A fall")["value"], again.control("A fall")["aria-invalid"]) == ("2D", "true")
    assert len(again.faults) == 1
    assert again.saved.scenes[0].but(start=(), hidden=(), leads_to=()) == ScenePlan(
        name="Hall", notes="Wet.", hazards=[Hazard(why="Slip", fall=5)]
    )
    again.fill(**{"A fall": "2D6"})
    assert (again.saved.scenes[0].hazards[0].fall, again.faults) == ("2D6", [])


def test_an_effect_stays_in_sight_while_its_field_is_empty(writer):
    writer.fill(**{"The open scene": "Hall"})
    for typed in "", "0", "3":
        writer.fill(Damage=typed)
        assert writer.control("Damage")["value"] == typed
    assert writer.saved.scenes[1].hazards[0].damage == 3


def test_another_tab_the_gms_screen_and_a_game_step_lose_nothing(writer, campaign):
    notes = writer.control("Your notes")
    with Campaign(campaign.path) as elsewhere:
        Writer(elsewhere).fill(**{"Text to show": "A door."})
        Adventures(elsewhere).add_scene("The pump", ScenePlan(name="Roof"))
        elsewhere.act(actions.SetDarkness(dark=True))
    assert writer.use(notes, value="Locked.") is None
    gate, *_, roof = writer.saved.scenes
    assert (gate.notes, gate.text, roof.name) == ("Locked.", "A door.", "Roof")


def test_every_mention_follows_a_new_name(writer):
    assert "already has a scene called Hall" in writer.submit("Rename", name="hall")
    for tab, name in ("Scenes", "Door"), ("NPCs", "Marla"), ("Clocks", "Tide"), ("Overview", "The well"):
        writer.press(tab)
        assert writer.submit("Rename", name=name) is None
    renamed = PUMP.replace("Gate", "Door").replace("Marlow", "Marla").replace("Flood", "Tide").replace("pump", "well")
    assert (writer.saved, writer.shelf.own) == (files.loads(renamed), ["The well"])


@pytest.mark.parametrize(("tab", "name"), [("Scenes", "Gate"), ("NPCs", "Marlow"), ("Clocks", "Flood")])
def test_what_is_deleted_is_mentioned_nowhere_and_can_be_brought_back(writer, tab, name):
    writer.press(tab, "Delete this")
    assert name not in files.dumps(writer.saved)
    writer.press("Undo that")
    assert writer.saved == files.loads(PUMP)


def test_a_cast_takes_amounts_the_campaigns_npcs_and_new_ones(demo):
    demo.act(gm.Rename(id="npc-1", name="Old Bolt"))
    writer = Writer(demo)
    writer.press("New encounter", "Add Old Bolt", "Add Sentinel")
    writer.fill(**{"How many × Sentinel": "lots"})
    assert "not an amount" in writer.faults[0]
    writer.fill(**{"How many × Sentinel": "d6 per robot", "Hidden: Sentinel": True, "Search": "Zed"})
    writer.press("Add Zed")
    (scene,) = writer.saved.scenes
    assert (scene.cast, scene.hidden) == (("Old Bolt", "Zed"), ("D6 per robot Sentinel",))
    likes = {name: person.like for name, person in writer.saved.npcs.items()}
    assert likes == {"Old Bolt": demo.view().scene.npcs["npc-1"].stat_block, "Zed": ""}


def test_an_npc_differs_from_its_stat_block_only_in_what_is_changed(writer):
    writer.press("NPCs", "Remove Flashlight")
    writer.fill(**{"Servos": "7", "Add to Programs": "Move", "Move": "2", "Tags": "docks, boss,"})
    changed = {"attributes": {"servos": 7}, "programs": {"Move": 2}, "gear": ["Laser Pistol", "Stun Baton"]}
    assert writer.saved.npcs["Marlow"] == Person(like="Guard Robot", tags=["docks", "boss"], **changed)


def test_text_is_kept_with_its_mistakes_and_counts_once_it_is_used(writer, campaign):
    writer.press("As text")
    writer.fill(**{"The adventure as text": (wrong := PUMP.replace('["Hall"]', '["Hell"]').replace("2 Guard", "2 G"))})
    again = Writer(campaign)
    again.press("As text")
    assert again.control("The adventure as text").get_text().strip() == wrong.strip()
    assert [fault for fault in again.faults if "Scene “Gate”" in fault][1:]
    assert again.saved == files.loads(PUMP)
    again.fill(**{"The adventure as text": PUMP + 'picture = "hall.jpg"'})
    assert "no picture called “hall.jpg”" in again.faults[0]
    again.fill(**{"The adventure as text": (right := PUMP.replace("Steam", "Smoke").replace("pump", "well"))})
    again.press("Use this text")
    assert (again.saved, again.shelf.own) == (files.loads(right), ["The well"])


def test_a_zip_goes_out_and_comes_in_with_its_clashes_told_first(writer):
    Image.new("RGB", (8, 8), "red").save(picture := io.BytesIO(), "PNG")
    assert writer.upload("Add a picture", picture.getvalue()) is None
    sent, (name, content) = writer.saved, writer.shelf.export("The pump")
    writer.fill(**{"Your notes": "Mine."})
    writer.upload("Import", content)
    assert name.endswith(".zip")
    assert "an adventure called The pump" in writer.html.select_one(".findings li").get_text()
    assert writer.shelf.own == ["The pump"]
    writer.press("Add it")
    assert (writer.saved, writer.shelf["The pump"].scenes[0].notes) == (sent.but(title="The pump (2)"), "Mine.")


def test_a_files_mistakes_are_all_listed_with_scene_and_key(writer):
    writer.upload("Import", PUMP.replace('["Gate"]', '["Moon"]').replace("2 Guard Robot", "Dragon").encode())
    told = [item.get_text().partition(":")[0] for item in writer.html.select(".findings li")]
    assert told[1:] == ["Scene “Gate”, cast", "Scene “Hall”, leads_to"]
    assert writer.shelf.own == ["The pump"]


def test_a_player_sees_nothing_and_can_change_nothing(writer, demo):
    for widget in AdventureShelf(demo.seat("rani")), AdventureEditor(demo.seat("rani"), "The pump"):
        assert "pump" not in json.dumps(widget.get_state(), default=str)
        assert widget.respond({"do": "delete", "args": {"title": "The pump"}}) == "That is for the GM."


@pytest.mark.slow
def test_every_part_of_our_adventures_is_drawn(campaign):
    for title, adventure in shipped().items():
        editor = AdventureEditor(campaign, title)
        parts = {
            "scenes": [scene.name for scene in adventure.scenes],
            "npcs": adventure.npcs,
            "clocks": adventure.clocks,
        }
        for part, name in ((part, name) for part, names in parts.items() for name in names):
            editor.respond({"do": "show", "args": {"part": part, "value": name}})
            assert (editor.trouble, User(editor).control("Rename").input["value"]) == (None, name)
        editor.close()


@pytest.mark.slow
def test_no_use_of_the_editor_breaks_it(writer, campaign):
    worked = User(AdventureEditor(campaign, "The pump")).wander(100, seed=1, avoiding={"set_picture"})
    assert worked >= {"fill", "add", "drop", "create", "rename", "delete"}


def test_places_are_added_filled_renamed_and_removed_with_every_mention(writer):
    editor, places = writer.the(AdventureEditor), ("scenes", 0, "places")
    writer.press("Add a place", "Add a place")
    editor.fill("The pump", (*places, 1, "ranges", "Place 1"), "Long")
    editor.add("The pump", (*places, 1, "cast"), "2 Guard Robot")
    writer.fill(**{"The rest of the cast begins at": "Place 1"})
    for typed in "", "place 2", "the door":
        editor.fill("The pump", (*places, 0, "name"), typed)
        editor.redraw()
        assert len(writer.faults) == (typed != "the door")
    gate = writer.saved.scenes[0]
    assert gate.places[1] == PlacePlan(name="Place 2", ranges={"the door": "Long"}, cast=["2 Guard Robot"])
    assert gate.cast_at == "the door"
    writer.press("Remove place 1")
    assert writer.saved.scenes[0] == gate.but(places=(gate.places[1].but(ranges={}),), cast_at="")
    writer.press("Undo that")
    assert writer.saved.scenes[0] == gate
