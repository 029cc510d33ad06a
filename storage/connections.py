"""A connection with a thread of its own, which takes its work a whole transaction at a time."""

import asyncio
import sqlite3
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar
from weakref import WeakValueDictionary

import aiosqlite

T = TypeVar("T")
Job = Callable[[sqlite3.Connection], T]
_JOBS_PER_SERVER = 4
_UNDISTURBED_SECONDS = 0.03


class ThreadedConnection(aiosqlite.Connection):
    """No other coroutine can get between a job's statements, and cancelling the caller cannot leave it open.

    Only this class uses aiosqlite's protected members.
    """

    def __init__(self, connector: Callable[[], sqlite3.Connection]) -> None:
        super().__init__(connector, iter_chunk_size=64)
        self._thread.daemon = True  # a bot that was never closed must not keep its process alive
        self._turns: WeakValueDictionary[int, asyncio.Semaphore] = WeakValueDictionary()
        self._latest: Future[Any] | None = None

    def turn_of(self, guild: int) -> asyncio.Semaphore:
        """Each server has only a few jobs at a time in the queue, so a busy one waits for itself alone."""
        return self._turns.setdefault(guild, asyncio.Semaphore(_JOBS_PER_SERVER))

    async def run(self, job: Job[T]) -> T:
        """The event loop stands still for a job that can start at once, unless it turns out to be slow.

        Only one thread runs Python at a time, and two busy ones change places at every SQL statement, which slows both.
        """
        is_idle = self._latest is None or self._latest.done()
        result: Future[T] = Future()
        result.set_running_or_notify_cancel()  # so that it cannot be cancelled
        self._tx.put_nowait((None, partial(_fulfil, result, job, self._conn)))
        self._latest = result
        if is_idle:
            with suppress(TimeoutError):
                return result.result(_UNDISTURBED_SECONDS)
        return await asyncio.wrap_future(result)


def _fulfil(result: Future[T], job: Job[T], db: sqlite3.Connection) -> None:
    try:
        result.set_result(job(db))
    except Exception as error:
        result.set_exception(error)
