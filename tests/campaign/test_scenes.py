"""An adventure in a campaign: undo, a restart, and what the players may know of it."""

import json
from datetime import UTC, datetime

import pytest

from mechatron import Refusal
from mechatron.adventure import Adventure, shipped
from mechatron.campaign import Adventures, Campaign, actions, exports, journal, scenes, story
from mechatron.campaign.adventures import LOOSE
from mechatron.campaign.campaign import DISPLAY
from mechatron.dice import Choice, RandomDice
from tests.campaign.prying import given_to, reachable
from tests.table import FIXTURES, campaign_of, pontiac, rani

CELLAR = Adventure(
    title="SECRET title",
    notes="SECRET overview",
    npcs={
        "Porter": {"like": "Guard Robot", "notes": "SECRET motive", "tags": ["SECRET tag"], "picture": "SECRET.webp"},
        "SECRET lurker": {"like": "Razorback"},
    },
    clocks={
        "Tide": {"segments": 3, "when_full": "SECRET doom", "on_full": {"virus": "Dirty Code"}},
        "SECRET clock": {"turns": 1, "secret": True, "when_full": "SECRET end"},
    },
    scenes=[
        {
            "name": "SECRET cellar",
            "notes": "SECRET notes",
            "text": "SECRET text",
            "cast": ["Porter"],
            "hidden": ["SECRET lurker"],
            "dark": True,
            "network": False,
            "start": ["Tide", "SECRET clock"],
            "checks": [{"program": "Scan", "why": "Look", "success": "SECRET clue", "failure": "SECRET slip"}],
            "hazards": [{"why": "SECRET trap", "clock": "Tide"}],
            "loot": [{"name": "E-Pack", "where": "SECRET drawer"}],
        }
    ],
)


@pytest.fixture
def game(path):
    with campaign_of(path, rani(), pontiac(), dice=RandomDice(1)) as game:
        yield game


def cue(kind, **fields):
    return kind.of(CELLAR, "SECRET cellar", **fields)


def test_setting_a_scene_is_one_step_to_undo(game):
    before = game.view().scene
    game.act(cue(scenes.SetScene))
    after = game.view().scene
    assert (len(after.npcs), after.setting.dark, len(after.plot.clocks)) == (2, True, 2)
    game.undo()
    assert game.view().scene == before
    game.redo()
    assert game.view().scene == after


def test_a_check_waits_through_a_restart_for_each_player_side_by_side(game, path):
    game.act(cue(scenes.SetScene))
    for id in "rani", "pontiac":
        game.act(cue(scenes.MakeCheck, nth=0, id=id, request="both"))
    with Campaign(path, RandomDice(2)) as later:
        for seat in later.seat("pontiac"), later.seat("rani"):
            while (waiting := seat.view().waiting) and waiting.player == seat.player:
                seat.answer(waiting.request.options[0].key)
        assert [set(results) for results in later.view().scene.plot.results.values()] == [{"rani", "pontiac"}]


def test_nothing_that_is_written_for_the_gm_reaches_a_player(game):
    def told():
        seats = (game.seat(seat) for seat in ("rani", "pontiac", DISPLAY))
        return {part for seat in seats for part in reachable(given_to(seat, entries=20)) if isinstance(part, str)}

    cues = [cue(scenes.SetScene), cue(scenes.MakeCheck, nth=0, id="rani"), cue(scenes.SpringHazard, nth=0)]
    for action in *cues, cue(scenes.TakeLoot, nth=0, id="rani"), scenes.PassTurn():
        game.act(action)
        while True:
            assert [text for text in told() if "secret" in text.lower()] == []
            if not (waiting := game.view().waiting):
                break
            game.answer(waiting.request.options[0].key)
    assert {"Porter", "Tide", "Look"} <= told()


def test_a_secret_clock_leaves_no_trace(game, monkeypatch):
    monkeypatch.setattr(journal, "now", lambda: datetime(2026, 1, 1, tzinfo=UTC))
    before, name = game.seat("rani").view(), "SECRET clock"
    game.act(scenes.StartClock(name=name, clock=CELLAR.clocks[name]))
    for action in scenes.PassTurn(), scenes.MoveClock(name=name, by=-1), scenes.StopClock(name=name):
        game.act(action)
        assert game.seat("rani").view() == before


