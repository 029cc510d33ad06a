"""When to chase whoever the table is waiting for."""

import json
import sqlite3
from dataclasses import dataclass

from rules.engine.settings import nudge_seconds
from rules.engine.table import Table
from rules.features.fights.waiting import reminder_page, waits
from rules.referee import Notice
from storage.campaigns import Where, address_of, find_campaign, load_table


@dataclass(frozen=True)
class Reminder:
    guild: int
    campaign: int
    home: int | None
    notice: Notice


def sync_reminders(db: sqlite3.Connection, campaign: int, table: Table, now: int) -> int | None:
    """Keep one reminder for each wait, and say when the first is due."""
    keys, delay = [wait.key for wait in waits(table)], nudge_seconds(table.campaign)
    db.execute(
        "DELETE FROM reminders WHERE campaign = ? AND key NOT IN (SELECT value FROM json_each(?))",
        (campaign, json.dumps(keys)),
    )
    db.executemany(
        "INSERT OR IGNORE INTO reminders (campaign, key, since) VALUES (?, ?, ?)",
        [(campaign, key, now) for key in keys],
    )
    db.execute("UPDATE reminders SET due = since + ? WHERE campaign = ? AND sent < 2", (delay, campaign))
    due: int | None = db.execute("SELECT min(due) FROM reminders WHERE campaign = ?", (campaign,)).fetchone()[0]
    return due


def next_due(db: sqlite3.Connection) -> int | None:
    """When there is next a reminder to send, or a departed server to erase."""
    due: int | None = db.execute(
        "SELECT min(due) FROM (SELECT min(due) AS due FROM reminders WHERE due IS NOT NULL UNION ALL "
        " SELECT min(due) FROM departures)"
    ).fetchone()[0]
    return due


def claim_reminder(db: sqlite3.Connection, now: int) -> Reminder | None:
    """Take one reminder that is due. It is marked before it is posted, so that a crash cannot repeat it."""
    query = "SELECT campaign, key, sent FROM reminders WHERE due <= ? ORDER BY due LIMIT 1"
    while found := db.execute(query, (now,)).fetchone():
        campaign, key, sent = found
        table = load_table(db, campaign)
        delay = None if sent else nudge_seconds(table.campaign)
        db.execute(
            "UPDATE reminders SET sent = sent + 1, since = :now, due = :now + :delay "
            " WHERE campaign = :campaign AND key = :key",
            {"now": now, "delay": delay, "campaign": campaign, "key": key},
        )
        if chased := reminder_page(table, key, again=bool(sent)):
            (subject, page, pings), (guild, home) = chased, address_of(db, campaign)
            # A channel that has since been given another campaign has moved on.
            if subject.place < 0 or find_campaign(db, Where(guild, subject.place, subject.parent)) == campaign:
                return Reminder(guild, campaign, home, Notice(subject.place, page, pings, subject.parent))
    return None
