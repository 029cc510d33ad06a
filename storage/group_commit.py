"""Writes that are waiting at the same time share one flush to disk. Each has a savepoint, so it fails alone."""

import sqlite3
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from storage.schema import transaction
from storage.timeline import Timeline

T = TypeVar("T")
_GROUP_SECONDS = 0.025  # how long the first write of a group may be kept waiting by the others


@dataclass
class _Write:
    job: Callable[[sqlite3.Connection], Any]
    durable: bool
    result: Any = None
    error: Exception | None = None
    done: bool = False


class GroupCommit:
    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline
        self._waiting: deque[_Write] = deque()  # the event loop appends, and the writer's thread takes
        self._syncing = True

    def submit(self, job: Callable[[sqlite3.Connection], T], *, durable: bool) -> Callable[[sqlite3.Connection], T]:
        """Queue a write. Gives what the writer's thread must call for its result, once that has been committed."""
        write = _Write(job, durable)
        self._waiting.append(write)
        return partial(self._result_of, write)

    def _result_of(self, write: _Write, db: sqlite3.Connection) -> Any:
        while not write.done:
            self._commit_group(db)
        if write.error:
            raise write.error
        return write.result

    def _commit_group(self, db: sqlite3.Connection) -> None:
        durable = any(write.durable for write in self._waiting.copy())
        group = [self._waiting.popleft()]
        try:
            self._set_syncing(db, durable)
            with transaction(db):
                deadline = time.perf_counter() + _GROUP_SECONDS
                _attempt(group[0], db)
                while self._waiting and time.perf_counter() < deadline and (durable or not self._waiting[0].durable):
                    group.append(self._waiting.popleft())
                    _attempt(group[-1], db)
                changed = durable and any(write.error is None for write in group)
                if changed:
                    self._timeline.count_commit(db)
            if changed:
                self._timeline.commits += 1
        except Exception as error:  # such as a full disk, which takes the whole transaction with it
            for write in group:
                write.error = error
        for write in group:
            write.done = True

    def _set_syncing(self, db: sqlite3.Connection, syncing: bool) -> None:
        if syncing != self._syncing:
            db.execute(f"PRAGMA synchronous = {'FULL' if syncing else 'NORMAL'}")
            self._syncing = syncing


def _attempt(write: _Write, db: sqlite3.Connection) -> None:
    db.execute("SAVEPOINT write")
    try:
        write.result = write.job(db)
    except Exception as error:
        if not db.in_transaction:
            raise
        db.execute("ROLLBACK TO write")
        write.error = error
    db.execute("RELEASE write")
