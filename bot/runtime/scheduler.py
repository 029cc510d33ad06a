"""One timer for everything that happens later. What is due is stored; this only sleeps until then."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

import discord

log = logging.getLogger(__name__)
_RETRY_SECONDS = 60


def now() -> int:
    return int(discord.utils.utcnow().timestamp())


class Scheduler:
    def __init__(self) -> None:
        self._tick: Callable[[], Awaitable[int | None]] | None = None
        self._due: int | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._running: set[asyncio.Task[None]] = set()
        self._one_at_a_time = asyncio.Lock()  # or two ticks would both send what is due

    def start(self, tick: Callable[[], Awaitable[int | None]]) -> None:
        """`tick` does whatever is due, and says when to call it again."""
        self._tick = tick
        self._wake()

    async def stop(self) -> None:
        self._tick = None
        if self._timer:
            self._timer.cancel()
        for task in self._running:
            task.cancel()
        await asyncio.gather(*self._running, return_exceptions=True)

    def wake_by(self, due: int | None) -> None:
        if due is None or self._tick is None or (self._due is not None and self._due <= due):
            return
        if self._timer:
            self._timer.cancel()
        self._due = due
        self._timer = asyncio.get_running_loop().call_later(max(0, due - now()), self._wake)

    def _wake(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._due = None
        task = asyncio.create_task(self._run())
        self._running.add(task)
        task.add_done_callback(self._running.discard)

    async def _run(self) -> None:
        try:
            async with self._one_at_a_time:
                self.wake_by(await self._tick() if self._tick else None)
        except Exception:
            log.exception("Timed work failed, and will be tried again in a minute")
            self.wake_by(now() + _RETRY_SECONDS)
