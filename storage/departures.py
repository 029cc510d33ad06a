"""The servers that the bot has left, whose data is erased after a grace period."""

import sqlite3


def note_departure(db: sqlite3.Connection, guild: int, due: int) -> None:
    db.execute("INSERT OR IGNORE INTO departures VALUES (?, ?)", (guild, due))


def cancel_departure(db: sqlite3.Connection, guild: int) -> None:
    db.execute("DELETE FROM departures WHERE guild = ?", (guild,))


def reconcile_servers(db: sqlite3.Connection, present: set[int], due: int) -> bool:
    """Match the departures to the servers that the bot is in. True if any is absent."""
    stored = {guild for [guild] in db.execute("SELECT guild FROM campaigns UNION SELECT guild FROM macros WHERE guild")}
    for [guild] in db.execute("SELECT guild FROM departures").fetchall():
        if guild in present:
            cancel_departure(db, guild)
    for guild in stored - present:
        note_departure(db, guild, due)
    return bool(stored - present)


def erase_departed(db: sqlite3.Connection, now: int) -> int:
    guilds = db.execute("SELECT guild FROM departures WHERE due <= ?", (now,)).fetchall()
    for table in ("campaigns", "macros", "buttons", "departures"):
        db.executemany(f"DELETE FROM {table} WHERE guild = ?", guilds)
    return len(guilds)
