"""Serving pictures to those who may see them, and taking the GM's large files for a widget."""

import asyncio
import os
import secrets
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from tornado import web

from mechatron import Refusal, disk, limits
from mechatron.campaign import pictures
from workbook.parts.uploads import FOLDER_VARIABLE, PREFIX
from workbook.server.plain import NO_PAGE, Plain, refuse
from workbook.visit import GM

UNCLAIMED_SECONDS = 120  # after which a file that no widget has taken is deleted
_MOST_BYTES = {"picture": limits.PICTURE_BYTES, "file": limits.ZIP_BYTES}
_scaling = ThreadPoolExecutor(1)  # one picture at a time, since each may take hundreds of megabytes


class Picture(Plain):
    async def get(self, name: str) -> None:
        try:
            content = await asyncio.to_thread(self.seated.picture, name)
        except Refusal:
            refuse(self, 404, NO_PAGE)
            return
        self.set_header("Content-Type", "image/webp")
        self.set_header("X-Content-Type-Options", "nosniff")
        # A browser may keep it, but asks each time whether this seat may still see it.
        self.set_header("Cache-Control", "private, no-cache")
        self.finish(content)


@web.stream_request_body
class Receiving(Plain):
    """Takes a file as a request's whole body, and answers with the `value` for a control, or with a refusal."""

    def initialize(self) -> None:
        self._path = Path(os.environ[FOLDER_VARIABLE], PREFIX + secrets.token_hex(16))
        self._failure: OSError | None = None

    def prepare(self) -> None:
        most = _MOST_BYTES[kind := self.path_args[0]]
        if self.seat != GM:
            self._refuse(403, "That is for the GM.")
        elif int(self.request.headers.get("Content-Length", 0)) > most:
            self._refuse(413, f"The limit for a {kind} is {most // 2**20} MB.")
        else:
            self.request.connection.set_max_body_size(most)  # type: ignore[union-attr]

    def data_received(self, chunk: bytes) -> None:
        """A failure is kept for later, since a browser reads no answer until it has sent all."""
        try:
            with self._path.open("ab") as file:
                file.write(chunk)
        except OSError as error:
            self._failure = error

    async def post(self, kind: str) -> None:
        loop = asyncio.get_running_loop()
        try:
            if self._failure:
                raise self._failure
            self._path.touch()  # an empty file has sent nothing
            if kind == "picture":
                await loop.run_in_executor(_scaling, self._scale)
        except OSError as error:
            self._refuse(507, f"The file could not be received into the temporary folder ({disk.cause(error)}).")
        except Refusal as refusal:
            self._refuse(400, str(refusal))
        else:
            self.finish({"value": self._path.name})
            loop.call_later(UNCLAIMED_SECONDS, self._discard)

    def on_connection_close(self) -> None:
        super().on_connection_close()
        self._discard()

    def _scale(self) -> None:
        self._path.write_bytes(pictures.prepared(self._path.read_bytes()).content)

    def _refuse(self, status: int, why: str) -> None:
        self._discard()
        self.set_status(status)
        self.finish({"refusal": why})

    def _discard(self) -> None:
        with suppress(OSError):  # a widget has taken it
            self._path.unlink()
