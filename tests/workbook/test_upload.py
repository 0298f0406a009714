import errno
import tracemalloc
from contextlib import closing
from unittest.mock import Mock

import pytest

from mechatron import Refusal
from workbook.server.upload import Upload

HEAD = '--edge\r\nContent-Disposition: form-data; name="export"; filename="Åsa.json"\r\n\r\n'.encode()
END = b"\r\n--edge--\r\n"


@pytest.fixture
def upload():
    with closing(Upload("multipart/form-data; boundary=edge")) as opened:
        yield opened


@pytest.mark.parametrize("size", [1, 3, 8, 1000])
@pytest.mark.parametrize("content", [b"", b"{}", b"\r\n\r\n--edg\r\n--\xff\r\n"])
def test_a_file_arrives_as_it_was_however_it_is_cut_up(upload, content, size):
    body = HEAD + content + END
    for start in range(0, len(body), size):
        upload.receive(body[start : start + size])
    assert (upload.name, upload.file().read()) == ("Åsa.json", content)


def test_a_large_file_is_not_held_in_memory(upload):
    tracemalloc.start()
    for chunk in HEAD, *[b"x" * 2**16] * 320, END:
        upload.receive(chunk)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2**21
    assert upload.file().seek(0, 2) == 20 * 2**20


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"do=import", "Choose the file"),
        (b"x" * 5000 + HEAD + END, "Choose the file"),
        (HEAD.replace("Åsa.json".encode(), b"") + END, "Choose the file"),
        (HEAD + b"{", "did not arrive whole"),
    ],
    ids=["no file", "long head", "none chosen", "cut off"],
)
def test_a_body_that_is_not_one_whole_file_is_refused(upload, body, cause):
    upload.receive(body)
    with pytest.raises(Refusal, match=cause):
        upload.file()


def test_a_full_disk_is_named(upload, monkeypatch):
    monkeypatch.setattr("tempfile.TemporaryFile", Mock(side_effect=OSError(errno.ENOSPC, "No space left on device")))
    upload.receive(HEAD + b"{}" + END)
    with pytest.raises(Refusal, match="the disk is full"):
        upload.file()
