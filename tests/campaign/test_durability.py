"""Kills, writers at once, a full disk, and backups. MECHATRON_SOAK=1 runs the first two at full size."""

import os
import random
import shutil
import sqlite3
import subprocess
import sys
import time
from collections import Counter
from contextlib import ExitStack, closing, contextmanager

import pytest

from mechatron import Refusal
from mechatron.campaign import Campaign, actions, backups, edits
from mechatron.campaign.documents import to_documents
from tests.table import bare, campaign_of

SOAK = bool(os.environ.get("MECHATRON_SOAK"))
KILLS, WRITERS, ACTIONS = (100, 8, 500) if SOAK else (4, 8, 15)

# Each action changes two documents, by what they held, so one that is lost, doubled or half done shows in both.
TALLY = """
import sys
from mechatron.campaign import Campaign, actions
from mechatron.dice import Note

class Tally(actions.Action, key="tally"):
    label: str

    def title(self, scene):
        return self.label

    def play(self, scene):
        yield Note("GM’s call", self.label)
        return scene.but(*(sheet.but(notes=str(int(sheet.robot.notes or 0) + 1)) for sheet in scene.sheets))

path, name, count = sys.argv[1:]
with Campaign(path) as campaign:
    print("ready", flush=True)
    sys.stdin.readline()
    for number in range(int(count)):
        campaign.act(Tally(label=f"{name}/{number}"))
        print(f"{name}/{number}", flush=True)
"""


@pytest.fixture
def tallied(path):
    campaign_of(path, bare("A"), bare("B")).close()
    return path


