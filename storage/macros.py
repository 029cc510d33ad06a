"""A member's saved rolls, kept apart for each server."""

import sqlite3

from rules.actions.rolls import RollDice
from rules.core.errors import RuleError
from rules.core.names import exactly, pick
from rules.core.wire import unpack
from storage.source import StoredSource

MACROS_PER_MEMBER = 50
_RECENT_ENTRIES = 300


def macros_of(db: sqlite3.Connection, guild: int, user: int) -> dict[str, str]:
    return dict(db.execute("SELECT name, dice FROM macros WHERE guild = ? AND user = ?", (guild, user)).fetchall())


def save_macro(db: sqlite3.Connection, guild: int, user: int, name: str, dice: str) -> str | None:
    """Gives the dice that the name stood for until now, if any."""
    macros = macros_of(db, guild, user)
    if taken := exactly(name, macros):
        delete_macro(db, guild, user, taken)
    elif len(macros) >= MACROS_PER_MEMBER:
        raise RuleError(f"You can save {MACROS_PER_MEMBER} rolls. /macro delete one first.")
    db.execute("INSERT INTO macros VALUES (?, ?, ?, ?)", (guild, user, name, dice))
    return macros[taken] if taken else None


def delete_macro(db: sqlite3.Connection, guild: int, user: int, name: str) -> str:
    name = pick(name, macros_of(db, guild, user), "You have no saved roll called {}.")
    db.execute("DELETE FROM macros WHERE guild = ? AND user = ? AND name = ?", (guild, user, name))
    return name


def recent_rolls(db: sqlite3.Connection, campaign: int, user: int) -> list[str]:
    found = db.execute(
        "SELECT json_extract(entry, '$.action') FROM journal WHERE campaign = ? AND number > ? AND user = ? "
        "ORDER BY number DESC",
        (campaign, StoredSource(db, campaign).last_number() - _RECENT_ENTRIES, user),
    )
    actions = (unpack(action) for [action] in found if action.startswith(RollDice.wire))
    return list(dict.fromkeys(action.dice for action in actions if isinstance(action, RollDice)))
