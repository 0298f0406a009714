import json

import pytest

from mechatron import Refusal
from mechatron.campaign import Campaign, actions, gm
from mechatron.dice import Dice, Script
from tests.table import campaign_of, noted, pontiac, rani
from tests.workbook.user import User
from workbook.pages import GmPage
from workbook.widgets import RollRequest

MARKUP = "<img src=x>&amp;"


@pytest.fixture
def dice():
    return Script()


@pytest.fixture
def game(tmp_path, dice):
    """Rani, Pontiac and a Guard Robot, at peace."""
    with campaign_of(tmp_path / "game", rani(), pontiac(), dice=dice) as campaign:
        campaign.act(actions.AddNpcs(stat_block="Guard Robot"))
        yield campaign


@pytest.fixture
def user(game):
    return User(GmPage(game))


def submit(user, do, **fields):
    return user.use(user.html.select_one(f"form[data-do={do}]"), fields=fields)


def step(user, do, **arguments):
    """Press the last control of this kind whose arguments include these."""
    found = [e for e in user.html.select(f"[data-do={do}]") if arguments.items() <= json.loads(e["data-args"]).items()]
    assert user.use(found[-1]) is None


def test_it_is_not_for_a_player(game):
    with pytest.raises(Refusal, match="for the GM"):
        GmPage(game, player="rani")


def test_an_npcs_attack_by_hand_takes_four_presses_with_its_target_and_the_next_turn(user, game, dice):
    dice.left += [[2], [1], [6]]
    user.press("Roll initiative")

    def one_hit(request):
        return [6 if request.why == "Shoot" else 2, *[2] * (len(request.kinds) - 1)] if type(request) is Dice else None

    with Campaign(game.path, one_hit) as loaded:
        user = User(GmPage(loaded))
        step(user, "show_group", value="Attack")
        step(user, "pick_target", id="rani")
        user.press("Shoot: ", "Next")
    view = game.view()
    assert view.log[1].title == "Guard Robot attacks Rani NON-836: Laser Pistol"
    assert view.scene.sheet("rani").unit.damage
    assert view.scene.fight.current == "pontiac"


def test_npcs_are_added_hidden_and_revealed(user, game):
    user.press("Add NPCs")
    user.type("Search", "toy")
    user.type("Hidden", True)
    user.press("Toy Robot")
    assert list(game.seat("rani").view().scene.npcs) == ["npc-1"]
    user.press("Reveal Hidden Toy Robot", "Hide Guard Robot")
    assert list(game.seat("rani").view().scene.npcs) == ["npc-2"]


def test_the_gm_is_reminded_of_a_hidden_npc_until_it_has_acted_in_that_turn(game, dice):
    game.act(actions.AddNpcs(stat_block="Guard Robot", hidden=True))
    dice.left += [[2], [1], [6]]
    game.act(actions.StartConflict(ids=("rani", "pontiac", "hidden-1")))
    user = User(GmPage(game))
    user.use(user.html.select_one(".holding [data-do=pick_unit]"))
    game.use_real_dice(True)
    user.press("Shoot Pontiac")
    while game.view().waiting:
        game.answer([2] * len(game.view().waiting.request.kinds))
    assert (game.view().log[0].unit, game.view().scene.fight.current) == ("hidden-1", "rani")
    assert not user.html.select(".holding")
    for _ in range(2):
        game.act(actions.NextTurn())
    assert "Hidden Guard Robot" in user.html.select_one(".holding").text


def test_everyone_is_asked_for_a_roll_once(user, game):
    user.press("Ask for a roll")
    user.type("Program", "Move")
    step(user, "modify_request", by=1)
    button = user.control("Everyone")
    assert user.use(button) is None
    assert "moved on" in user.use(button)
    assert [waiting.request.question for waiting in game.view().pending] == ["Roll for Move, at +1."] * 2
    assert "Waiting for Pontiac, Rani NON-836" in user.text


def test_one_who_cannot_roll_does_not_hold_up_the_others(game):
    game.act(gm.Override(id="pontiac", figure="energy", value=0))
    user = User(GmPage(game))
    user.press("Ask for a roll")
    assert "Pontiac has no EP" in user.use(user.control("Everyone"))
    assert [waiting.player for waiting in game.view().pending] == ["rani"]


