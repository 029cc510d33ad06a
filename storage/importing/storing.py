"""Copying a staged campaign into the database in short steps. Nobody can reach it until the last."""

import sqlite3
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

from storage.campaigns import HALF_IMPORTED, Where, channels_of, link_channel, load_table, own_campaign, require_room
from storage.deletion import delete_campaign
from storage.importing.staging import STAGED
from storage.reminders import sync_reminders
from storage.source import StoredSource

_BYTES_PER_STEP = 400_000
_ROW_OVERHEAD = 200


def unplayed_campaign(db: sqlite3.Connection, channel: int) -> int | None:
    """The channel's own campaign, if an import may take its place."""
    campaign = own_campaign(db, channel)
    return campaign if campaign and not StoredSource(db, campaign).last_number() else None


def begin_import(db: sqlite3.Connection) -> int:
    [campaign] = db.execute(
        "INSERT INTO campaigns (guild, home) VALUES (?, 0) RETURNING id", (HALF_IMPORTED,)
    ).fetchone()
    return int(campaign)


def copy_step(db: sqlite3.Connection, staging: Path, campaign: int, table: str, start: int) -> int | None:
    """Copy some rows from `start` on. Gives where to go on from, or None when the table is done."""
    columns, copied = STAGED[table], 0
    insert = f"INSERT OR IGNORE INTO {table} (campaign, {columns}) VALUES (?{', ?' * len(columns.split())})"
    with closing(sqlite3.connect(staging)) as staged:
        for rowid, *row in staged.execute(f"SELECT rowid, {columns} FROM {table} WHERE rowid >= ?", (start,)):
            if copied > _BYTES_PER_STEP:
                return int(rowid)
            db.execute(insert, (campaign, *row))
            copied += _ROW_OVERHEAD + sum(len(value) for value in row if isinstance(value, str | bytes))
    return None


def finish_import(db: sqlite3.Connection, campaign: int, where: Where, linked: Iterable[int], now: int) -> int | None:
    """Give the channel this campaign, in place of one that has not been played. Says when a reminder is due."""
    channels = [where.channel, *linked]
    if old := unplayed_campaign(db, where.channel):
        channels += channels_of(db, old)
        delete_campaign(db, old)
    require_room(db, where.guild, where.channel)
    db.execute("UPDATE campaigns SET guild = ?, home = ? WHERE id = ?", (where.guild, where.channel, campaign))
    for channel in dict.fromkeys(channels):
        link_channel(db, campaign, channel)
    return sync_reminders(db, campaign, load_table(db, campaign), now)
