"""The running bot's connections: one that writes, and two that only read."""

import asyncio
import sqlite3
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar
from weakref import WeakValueDictionary

import aiosqlite

from storage.schema import connect, open_migrated, transaction

T = TypeVar("T")
Job = Callable[[sqlite3.Connection], T]


class _Connection(aiosqlite.Connection):
    """Runs a whole transaction as one job on the connection's thread.

    So no other coroutine can get between its statements, and cancelling the caller cannot leave it open.
    """

    def __init__(self, connector: Callable[[], sqlite3.Connection]) -> None:
        super().__init__(connector, iter_chunk_size=64)
        self._thread.daemon = True  # a bot that was never closed must not keep its process alive

    async def run(self, job: Job[T]) -> T:
        result: T = await self._execute(job, self._conn)  # type: ignore[no-untyped-call]
        return result


class Database:
    def __init__(self, path: Path) -> None:
        self._writer = _Connection(partial(open_migrated, path))
        self._quick = _Connection(partial(connect, path, read_only=True))
        self._slow = _Connection(partial(connect, path, read_only=True))
        self._queues: WeakValueDictionary[tuple[int, int], asyncio.Lock] = WeakValueDictionary()

    async def open(self) -> None:
        for connection in (self._writer, self._quick, self._slow):
            await connection

    async def close(self) -> None:
        for connection in (self._slow, self._quick, self._writer):
            await connection.close()

    async def transact(self, job: Job[T], guild: int = 0) -> T:
        """Run `job` in one transaction, which is on disk when this returns."""
        return await self._run(self._writer, guild, partial(_within, "BEGIN IMMEDIATE", job))

    async def transact_unsynced(self, job: Job[T], guild: int = 0) -> T:
        """A transaction that need not wait for the disk, since a power cut that lost it would cost only a link."""

        def unsynced(db: sqlite3.Connection) -> T:
            db.execute("PRAGMA synchronous = NORMAL")
            try:
                return _within("BEGIN IMMEDIATE", job, db)
            finally:
                db.execute("PRAGMA synchronous = FULL")

        return await self._run(self._writer, guild, unsynced)

    async def read(self, job: Job[T], guild: int = 0, *, slow: bool = False) -> T:
        """Slow reads have a connection of their own, so that autocomplete never waits behind them."""
        return await self._run(self._slow if slow else self._quick, guild, partial(_within, "BEGIN", job))

    async def flush(self) -> None:
        """Empty the write-ahead log, which would otherwise keep copies of what has been erased."""
        await self._writer.run(lambda db: db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall())

    async def _run(self, connection: _Connection, guild: int, job: Job[T]) -> T:
        # Each server has one job at a time in a connection's queue, so a busy one waits for itself alone.
        async with self._queues.setdefault((id(connection), guild), asyncio.Lock()):
            return await connection.run(job)


def _within(begin: str, job: Job[T], db: sqlite3.Connection) -> T:
    with transaction(db, begin):
        return job(db)