def test_the_gm_answers_for_a_player_or_cancels(user, game, dice):
    user.press("Ask for a roll", "Everyone", "Cancel")
    dice.left.append([2] * 3)
    step(user, "answer", key="roll")
    user.press("Keep the roll")
    assert [entry.kind for entry in game.view().log[:2]] == ["action", "cancel"]


def test_the_gm_answers_for_the_player_who_is_away_while_another_still_thinks(user, game, dice):
    user.press("Ask for a roll", "Everyone")
    thinking = game.seat("pontiac").view()
    for_rani = user.control("Rani NON-836")
    assert (game.view().waiting.player, for_rani["data-do"]) == ("pontiac", "bring_forward")
    assert user.use(for_rani) is None
    dice.left.append([2] * 3)
    step(user, "answer", key="roll")
    user.press("Keep the roll")
    assert game.view().log[0].unit == "rani"
    assert game.seat("pontiac").view().revision == thinking.revision
    assert user.use(for_rani) == "No roll of that robot’s is waiting."


def test_only_the_next_roll_is_secret(user, game, dice):
    user.press("Act: Rani")
    user.type("Roll in secret", True)
    for _ in range(2):
        dice.left += [[2] * 3, "keep"]
        step(user, "open_deed", key="Scan")
        user.press("Scan: ")
    assert [entry.openness for entry in game.view().log[:2]] == ["open", "secret"]


def ticked(user, label):
    return user.control(label).has_attr("checked")


def test_a_deed_that_rolls_nothing_is_open_and_leaves_the_next_roll_secret(user, game, dice):
    dice.left += [[2], [1], [6]]
    user.press("Roll initiative", "Attack")
    user.type("Roll in secret", True)
    user.press("Advance")
    assert game.view().log[0].openness == "open"
    assert ticked(user, "Roll in secret")


def test_a_request_that_is_refused_or_cancelled_leaves_the_next_roll_secret(game, dice):
    game.act(gm.Override(id="pontiac", figure="energy", value=0))
    user = User(GmPage(game))
    user.press("Ask for a roll")
    user.type("Roll it myself", True)
    assert "no EP" in user.use(user.control("Ask Pontiac"))
    assert ticked(user, "Roll it myself")
    user.press("Ask Rani", "Cancel")
    assert ticked(user, "Roll it myself")
    user.press("Ask Rani")
    dice.left.append([2] * 3)
    step(user, "answer", key="roll")
    user.press("Keep the roll")
    assert (game.view().log[0].openness, ticked(user, "Roll it myself")) == ("secret", False)


def test_real_dice_that_are_never_typed_leave_the_next_roll_secret(user, game):
    game.use_real_dice(True)
    user.press("Act: Rani")
    user.type("Roll in secret", True)
    step(user, "open_deed", key="Scan")
    user.press("Scan: ", "Cancel")
    assert ticked(user, "Roll in secret")


def test_the_initiative_of_a_hidden_npc_does_not_use_up_the_secret_roll(user, dice):
    dice.left += [[2], [1], [6], [3]]
    user.press("Roll initiative", "Attack")
    user.type("Roll in secret", True)
    user.press("Add NPCs")
    user.type("Hidden", True)
    user.press("Toy Robot")
    assert not dice.left
    assert ticked(user, "Roll in secret")


def test_a_reload_keeps_both_ticks(user, game):
    user.press("Act: Rani")
    user.type("Roll in secret", True)
    user.press("Add NPCs")
    user.type("Hidden", True)
    reloaded = User(GmPage(game))
    reloaded.press("Add NPCs", "Toy Robot", "Act: Rani")
    assert list(game.seat("rani").view().scene.npcs) == ["npc-1"]
    assert ticked(reloaded, "Roll in secret")


def test_an_ambush_and_those_who_stay_out_of_it_outlast_a_reload_and_a_newcomer(user, game):
    user.press("Ambush")
    step(user, "include", id="npc-1")
    reloaded = User(GmPage(game))
    reloaded.press("Add NPCs", "Toy Robot")
    chips = reloaded.html.select("[data-do=include][aria-pressed=false], [data-do=open_with][aria-pressed=true]")
    assert [chip.text for chip in chips] == ["Guard Robot", "Ambush"]


