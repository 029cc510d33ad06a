"""A campaign's rows, as the rules read them."""

import json
import sqlite3
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from rules.engine.repository import Row
from rules.model.journal import Entry

_GONE_REMEMBERED = 30
_LOOK_BACK = 2_000


@dataclass(frozen=True)
class StoredSource:
    db: sqlite3.Connection
    campaign: int

    def rows(self, kind: str, *, gone: bool) -> Iterable[Row]:
        index, condition = (
            ("records_gone", f"gone = 1 ORDER BY version DESC LIMIT {_GONE_REMEMBERED}")
            if gone
            else ("records_in_play", "gone = 0")
        )
        found = self.db.execute(
            f"SELECT id, version, data FROM records INDEXED BY {index} "
            f"WHERE campaign = ? AND kind = ? AND data IS NOT NULL AND {condition}",
            (self.campaign, kind),
        )
        return [Row(record_id, version, data, gone) for record_id, version, data in found]

    def rows_with(self, kind: str, field: str, value: str | int | None) -> Iterable[Row]:
        """`name` and `holding` have indexes, which this must match to the letter."""
        stored, collation = f"json_extract(data, '$.{field}')", "COLLATE NOCASE" if isinstance(value, str) else ""
        query = "SELECT id, version, data FROM records WHERE campaign = ? AND kind = ? AND gone = 0"
        query += f" AND {stored} IS NOT NULL"
        if value is None:
            found = self.db.execute(query, (self.campaign, kind))
        else:
            found = self.db.execute(f"{query} AND {stored} {collation} = ?", (self.campaign, kind, value))
        return [Row(*row) for row in found]

    def row(self, kind: str, record_id: int) -> Row:
        found = self.db.execute(
            "SELECT version, data, gone FROM records WHERE campaign = ? AND kind = ? AND id = ?",
            (self.campaign, kind, record_id),
        ).fetchone()
        return Row(record_id, *found or ())

    def rows_of(self, kind: str, record_ids: Sequence[int]) -> Iterable[Row]:
        found = self.db.execute(
            "SELECT id, version, data, gone FROM records WHERE campaign = ? AND kind = ? "
            "AND id IN (SELECT value FROM json_each(?))",
            (self.campaign, kind, json.dumps(record_ids)),
        )
        return map(Row._make, found)

    def last_id(self, kind: str) -> int:
        query = "SELECT max(id) FROM records WHERE campaign = ? AND kind = ?"
        return self.db.execute(query, (self.campaign, kind)).fetchone()[0] or 0

    def last_number(self) -> int:
        return (
            self.db.execute("SELECT max(number) FROM journal WHERE campaign = ?", (self.campaign,)).fetchone()[0] or 0
        )

    def entry(self, number: int) -> Entry | None:
        query = "SELECT entry FROM journal WHERE campaign = ? AND number = ?"
        found = self.db.execute(query, (self.campaign, number)).fetchone()
        return Entry.model_validate_json(found[0]) if found else None

    def latest(self, place: int, user: int | None) -> Iterable[Entry]:
        found = self.db.execute(
            "SELECT entry FROM journal WHERE campaign = ? AND number > ? AND place = ? AND user = coalesce(?, user) "
            "ORDER BY number DESC LIMIT 100",
            (self.campaign, self.last_number() - _LOOK_BACK, place, user),
        ).fetchall()
        return (Entry.model_validate_json(entry) for [entry] in found)

    def save(self, rows: Iterable[tuple[str, Row]]) -> None:
        self.db.executemany(
            "INSERT INTO records (campaign, kind, id, version, data, gone) VALUES (?, ?, ?, ?, ?, ?) "
            "ON CONFLICT DO UPDATE SET version = excluded.version, data = excluded.data, gone = excluded.gone",
            [(self.campaign, kind, *row) for kind, row in rows],
        )
