"""Which moments this database has lived through. Restoring a backup takes the later ones away."""

import secrets
import sqlite3
from dataclasses import dataclass


@dataclass(frozen=True)
class Moment:
    run: str  # names one start of the bot
    commits: int


class Timeline:
    def __init__(self) -> None:
        self._run = ""
        self._earlier_runs: dict[str, int] = {}
        self.commits = 0

    def begin_run(self, db: sqlite3.Connection) -> None:
        self._earlier_runs = dict(db.execute("SELECT id, commits FROM runs").fetchall())
        while not self._run or self._run in self._earlier_runs:
            self._run = secrets.token_urlsafe(3)
        db.execute("INSERT INTO runs VALUES (?, 0)", (self._run,))

    def count_commit(self, db: sqlite3.Connection) -> None:
        db.execute("UPDATE runs SET commits = ? WHERE id = ?", (self.commits + 1, self._run))

    def now(self) -> Moment:
        return Moment(self._run, self.commits)

    def includes(self, moment: Moment) -> bool:
        return moment.run == self._run or moment.commits <= self._earlier_runs.get(moment.run, -1)
