"""The kernel behind each open page: whose it is, how many there may be, and stopping it when its page has gone."""

import asyncio
import time
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

from mechatron import Refusal, limits
from workbook.visit import GM

# A page that is cut off starts afresh when it is back, so its kernel need not wait long.
ABANDONED_SECONDS = 20
LOADING_SECONDS = 180
LAST_WORDS_SECONDS = 1  # for a kernel to save what its page sent as it closed


@dataclass
class _Visit:
    seat: str
    admitted: Callable[[], bool]  # whether its key and its campaign are still the server's
    deadline: float  # by which its page must be heard from


class Kernels:
    def __init__(self, manager: Any) -> None:
        self._manager = manager
        self._visits: dict[str, _Visit] = {}
        self._starting = Counter[str]()

    @contextmanager
    def opening(self, seat: str, admitted: Callable[[], bool]) -> Iterator["Lender"]:
        """Room for one more page, and the kernel manager with which to start it."""
        self._visits = {id: visit for id, visit in self._visits.items() if id in self._manager}
        open_pages = Counter(visit.seat for visit in self._visits.values()) + self._starting
        if open_pages.total() >= limits.OPEN_PAGES:
            raise Refusal(f"The limit is {limits.OPEN_PAGES} open pages. Close one, and reload this.")
        if seat != GM and open_pages[seat] >= limits.PAGES_FOR_A_KEY:
            raise Refusal(f"The limit is {limits.PAGES_FOR_A_KEY} open pages for one key. Close one, and reload this.")
        self._starting[seat] += 1
        lender = Lender(self._manager, lambda id: self._lend(id, seat, admitted))
        try:
            yield lender
        finally:
            self._starting[seat] -= not lender.lent

    def _lend(self, id: str, seat: str, admitted: Callable[[], bool]) -> None:
        self._starting[seat] -= 1
        self._visits[id] = _Visit(seat, admitted, time.monotonic() + LOADING_SECONDS)

    def belongs(self, id: str, seat: str) -> bool:
        return id in self._visits and self._visits[id].seat == seat

    def pages_of(self, seat: str) -> int:
        return sum(visit.seat == seat and self._connected(id) for id, visit in self._visits.items())

    async def stop(self, id: str, *, after: float = 0) -> None:
        """Its room is free at once. It is killed, since ipykernel's orderly shutdown at times prints a traceback."""
        if self._visits.pop(id, None):
            await asyncio.sleep(after)
            with suppress(KeyError):  # the server may be closing
                if id in self._manager:
                    await self._manager.shutdown_kernel(id, now=True)

    async def stop_the_barred(self) -> None:
        """Stop each page whose key has been revoked, on any server, or whose campaign is no longer the open one."""
        await asyncio.gather(*[self.stop(id) for id, visit in self._visits.items() if not visit.admitted()])

    async def reap(self) -> None:
        """Phones often close a page without a word. A page whose kernel has died reloads once that is cleared away."""
        now = time.monotonic()
        for pool in self._manager._pools.values():  # Voilà would hand a failed preheating to the next visitor
            pool[:] = [task for task in pool if not task.done() or not (task.cancelled() or task.exception())]
        for id, visit in list(self._visits.items()):
            if not self._connected(id):
                if visit.deadline < now:
                    await self.stop(id)
            elif await self._manager.get_kernel(id).is_alive():
                visit.deadline = now + ABANDONED_SECONDS
            else:
                await self.stop(id)

    async def close(self) -> None:
        """Voilà's `shutdown_all` would first start the kernels that are due, and fails if one is already stopping."""
        warnings.filterwarnings("ignore", "coroutine .*_initialize' was never awaited")
        pools, self._manager._pools = self._manager._pools, {}
        for pool in pools.values():
            for starting in pool:
                starting.cancel()
        stopping = (self._manager.shutdown_kernel(id, now=True) for id in self._manager.list_kernel_ids())
        await asyncio.gather(*stopping, return_exceptions=True)

    def _connected(self, id: str) -> bool:
        return id in self._manager and bool(self._manager.kernel_model(id)["connections"])


class Lender:
    """Voilà's kernel manager, for one request. Voilà does not say which kernel a page got, so this takes note."""

    def __init__(self, manager: Any, take_note: Callable[[str], None]) -> None:
        self._manager, self._take_note = manager, take_note
        self.lent: str | None = None  # the kernel's id
        self.options: dict[str, Any] = {}  # for a kernel that is started for this request, laid over Voilà's

    def __getattr__(self, name: str) -> Any:
        return getattr(self._manager, name)

    async def has_lost_its_kernel(self) -> bool:
        return bool(self.lent) and not (self.lent in self._manager and await self.get_kernel(self.lent).is_alive())

    def get_pool_size(self, notebook: str) -> int:
        """Voilà also counts a kernel that it has yet to start, and would have the visitor wait out its delay."""
        return sum(starting.done() for starting in self._manager._pools.get(notebook, ()))

    async def start_kernel(self, **options: Any) -> str:
        if self.options:  # with a path, Jupyter would choose the working directory
            options |= self.options | {"path": None, "env": options["env"] | self.options["env"]}
        return self._lend(await self._manager.start_kernel(**options))

    async def get_rendered_notebook(self, **options: Any) -> tuple[Any, Any, str]:
        # Voilà would leave this visitor's address in the environment of the next visitor's kernel.
        task, cache, id = await self._manager.get_rendered_notebook(notebook_name=options["notebook_name"])
        return task, cache, self._lend(id)

    def _lend(self, id: str) -> str:
        self._take_note(id)
        self.lent = id
        return id
