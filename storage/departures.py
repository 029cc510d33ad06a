"""The servers that the bot has left, whose data is erased after a grace period."""

import sqlite3

from storage.campaigns import campaigns_of
from storage.deletion import delete_campaign


def note_departure(db: sqlite3.Connection, guild: int, due: int) -> None:
    db.execute("INSERT OR REPLACE INTO departures VALUES (?, ?)", (guild, due))


def reconcile_servers(db: sqlite3.Connection, present: set[int], due: int) -> None:
    found = db.execute("SELECT guild FROM campaigns UNION SELECT guild FROM macros UNION SELECT guild FROM vacated")
    stored = {guild for [guild] in found if guild > 0}
    db.executemany("DELETE FROM departures WHERE guild = ?", [(guild,) for guild in stored & present])
    db.executemany("INSERT OR IGNORE INTO departures VALUES (?, ?)", [(guild, due) for guild in stored - present])


def erase_departed(db: sqlite3.Connection, now: int, present: set[int]) -> int:
    """Erase the servers whose time is up, except any that the bot is back in."""
    due = db.execute("DELETE FROM departures WHERE due <= ? RETURNING guild", (now,)).fetchall()
    absent = [(guild,) for [guild] in due if guild not in present]
    for [guild] in absent:
        for campaign in campaigns_of(db, guild):
            delete_campaign(db, campaign)
    for table in ("macros", "buttons", "vacated"):
        db.executemany(f"DELETE FROM {table} WHERE guild = ?", absent)
    return len(absent)
