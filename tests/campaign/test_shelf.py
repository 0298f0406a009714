import errno
import os
from pathlib import Path
from unittest.mock import Mock

import pytest

from mechatron import Refusal
from mechatron.campaign import Campaign
from mechatron.campaign.shelf import default_path
from workbook.shelf import Shelf

LEFTOVERS = ["-journal", "-wal", "-shm", ".keys", ".backups"]


@pytest.fixture
def shelf(tmp_path):
    return Shelf(tmp_path)


@pytest.fixture
def friday(shelf):
    """A campaign's file with everything that can lie beside it."""
    for part in "", "-journal", "-wal", "-shm", ".keys", ".backups/first":
        (path := shelf.folder / f"friday.db{part}").parent.mkdir(exist_ok=True)
        path.write_text(f"friday{part}")
    shelf.add(shelf.folder / "friday.db")
    return shelf.folder / "friday.db"


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_text() for path in folder.rglob("*") if path.is_file()}


def test_a_file_with_another_suffix_is_listed_once_it_has_been_added(shelf, friday):
    for name in "notes.db", "sunday.mechatron":
        (shelf.folder / name).touch()
    assert [path.name for path in Shelf(shelf.folder).files] == ["friday.db", "sunday.mechatron"]


@pytest.mark.parametrize("leftover", LEFTOVERS)
def test_a_new_campaign_inherits_nothing(shelf, leftover):
    (shelf.folder / f"game.mechatron{leftover}").mkdir()
    assert shelf.free_path("game").name == "game-2.mechatron"


def test_a_new_campaign_takes_no_name_from_the_bin(shelf):
    (path := shelf.free_path("game")).touch()
    shelf.delete(path)
    assert shelf.free_path("game").name == "game-2.mechatron"


def test_a_campaign_goes_into_the_bin_and_comes_back_with_everything_beside_it(shelf, friday):
    before = contents(shelf.folder)
    shelf.delete(friday)
    [deleted] = shelf.deleted
    assert (contents(deleted.parent), list(shelf.folder.glob("friday*"))) == (before, [])
    assert shelf.restore(deleted) == friday
    assert (contents(shelf.folder), shelf.files, shelf.deleted) == (before, [friday], [])


@pytest.mark.parametrize("taken", ["", *LEFTOVERS])
def test_restoring_overwrites_nothing(shelf, friday, taken):
    shelf.delete(friday)
    (rival := Path(f"{friday}{taken}")).write_text("rival")
    restored = shelf.restore(shelf.deleted[0])
    assert (restored.name, rival.read_text(), shelf.files) == ("friday-2.db", "rival", [restored])
    assert Path(f"{restored}-wal").read_text() == "friday-wal"


def test_a_deletion_that_fails_half_way_is_taken_back(shelf, friday, monkeypatch):
    before, rename = contents(shelf.folder), Path.rename

    def all_but_the_keys(path, target):
        if path.suffix == ".keys":
            raise OSError(errno.EROFS, "Read-only file system")
        return rename(path, target)

    monkeypatch.setattr(Path, "rename", all_but_the_keys)
    with pytest.raises(Refusal, match="read-only"):
        shelf.delete(friday)
    assert (contents(shelf.folder), shelf.deleted) == (before, [])


def test_a_full_disk_leaves_the_default_as_it_was(shelf, friday, monkeypatch):
    monkeypatch.delenv("MECHATRON_CAMPAIGN")
    monkeypatch.setattr("mechatron.campaign.shelf.home", lambda: shelf.folder)
    shelf.remember(friday)
    monkeypatch.setattr(os, "fsync", Mock(side_effect=OSError(errno.ENOSPC, "No space left on device")))
    with pytest.raises(Refusal, match="the disk is full"):
        shelf.remember(shelf.folder / "sunday.mechatron")
    assert default_path() == friday


def test_under_voila_the_users_own_campaign_has_to_be_named(shelf, monkeypatch):
    monkeypatch.setattr("mechatron.campaign.shelf.home", lambda: shelf.folder)
    monkeypatch.setenv("VOILA_PREHEAT", "False")
    monkeypatch.delenv("MECHATRON_CAMPAIGN")
    with pytest.raises(Refusal, match="Voilà has no keys"):
        Campaign()
    monkeypatch.setenv("MECHATRON_CAMPAIGN", "named.mechatron")
    assert default_path() == Path("named.mechatron")
