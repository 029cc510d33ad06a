"""A whole campaign, out to a file and back in."""

import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass
from io import BytesIO
from typing import Any

from pydantic import ValidationError

from rules.core.errors import RuleError
from rules.core.text import quoted
from rules.engine.repository import Row, Snapshot
from rules.engine.table import Table
from rules.features.campaign.transfer import check_table
from rules.games import GAMES
from rules.model.records import Campaign
from storage.archives import CAMPAIGN_BYTES, VERSION, ArchivedPlace, CampaignArchive, describe_fault, read_archive
from storage.campaigns import (
    NO_CAMPAIGN,
    Where,
    address_of,
    channels_of,
    create_campaign,
    link_channel,
    load_table,
    own_campaign,
)
from storage.deletion import delete_campaign
from storage.history import places_of
from storage.portraits import save_portrait
from storage.reminders import sync_reminders
from storage.source import StoredSource


def export_campaign(db: sqlite3.Connection, campaign: int, channel: int) -> bytes:
    """One record or entry to a line. The stored JSON goes out as it is, so a long journal is never parsed."""
    if campaign == NO_CAMPAIGN:
        raise RuleError("Nothing has been played here yet.")
    portraits = db.execute("SELECT digest, user, image FROM portraits WHERE campaign = ?", (campaign,)).fetchall()
    places = [
        ArchivedPlace(id=place, parent=parent, private=private) for place, parent, private in places_of(db, campaign)
    ]
    home = address_of(db, campaign)[1] or channel
    shell = CampaignArchive(
        format="alarum-campaign",
        version=VERSION,
        portraits={digest: image for digest, _, image in portraits},
        uploaders={digest: user for digest, user, _ in portraits},
        home=home,
        places=places,
        records=[],
        journal=[],
    )
    records = db.execute(
        "SELECT kind, id, version, data FROM records WHERE campaign = ? ORDER BY kind, id", (campaign,)
    )
    journal = db.execute("SELECT at, entry FROM journal WHERE campaign = ? ORDER BY number", (campaign,))
    lists = {
        "records": (
            f'{{"kind":"{kind}","id":{id_},"version":{version},"data":{data or "null"}}}'
            for kind, id_, version, data in records
        ),
        "journal": (f'{{"at":{at},"entry":{entry}}}' for at, entry in journal),
    }
    file = BytesIO()
    file.write(shell.model_dump_json(exclude=set(lists)).removesuffix("}").encode())
    for name, lines in lists.items():
        file.write(f',\n"{name}":['.encode())
        file.writelines(f"{',' if index else ''}\n{line}".encode() for index, line in enumerate(lines))
        file.write(b"\n]")
    return file.getvalue() + b"}\n"


@dataclass
class Arrival:
    """An archive that has been checked and readdressed, and is ready to store."""

    campaign: Campaign
    places: list[tuple[int, int | None, bool]]
    rows: list[tuple[str, Row]]
    journal: Sequence[tuple[int, int, int, int, str, str]]
    portraits: list[tuple[int, bytes]]


class _Addresses(dict[int, int]):
    """The old home becomes the new one. Any other channel gets a negative id, so nothing is ever posted to it."""

    def __missing__(self, place: int) -> int:
        self[place] = -len(self)
        return self[place]

    def rewrite(self, value: Any) -> Any:
        if isinstance(value, dict) and isinstance(value.get("place"), int):
            return {**value, "place": self[value["place"]], **({"parent": None} if "parent" in value else {})}
        return value


def prepare_import(data: bytes, channel: int, parent: int | None, private: bool) -> Arrival:
    """All the slow work of an import, done before the write lock is taken."""
    archive = read_archive(data, CampaignArchive, "campaign", CAMPAIGN_BYTES)
    addresses, source = _Addresses({archive.home: channel}), Snapshot()
    repositories, rows = Table(source).repositories, []
    for stored in archive.records:
        if stored.kind not in repositories or stored.id in source.kinds[stored.kind]:
            raise RuleError(f"That file has an unknown or repeated record: {quoted(stored.kind)} {stored.id}.")
        try:
            record = (
                None
                if stored.data is None
                else repositories[stored.kind].model.model_validate(addresses.rewrite(stored.data))
            )
        except ValidationError as error:
            raise RuleError(f"{describe_fault(error)} It is in {stored.kind} {stored.id}.") from error
        if record and record.id != stored.id:
            raise RuleError(f"That file's {stored.kind} {stored.id} has another id inside it.")
        if isinstance(record, Campaign):
            record.open = False
        row = source.kinds[stored.kind][stored.id] = Row(
            stored.id, stored.version, record and record.stored(), bool(record and record.gone)
        )
        rows.append((stored.kind, row))
    table = Table(source)
    if table.campaigns.get(1) is None or table.campaign.ruleset not in GAMES:
        raise RuleError("That file does not name a game that I know.")
    check_table(GAMES[table.campaign.ruleset], table)

    journal = []
    for number, logged in enumerate(archive.journal, 1):
        entry = logged.entry
        if (
            entry.number != number
            or not 0 <= entry.user < 2**63
            or any(c.kind not in repositories for c in entry.changes)
        ):
            raise RuleError(f"That file's history is broken at entry {number}.")
        entry.place = addresses[entry.place]
        for change in entry.changes:  # a deleted record is kept whole, to be brought back by an undo
            change.undo = [(step[0], addresses.rewrite(step[1])) if len(step) == 2 else step for step in change.undo]
        journal.append((number, logged.at, entry.user, entry.place, entry.outcome.audience, entry.stored()))
    places = [(channel, parent, private)]
    for place in archive.places:
        if place.id != archive.home:
            anchor = place.parent or place.id
            places.append(
                (addresses[place.id], (parent or channel) if anchor == archive.home else anchor, place.private)
            )
    portraits = [(archive.uploaders.get(digest, 0), image) for digest, image in archive.portraits.items()]
    return Arrival(table.campaign, places, rows, journal, portraits)


def store_import(db: sqlite3.Connection, where: Where, arrival: Arrival, now: int) -> int | None:
    """Give the channel this campaign, in place of one that has not been played. Says when a reminder is due."""
    linked = []
    if (old := own_campaign(db, where.channel)) and not StoredSource(db, old).last_number():
        linked = [channel for channel in channels_of(db, old) if channel != where.channel]
        delete_campaign(db, old)
    campaign = create_campaign(db, where.guild, where.channel, arrival.campaign)
    for channel in linked:
        link_channel(db, campaign, channel)
    StoredSource(db, campaign).save(arrival.rows)
    db.executemany(
        "INSERT OR IGNORE INTO places (campaign, id, parent, private) VALUES (?, ?, ?, ?)",
        ((campaign, *place) for place in arrival.places),
    )
    db.executemany(
        "INSERT INTO journal (campaign, number, at, user, place, audience, entry) VALUES (?, ?, ?, ?, ?, ?, ?)",
        ((campaign, *entry) for entry in arrival.journal),
    )
    for user, image in arrival.portraits:
        save_portrait(db, campaign, user, image)
    return sync_reminders(db, campaign, load_table(db, campaign), now)
