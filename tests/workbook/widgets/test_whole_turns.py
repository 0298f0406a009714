"""The GM's main button: an NPC's whole turn, all the NPCs' turns, and what comes when the fight is won."""

import pytest

from mechatron.adventure import Adventure
from mechatron.campaign import DISPLAY, Adventures, actions, gm, scenes, story
from mechatron.dice import Dice
from mechatron.play import Stage
from mechatron.play.deeds import whole_turn
from mechatron.rulebook import Range
from tests.campaign.prying import add_lurker
from tests.table import campaign_of, fight, noted, npc, pontiac, rani
from tests.workbook.user import User
from workbook.pages import GmPage
from workbook.widgets import ActionPicker, LastRoll, RunSheet, Surroundings

GUARDS = [f"npc-{number}" for number in range(1, 7)]
YARD = {"name": "Yard", "loot": [{"name": "Machete"}], "leads_to": ["Cellar"]}
ADVENTURE = Adventure(title="Ours", scenes=[YARD, {"name": "Cellar"}])


def threes(request):
    return [3] * len(request.kinds) if isinstance(request, Dice) else None


@pytest.fixture
def game(tmp_path):
    """Six guards are up, and then Rani and Pontiac. Every die of the fight shows a 3."""
    initiative = iter([[6], [5], [4]])
    with campaign_of(tmp_path / "game", rani(), pontiac(), dice=lambda r: next(initiative, None) or threes(r)) as game:
        Adventures(game).save(ADVENTURE)
        game.act(scenes.SetScene.of(ADVENTURE, "Yard"))
        game.act(actions.AddNpcs(stat_block="Guard Robot", number=6))
        game.act(actions.StartConflict(ids=["rani", "pontiac", *GUARDS]))
        game.act(actions.NextTurn())
        game.act(actions.NextTurn())
        yield game


def win(game):
    for id in GUARDS:
        game.act(gm.Override(id=id, figure="stability", value=0))


def primary(user):
    return [button["data-do"] for button in user.html.select(".primary")]


def test_a_turn_of_six_npcs_takes_one_press_and_one_more_undoes_it(game):
    user, before = User(ActionPicker(game)), game.view()
    user.press("Play all 6 NPCs")
    view = game.view()
    assert (view.scene.fight.current, view.waiting, view.log[0].number) == ("rani", None, before.log[0].number + 1)
    assert sorted(note.who.id for note in noted(view.log[0].notes, "attacks")) == GUARDS
    assert "attacks Rani" in User(ActionPicker(game.seat("rani"))).text
    game.undo()
    assert game.view().scene == before.scene


def test_the_main_button_plays_a_turn_and_the_deeds_are_one_press_away(game):
    user, first = User(ActionPicker(game)), game.view().scene.fight.current
    assert primary(user) == ["play_turn"]
    user.press("Shoot Pontiac with the Laser Pistol, 67%")
    assert noted(game.view().log[0].notes, "misses", who=first, other="pontiac")
    assert user.type("Tactic", "Flee") is None
    assert user.control("Flee, ")["data-do"] == "play_turn"
    user.press("Attack")
    assert primary(user) == ["go"]


def test_a_won_fight_leads_to_loot_salvage_repairs_and_the_next_scene(game):
    user = User(ActionPicker(game))
    game.act(gm.Override(id="rani", figure="servos", value=3))
    win(game)
    assert "The fight is won" in user.text
    assert primary(user) == ["end_conflict"]
    user.press("End the conflict", "Rani", "Machete", "Guard Robot head")
    robot = game.view().scene.robots["rani"]
    assert (robot.gear[-1].name, robot.spare_parts[-1].name) == ("Machete", "Guard Robot head")
    assert not user.html.select("[data-do=take_loot]")
    user.press("Repair Rani")
    assert (user.page.plan().deed.key, user.page.plan().intent.target, primary(user)) == ("Repair", "rani", ["go"])
    user.press("Back", "Go to Cellar")
    assert (game.view().scene.plot.place.scene, user.page.busy) == ("Cellar", False)


def test_only_the_gm_is_told_of_a_hidden_enemy_and_no_phone_aims_at_a_team_mate(game):
    User(ActionPicker(game)).press("Play all")
    for id in GUARDS:
        game.act(actions.Do(id=id, deed="remove"))
    phone = User(ActionPicker(game.seat("rani")))
    shown = phone.text
    add_lurker(game)
    assert "Still hidden" in User(ActionPicker(game)).text
    assert phone.text == shown
    assert not phone.html.select("[data-do=go], [data-do=end_conflict]")
    for control, arguments in ("end_conflict", {}), ("play_npcs", {}), ("play_turn", {"id": "hidden-1"}):
        assert phone.send(control, **arguments)
    phone.press("Pontiac")
    assert primary(phone) == ["go"]


def test_the_gm_can_turn_advice_off(game):
    assert User(Surroundings(game)).type("Players may ask", False) is None
    assert not game.seat("rani").view().advice


def test_a_prepared_ambush_takes_three_presses_from_the_map_to_its_first_roll(tmp_path):
    with campaign_of(tmp_path / "game") as game:
        game.act(story.BeginFirstEvening.new())
        game.use_real_dice(True)
        User(GmPage(game)).press("Stocktaking", "Play the event", "Spring the ambush")
        assert game.view().waiting.request.why == "Scan"


def test_the_run_sheet_follows_a_scene_that_is_set_after_the_fight(game):
    user = User(GmPage(game))
    user.the(RunSheet).value = "Yard"
    win(game)
    user.press("End the conflict")
    user.use(user.html.select_one(".aftermath [data-do=go_on]"))
    assert user.html.select_one(".run-sheet h2").text == "Cellar"


def test_what_comes_after_a_fight_stays_however_many_steps_it_takes(game):
    user = User(ActionPicker(game))
    win(game)
    user.press("End the conflict")
    for energy in range(25):
        game.act(actions.SetPool(energy=energy))
    assert "Go to Cellar" in user.text


def test_the_display_and_the_phones_say_that_the_fight_is_won_whoever_is_hidden(game):
    add_lurker(game)
    win(game)
    screens = LastRoll(game.seat(DISPLAY)), ActionPicker(game.seat("rani"))
    assert [User(screen).html.select_one(".call").text for screen in screens] == ["The fight is won"] * 2


def test_the_beaten_are_cleared_away_and_the_hidden_stay(game):
    add_lurker(game)
    win(game)
    User(ActionPicker(game)).press("End the conflict", "Clear away the beaten")
    assert list(game.view().scene.npcs) == ["hidden-1"]


def test_one_that_holds_its_ground_gives_up_a_target_that_it_cannot_reach():
    state = fight(npc("Typical Mutant", "m", tactic="Hold and shoot", gear=[]), rani(), pontiac())
    state = state.but(state.fight.with_combatant("m", quarry="rani").with_range("m", "rani", Range.LONG))
    assert whole_turn.plan(Stage(state)["m"]).words.endswith("Pontiac")
