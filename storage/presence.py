"""What is noted outside the journal: that a member has written in a scene, and how far they have read."""

import sqlite3

from rules.features.story.attendance import completions, is_awaited, note_post
from rules.model.page import Notice
from rules.model.story import Bookmark
from storage.campaigns import NO_CAMPAIGN, Where, find_campaign, load_table
from storage.reminders import sync_reminders
from storage.source import StoredSource


def campaign_awaiting(db: sqlite3.Connection, guild: int, channel: int, user: int) -> int:
    """The campaign whose scene in this channel wants a post from this member, if any."""
    found = db.execute(
        "SELECT parent FROM campaigns JOIN places ON campaign = campaigns.id WHERE guild = ? AND places.id = ?",
        (guild, channel),
    ).fetchone()
    campaign = find_campaign(db, Where(guild, channel, found[0])) if found else NO_CAMPAIGN
    table = load_table(db, campaign)
    scene = table.scene_in(channel)
    return campaign if scene and is_awaited(table, scene, user) else NO_CAMPAIGN


def note_message(db: sqlite3.Connection, campaign: int, channel: int, user: int, now: int) -> list[Notice]:
    table = load_table(db, campaign)
    scene = table.scene_in(channel)
    if scene is None:
        return []
    note_post(table, scene, user)
    notices = completions(table, by=user)
    StoredSource(db, campaign).save(table.unjournalled_rows())
    sync_reminders(db, campaign, table, now)
    return notices


def move_bookmark(db: sqlite3.Connection, campaign: int, user: int, read_to: int) -> None:
    table = load_table(db, campaign)
    if table.campaigns.get(1):  # it may have been deleted meanwhile
        table.bookmarks.add(Bookmark(id=user, read_to=read_to))
        StoredSource(db, campaign).save(table.unjournalled_rows())
