"""Long work that a page does while it goes on answering."""

import asyncio
import sys
import traceback
from collections.abc import AsyncGenerator, Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import aclosing, suppress
from typing import Generic, TypeVar

from mechatron import Refusal

T = TypeVar("T")
# Two, so that new work need not wait for the last step of what it replaces.
_threads = ThreadPoolExecutor(2, "background")


class Background(Generic[T]):
    """Takes the steps of an iterator in a thread, and calls `changed` on the kernel's loop after each.

    Outside a kernel there is no loop to keep free, so all the steps are taken at once.
    """

    def __init__(self, changed: Callable[[], object]) -> None:
        self.latest: T | None = None
        self.stale = False  # `latest` is left from earlier work, so that the page does not go blank
        self.running = False
        self.refusal = ""
        self._changed = changed
        self._key: object = None
        self._work: Future[None] | None = None
        self.loop: asyncio.AbstractEventLoop | None = None
        with suppress(RuntimeError):
            self.loop = asyncio.get_running_loop()

    def want(self, key: object, steps: Callable[[], Iterable[T]]) -> None:
        """Start, unless the last work had the same `key`."""
        if key == self._key:
            return
        self.cancel()
        self._key, self.stale, self.running, self.refusal = key, True, True, ""
        if self.loop:
            self._work = asyncio.run_coroutine_threadsafe(self._follow(key, steps), self.loop)
            return
        try:
            self.latest = self._at_once(steps())
        except Refusal as refusal:
            self.latest, self.refusal = None, str(refusal)
        self.stale = self.running = False

    def cancel(self) -> None:
        """Keep what it has found so far."""
        if self._work:
            self._work.cancel()
        self.running = False

    def forget(self) -> None:
        """So that the same work starts afresh when it is next wanted."""
        self.cancel()
        self._key = None

    def clear(self) -> None:
        """Stop, and keep nothing."""
        self.forget()
        self.latest, self.refusal = None, ""

    def suspend(self) -> None:
        """For work that is out of sight: what is finished is kept."""
        if self.running:
            self.forget()

    def _at_once(self, steps: Iterable[T]) -> T:
        *_, last = steps
        return last

    async def _taken(self, steps: Callable[[], Iterable[T]]) -> AsyncGenerator[T, None]:
        def lazily() -> Iterator[T]:
            yield from steps()

        loop, work = asyncio.get_running_loop(), lazily()
        while (step := await loop.run_in_executor(_threads, next, work, None)) is not None:
            yield step

    async def _follow(self, key: object, steps: Callable[[], Iterable[T]]) -> None:
        try:
            async with aclosing(self._taken(steps)) as taken:
                async for step in taken:
                    if key is not self._key or not self.running:  # a cancellation takes a turn of the loop to arrive
                        return
                    self.latest, self.stale = step, False
                    self._changed()
        except Refusal as refusal:
            self._end(key, str(refusal))
        except Exception:
            traceback.print_exc(file=sys.__stderr__)  # the server’s window, not the page
            self._end(key, "The workbook hit a fault of its own.")
        else:
            self._end(key)

    def _end(self, key: object, refusal: str = "") -> None:
        if key is self._key:
            self.latest, self.refusal, self.running = None if refusal else self.latest, refusal, False
            self._changed()