def test_a_roll_is_overruled(user, game, dice):
    dice.left += [[2] * 3, "keep", "keep"]
    game.act(actions.Do(id="rani", deed="Scan"))
    user.press("Change dice")
    assert user.html.select_one("form[data-do=overrule] input")["value"] == "2 2 2"
    assert submit(user, "overrule", base="6 2") == "Base Dice: type 3 faces, not 2."
    assert submit(user, "overrule", base="6 2 2") is None
    assert noted(game.view().log[0].notes[1:2], "rolls", who="rani", successes=1)


def test_values_are_overridden_undone_and_redone(user, game):
    user.press("Act: Rani")
    step(user, "override", figure="servos", by=-1)
    step(user, "break_module", module="Chainsaw")
    user.press("Time and place", "Lower Energy")
    scene = game.view().scene
    sheet = scene.sheet("rani")
    assert (sheet.scores["servos"], sheet.unit.broken_modules, scene.collective.levels["energy"]) == (
        4,
        ("Chainsaw",),
        49,
    )
    user.press("Undo")
    assert game.view().scene.collective.levels["energy"] == 50
    user.press("Redo")
    assert game.view().scene == scene


def test_the_gm_sets_the_autopilot(user, game):
    user.press("Time and place")
    user.type("NPCs push, pay and react", False)
    assert not game.view().autopilot


def test_notes_are_kept_and_reach_the_gms_other_pages(user, game):
    with Campaign(game.path) as elsewhere:
        other = User(GmPage(elsewhere))
        user.type("Private notes", "The butler")
        other.follow()
        assert other.control("Private notes").text == "The butler"


def test_names_and_notes_with_markup_stay_text(user):
    user.press("Act: Guard Robot")
    assert submit(user, "rename", name=MARKUP) is None
    user.type("Private notes", f"</textarea>{MARKUP}")
    for tab in "Add NPCs", "People", "Ask for a roll":
        user.press(tab)
        assert MARKUP in user.text
        assert not user.html.select("img")


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.slow
def test_nothing_that_it_offers_breaks_it(demo, seed):
    assert User(GmPage(demo)).wander(steps=200, seed=seed) >= {"hide", "add_places", "open_tab", "undo"}


def test_a_whole_crowd_is_not_asked_for_a_roll_at_once(demo, monkeypatch):
    monkeypatch.setattr("mechatron.limits.ASKED", 3)
    before = demo.view()
    refusal = RollRequest(demo).respond({"do": "ask", "args": {"ids": list(before.scene.robots)}})
    assert refusal == "The limit is 3 robots asked for a roll at once, and this is 4."
    assert demo.view() == before


def test_a_hidden_enemy_is_not_the_usual_target_of_a_players_robot(game, dice):
    game.act(actions.AddNpcs(stat_block="Razorback", hidden=True))
    dice.left += [[6], [1], [4]]
    game.act(actions.StartConflict(ids=("hidden-1", "rani", "npc-1"), distance="Arm's Length"))
    user = User(GmPage(game))
    assert (game.view().scene.fight.current, len(game.view().scene.fight.unseen)) == ("rani", 1)
    assert "Guard Robot" in user.html.select_one("[data-do=pick_target][aria-pressed=true]").text


def test_the_usual_weapon_follows_the_range_until_one_is_picked(game, dice):
    game.act(actions.AddNpcs(stat_block="Razorback"))
    dice.left += [[1], [6]]
    game.act(actions.StartConflict(ids=("rani", "npc-2")))
    user = User(GmPage(game))
    step(user, "show_group", value="Attack")
    step(user, "pick_distance", distance="Arm's Length")
    assert "Tusks" in user.html.select_one("[data-do=pick_subject][aria-pressed=true]").text
    step(user, "pick_subject", value="Charge")
    step(user, "pick_distance", distance="Near")
    assert "Charge has to start from Short range" in user.text


def test_quick_presses_of_a_stepper_all_count(user, game):
    user.press("Act: Rani")
    lower = user.control("Lower Servos")
    assert [user.use(lower) for _ in range(3)] == [None] * 3
    assert game.view().scene.sheet("rani").scores["servos"] == 2


def test_a_unit_is_picked_outside_a_fight_and_the_line_up_steps_aside(user):
    assert user.use(user.html.select_one("select[data-do=pick_unit]"), value="pontiac") is None
    assert (user.page.parts.order.value, "Who fights?" in user.text) == ("pontiac", False)
    user.press("Back to the line-up")
    assert (user.page.parts.order.value, "Who fights?" in user.text) == (None, True)
