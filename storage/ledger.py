"""The one write path of play: load the table, run the rule, save what changed, append the entry."""

import sqlite3
from dataclasses import dataclass

from rules.actions.campaign import Undo
from rules.core.action import Action
from rules.core.errors import RuleError
from rules.dice import Dice
from rules.engine.seat import Caller
from rules.engine.table import Table
from rules.games import OPEN_TABLE
from rules.model.journal import Entry
from rules.referee import Played, resolve
from storage.campaigns import NO_CAMPAIGN, Where, create_campaign, find_campaign
from storage.reminders import sync_reminders
from storage.source import StoredSource


class AlreadyHandled(Exception):
    """Discord has delivered one interaction twice."""


@dataclass(frozen=True)
class Receipt:
    """What makes a request unique."""

    at: int
    interaction: int | None = None
    tap: str | None = None
    post: int | None = None  # the public message that was tapped
    campaign: int = NO_CAMPAIGN  # the one that a button was made for


@dataclass(frozen=True)
class Recorded:
    campaign: int
    played: Played
    reminder_due: int | None


def require_same_campaign(meant: int, found: int) -> None:
    if meant not in (NO_CAMPAIGN, found):
        raise RuleError("That button belongs to a campaign that this channel no longer plays.")


def record(
    db: sqlite3.Connection, where: Where, caller: Caller, action: Action, dice: Dice, receipt: Receipt
) -> Recorded:
    campaign = find_campaign(db, where)
    require_same_campaign(receipt.campaign, campaign)
    campaign = campaign or create_campaign(db, where.guild, None, OPEN_TABLE)
    db.execute(
        "INSERT OR IGNORE INTO places (campaign, id, parent, private) VALUES (?, ?, ?, ?)",
        (campaign, where.channel, where.parent, where.private),
    )
    return record_in(db, campaign, caller, action, dice, receipt)


def record_in(
    db: sqlite3.Connection, campaign: int, caller: Caller, action: Action, dice: Dice, receipt: Receipt
) -> Recorded:
    source = StoredSource(db, campaign)
    table = Table(source, source.last_number() + 1)
    _refuse_repeats(db, table, receipt)
    if isinstance(action, Undo) and receipt.post:
        _refuse_reused_number(db, campaign, action.entry, receipt.post)
    played = resolve(table, caller, action, dice)
    source.save(played.rows)
    append_entry(db, campaign, played.entry, receipt)
    waiting_changed = any(kind in ("fight", "request", "campaign") for kind, _ in played.rows)
    return Recorded(campaign, played, sync_reminders(db, campaign, table, receipt.at) if waiting_changed else None)


def append_entry(db: sqlite3.Connection, campaign: int, entry: Entry, receipt: Receipt) -> None:
    db.execute(
        "INSERT INTO journal (campaign, number, at, interaction, tap, user, place, audience, entry) "
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (
            campaign,
            entry.number,
            receipt.at,
            receipt.interaction,
            receipt.tap,
            entry.user,
            entry.place,
            entry.outcome.audience,
            entry.stored(),
        ),
    )


def _refuse_repeats(db: sqlite3.Connection, table: Table, receipt: Receipt) -> None:
    if db.execute("SELECT 1 FROM journal WHERE interaction = ?", (receipt.interaction,)).fetchone():
        raise AlreadyHandled
    if receipt.tap:
        for [number] in db.execute("SELECT number FROM journal WHERE tap = ?", (receipt.tap,)).fetchall():
            if not table.undo_marks.get(number):
                raise RuleError(f"You have already used that button, for #{number}. Nothing was rolled again.")


def _refuse_reused_number(db: sqlite3.Connection, campaign: int, number: int | None, post: int) -> None:
    """After a backup is restored, numbers are given out again. Discord's ids are in time order, which shows it."""
    query = "SELECT 1 FROM journal WHERE campaign = ? AND number = ? AND interaction > ?"
    if db.execute(query, (campaign, number, post)).fetchone():
        raise RuleError(f"That post's entry was lost when a backup was restored, and #{number} is now another.")
