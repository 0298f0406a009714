"""The fight's picture: what each seat is drawn, and what the GM and a player can do in it."""

import base64
import json

import pytest
import traitlets

from mechatron.campaign import DISPLAY, Campaign, actions, gm
from mechatron.campaign.demo import demo_robots
from mechatron.campaign.fight import LayOut, Rule, Tag
from mechatron.campaign.npc_turns import PlayNpcs
from mechatron.dice import RandomDice, Script
from mechatron.play.ground import Ground
from mechatron.rulebook import Range
from tests.campaign.prying import LURKER, add_lurker
from tests.campaign.test_pictures import noise
from tests.workbook.user import User
from workbook import pages
from workbook.widgets import ActionPicker, FightPicture

ORDER = ("rani", "brandt", "npc-1", "npc-2")
GUARDS = ["npc-1", "npc-2"]
GROUND = Ground(places=["door", {"name": "gantry", "cover": "Wall"}, "yard"]).with_range("door", "yard", Range.LONG)


@pytest.fixture
def cast(campaign):
    for id in "rani", "brandt":
        campaign.act(actions.SaveRobot(id=id, robot=demo_robots()[id]))
    campaign.act(actions.AddNpcs(stat_block="Guard Robot", number=2))
    return campaign


@pytest.fixture
def fight(cast):
    with Campaign(cast.path, Script([6], [5], [4], [3])) as scripted:
        scripted.act(actions.StartConflict(ids=ORDER))
    assert tuple(cast.view().scene.conflict.ids) == ORDER
    return cast


@pytest.fixture
def placed(fight):
    fight.act(LayOut(ground=GROUND))
    return fight


def seen(campaign, seat=None, **traits):
    return User(FightPicture(campaign.seat(seat) if seat else campaign, **traits))


def where(user):
    areas = {area["data-area"]: [p["data-key"] for p in area.select(".piece")] for area in user.html.select(".area")}
    return {name: ids for name, ids in areas.items() if ids}


def piece(user, id):
    return user.html.select_one(f'.piece[data-key="{id}"]')


def attacks(user):
    return [(each["data-attack"], each["data-from"], each["data-to"]) for each in user.html.select("[data-attack]")]


def settle(campaign):
    while waiting := campaign.view().waiting:
        campaign.answer(waiting.request.options[0].key)


def test_before_a_conflict_only_the_gm_sees_the_ground_and_only_if_it_has_places(cast):
    add_lurker(cast)
    user = seen(cast)
    assert not user.html.select("svg")
    cast.act(LayOut(ground=GROUND))
    assert where(user) == {"door": ["brandt", "rani"], "gantry": [*GUARDS, "hidden-1"]}
    assert "unseen" in piece(user, "hidden-1")["class"]
    assert user.send("move_units", id="hidden-1", value="yard") is None
    assert where(user)["yard"] == ["hidden-1"]
    assert [seen(cast, seat).text for seat in ("rani", DISPLAY)] == ["", ""]


def test_bands_are_drawn_from_whoever_is_up_or_chosen_and_on_a_phone_from_its_own_robot(fight):
    user = seen(fight)
    assert where(user) == {"Arm's Length": ["rani"], "Near": ["brandt"], "Short": GUARDS}
    assert where(seen(fight, "brandt"))["Arm's Length"] == ["brandt"]
    user.use(piece(user, "npc-2"))
    assert where(user) == {"Arm's Length": ["npc-2"], "Near": ["npc-1"], "Short": ["brandt", "rani"]}


def test_the_display_keeps_still_while_the_enemies_take_their_turns(fight):
    display, origins = seen(fight, DISPLAY), []
    for _ in ORDER:
        origins += where(display)["Arm's Length"]
        fight.act(actions.NextTurn())
        display.follow()
    assert origins == ["rani", "brandt", "brandt", "brandt"]
    assert not display.html.select("[data-do]")


def test_the_gm_moves_a_unit_to_a_band_but_not_the_one_that_they_are_drawn_from(fight):
    user = seen(fight)
    assert user.send("move_units", id="npc-1", value="Long") is None
    assert fight.view().scene.range_between("rani", "npc-1") is Range.LONG
    assert "first press another" in user.send("move_units", id="rani", value="Long")


def test_places_show_their_cover_and_ranges_and_who_is_close_or_on_the_way(placed):
    placed.act(Rule(ids=("npc-1",), deed="range", target="brandt", distance=Range.ARMS_LENGTH))
    placed.act(actions.Do(id="rani", deed="go", subject="yard"))
    html = seen(placed, DISPLAY).html
    door, gantry, _ = (" ".join(header.get_text(" ").split()) for header in html.select(".area > header"))
    assert (door, gantry) == ("door Long to yard", "gantry Cover: wall 7")
    groups = {group.small.text: [p["data-key"] for p in group.select(".piece")] for group in html.select(".huddle")}
    assert groups == {"Arm's Length": ["brandt", "npc-1"], "Short range away": ["rani"]}
    assert json.loads(html.select_one(".arena")["data-close"]) == [["brandt", "npc-1"]]


