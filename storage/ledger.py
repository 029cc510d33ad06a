"""The one write path of play: load the table, run the rule, save what changed, append the entry."""

import logging
import sqlite3
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

from rules.actions.campaign import Undo
from rules.core import limits
from rules.core.action import Action
from rules.core.errors import RuleError
from rules.dice import Dice
from rules.engine.seat import Caller
from rules.engine.table import Table
from rules.games import OPEN_TABLE
from rules.model.journal import Entry
from rules.model.page import MapPicture
from rules.referee import Played, resolve
from rules.waiting import timed_action
from storage.campaigns import NO_CAMPAIGN, Where, address_of, create_campaign, find_campaign, load_table
from storage.reminders import Due, sync_reminders
from storage.source import StoredSource

log = logging.getLogger(__name__)
_KINDS_WITH_WAITS = ("fight", "request", "campaign", "member", "scene", "attendance", "run")
_MOST_SEQUELS = 2 * limits.FIGHTS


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
    sequels: Sequence[Played] = ()  # the automatic play that it set off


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
    sequels = _play_sequels(db, source, played, dice, receipt.at)
    if sequels or any(kind in _KINDS_WITH_WAITS for kind, _ in played.rows):
        return Recorded(
            campaign, played, sync_reminders(db, campaign, Table(source) if sequels else table, receipt.at), sequels
        )
    return Recorded(campaign, played, None)


def _play_sequels(db: sqlite3.Connection, source: StoredSource, first: Played, dice: Dice, at: int) -> list[Played]:
    """Each is an entry of its own. The board is left to the last entry that has one for that fight."""
    done, waiting = [first], deque(first.sequels)
    while waiting and len(done) <= _MOST_SEQUELS:
        sequel = waiting.popleft()
        try:
            played = resolve(
                Table(source, source.last_number() + 1), sequel.caller, sequel.action, dice, first.entry.number
            )
        except RuleError as refusal:  # the table waits for a person instead
            log.warning("Campaign %d could not play on by itself: %s", source.campaign, type(refusal).__name__)
            continue
        source.save(played.rows)
        append_entry(db, source.campaign, played.entry, Receipt(at))
        for earlier in done:
            earlier.boards[:] = [board for board in earlier.boards if board.place != sequel.caller.place]
            if _map_is_superseded(earlier, played):
                earlier.picture = None
        done.append(played)
        waiting += played.sequels
    return done[1:]


def _map_is_superseded(earlier: Played, later: Played) -> bool:
    """One that shows what a power covered is kept, since the next will not."""
    redrawn = any(board.page.picture and board.place == earlier.entry.place for board in later.boards)
    return redrawn and isinstance(earlier.picture, MapPicture) and not earlier.picture.area


def record_timed(db: sqlite3.Connection, due: Due, dice: Dice, now: int) -> tuple[int, Recorded] | None:
    """Do whatever a wait that has run out calls for, if anything. Gives the server as well."""
    timed = timed_action(load_table(db, due.campaign), due.key, again=bool(due.sent))
    if timed is None:
        return None
    return address_of(db, due.campaign)[0], record_in(db, due.campaign, timed.caller, timed.action, dice, Receipt(now))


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
