import base64
from urllib.parse import urlencode

import pytest

from mechatron import robot
from mechatron.campaign import Drafts, actions, life
from mechatron.dice import Script
from mechatron.robot import problems
from tests.table import RANI_FILE, campaign_of, pontiac, rani
from tests.workbook.user import User
from workbook.pages import WorkshopPage
from workbook.widgets.robot_builder import STEPS

TABS = ["build", "optimise", "develop", "rebuild", "gear", "market", "history", "party"]
HOSTILE = '"><script>alert(1)</script>'


@pytest.fixture
def visit(monkeypatch):
    def opened(campaign, player=None, **query):
        monkeypatch.setenv("QUERY_STRING", urlencode(query))
        return User(WorkshopPage(campaign, player=player))

    return opened


@pytest.fixture
def party(tmp_path):
    with campaign_of(tmp_path / "party", rani(), pontiac()) as campaign:
        yield campaign


def saved(campaign, id="rani"):
    return campaign.view().scene.sheet(id)


def upload(user, content):
    return user.type("Import", base64.b64encode(content).decode())


def test_two_presses_make_a_legal_robot_with_a_story(visit, campaign):
    visit(campaign).press("⚄ Random robot", "Save to the campaign")
    [sheet] = campaign.view().scene.sheets
    assert not problems(sheet)
    assert sheet.robot.personality
    assert sheet.robot.dream


def test_a_draft_survives_a_new_page_and_filling_it_in_keeps_its_choices(visit, campaign):
    user = visit(campaign)
    user.press("Battle Robot", "Next: Name")
    user.type("Nickname", "Half ABC-123")
    visit(campaign).press("⚄ Fill in the rest", "Save to the campaign")
    assert str(campaign.view().scene.sheets[0].robot) == "Half ABC-123 (Battle Robot)"


def test_a_broken_rule_shows_beside_its_cause_and_only_the_gm_can_accept_it(visit, party):
    player = visit(party, player="rani", step="programs")
    player.press("Raise Manufacture")
    assert "Manufacture is at level 4" in player.html.select_one(".programs > div").text
    assert "Accept it" not in player.text
    assert player.send("save", accept=True) == "That is not yours to do."
    visit(party, robot="rani").press("Accept it as it is")
    assert saved(party).level("Manufacture") == 4


def test_a_part_card_shows_what_it_would_change(visit, party):
    card = visit(party, robot="rani", step="chassis").control("Solun")
    scores = [" ".join(score.text.split()) for score in card.select(".scores > span")]
    assert scores == ["Servos 0 −2", "Stability 0 −1", "Processor 2 +1", "Network 2 +2", "Armor 1 −2", "Module slots 1"]


def test_the_second_to_reach_for_a_part_is_told_who_took_it(visit, campaign):
    first, second = (visit(campaign, robot=id, step="chassis") for id in ("one", "two"))
    Drafts(campaign).edit("one", lambda sheet, party: sheet.but(name="Quick"))
    card = second.control("Solun")
    first.press("Solun")
    assert second.use(card) == "Quick already has the part Solun “Emina”."


def test_the_party_takes_turns_and_then_swaps(visit, campaign, monkeypatch):
    for id in "Ann", "Bob":
        Drafts(campaign).edit(id, lambda sheet, party: sheet.but(name=sheet.id))
    user = visit(campaign, robot="Ann", tab="party")
    monkeypatch.setattr("mechatron.campaign.drafts.RandomDice", lambda: Script([6]))
    user.press("Take turns")
    assert "Bob picks" in user.text
    user.press("Build", "3 Parts")
    assert user.use(user.control("Solun")) == "It is Bob’s turn to pick."
    user.press("Pick for it", "Solun", "Pick for it", "Odessa", "Stop", "Party", "Solun", "Odessa")
    assert [sheet.robot.chassis.head for sheet in Drafts(campaign).bench().sheets] == [
        "Solun “Emina”",
        "Odessa Vega 1.5",
    ]


