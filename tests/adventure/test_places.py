"""A scene's places and background: as they are typed, as they are set, and what the players know of them."""

from datetime import UTC, datetime

import pytest

from mechatron import Refusal, limits
from mechatron.adventure import files, shipped
from mechatron.campaign import Campaign, actions, fight, journal, scenes
from mechatron.campaign.demo import demo_robots
from mechatron.dice import RandomDice, run
from mechatron.forecast import Encounter, Run
from mechatron.play import Scene
from mechatron.play.ground import Ground
from mechatron.rulebook import Range, book
from tests.adventure.samples import png, zipped
from tests.table import bare, campaign_of, outcome, rani, scene

TEXT = """
title = "The mill"
[npcs.Miller]
like = "Sentinel"

[[scenes]]
name = "Yard"
cast = ["4 guard robots", "miller"]
hidden = ["2 Guard Robot", "Razorback"]
background = "yard.webp"
"Cast at" = " THE DOOR"
places = [
    "the  street",
    { Name = "the gantry", cover = "steel door", ranges = { "The Street" = "long" }, cast = "2x guard robots" },
    "the door",
    { name = "the loft", cast = ["miller", "razorback"], hidden = ["guard robot"] },
]

[[scenes]]
name = "Field"

[[scenes]]
name = "Help comes"
event = true
cast = ["Toy Robot", "Miller"]
cast_at = "the street"

[[scenes]]
name = "The floor gives way"
event = true
places = "the cellar, the rubble, The Door"
"""
MILL = files.loads(TEXT)


def at(*names, state=None):
    state = state or scene(bare("Ann"), bare("Bo"))
    for name in names:
        state = run(scenes.SetScene.of(MILL, name).play(state), RandomDice(1))
    return state


def where(state):
    return {sheet.name: state.position(sheet.id).place for sheet in state.cast}


def starting(state):
    return actions.StartConflict(ids=[*state.robots, *state.npcs])


def fighting(state):
    return run(starting(state).play(state), RandomDice(1))


def mistakes(**plan):
    with pytest.raises(files.Mistakes) as refusal:
        files.checked({"title": "T", "scenes": [{"name": "S", "cast": "2 Guard Robot"} | plan]}, book())
    return [mistake.keys[2:] for mistake in refusal.value.mistakes], str(refusal.value)


def test_places_are_respelt_and_written_back():
    yard = MILL.scene("Yard")
    assert yard.places[1].model_dump(exclude_defaults=True) == {
        "name": "the gantry",
        "cover": "Steel door",
        "ranges": {"the street": Range.LONG},
        "cast": ("2 Guard Robot",),
    }
    assert yard.cast_at == "the door"
    assert files.loads(files.dumps(MILL)) == MILL


@pytest.mark.parametrize(
    ("plan", "keys", "words"),
    [
        ({"places": ["a", "", " A"]}, ("places", 2, "name"), "Scene “S”, place 3, name: an earlier place"),
        ({"places": [{"cover": "Wall"}]}, ("places", 0, "name"), "missing"),
        ({"places": [{"name": "a", "cover": "wal"}]}, ("places", 0, "cover"), "Did you mean Wall"),
        ({"places": ["door", {"name": "b", "ranges": {"dor": "Long"}}]}, ("places", 1, "ranges", "dor"), "mean door"),
        ({"places": ["a", {"name": "b", "ranges": {"a": "arm's length"}}]}, ("places", 1, "ranges", "a"), "Near"),
        ({"places": [{"name": "a", "ranges": {"A": "Long"}}]}, ("places", 0, "ranges"), "another place"),
        (
            {"places": {"a": {"ranges": {"b": "Near"}}, "b": {"ranges": {"a": "Long"}}}},
            ("places", 1, "ranges", "a"),
            "a gives this range as Near",
        ),
        ({"places": [{"name": "a", "cast": "Sentinel"}]}, ("places", 0, "cast"), "not in this scene’s cast"),
        ({"places": [{"name": "a", "hidden": "Guard Robot"}]}, ("places", 0, "hidden"), "hidden cast"),
        (
            {"places": [{"name": "a", "cast": "Guard Robot"}, {"name": "b", "cast": "2 Guard Robot"}]},
            ("places", 1, "cast"),
            "take 3 × Guard Robot",
        ),
        ({"places": "door, gantry", "cast_at": "gantri"}, ("cast_at",), "Did you mean gantry"),
        ({"cast_at": "door"}, ("cast_at",), "without “places”"),
        ({"places": [f"p{n}" for n in range(limits.PLACES + 1)]}, ("places",), "the limit is 20"),
        ({"places": 3}, ("places", 0), "table"),
    ],
)
def test_a_mistake_is_named_with_its_key(plan, keys, words):
    found, text = mistakes(**plan)
    assert found == [keys]
    assert words in text


def test_a_background_goes_in_and_out_as_a_picture_does(shelf):
    text = TEXT.replace("yard.webp", "mill.png")
    with pytest.raises(Refusal, match=r"background: there is no “mill\.png” in the zip"):
        shelf.read(zipped({"a.toml": text}))
    added = shelf.add(shelf.read(zipped({"a.toml": text, "mill.png": png()}))).adventure
    assert [added.scene("Yard").background] == added.pictures == shelf.campaign.pictures()
    assert shelf.export("The mill")[0].endswith(".zip")
    shelf.campaign.remove_picture(added.pictures[0])
    assert b"background" not in shelf.export("The mill")[1]


