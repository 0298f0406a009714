import os
import stat
import traceback
from pathlib import Path
from unittest.mock import Mock

import pytest

from mechatron import Refusal
from workbook.server.keys import Keys


@pytest.fixture
def path(tmp_path):
    return tmp_path / "game.mechatron"


@pytest.fixture
def keys(path):
    keys = Keys(path)
    keys.issue(["/gm", "rani"])
    return keys


def test_each_seat_has_a_key_of_its_own_and_keeps_it(keys, path):
    before = keys["rani"]
    keys.issue(["rani", "brandt"])
    again = Keys(path)
    assert again["rani"] == before
    assert [again.seat_of_key(keys[seat]) for seat in keys.seats] == ["/gm", "rani", "brandt"]
    assert again.seat_of_cookie(keys.cookie("rani")) == "rani"


def test_a_cookie_is_not_a_key_nor_a_key_a_cookie(keys):
    assert keys["rani"] not in keys.cookie("rani")
    assert keys.seat_of_key(keys.cookie("rani")) is None
    assert keys.seat_of_cookie(keys["rani"]) is None


@pytest.mark.parametrize("given", ["", "rani", "é", "\udcff", "x" * 10_000])
def test_anything_else_opens_nothing(keys, given):
    assert keys.seat_of_key(given) is keys.seat_of_cookie(given) is None


def test_a_revoked_key_stays_dead_when_the_seat_gets_another(keys, path):
    key, cookie, gms = keys["rani"], keys.cookie("rani"), keys["/gm"]
    keys.revoke("rani")
    keys.issue(["rani"])
    for opened in keys, Keys(path):
        assert opened.seat_of_key(key) is opened.seat_of_cookie(cookie) is None
        assert opened.seat_of_key(gms) == "/gm"


@pytest.mark.skipif(os.name != "posix", reason="Windows has no such modes")
def test_only_its_owner_can_read_the_file(keys):
    keys.path.chmod(0o644)
    keys.issue(["brandt"])
    assert stat.S_IMODE(keys.path.stat().st_mode) == 0o600


@pytest.mark.parametrize("damage", ['{"/gm": "%s", ', '["%s"]', '{"/gm": "", "rani": "%s"}'])
def test_a_damaged_file_is_refused_without_being_quoted_or_overwritten(keys, path, damage):
    keys.path.write_text(text := damage % keys["rani"])
    with pytest.raises(Refusal, match="Delete it") as refusal:
        Keys(path)
    assert keys["rani"][-8:] not in "".join(traceback.format_exception(refusal.value))
    assert keys.path.read_text() == text


def test_a_revocation_that_cannot_be_saved_is_refused_and_not_half_done(keys, path, monkeypatch):
    monkeypatch.setattr(Path, "replace", Mock(side_effect=PermissionError(13, "Permission denied")))
    with pytest.raises(Refusal, match="it is read-only"):
        keys.revoke("rani")
    assert keys.seats == Keys(path).seats == ["/gm", "rani"]


def test_two_servers_on_one_campaign_agree_on_its_keys(keys, path):
    other, revoked = Keys(path), keys.cookie("rani")
    keys.revoke("rani")
    keys.issue(["brandt"])
    other.issue(["pontiac"])
    assert other.seat_of_cookie(revoked) is None
    assert keys.seats == other.seats == Keys(path).seats == ["/gm", "brandt", "pontiac"]


def test_losing_the_file_in_play_locks_nobody_out(keys):
    cookie = keys.cookie("/gm")
    keys.path.unlink()
    assert keys.seat_of_cookie(cookie) == "/gm"
