"""Receiving a file from a form, piece by piece, into a temporary file."""

import tempfile
from contextlib import suppress
from email.message import Message
from email.parser import HeaderParser
from typing import BinaryIO

from mechatron import Refusal, disk

HEAD_BYTES = 4096  # the most that a form puts around its file


class Upload:
    """The body of a form whose only field is a file. Tornado's own parser would hold all of it in memory."""

    def __init__(self, content_type: str) -> None:
        (form := Message())["Content-Type"] = content_type
        self._end = f"\r\n--{form.get_boundary()}".encode()
        self._held = b""  # what has arrived, and is not yet known to be part of the file
        self._file: BinaryIO | None = None
        self._failure = ""
        self._ended = False
        self.name = ""

    def receive(self, chunk: bytes) -> None:
        """Take the next piece. A failure is kept for `file`, since a browser reads no answer until it has sent all."""
        if self._ended or self._failure:
            return
        self._held += chunk
        try:
            if file := self._file or self._begin():
                self._write(file)
        except OSError as error:
            self._failure = f"The file could not be received into the temporary folder ({disk.cause(error)})."

    def file(self) -> BinaryIO:
        """Return the whole file, ready to be read."""
        if self._failure or not self._file or not self.name:
            raise Refusal(self._failure or "Choose the file to import.")
        if not self._ended:
            raise Refusal("The file did not arrive whole. Choose it again.")
        return self._file

    def close(self) -> None:
        if self._file:
            with suppress(OSError):  # on a full disk, closing tries once more to write what is no longer wanted
                self._file.close()

    def _begin(self) -> BinaryIO | None:
        head, found, rest = self._held.partition(b"\r\n\r\n")
        if len(head) > HEAD_BYTES:
            self._ended = True
        elif found:
            headers = head.partition(b"\r\n")[2].decode(errors="replace")
            self.name, self._held = HeaderParser().parsestr(headers).get_filename(""), rest
            self._file = tempfile.TemporaryFile()  # noqa: SIM115 - it outlasts this call
        return self._file

    def _write(self, file: BinaryIO) -> None:
        content, end, _ = self._held.partition(self._end)
        if end:
            file.write(content)
            file.seek(0)
            self._ended = True
        else:  # the last few bytes may be the start of the end
            file.write(content[: -len(self._end)])
            self._held = content[-len(self._end) :]
