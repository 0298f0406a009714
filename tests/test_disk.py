import errno
import os

import pytest

from mechatron import Refusal, disk


def write(path, failure=None, **options):
    with disk.whole(path, **options) as unfinished:
        unfinished.write_text("new")
        if failure:
            raise failure


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir()}


def test_a_file_appears_only_once_it_is_finished(tmp_path):
    with disk.whole(tmp_path / "file") as unfinished:
        unfinished.write_text("new")
        assert not (tmp_path / "file").exists()
    assert contents(tmp_path) == {"file": "new"}


@pytest.mark.parametrize(
    ("number", "cause"),
    [
        (errno.ENOSPC, "the disk is full"),
        (errno.EDQUOT, "the disk is full"),
        (errno.EROFS, "read-only"),
        (errno.EACCES, "read-only"),
        (errno.EIO, os.strerror(errno.EIO)),
    ],
)
def test_a_failure_names_its_cause_and_leaves_the_old_file(tmp_path, number, cause):
    (tmp_path / "file").write_text("old")
    with pytest.raises(Refusal, match=cause):
        write(tmp_path / "file", OSError(number, os.strerror(number)), overwrite=True)
    assert contents(tmp_path) == {"file": "old"}


def test_an_interruption_leaves_nothing_and_the_retry_works(tmp_path):
    with pytest.raises(KeyboardInterrupt):
        write(tmp_path / "file", KeyboardInterrupt())
    assert contents(tmp_path) == {}
    write(tmp_path / "file")
    assert contents(tmp_path) == {"file": "new"}


def test_a_file_is_overwritten_only_if_that_is_asked_for(tmp_path):
    (tmp_path / "file").write_text("old")
    with pytest.raises(Refusal, match="already exists"):
        write(tmp_path / "file")
    assert contents(tmp_path) == {"file": "old"}
    write(tmp_path / "file", overwrite=True)
    assert contents(tmp_path) == {"file": "new"}


def test_a_file_that_appears_meanwhile_is_not_overwritten(tmp_path):
    def race():
        with disk.whole(tmp_path / "file") as unfinished:
            unfinished.write_text("new")
            (tmp_path / "file").write_text("rival")

    with pytest.raises(Refusal, match="already exists"):
        race()
    assert contents(tmp_path) == {"file": "rival"}


def test_a_missing_folder_is_refused_by_the_name_of_the_file(tmp_path):
    with pytest.raises(Refusal, match="file could not be written"):
        write(tmp_path / "missing" / "file")
