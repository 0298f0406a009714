import re
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from itertools import permutations

import pytest

from mechatron import Refusal
from mechatron.campaign import Campaign, actions
from mechatron.campaign.database import FORMAT
from tests.table import FIXTURES


def execute(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.execute(statement)


def overwrite(path, old, new):
    content = path.read_bytes()
    assert re.search(old, content)
    path.write_bytes(re.sub(old, lambda found: new.rjust(len(found[0])), content))


def foreign(path):
    path.unlink()
    execute(path, "CREATE TABLE recipes (name TEXT)")


def zero_the_end_of_an_old_entry(path):
    """Its last overflow page, of which SQLite's own check reads only the first four bytes."""
    with closing(sqlite3.connect(path)) as db:
        (body,) = db.execute("SELECT CAST(body AS BLOB) FROM journal WHERE number = 1").fetchone()
    content = bytearray(path.read_bytes())
    pages = [
        at for at in range(0, len(content), 4096) if content[at : at + 4] == bytes(4) and any(content[at : at + 4096])
    ]
    (page,) = (at for at in pages if body.endswith(content[at + 4 : at + 4096].rstrip(b"\0")))
    content[page : page + 4096] = bytes(4096)
    path.write_bytes(content)


def zero_a_page(path):
    with path.open("r+b") as file:
        file.seek(4096)
        file.write(bytes(4096))


@pytest.fixture(params=range(1, FORMAT + 1), ids="format {}".format)
def saved(request, path):
    """A copy of a committed campaign, which opening would otherwise touch."""
    return shutil.copy(FIXTURES / f"campaign-{request.param}.mechatron", path)


SPOILED = {
    "text": (lambda path: path.write_text("Dear diary\n" * 50), "not a database"),
    "one byte": (lambda path: path.write_text("x"), "not a database"),
    "foreign": (foreign, "another program’s database"),
    "newer": (lambda path: execute(path, "PRAGMA user_version = 3"), "format 3, from a newer version"),
    "cut short": (lambda path: path.write_bytes(path.read_bytes()[:10_000]), "malformed|damaged"),
    "zeroed page": (zero_a_page, "malformed|damaged"),
    "zeroed old entry": (zero_the_end_of_an_old_entry, "damaged"),
    "lost table": (lambda path: execute(path, "DROP TABLE journal"), "no such table"),
    "garbled document": (lambda path: overwrite(path, rb'"levels": ?\{', b'"levels":#'), "damaged"),
    "stray byte": (lambda path: overwrite(path, rb'"levels": ?\{', b'"level\xff":{'), "it is damaged"),
    "garbled entry": (lambda path: overwrite(path, b'"kind":"undo"', b'"kind":"und#"'), "damaged|journal.\\d+.kind"),
    "garbled robot": (
        lambda path: overwrite(path, b'"online": ?true', b'"online":"##"'),
        "damaged|Robot that cannot be read",
    ),
}


@pytest.mark.parametrize(("spoil", "reason"), SPOILED.values(), ids=SPOILED)
def test_a_file_that_is_no_sound_campaign_is_refused_and_untouched(saved, spoil, reason):
    spoil(saved)
    before = saved.read_bytes()
    with pytest.raises(Refusal, match=reason):
        Campaign(saved)
    assert saved.read_bytes() == before
    assert list(saved.parent.iterdir()) == [saved]


def test_a_folder_is_refused(tmp_path):
    with pytest.raises(Refusal, match="cannot be opened as a campaign"):
        Campaign(tmp_path)


def test_an_empty_file_becomes_a_new_campaign(path):
    path.touch()
    with Campaign(path) as campaign:
        assert (campaign.view().scene.robots, campaign.view().log) == ({}, ())


@pytest.mark.parametrize("fate", ["empty", "missing"])
def test_a_file_that_was_cut_to_nothing_or_deleted_is_refused_if_it_has_backups(campaign, path, fate):
    backup = campaign.back_up()
    campaign.close()
    path.write_bytes(b"") if fate == "empty" else path.unlink()
    with pytest.raises(Refusal, match=f"is {fate}, though it has backups") as refused:
        Campaign(path)
    assert str(backup) in str(refused.value)
    assert path.read_bytes() == b"" if fate == "empty" else not path.exists()


def test_a_campaign_that_cannot_be_written_to_says_so_and_can_still_be_read(campaign):
    campaign._store._db.execute("PRAGMA query_only = on")
    with pytest.raises(Refusal, match=r"could not be saved \(it is read-only\)"):
        campaign.rename("Ours")
    assert len(campaign.view().scene.robots) == 2


def test_any_path_can_be_created_and_reopened(tmp_path):
    path = tmp_path / "Åsa’s games" / "50% #1.mechatron"
    with Campaign(path) as campaign:
        campaign.remember("page", "kept")
    with Campaign(path) as campaign:
        assert campaign.recall("page") == "kept"


# Reading the file in this process would drop SQLite's locks on it.
CAT = "import pathlib, sys; sys.stdout.buffer.write(pathlib.Path(sys.argv[1]).read_bytes())"
DIE_IN_MID_SAVE = """
import os, sys
from mechatron.campaign import Campaign, actions
from mechatron.campaign.store import Store

campaign = Campaign(sys.argv[1])
campaign.act(actions.RemoveRobot(id="rani"))
append = Store.append
campaign._store._db.execute("PRAGMA cache_size = 1")  # so that the step is written to the file as it goes
Store.append = lambda store, entry: (append(store, entry), store.to_desk("more", "x" * 99_999), os._exit(9))
campaign.act(actions.RemoveRobot(id="pontiac"))
"""


@pytest.fixture
def killed(campaign, path):
    """The backup of a campaign whose writer then died with a step half written."""
    backup = campaign.back_up()
    campaign.close()
    assert subprocess.run([sys.executable, "-c", DIE_IN_MID_SAVE, path], check=False).returncode == 9
    assert path.with_name(f"{path.name}-journal").stat().st_size
    return backup


def test_a_crash_in_mid_save_leaves_the_last_finished_action(killed, path):
    with Campaign(path) as again:
        view = again.view()
    assert (list(view.scene.robots), view.log[0].title) == (["pontiac"], "Remove Rani NON-836")


def test_a_copy_taken_in_mid_save_is_refused_with_the_name_of_a_backup_wherever_it_is(killed, path, tmp_path):
    (elsewhere := tmp_path / "stick").mkdir()
    with pytest.raises(Refusal, match="copied while a step was being saved") as refused:
        Campaign(shutil.copy(path, elsewhere / "copy.mechatron"))
    assert str(killed) in str(refused.value)


def test_a_copy_with_pages_from_two_moments_is_refused_or_is_one_of_them(campaign, path, tmp_path):
    states = []
    for _ in range(2):
        campaign.act(actions.Pay(id="rani", energy=1))
        states.append((campaign.view(), subprocess.check_output([sys.executable, "-c", CAT, path])))
    refused = 0
    for (_, first), (_, second) in permutations(states):
        for at in range(4096, len(first), 4096):
            (torn := tmp_path / "torn.mechatron").write_bytes(first[:at] + second[at:])
            try:
                with Campaign(torn) as opened:
                    assert opened.view() in [view for view, _ in states]
            except Refusal:
                refused += 1
    assert refused > 2


def test_the_file_alone_has_every_step_while_it_is_open(campaign, path, tmp_path):
    with Campaign(path) as other:
        for step in range(3):
            other.view()
            campaign.act(actions.Pay(id="rani", energy=1))
            (copy := tmp_path / f"copy-{step}").write_bytes(subprocess.check_output([sys.executable, "-c", CAT, path]))
            with Campaign(copy) as opened:
                assert opened.view() == campaign.view()
    assert [file.name for file in tmp_path.glob("game*")] == [path.name]


def test_a_saved_copy_is_whole_has_no_path_in_it_and_overwrites_nothing(waiting, path, tmp_path):
    waiting.back_up()
    waiting.save_copy(copy := tmp_path / "copy.mechatron")
    assert path.name.encode() not in copy.read_bytes()
    with Campaign(copy) as opened:
        assert opened.view() == waiting.view()
    with pytest.raises(Refusal, match="never overwritten"):
        waiting.save_copy(copy)


def test_a_read_only_folder_is_not_taken_for_damage(saved, monkeypatch):
    def connect(*arguments, **options):
        error = sqlite3.OperationalError("unable to open database file")
        error.sqlite_errorcode = sqlite3.SQLITE_CANTOPEN
        raise error

    monkeypatch.setattr("sqlite3.connect", connect)
    monkeypatch.setattr("os.access", lambda path, mode: False)
    with pytest.raises(Refusal, match=r"\(it is read-only\).* Put it in a folder"):
        Campaign(saved)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows keeps an open file in place")
def test_a_file_that_is_moved_in_play_takes_no_more_until_it_is_back(campaign, path):
    campaign.rename("Before")
    moved = path.rename(path.with_name("moved"))
    with pytest.raises(Refusal, match="deleted, moved or replaced"):
        campaign.rename("Lost")
    assert campaign.name == "Before"
    moved.rename(path)
    campaign.rename("After")
    assert campaign.name == "After"