def test_a_scene_can_have_its_npcs_renamed_in_its_places_too():
    yard = MILL.scene("Yard").renamed({"Miller": "Miller (2)"})
    assert (yard.cast[1], yard.places[3].cast) == ("Miller (2)", ("Miller (2)", "Razorback"))


def test_setting_a_scene_puts_everyone_in_their_place():
    yard = at("Yard")
    assert where(yard) == {
        **dict.fromkeys(["Ann", "Bo"], "the street"),
        **dict.fromkeys(["Guard Robot", "Guard Robot 2"], "the gantry"),
        **dict.fromkeys(["Guard Robot 3", "Guard Robot 4", "Hidden Guard Robot 2"], "the door"),
        **dict.fromkeys(["Miller", "Hidden Razorback", "Hidden Guard Robot"], "the loft"),
    }
    assert (yard.ground.picture, yard.ground.place("the gantry").cover) == ("yard.webp", "Steel door")
    assert fighting(yard).range_between("ann", "npc-1") is Range.LONG


def test_leaving_clears_the_ground_and_coming_back_lays_it_out_again():
    by_hand = outcome(fight.LayOut(ground=Ground(places=["a ditch"])).play(at("Yard", "Field")))
    assert at("Yard", "Field").ground == at("Field", state=at("Yard", state=by_hand)).ground == Ground()
    assert where(at("Yard", state=by_hand)) == where(at("Yard", "Yard")) == where(at("Yard"))


@pytest.mark.parametrize("begin", [fighting, lambda state: state])
def test_an_event_without_places_keeps_them_and_its_cast_comes_to_one(begin):
    before = begin(at("Yard"))
    after = at("Help comes", state=before)
    assert after.ground.but(positions={}) == before.ground.but(positions={})
    assert where(after) == where(before) | {"Toy Robot": "the street", "Miller": "the street"}
    assert at("Field", "Help comes").ground == Ground()


def test_an_event_replaces_the_places_and_in_a_conflict_those_whose_place_is_still_there_stay():
    after = at("The floor gives way", state=fighting(at("Yard")))
    assert [where(after)[name] for name in ("Ann", "Miller", "Guard Robot 3")] == [
        "the cellar",
        "the rubble",
        "The Door",
    ]
    assert (after.ground.picture, len(after.fight.ids)) == ("yard.webp", 10)
    assert set(where(at("Yard", "The floor gives way")).values()) == {"the cellar", "the rubble"}


def test_the_players_learn_the_places_in_a_conflict_and_nothing_of_where_the_hidden_are(tmp_path, monkeypatch):
    monkeypatch.setattr(journal, "now", lambda: datetime(2026, 1, 1, tzinfo=UTC))
    yard = MILL.scene("Yard")
    plain = yard.but(hidden=(), places=(*yard.places[:3], yard.places[3].but(cast=("Miller",), hidden=())))
    seen = []
    for nth, plan in enumerate([yard, plain]):
        with campaign_of(tmp_path / f"{nth}.mechatron", rani(), dice=RandomDice(1)) as game:
            game.act(scenes.SetScene.of(MILL.with_scene(plan), "Yard"))
            before = game.seat("rani").view()
            assert "gantry" not in repr(before)
            with pytest.raises(Refusal):
                game.seat("rani").picture("yard.webp")
            game.act(starting(game.view().scene))
            game.act(scenes.SetScene.of(MILL.with_scene(plan.but(name="More", event=True)), "More"))
            assert game.seat("rani").picture("yard.webp")
            view = game.seat("rani").view()
            seen.append((before.scene.ground, view.scene.ground, [entry.notes for entry in view.log]))
    assert seen[0] == seen[1]
    assert len(seen[0][1].places) == 4


def test_undo_brings_back_the_places(tmp_path):
    with Campaign(tmp_path / "game.mechatron") as game:
        game.act(scenes.SetScene.of(MILL, "Yard"))
        before = game.view().scene
        for name in "Field", "The floor gives way":
            game.act(scenes.SetScene.of(MILL, name))
            assert game.view().scene.ground != before.ground
            game.undo()
            assert game.view().scene == before


def test_a_forecast_starts_at_the_middle_one_of_the_ranges_to_the_cast():
    def distance(plan, state):
        return Encounter.in_scene(MILL, plan, state).distance

    yard, help = MILL.scene("Yard").but(range=Range.DISTANT), MILL.scene("Help comes")
    assert distance(yard, at()) is Range.SHORT
    assert distance(yard.but(cast_at="the gantry"), at()) is Range.LONG
    assert [distance(help, at(name)) for name in ("Yard", "Field")] == [Range.NEAR, Range.SHORT]


def test_our_own_ambush_is_hidden_in_three_places_and_suits_the_demo_robots():
    ours, party = next(iter(shipped().values())), Scene(demo_robots())
    lying = run(scenes.SetScene.of(ours, "Stocktaking").play(party), RandomDice(1))
    assert len(set(where(lying).values())) == 3
    assert all(npc.hidden for npc in lying.npcs.values())
    forecast = list(Run(Encounter.in_scene(ours, ours.scene("Stocktaking"), party), 200, 1))[-1]
    assert forecast.wins[0].value > 0.9