def test_an_open_clock_says_what_happens_only_once_it_is_full(game):
    game.act(scenes.StartClock(name="Tide", clock=CELLAR.clocks["Tide"].but(on_full=None)))
    said = []
    for _ in range(3):
        game.act(scenes.MoveClock(name="Tide"))
        said.append(game.seat(DISPLAY).view().scene.plot.clocks["Tide"].when_full)
    assert said == ["", "", "SECRET doom"]


@pytest.mark.parametrize(
    "action",
    [cue(scenes.SetScene), cue(scenes.TakeLoot, nth=0, id="rani"), scenes.PassTurn(), scenes.SetNetwork(network=False)],
    ids=lambda action: action.key,
)
def test_no_player_runs_the_story(game, action):
    with pytest.raises(Refusal, match="not yours"):
        game.seat("rani").act(action)


def test_a_first_evening_begins_in_one_step_and_brings_robots_only_to_an_empty_table(game, tmp_path):
    ours = next(iter(shipped().values()))
    with Campaign(tmp_path / "empty.mechatron") as empty:
        for campaign, robots in (empty, 4), (game, 2):
            campaign.act(story.BeginFirstEvening.new())
            scene = campaign.view().scene
            assert (len(scene.robots), scene.plot.place.scene, scene.conflict) == (robots, ours.scenes[0].name, None)
            assert [order.name for order in scene.story.open_orders] == [ours.title]
        empty.undo()
        assert not empty.view().scene.robots


def test_an_impostor_is_listed_and_rolls_initiative_like_the_others(tmp_path, monkeypatch):
    monkeypatch.setattr(journal, "now", lambda: datetime(2026, 1, 1, tzinfo=UTC))
    views = []
    for like in "Cutie", "Cutie 5":
        crew = {"Unit 1": {"like": "Cutie"}, "Unit 2": {"like": like}, "Unit 3": {"like": "Cutie"}}
        plant = Adventure(title="Plant", npcs=crew, scenes=[{"name": "A", "cast": list(crew)}, {"name": "B"}])
        with campaign_of(tmp_path / like, rani(), dice=RandomDice(1)) as game:
            game.act(scenes.SetScene.of(plant, "A"))
            game.act(actions.StartConflict(ids=[sheet.id for sheet in game.view().scene.cast]))
            game.act(scenes.SetScene.of(plant, "B"))
            views.append(game.seat("rani").view())
    assert views[0] == views[1]


def test_two_checks_that_fill_the_same_clock_do_not_wait_for_each_other(game):
    check = {"program": "Scan", "on_success": {"clock": "Roof"}, "on_failure": {"clock": "Roof"}}
    roof = {"Roof": {"segments": 1, "on_full": {"hours": "D6"}}}
    mine = Adventure(title="Mine", clocks=roof, scenes=[{"name": "A", "checks": [check]}])
    game.use_real_dice(True)
    for id in "rani", "pontiac":
        game.act(scenes.MakeCheck.of(mine, "A", nth=0, id=id))
    for seat in game.seat("rani"), game.seat("pontiac"):
        while (waiting := seat.view().waiting).player == seat.player:
            seat.answer(waiting.request.options[0].key if isinstance(waiting.request, Choice) else None)
    game.answer([3])
    view = game.view()
    assert (view.pending, view.scene.setting.hours, view.scene.plot.clocks["Roof"].full) == ((), 3, True)


def test_a_robot_that_is_alone_with_a_hidden_npc_has_nobody_to_attack(path):
    with campaign_of(path, rani(), dice=RandomDice(1)) as game:
        game.act(actions.AddNpcs(stat_block="Razorback", hidden=True))
        with pytest.raises(Refusal, match="no target here"):
            game.seat("rani").act(actions.Do(id="rani", deed="attack"))


def test_an_encounter_that_was_prepared_in_format_1_is_played_as_a_scene(path):
    export = json.loads((FIXTURES / "export-1.json").read_bytes())
    export["desk"]["page/encounters"] = {"The depot": {"Toy Robot": 2}}
    exports.restore(json.dumps(export).encode(), path)
    with Campaign(path) as game:
        game.undo()  # the sample has a shot that is waiting
        game.act(scenes.SetScene.of(Adventures(game)[LOOSE], "The depot"))
        assert [npc.kind for npc in game.view().scene.npcs.values()].count("Toy Robot") == 2