def test_xp_is_awarded_spent_and_taken_back(visit, party):
    user = visit(party, robot="rani", tab="develop")
    for box in user.html.select(".questions input")[:5]:
        user.use(box, value=True)
    user.press("Award 5 XP", "Move 2")
    assert (saved(party).level("Move"), saved(party).robot.xp) == (3, 0)
    party.act(life.Stash(id="pontiac", item="Maser Pistol"))
    user.press("History", "Undo")
    assert (saved(party).level("Move"), saved(party).robot.xp) == (2, 5)
    assert saved(party, "pontiac").unit.gear[0].place == "stashed"


def test_a_salvaged_head_is_put_on_and_the_old_one_sold_with_its_module(visit, party):
    user = visit(party, robot="rani", tab="rebuild")
    user.type("Salvage", "Guard Robot")
    user.press("Take the Guard Robot head")
    assert "Wire System would stay in the old head" in user.text
    user.press("Put on the Guard Robot head", "Market", "Sell or give", "Sell the Odessa Vega")
    assert (saved(party).robot.owned_modules, saved(party).energy) == (["Chainsaw"], 10)


def test_mounting_is_a_repair_roll_with_the_best_tool(visit, party):
    party.use_real_dice(True)
    user = visit(party, robot="rani", tab="gear")
    user.press("Mount the Power Tool", "Repair:")
    user.use(user.html.select_one("form"), fields={"base": "2 3", "program": "4", "gear": "6 5 5"})
    user.press("Keep the roll")
    assert saved(party).belongings["Power Tool"].item.place == "mounted"


def test_editing_a_copy_leaves_the_original(visit, party):
    before, user = saved(party).robot, visit(party, robot="rani")
    user.press("Make a copy", "4 Programs", "Raise Shoot")
    [copy] = Drafts(party).bench().unsaved
    assert (copy.level("Shoot"), copy.level("Move"), saved(party).robot) == (1, 2, before)
    assert copy.name != before.name


def test_removing_a_robot_asks_first_and_it_can_be_restored_much_later(visit, party):
    user, before = visit(party, robot="rani"), saved(party).robot
    user.press("Remove", "Keep it")
    assert "rani" in party.view().scene.robots
    user.press("Remove", "Yes, remove it")
    assert "rani" not in party.view().scene.robots
    for energy in range(60):
        party.act(actions.SetPool(energy=energy))
    assert "Restore" not in visit(party, "pontiac").text
    (later := visit(party)).press("Restore Rani")
    assert (saved(party).robot, "removed robot" in later.text) == (before, False)


def test_a_discarded_draft_can_be_brought_back(visit, campaign):
    user = visit(campaign)
    user.press("⚄ Random robot")
    [draft] = Drafts(campaign).bench().unsaved
    user.press("Discard draft")
    assert not Drafts(campaign).bench().unsaved
    user.press("Bring back")
    assert [sheet.robot for sheet in Drafts(campaign).bench().unsaved] == [draft.robot]


@pytest.mark.parametrize(("answer", "level", "drafts"), [("Cancel", 2, 0), ("Keep both", 2, 1), ("Replace it", 3, 0)])
def test_an_import_asks_before_it_replaces_a_robot(visit, party, answer, level, drafts):
    user = visit(party)
    assert upload(user, robot.dumps(rani(name="RANI  non-836", programs={"Move": 3}).robot).encode("utf-16")) is None
    assert saved(party).level("Move") == 2
    user.press(answer)
    assert (saved(party).level("Move"), len(Drafts(party).bench().unsaved)) == (level, drafts)


def test_a_failed_import_names_the_cause_and_changes_nothing(visit, party):
    before = party.view().scene, Drafts(party).bench().stored
    refusal = upload(visit(party), RANI_FILE.read_bytes().replace(b"Chainsaw", b"Chainsow"))
    assert "“Chainsow”. Did you mean Chainsaw?" in refusal
    assert (party.view().scene, Drafts(party).bench().stored) == before


