"""Background work that is done in another process, for a kernel in which a game is being played."""

import asyncio
import time
from collections.abc import AsyncGenerator, Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import TypeVar

from mechatron import Refusal
from mechatron.forecast.worker import News, Worker
from workbook.parts.background import Background

T = TypeVar("T")
PAUSE_SECONDS = 0.2  # after a press, in which every screen draws it
LOADING_SECONDS = 4.0  # after a widget is made, in which its page loads
worker = Worker()  # the one that a kernel's widgets share
_courier = ThreadPoolExecutor(1, "courier")  # makes, pickles and drops the jobs, in order


class Apart(Background[T]):
    """Has the worker take the steps. `want` costs a press nothing, since the job is only made after a pause.

    Outside a kernel nothing could follow the worker, so the first step is taken at once, and no more.
    """

    def __init__(self, changed: Callable[[], object], *, pause: bool = True) -> None:
        super().__init__(changed)
        self._pause, self._loaded = PAUSE_SECONDS * pause, time.monotonic() + LOADING_SECONDS

    def _at_once(self, steps: Iterable[T]) -> T:
        return next(iter(steps))

    async def _taken(self, steps: Callable[[], Iterable[T]]) -> AsyncGenerator[T, None]:
        await asyncio.sleep(max(self._pause, 0 if worker.process else self._loaded - time.monotonic()))
        loop, heard = asyncio.get_running_loop(), asyncio.Queue[News]()

        def hear(news: News) -> None:
            with suppress(RuntimeError):  # the loop has been closed
                loop.call_soon_threadsafe(heard.put_nowait, news)

        begun = _courier.submit(lambda: worker.begin(steps(), hear))
        try:
            await asyncio.wrap_future(begun)
            while (news := await heard.get())[0] == "step":
                yield news[1]
        finally:
            with suppress(RuntimeError):  # Python is exiting
                _courier.submit(_drop, begun)
        if news[0] != "done":
            raise (Refusal if news[0] == "refused" else ChildProcessError)(news[1])


def _drop(begun: Future[int]) -> None:
    if not begun.cancelled() and not begun.exception():
        worker.drop(begun.result())