def test_it_marks_who_is_up_and_next_and_cover_tags_and_a_target(placed):
    placed.act(actions.NextTurn())
    with Campaign(placed.path, Script([6] + [2] * 6, "keep")) as scripted:
        scripted.act(actions.Do(id="brandt", deed="Target", target="npc-2"))
    placed.act(actions.NextTurn())
    placed.act(actions.Do(id="npc-1", deed="cover"))
    placed.act(Tag(ids=("npc-2",), text="<i>on fire", turns=2))
    user = seen(placed, DISPLAY)
    assert [piece(user, id).select_one(".flag").text for id in GUARDS] == ["Up", "Next"]
    assert piece(user, "npc-1").select_one(".rampart").text == "Cover 7"
    assert piece(user, "brandt")["data-locks"] == "npc-2"
    assert "<i>on fire, 2 turns" in user.text


def test_players_see_how_an_enemy_looks_and_never_its_figures(placed):
    add_lurker(placed)
    user, looks = seen(placed, "rani"), []
    for value in 2, 1:
        looks.append(piece(user, "npc-1"))
        placed.act(gm.Override(id="npc-1", figure="servos", value=value))
        user.follow()
    assert [look.select_one(".looks").text for look in looks] == ["Unhurt", "Hurt"]
    assert str(piece(user, "npc-1")) == str(looks[1])
    assert "Servos 1 of" in piece(seen(placed), "npc-1").text
    assert "Servos 5 of 5" in piece(user, "rani").text
    assert LURKER not in user.text
    placed.act(Rule(ids=("npc-1",), deed="damage", amount=99))
    user.follow()
    assert piece(user, "npc-1").select_one(".looks").text == "Down"


def test_a_player_goes_to_a_place_on_their_own_turn_at_the_cost_shown(placed):
    rani = seen(placed, "rani")
    assert [way.small.text[:11] for way in rani.html.select(".way")] == ["1 maneuver", "3 maneuvers"]
    assert not seen(placed, "brandt").html.select(".way")
    assert seen(placed, "brandt").send("go_to", place="gantry")
    rani.press("Go to gantry")
    scene = placed.view().scene
    assert (scene.position("rani").place, scene.conflict.combatant("rani").maneuvers) == ("gantry", 1)


@pytest.mark.parametrize(
    ("control", "arguments"),
    [
        ("move_units", {"id": "rani", "value": "yard"}),
        ("select_units", {"ids": ["rani"]}),
        ("add_places", {"fields": {"names": "roof"}}),
        ("edit_places", {"value": True}),
        ("upload_background", {"value": ""}),
        ("send_away", {"deed": "leave"}),
    ],
)
def test_a_player_has_none_of_the_gms_controls(placed, control, arguments):
    assert seen(placed, "rani", selected=["rani"]).send(control, **arguments) == "That is for the GM."


def test_an_attack_keeps_its_key_from_its_question_to_the_log_and_is_gone_after_an_undo(placed):
    display = seen(placed, DISPLAY)
    for _ in range(2):
        placed.act(actions.NextTurn())
    placed.use_real_dice(True)
    placed.act(actions.Do(id="npc-1", deed="attack", target="rani"))
    placed.answer([6] + [2] * (len(placed.view().waiting.request.kinds) - 1))
    while not hasattr(request := placed.view().waiting.request, "kinds"):
        placed.answer(request.options[0].key)
    display.follow()
    (waiting,) = attacks(display)
    assert waiting[1:] == ("npc-1", "rani")
    placed.answer([6] * len(request.kinds))  # the armor
    display.follow()
    assert (placed.view().waiting, attacks(display)) == (None, [waiting])
    blow = str(display.html.select_one("[data-attack]"))
    assert [part in blow for part in ("base 6, success", "Hit for", "stopped")] == [True] * 3
    for step in placed.undo, placed.redo:
        step()
        display.follow()
        assert attacks(display) == []


def test_all_the_attacks_of_one_step_are_there_in_order(placed):
    for _ in range(2):
        placed.act(actions.NextTurn())
    placed.act(PlayNpcs())
    settle(placed)
    assert [attacker for _, attacker, _ in attacks(seen(placed, DISPLAY))] == GUARDS