def test_a_player_can_open_no_other_robot(visit, party):
    user = visit(party, player="rani", robot="pontiac")
    assert user.html.select_one("aside h2").text == "Rani NON-836"
    for control in "pick_robot", "pick_for", "remove", "restore":
        assert user.send(control, id="pontiac") in ("That is for the GM.", "That is not yours to do.")
    for control in "new", "copy", "undo":
        assert user.send(control) == "That is for the GM."
    (user := visit(party, player="rani")).page.parts.roster.receive({"picks": {"robot_id": "pontiac"}})
    assert user.html.select_one("aside h2").text == "Rani NON-836"
    assert party.view().scene.robots.keys() == {"rani", "pontiac"}


def test_a_draft_has_only_the_tabs_that_need_no_saved_robot(visit, party):
    user = visit(party, robot="rani", tab="market")
    assert list(user.page.parts.tabs.bar.labels) == TABS
    party.act(actions.RemoveRobot(id="rani"))
    assert [tab.text.strip() for tab in user.html.select(".tabs button")] == ["Build", "Optimise", "Party"]
    assert user.page.parts.tabs.value == visit(party, robot="new", tab="gear").page.parts.tabs.value == "build"


def test_a_button_leads_to_a_stall_or_a_step_as_often_as_it_is_pressed(visit, party):
    user = visit(party, robot="rani", tab="rebuild")
    parts = user.page.parts
    for _ in range(2):
        user.press("Buy a part")
        assert (parts.tabs.value, parts.market.stall) == ("market", "part")
        user.press("Treats", "Develop", "Change its relationships")
        assert (parts.tabs.value, parts.builder.step) == ("build", "relationships")
        user.press("Next", "Rebuild")


def test_a_blank_draft_that_is_in_no_address_is_open_again_after_a_reload(visit, campaign):
    (user := visit(campaign)).press("Battle Robot")
    Drafts(campaign).edit("later", lambda sheet, party: sheet.but(name="Later"))
    (reloaded := visit(campaign)).page.parts.roster.receive({"picks": user.page.parts.roster._picks})
    assert reloaded.page.parts.builder.value.model == "Battle Robot"


def test_the_chart_is_only_made_for_its_tab_and_picks_a_build(visit, party):
    user = visit(party, robot="rani")
    chart = user.page.parts.chart
    assert (chart.finding, chart._spec) == (None, {})
    user.press("Optimise")
    chart.receive({"pick": (armor := chart.finding.rows[-1]["pick"])})
    user.press("Take these parts")
    assert Drafts(party).bench().sheet("rani").full_armor == armor
    user.press("Datamine")
    assert chart.picked is None


def test_a_draft_can_be_saved_and_then_changed_and_saved_again(visit, campaign):
    user = visit(campaign)
    user.press("⚄ Random robot", "Save to the campaign", "9 Personality")
    user.type("Notes", "Squeaks")
    user.press("Save the changes")
    assert [sheet.robot.notes for sheet in campaign.view().scene.sheets] == ["Squeaks"]


@pytest.mark.slow
@pytest.mark.parametrize("place", [{"tab": tab} for tab in TABS] + [{"step": step} for step in STEPS], ids=str)
def test_names_and_notes_stay_text_and_nothing_on_offer_breaks_the_page(visit, party, place):
    story = dict.fromkeys(["name", "appearance", "personality", "hate", "protect", "dream", "notes"], HOSTILE)
    ties = [{"to": HOSTILE, "text": HOSTILE, "buddy": True}]
    party.act(actions.SaveRobot(id="rani", robot=rani(**story, relationships=ties).robot))
    user = visit(party, robot="rani", **place)
    assert not user.html.select("script")
    assert HOSTILE in user.text
    assert user.wander(steps=12, seed=str(place))
