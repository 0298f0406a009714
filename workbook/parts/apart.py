"""Background work that is done in another process, for a kernel in which a game is being played."""

import asyncio
from collections.abc import AsyncGenerator, Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import TypeVar

import ipywidgets

from mechatron import Refusal
from mechatron.forecast.worker import News, Worker
from workbook import visit
from workbook.parts.background import Background

T = TypeVar("T")
PAUSE_SECONDS = 0.2  # after a press, in which every screen draws it
LOADING_SECONDS = 2.0  # in which a browser draws a page, once it has asked for its widgets
worker = Worker()  # the one that a kernel's widgets share
_courier = ThreadPoolExecutor(1, "courier")  # makes, pickles and drops the jobs, in order


class Apart(Background[T]):
    """Has the worker take the steps. `want` costs a press nothing, since the job is only made after a pause.

    Outside a kernel nothing could follow the worker, so the first step is taken at once, and no more.
    """

    def __init__(self, changed: Callable[[], object], *, pause: bool = True) -> None:
        super().__init__(changed)
        self._pause = PAUSE_SECONDS * pause
        self._begun: Future[int] | None = None  # the number of its job

    def cancel(self) -> None:
        """Drop the job now, so that the worker is idle while the press is drawn."""
        super().cancel()
        if begun := self._begun:
            self._begun = None
            _drop_soon(begun)

    def _at_once(self, steps: Iterable[T]) -> T:
        return next(iter(steps))

    async def _taken(self, steps: Callable[[], Iterable[T]]) -> AsyncGenerator[T, None]:
        await _page_loaded()
        await asyncio.sleep(self._pause)
        loop, heard = asyncio.get_running_loop(), asyncio.Queue[News]()

        def hear(news: News) -> None:
            with suppress(RuntimeError):  # the loop has been closed
                loop.call_soon_threadsafe(heard.put_nowait, news)

        begun = self._begun = _courier.submit(lambda: worker.begin(steps(), hear))
        try:
            await asyncio.wrap_future(begun)
            while (news := await heard.get())[0] == "step":
                yield news[1]
        finally:
            _drop_soon(begun)
        if news[0] != "done":
            raise (Refusal if news[0] == "refused" else ChildProcessError)(news[1])


async def _page_loaded() -> None:
    """Wait while a page of our server is loading. Its browser asks for the widgets through their control comm."""
    if visit.served() and not _browser_has_come():
        while not _browser_has_come():
            await asyncio.sleep(PAUSE_SECONDS)
        await asyncio.sleep(LOADING_SECONDS)


def _browser_has_come() -> bool:
    return getattr(ipywidgets.Widget, "_control_comm", True) is not None


def _drop_soon(begun: Future[int]) -> None:
    with suppress(RuntimeError):  # Python is exiting
        _courier.submit(lambda: worker.drop(begun.result()))  # one that was never begun fails here, unheard
