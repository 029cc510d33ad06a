"""A member's data, handed over or erased."""

import base64
import json
import re
import sqlite3
from typing import Any

from rules.actions.campaign import Forget
from rules.common.transfer import portable
from rules.creature import Creature
from rules.dice import Dice
from rules.journal import Entry
from rules.outcome import Outcome
from rules.seat import Caller
from rules.settings import foes_hidden
from rules.sight import Sight, as_seen
from rules.table import Table
from storage.archives import VERSION
from storage.campaigns import address_of, load_table
from storage.history import last_entry_by, rewrite_entry
from storage.ledger import Receipt, Recorded, record_in
from storage.source import StoredSource

_SOMEONE = "someone"
_WORDING = ("headline", "say", "text", "who", "label", "thing", "before", "after", "name", "what", "working")


def _scope(db: sqlite3.Connection, guild: int) -> list[int]:
    """One server's campaigns or, from a DM, all of them."""
    return [campaign for [campaign] in db.execute("SELECT id FROM campaigns WHERE ? IN (guild, 0)", (guild,))]


def _characters(db: sqlite3.Connection, campaign: int, user: int) -> list[Creature]:
    found = db.execute(
        "SELECT data FROM records WHERE campaign = ? AND kind = 'creature' AND json_extract(data, '$.owner') = ?",
        (campaign, user),
    )
    return [Creature.model_validate_json(data) for [data] in found]


def _took_part(db: sqlite3.Connection, campaign: int, user: int) -> bool:
    table = load_table(db, campaign)
    return bool(table.members.get(user) or user in table.campaign.gms or last_entry_by(db, campaign, user))


def export_member(db: sqlite3.Connection, guild: int, user: int) -> bytes:
    """What they made and did, without what the GM keeps hidden from them."""
    campaigns = []
    for campaign in _scope(db, guild):
        if not _took_part(db, campaign, user):
            continue
        settings = load_table(db, campaign).campaign
        is_gm, entries = user in settings.gms, []
        for at, stored in db.execute(
            "SELECT at, entry FROM journal WHERE campaign = ? AND user = ? ORDER BY number", (campaign, user)
        ):
            entry = Entry.model_validate_json(stored)
            outcome = as_seen(entry.outcome, Sight(veiled=foes_hidden(settings) and not is_gm, private=True))
            entries.append({"number": entry.number, "at": at, "channel": entry.place, **json.loads(outcome.stored())})
        images = db.execute("SELECT digest, image FROM portraits WHERE campaign = ? AND user = ?", (campaign, user))
        campaigns.append(
            {
                "server": address_of(db, campaign)[0],
                "campaign": settings.name,
                "gm": is_gm,
                "characters": [
                    json.loads(portable(each, with_notes=is_gm).stored()) for each in _characters(db, campaign, user)
                ],
                "entries": entries,
                "portraits": {digest: base64.b64encode(image).decode() for digest, image in images},
            }
        )
    found = db.execute("SELECT guild, name, dice FROM macros WHERE user = ? AND ? IN (guild, 0)", (user, guild))
    macros = [{"server": server, "name": name, "dice": dice} for server, name, dice in found]
    data = {"format": "alarum-member", "version": VERSION, "user": user, "macros": macros, "campaigns": campaigns}
    return json.dumps(data, indent=1, ensure_ascii=False).encode()


def forget_member(db: sqlite3.Connection, guild: int, user: int, dice: Dice, now: int) -> list[tuple[int, Recorded]]:
    """Erase a member. Gives each affected server with the entry that took their characters out of play."""
    db.execute("DELETE FROM macros WHERE user = ? AND ? IN (guild, 0)", (user, guild))
    db.execute("DELETE FROM buttons WHERE user = ? AND ? IN (guild, 0)", (user, guild))
    departures = []
    for campaign in _scope(db, guild):
        if _took_part(db, campaign, user):
            server, home = address_of(db, campaign)
            departures.append((server, record_in(db, campaign, Caller(user, home or 0), Forget(), dice, Receipt(now))))
            _erase(db, campaign, user)
    return departures


def _erase(db: sqlite3.Connection, campaign: int, user: int) -> None:
    characters, source = _characters(db, campaign, user), StoredSource(db, campaign)
    ids, names = {each.id for each in characters}, {each.name for each in characters}
    entries = [
        Entry.model_validate_json(stored)
        for [stored] in db.execute("SELECT entry FROM journal WHERE campaign = ?", (campaign,))
    ]
    for change in (
        change for entry in entries for change in entry.changes if change.kind == "creature" and change.id in ids
    ):
        names |= {str(step[1]) for step in change.undo if len(step) == 2 and step[0] == ["name"]}  # former names
    pattern = re.compile(
        "|".join(rf"(?<!\w){re.escape(name)}(?!\w)" for name in sorted(names, key=len, reverse=True)) or "(?!)"
    )

    for entry in entries:
        theirs = entry.user == user or str(user) in entry.action
        outcome = Outcome(headline="Erased at a member's request", audience=entry.outcome.audience)
        if not theirs:
            outcome = Outcome.model_validate(_anonymous(entry.outcome.model_dump(), pattern))
        # Old patches and actions can hold anything that a record ever held, so they all go.
        kept = (
            {}
            if theirs
            else {"user": entry.user, "d20s": entry.d20s, "creatures": entry.creatures, "by_gm": entry.by_gm}
        )
        blank = Entry(
            number=entry.number, user=0, place=entry.place, action=Forget().pack(), outcome=outcome, sealed=True
        )
        rewrite_entry(db, campaign, blank.model_copy(update=kept))

    table = Table(source, len(entries))
    for creature in characters:
        table.creatures.remove(table.creatures.get(creature.id) or creature)
    if member := table.members.get(user):
        table.members.remove(member)
    parties = {party.id: party for party in table.parties if party.creature in ids}
    for party in parties.values():
        table.parties.remove(party)
    for relation in table.relations:
        if relation.who in parties or relation.towards in parties:
            table.relations.remove(relation)
        for shift in relation.history:
            shift.reason = pattern.sub(_SOMEONE, shift.reason)
    for request in table.requests:
        if pattern.search(request.stored()):
            table.requests.remove(request)
    source.save((change.kind, row) for change, row in table.changes())
    db.execute("DELETE FROM records WHERE campaign = ? AND kind = 'member' AND id = ?", (campaign, user))
    db.execute("DELETE FROM portraits WHERE campaign = ? AND user = ?", (campaign, user))
    db.execute("UPDATE journal SET interaction = NULL, tap = NULL WHERE campaign = ? AND user = 0", (campaign,))
    for digest, action in db.execute("SELECT digest, action FROM buttons WHERE campaign = ?", (campaign,)).fetchall():
        if pattern.search(action):
            db.execute("DELETE FROM buttons WHERE digest = ?", (digest,))


def _anonymous(value: Any, names: re.Pattern[str], key: str = "") -> Any:
    if isinstance(value, dict):
        return {name: _anonymous(inner, names, name) for name, inner in value.items()}
    if isinstance(value, list):
        return [_anonymous(inner, names) for inner in value]
    return names.sub(_SOMEONE, value) if key in _WORDING else value
