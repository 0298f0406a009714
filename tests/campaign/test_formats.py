"""What the first release stored opens whole. The samples were written by that release."""

import json
import shutil
import sqlite3
import zipfile
from contextlib import closing

import pytest

from mechatron import Refusal
from mechatron.campaign import Campaign, actions, backups, database, exports, format_1, records
from mechatron.campaign.documents import to_documents, to_scene
from mechatron.campaign.journal import Contents
from mechatron.campaign.shelf import glance
from mechatron.campaign.store import Store
from mechatron.dice import RandomDice, Script
from mechatron.dice.notes import UNSEEN
from tests.table import FIXTURES, noted
from workbook.learning.learners import Learners
from workbook.recap import recap


def holds(new, old):
    """Whether all of `old` is in `new`, which may have more keys."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    return len(new) == len(old) and all(map(holds, new, old)) if isinstance(old, list) else new == old


def execute(path, statement, *values):
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        return db.execute(statement, values).fetchall()


@pytest.fixture
def saved(path):
    return shutil.copy(FIXTURES / "campaign-1.mechatron", path)


@pytest.fixture
def evening(tmp_path):
    """A hidden NPC is up in its second game session, and its attack is waiting for real dice."""
    with zipfile.ZipFile(FIXTURES / "evening-1.zip") as packed:
        packed.extractall(tmp_path)
    return tmp_path / "evening.mechatron"


@pytest.fixture
def stored(evening):
    return json.loads(evening.with_name("evening.campaign.json").read_bytes())


@pytest.fixture(params=["the file and its -wal", "its export"])
def upgraded(request, evening, stored):
    if request.param == "its export":
        exports.restore(json.dumps(stored).encode(), evening := evening.with_stem("imported"))
    with Campaign(evening, RandomDice(1)) as campaign:
        yield campaign


def test_a_campaign_of_format_1_is_still_read_whole(saved):
    stored = {key: json.loads(body) for key, body in execute(saved, "SELECT key, body FROM documents")}
    assert stored["conflict"].pop("last_seen", None) is None
    with Campaign(saved) as campaign:
        view, draft = campaign.view(entries=100), campaign.recall("draft")
    scene = view.scene
    assert holds(to_documents(scene), stored)
    assert (len(scene.robots), len(scene.npcs), scene.fight.current, scene.collective.session) == (4, 3, "brandt", 2)
    assert (sum(scene.robots["rani"].damage.values()), scene.robots["odile"].conditions[0].name) == (3, "Prone")
    assert (view.log[0].kind, view.log[2].notes[0].rule, view.log[-1].title) == ("undo", "Decay", "Load the demo")
    assert draft == {"name": "Tonka"}


def test_a_campaign_of_format_1_resumes_its_waiting_action(saved):
    with Campaign(saved, Script()) as campaign:
        waiting = campaign.view().waiting
        assert waiting.title == "Brandt KLX-204 attacks Guard Robot: Laser Pistol"
        campaign.answer("push")
        assert campaign.view().waiting.request.kinds == waiting.request.roll.loose


def test_a_campaign_of_format_1_can_be_redone_and_undone_to_its_start(saved):
    with Campaign(saved) as campaign:
        campaign.undo()  # cancels the waiting action
        campaign.redo()
        assert campaign.view().scene.collective.history[-1].cause == "Work order"
        while (view := campaign.view()).undo:
            campaign.undo()
    assert (view.scene.robots, view.scene.npcs, view.scene.conflict) == ({}, {}, None)


def test_a_waiting_action_that_no_longer_replays_is_cancelled_with_a_message(saved):
    [(body,)] = execute(saved, "SELECT body FROM desk WHERE key = 'pending'")
    (pending,) = json.loads(body)
    execute(saved, "UPDATE desk SET body = ? WHERE key = 'pending'", json.dumps([pending | {"answers": [[6]]}]))
    with Campaign(saved) as campaign:
        for view in campaign.view(), campaign.seat("brandt").view():
            assert (view.waiting, view.log[0].kind, view.log[0].title) == (None, "cancel", pending["title"])
            assert view.log[0].notes[-1].kind == "not-resumed"


def test_old_notes_keep_their_text_and_their_secrecy(upgraded, stored):
    def texts(log):
        return [(entry.title, [note.text for note in entry.notes]) for entry in reversed(log)]

    def old(entries):
        return [(entry["title"], [note["text"] for note in entry["notes"]]) for entry in entries]

    assert texts(upgraded.view(100).log) == old(stored["journal"])
    told = upgraded.seat("rani").view(100).log
    assert texts(told) == old(entry["told"] for entry in stored["journal"] if entry["told"])
    assert [entry.number for entry in reversed(told)] == list(range(1, len(told) + 1))
    since_they_hid = repr([entry for entry in told if entry.session == 2])
    assert [word for word in ("Lurker", "npc-1", "npc-2") if word in since_they_hid] == []


def test_undo_goes_back_across_the_upgrade_through_every_old_state(upgraded, stored):
    states, state = {}, {}
    for entry in stored["journal"]:
        state = {
            key: body for key, body in (state | {k: new for k, (_, new) in entry["changes"].items()}).items() if body
        }
        states[entry["number"]] = {key: body for key, body in state.items() if key != "conflict"}
    upgraded.undo()  # cancels the waiting action
    upgraded.act(actions.SetDarkness(dark=True))
    upgraded.undo()
    while upgraded.view().undo:
        documents = upgraded.snapshot().documents
        assert holds(documents, states[upgraded.view().log[0].next_undo])
        upgraded.undo()
    assert upgraded.snapshot().documents == {}


def test_the_hidden_npc_that_was_up_holds_its_action_and_finishes_its_attack(upgraded):
    view = upgraded.view()
    assert (view.scene.fight.current, [each.id for each in view.scene.fight.unseen]) == ("brandt", ["npc-1", "npc-2"])
    assert (view.waiting.request.unit, upgraded.seat("rani").view().waiting) == ("npc-1", None)
    while waiting := upgraded.view().waiting:
        upgraded.answer([2] * len(waiting.request.kinds))
    [miss] = noted(upgraded.seat("rani").view().log[0].notes[:1], "misses", who="", other="rani")
    assert miss.who.name == UNSEEN.lower()


def test_ties_progress_notes_and_a_removed_robot_carry_over(upgraded):
    upgraded.undo()
    scene = upgraded.view().scene
    upgraded.act(actions.SaveRobot(id="brandt", robot=scene.robots["brandt"].but(name="Bolt")))
    (tie,) = upgraded.snapshot().documents["robot/rani"]["relationships"]
    assert tie == {"id": "brandt", "to": "Bolt", "text": "It saved me.", "buddy": True}
    learners = Learners(upgraded.seat("odile"))
    assert (learners.latest, learners.progress("Åsa").done, learners.progress("Åsa").seed) == ("Åsa", ("dice/pool",), 7)
    assert (upgraded.name, upgraded.recall("notes")) == ("Friday & Sons", "The Baron is behind it.")
    assert (list(upgraded.removed()), "Baron Rust" in scene.rules.bestiary) == (["sprocket"], True)


def test_old_game_sessions_have_their_recap_and_their_rolls(upgraded):
    first, second = recap(upgraded, 1), recap(upgraded, 2)
    assert [word for word in ("fought", "Razorback", "Stun Gun", "Humanity Debunked", "XP") if word not in first] == []
    assert ("fought Guard Robot. It was not over yet." in second, "Lurker" in second) == (True, False)
    rows = records.tests(upgraded)["id", "program", "secret"].rows()
    assert rows == [("rani", "Scan", True), ("brandt", "Force", False), ("rani", "Force", False)]


def test_a_glance_from_the_list_of_campaigns_upgrades_nothing(evening):
    assert glance(evening) == ("Friday & Sons", 2, 3)
    assert database.peek(evening, "PRAGMA user_version") == 1


def test_it_is_backed_up_as_it_was_and_then_is_one_file(evening, stored):
    Campaign(evening).close()
    (backup,) = backups.listed(evening)
    assert execute(backup, "SELECT *, (SELECT count(*) FROM journal) FROM pragma_user_version") == [
        (1, len(stored["journal"]))
    ]
    assert execute(evening, "SELECT * FROM pragma_user_version, pragma_journal_mode") == [(database.FORMAT, "delete")]
    assert sorted(file.name for file in evening.parent.glob("*.mechatron*")) == [
        evening.name,
        f"{evening.name}.backups",
    ]


def test_the_backup_from_before_an_upgrade_is_never_rotated_out(saved):
    with Campaign(saved) as campaign:
        (first,) = backups.listed(saved)
        for count in range(backups.KEPT + 1):
            campaign.remember("count", count)
            campaign.back_up()
    assert (backups.listed(saved)[0], len(backups.listed(saved))) == (first, backups.KEPT + 1)


def test_without_a_backup_nothing_is_upgraded(saved):
    backups.folder(saved).write_text("in the way")
    with pytest.raises(Refusal, match="No backup could be made"):
        Campaign(saved)
    assert execute(saved, "PRAGMA user_version") == [(1,)]


def test_a_file_that_has_lost_its_wal_says_so_and_names_the_newest_backup(evening):
    (folder := backups.folder(evening)).mkdir()
    backup = shutil.copy(FIXTURES / "campaign-1.mechatron", folder / "2026-01-01T000000.000000Z.mechatron")
    evening.with_name("evening.mechatron-wal").unlink()
    before = evening.read_bytes()
    with pytest.raises(Refusal, match="-wal, and that is missing") as refused:
        Campaign(evening)
    assert (str(backup) in str(refused.value), evening.read_bytes()) == (True, before)


def test_so_does_one_that_stops_short_of_its_own_backup(evening):
    with closing(Store(evening)) as store:
        backup = store.back_up()
    execute(evening, "DELETE FROM journal WHERE number > 20")
    with pytest.raises(Refusal, match="-wal, and that is missing") as refused:
        Campaign(evening)
    assert str(backup) in str(refused.value)


def test_a_wal_that_has_lost_its_file_is_not_thrown_away_for_a_new_campaign(evening):
    evening.unlink()
    with pytest.raises(Refusal, match="beside it has the steps of a campaign"):
        Campaign(evening)
    assert (evening.exists(), evening.with_name("evening.mechatron-wal").exists()) == (False, True)


def test_every_action_is_stored_under_a_key_of_its_own_and_those_of_format_1_are_all_known():
    released = """
        add-encounter add-function add-npcs add-work ask-for-roll award-xp begin-battle begin-project buy clear-battle
        clear-npcs complete-work-order confront-leader do draw-power drop-project end-conflict end-session enter-sector
        final-protocol find-artifact fit-part found-settlement give hand-over hide import-house-rules issue-work-orders
        load-demo meet-threat move-units next-turn note-sector override override-dev override-module override-unit
        pass-time pay play-key-event prepare-work-order raise-program recharge remove-homebrew remove-robot rename
        rename-settlement reset-zone-pool rest-in-zone restore-figure reveal-key-event roll-combat salvage save-homebrew
        save-robot scrap-work-order sell set-darkness set-figure set-online set-pool set-settlement-dev
        settle-work-order start-conflict start-session stash stock-sector survey-sector swap travel work-on-project
    """
    assert set(released.split()) <= set(actions.Action.kinds)

    def leaves(cls):
        return [leaf for child in cls.__subclasses__() for leaf in leaves(child)] or [cls]

    assert {actions.Action.kinds[cls.key] for cls in leaves(actions.Action)} == set(leaves(actions.Action))


def test_a_class_can_be_renamed_without_changing_what_is_stored(request):
    request.addfinalizer(lambda: setattr(actions.Pay, "__name__", "Pay"))
    actions.Pay.__name__ = "Spend"
    assert actions.Action.read(written := actions.Pay(id="rani", energy=1).written()).energy == 1
    assert written["kind"] == "pay"


def test_the_zones_clock_of_format_1_becomes_the_campaigns():
    before, after = ({"hours": hours, "route": [], "sectors": {}} for hours in (4, 26))
    setting = {"dark": False, "outside": True}
    journal = [
        {"number": 1, "changes": {"setting": [None, setting], "zone": [None, before]}},
        {"number": 2, "changes": {"zone": [before, after]}},
    ]
    new = format_1.upgraded(Contents({"zone": after, "setting": setting}, {}, journal))
    [edit] = list(new.journal)[-1]["edits"]
    assert to_scene(new.documents).setting.hours == 26
    assert (edit.path, edit.before, edit.after) == (("setting", "hours"), [4], [26])