def test_the_gm_names_renames_and_removes_places_and_is_told_what_cannot_be(fight):
    user = seen(fight)
    user.press("Places")
    assert user.send("add_places", fields={"names": " the door,the  gantry; yard, "}) is None
    assert "already" in user.send("add_places", fields={"names": "The Door"})
    assert "name" in user.send("add_places", fields={"names": " "})
    assert user.type("Cover at the gantry", "Wall") is None
    assert user.use(user.control("Rename the gantry"), fields={"name": "roof"}) is None
    assert "different" in user.send("set_apart", fields={"one": "roof", "other": "roof", "range": "Long"})
    assert user.send("set_apart", fields={"one": "roof", "other": "the door", "range": "Long"}) is None
    user.press("Remove yard")
    assert user.send("upload_background", value=base64.b64encode(noise(1, 20)).decode()) is None
    scene = fight.view().scene
    assert [(place.name, place.cover) for place in scene.ground.places] == [("the door", ""), ("roof", "Wall")]
    assert scene.range_between("rani", "npc-1") is Range.LONG
    assert [seen(fight, DISPLAY).html.select_one(".arena > img")["data-picture"]] == fight.pictures()
    user.press("No background")
    assert not user.html.select(".arena > img")


def test_units_are_selected_one_by_one_by_side_and_by_place(placed):
    user = seen(placed)
    user.press("Select", "All enemies")
    assert user.page.selected == GUARDS
    user.use(piece(user, "npc-1"))
    user.press("All at door")
    assert (user.page.selected, user.page.value) == (["npc-2", "brandt", "rani"], None)
    user.press("None")
    assert user.send("deal", fields={"amount": "1"}) == "Select at least one unit."
    with pytest.raises(traitlets.TraitError, match="nobody"):
        user.page.selected = ["nobody"]


@pytest.mark.parametrize(
    ("control", "arguments", "holds"),
    [
        (
            "deal",
            {"fields": {"deed": "damage", "amount": " 2 ", "pierces": "on"}},
            lambda scene, id: sum(scene.npcs[id].damage.values()) == 2,
        ),
        ("deal", {"fields": {"deed": "fall", "amount": "60"}}, lambda scene, id: scene.npcs[id].damage),
        ("deal", {"fields": {"deed": "explosion", "amount": "60"}}, lambda scene, id: scene.npcs[id].damage),
        ("move_units", {"id": "npc-1", "value": "yard"}, lambda scene, id: scene.position(id).place == "yard"),
        (
            "tag_units",
            {"fields": {"tag": " on  fire", "turns": "2 turns"}},
            lambda scene, id: [(c.detail, c.turns) for c in scene.npcs[id].conditions] == [("on fire", 2)],
        ),
        ("give_tactic", {"value": "Charge"}, lambda scene, id: scene.npcs[id].tactic == "Charge"),
        ("send_away", {"deed": "leave"}, lambda scene, id: id in scene.npcs and not scene.in_conflict(id)),
        ("send_away", {"deed": "remove"}, lambda scene, id: id not in scene.npcs),
    ],
)
def test_the_quick_row_acts_on_all_that_are_selected_in_one_step(placed, control, arguments, holds):
    before, user = placed.view().scene, seen(placed, selected=GUARDS)
    assert user.send(control, **arguments) is None
    assert all(holds(placed.view().scene, id) for id in GUARDS)
    placed.undo()
    assert placed.view().scene == before


def test_units_stay_selected_as_they_are_revealed_and_a_tag_comes_off_them_all(placed):
    add_lurker(placed)
    user = seen(placed, selected=["hidden-1", "npc-1"])
    user.press("Reveal")
    assert {placed.view().scene.sheet(id).name for id in user.page.selected} == {LURKER, "Guard Robot"}
    assert "whole number" in user.send("tag_units", fields={"tag": "wet", "turns": "soon"})
    assert user.send("tag_units", fields={"tag": "wet", "turns": ""}) is None
    user.press("Untag")
    assert not any(npc.conditions for npc in placed.view().scene.npcs.values())


def test_a_unit_that_is_pressed_in_the_picture_acts_until_the_turn_moves_on(placed):
    user = User(pages.GmPage(placed))
    user.use(piece(user, "npc-2"))
    assert user.the(ActionPicker).acting == "npc-2"
    placed.act(actions.NextTurn())
    assert (user.the(FightPicture).value, user.the(ActionPicker).acting, user.troubles) == (None, "brandt", [])


def test_units_that_look_the_same_are_sent_one_drawing(cast):
    cast.act(actions.AddNpcs(stat_block="Guard Robot", number=96))
    cast.act(actions.StartConflict(ids=("rani", "brandt", *cast.view().scene.npcs), distance=Range.ARMS_LENGTH))
    html = seen(cast, DISPLAY).html
    assert (len(html.select(".piece")), len(html.select("svg"))) == (100, 3)


def test_no_press_at_random_breaks_it(placed):
    with Campaign(placed.path, RandomDice(2)) as campaign:
        worked = seen(campaign, selected=GUARDS).wander(60, seed=1, avoiding={"select_several"})
    assert {"select_units", "move_units", "edit_places"} <= worked
