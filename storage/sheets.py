"""The spreadsheet that a member is reviewing. Each has one at a time in a server, kept among the long buttons."""

import sqlite3

from rules.actions.imports import KeptSheet
from rules.core.errors import RuleError
from rules.core.wire import unpack
from storage.portraits import digest_of, save_buttons


def _key(guild: int, user: int) -> str:
    return digest_of(f"sheet {guild} {user}".encode())


def file_id(text: str) -> str:
    return digest_of(text.encode())[:8]


def keep_sheet(db: sqlite3.Connection, guild: int, campaign: int, user: int, text: str) -> None:
    drop_sheet(db, guild, user)
    save_buttons(db, guild, campaign, user, {_key(guild, user): KeptSheet(text=text).pack()})


def load_sheet(db: sqlite3.Connection, guild: int, user: int, file: str) -> str:
    found = db.execute("SELECT action FROM buttons WHERE digest = ?", (_key(guild, user),)).fetchone()
    if found and isinstance(kept := unpack(found[0]), KeptSheet) and file_id(kept.text) == file:
        return kept.text
    raise RuleError("That file has been imported, or a newer one has taken its place. Attach it again.")


def drop_sheet(db: sqlite3.Connection, guild: int, user: int) -> None:
    db.execute("DELETE FROM buttons WHERE digest = ?", (_key(guild, user),))