@contextmanager
def writer(path, name, count):
    command = [sys.executable, "-c", TALLY, path, str(name), str(count)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


def release(*writers):
    for process in writers:
        assert process.stdout.readline() == "ready\n"
    for process in writers:
        process.stdin.close()


def audited(path):
    """The labels in the journal, which has to add up to the documents."""
    with Campaign(path) as campaign:
        view = campaign.view(entries=10**9)
    entries = view.log[::-1]
    assert [entry.number for entry in entries] == list(range(1, len(entries) + 1))
    documents = edits.applied({}, (edit for entry in entries for edit in entry.edits))
    assert documents == to_documents(view.scene)
    labels = [entry.title for entry in entries if entry.action["kind"] == "tally"]
    assert ([int(sheet.robot.notes) for sheet in view.scene.sheets], view.revision) == ([len(labels)] * 2, len(entries))
    return labels


def test_after_each_kill_every_acknowledged_action_is_there_and_none_is_half_done(tallied):
    chance, saved = random.Random(1), []
    for kill in range(KILLS):
        with writer(tallied, kill, 10**6) as process:
            release(process)
            first = process.stdout.readline()
            time.sleep(chance.uniform(0, 0.05))  # so that the kill falls anywhere in an action
            process.kill()
            acknowledged = (first + process.stdout.read()).split("\n")[:-1]
        assert acknowledged
        labels = audited(tallied)
        assert labels in ([*saved, *acknowledged], [*saved, *acknowledged, f"{kill}/{len(acknowledged)}"])
        saved = labels


@pytest.mark.slow
def test_of_processes_that_write_at_once_no_action_is_lost_or_doubled(tallied):
    with ExitStack() as stack:
        writers = [stack.enter_context(writer(tallied, name, ACTIONS)) for name in range(WRITERS)]
        release(*writers)
        assert [process.wait() for process in writers] == [0] * WRITERS
    expected = Counter(f"{name}/{number}" for name in range(WRITERS) for number in range(ACTIONS))
    assert Counter(audited(tallied)) == expected


def test_a_full_disk_is_explained_loses_nothing_and_passes(campaign, path):
    db = campaign._store._db
    db.execute(f"PRAGMA max_page_count = {db.execute('PRAGMA page_count').fetchone()[0] + 2}")

    def fill():
        for energy in range(1000):
            saved.append(campaign.view())
            campaign.act(actions.SetPool(energy=energy))

    saved = []
    with pytest.raises(Refusal, match=r"could not be saved \(.*disk is full\)\. That was not done, and all before"):
        fill()
    assert len(saved) > 1
    with Campaign(path) as again:
        assert campaign.view() == again.view() == saved[-1]
    assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    db.execute("PRAGMA max_page_count = 1000000")
    campaign.act(actions.SetPool(energy=1000), seen=saved[-1].revision)
    assert campaign.view().scene.pool == 1000


def test_an_action_that_would_leave_the_file_unreadable_is_refused(campaign, monkeypatch):
    def out_of_bounds(action, scene):
        yield from ()
        return scene.but(scene.sheet("rani").but(xp=10**9))

    before = campaign.view()
    monkeypatch.setattr(actions.Pay, "play", out_of_bounds)
    with pytest.raises(Refusal, match="That was not done"):
        campaign.act(actions.Pay(id="rani", energy=1))
    assert campaign.view() == before


def test_a_backup_is_one_file_that_opens_whole(waiting, tmp_path):
    waiting.remember("notes", "The butler")
    backup = waiting.back_up()
    assert list(backup.parent.iterdir()) == [backup]
    with Campaign(shutil.copy(backup, tmp_path / "restored")) as restored:
        assert (restored.view(100), restored.recall("notes")) == (waiting.view(100), "The butler")


def test_restarting_an_unchanged_campaign_adds_no_backup(campaign, path):
    first = campaign.back_up()
    campaign.close()
    for _ in range(3):
        with Campaign(path) as again:
            assert again.back_up() == first
    assert backups.listed(path) == [first]


def test_only_the_latest_backups_are_kept(campaign, path):
    made = []
    for energy in range(backups.KEPT + 2):
        campaign.act(actions.SetPool(energy=energy))
        made.append(campaign.back_up())
    assert sorted(backups.folder(path).iterdir()) == made[2:]


def spoil(file):
    with closing(sqlite3.connect(file, isolation_level=None)) as db:
        db.execute("UPDATE journal SET body = replace(body, 'Rani', 'Ranj') WHERE number = 1")


def test_damage_is_never_backed_up_and_no_damaged_backup_is_named(campaign, path):
    sound = campaign.back_up()
    campaign.act(actions.SetPool(energy=1))
    spoil(damaged := campaign.back_up())
    campaign.act(actions.SetPool(energy=2))
    spoil(path)
    for step in campaign.back_up, lambda: Campaign(path):
        with pytest.raises(Refusal, match="damaged") as refused:
            step()
        assert str(sound) in str(refused.value)
    assert sorted(backups.folder(path).iterdir()) == [sound, damaged]


def test_a_damaged_backup_is_rotated_out_before_any_sound_one(campaign, path):
    made = []
    for energy in range(backups.KEPT + 1):
        campaign.act(actions.SetPool(energy=energy))
        made.append(campaign.back_up())
        if energy == 5:
            spoil(made.pop())
    assert backups.listed(path) == made


def test_a_backup_that_cannot_be_made_is_explained(campaign, path):
    backups.folder(path).write_text("in the way")
    with pytest.raises(Refusal, match="No backup could be made"):
        campaign.back_up()


@pytest.mark.parametrize(
    "statement",
    [
        "PRAGMA user_version = 3",
        "PRAGMA application_id = 7",
        "DROP TABLE touched",
        "UPDATE journal SET body = '{'",
        "UPDATE documents SET body = '{\"name\": 7}'",
    ],
)
def test_a_file_that_is_refused_names_the_backup_that_restores_it(campaign, path, tmp_path, statement):
    whole, backup = campaign.view(), campaign.back_up()
    campaign.close()
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.execute(statement)
    spoiled = path.read_bytes()
    with pytest.raises(Refusal) as refused:
        Campaign(path)
    assert f"To restore it, copy the newest sound backup, {backup}, to a new name" in str(refused.value)
    assert path.read_bytes() == spoiled
    with Campaign(shutil.copy(backup, tmp_path / "restored")) as restored:
        assert restored.view() == whole


def test_backups_that_are_made_at_once_are_each_whole(path):
    def slowly(target):
        with target.open("w") as copy:
            copy.write("first half, ")
            backups.add(path, lambda other: other.write_text("another"))
            copy.write("second half")

    backups.add(path, slowly)
    assert sorted(backup.read_text() for backup in backups.listed(path)) == ["another", "first half, second half"]
