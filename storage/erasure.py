"""Erasing a member: their records, their entries, and their traces in other people's."""

import json
import re
import sqlite3
from dataclasses import dataclass
from typing import Any

from rules.actions.campaign import Forget
from rules.core.wire import unpack
from rules.dice import Dice
from rules.engine.seat import Caller
from rules.engine.table import Table
from rules.model.journal import Entry
from rules.model.outcome import Outcome
from storage.campaigns import address_of, load_table
from storage.ledger import Receipt, Recorded, record_in
from storage.privacy import characters_of
from storage.source import StoredSource

_SOMEONE = "someone"
_ERASED = "Erased at a member's request"
# What the bot itself wrote. Other members' own words, in `say` and `speech`, are left alone.
_WORDING = ("headline", "text", "who", "label", "thing", "before", "after", "what", "working")


def forget_outside_campaigns(db: sqlite3.Connection, guild: int, user: int) -> None:
    for table in ("macros", "buttons"):
        db.execute(f"DELETE FROM {table} WHERE user = ? AND ? IN (guild, 0)", (user, guild))


def forget_in_campaign(db: sqlite3.Connection, campaign: int, user: int, dice: Dice, now: int) -> tuple[int, Recorded]:
    """Gives the server, and the entry that took the member's characters out of play."""
    server, home = address_of(db, campaign)
    recorded = record_in(db, campaign, Caller(user, home or 0), Forget(), dice, Receipt(now))
    traces = _find_traces(db, campaign, user)
    _erase_entries(db, campaign, traces)
    _erase_records(db, campaign, traces, recorded.played.entry.number)
    return server, recorded


@dataclass(frozen=True)
class _Traces:
    user: int
    creatures: set[int]
    entries: set[int]
    names: re.Pattern[str]
    needles: list[str]  # text that any stored entry with a trace in it contains


def _find_traces(db: sqlite3.Connection, campaign: int, user: int) -> _Traces:
    characters = characters_of(db, campaign, user)
    ids, names = {each.id for each in characters}, {each.name for each in characters}
    renamings = "SELECT entry FROM journal WHERE campaign = ? AND instr(entry, '[[\"name\"],')"
    for [stored] in db.execute(renamings, (campaign,)):
        for change in Entry.model_validate_json(stored).changes:
            if change.kind == "creature" and change.id in ids:
                names |= {str(step[1]) for step in change.undo if len(step) == 2 and step[0] == ["name"]}
    names -= {creature.name for creature in load_table(db, campaign).creatures}  # now someone else's
    pattern = "|".join(rf"(?<!\w){re.escape(name)}(?!\w)" for name in sorted(names, key=len, reverse=True))
    needles = [str(user), '"kind":"strike"', '"kind":"request"', '"action":"Reveal', '"action":"AskUndo']
    needles += [json.dumps(name, ensure_ascii=False)[1:-1] for name in names]
    own = db.execute("SELECT number FROM journal WHERE campaign = ? AND user = ?", (campaign, user))
    return _Traces(user, ids, {number for [number] in own}, re.compile(pattern or "(?!)"), needles)


def _erase_entries(db: sqlite3.Connection, campaign: int, traces: _Traces) -> None:
    """A touched entry is sealed: its action and patches go, since they can hold anything that a record held."""
    db.execute(
        """UPDATE journal SET user = 0, interaction = NULL, tap = NULL, entry = json_object(
               'number', number, 'user', 0, 'place', place, 'action', ?, 'sealed', json('true'),
               'outcome', json_object('headline', ?, 'audience', audience))
           WHERE campaign = ? AND user = ?""",
        (Forget().pack(), _ERASED, campaign, traces.user),
    )
    suspects = db.execute(
        "SELECT entry FROM journal WHERE campaign = ? AND user != 0 "
        "AND EXISTS (SELECT 1 FROM json_each(?) WHERE instr(entry, value))",
        (campaign, json.dumps(traces.needles)),
    )
    scrubbed = filter(None, (_scrubbed(stored, traces) for [stored] in suspects))
    rewritten = [(entry.stored(), campaign, entry.number) for entry in scrubbed]
    db.executemany("UPDATE journal SET entry = ? WHERE campaign = ? AND number = ?", rewritten)


def _scrubbed(stored: str, traces: _Traces) -> Entry | None:
    entry = Entry.model_validate_json(stored)
    repeated = {
        change.was if change.kind == "request" else change.id
        for change in entry.changes
        if change.kind in ("strike", "request")
    }
    action = unpack(entry.action)
    repeated.add(getattr(action, "entry", 0))
    outcome = Outcome.model_validate(_anonymous(entry.outcome.model_dump(), traces.names))
    behind_it = entry.model_dump_json(include={"changes", "rolls"}) + action.but(say=None).stored()
    if repeated & traces.entries or str(traces.user) in entry.action:  # it quotes them, or is about them
        outcome = Outcome(headline=_ERASED, audience=entry.outcome.audience)
    elif outcome == entry.outcome and not traces.names.search(behind_it) and str(traces.user) not in stored:
        return None
    return entry.model_copy(
        update={"outcome": outcome, "action": Forget().pack(), "rolls": [], "changes": [], "sealed": True}
    )


def _anonymous(value: Any, names: re.Pattern[str], key: str = "") -> Any:
    if isinstance(value, dict) and key != "speech":
        return {name: _anonymous(inner, names, name) for name, inner in value.items()}
    if isinstance(value, list):
        return [_anonymous(inner, names) for inner in value]
    return names.sub(_SOMEONE, value) if key in _WORDING else value


def _erase_records(db: sqlite3.Connection, campaign: int, traces: _Traces, sealed_entry: int) -> None:
    """The changes take a sealed entry's number as their version, so no undo can reach back through them."""
    source = StoredSource(db, campaign)
    table = Table(source, sealed_entry)
    for creature in filter(None, map(table.creatures.get, traces.creatures)):
        table.creatures.remove(creature)
    parties = {party.id: party for party in table.parties if party.creature in traces.creatures}
    for party in parties.values():
        table.parties.remove(party)
    for relation in table.relations:
        if relation.who in parties or relation.towards in parties:
            table.relations.remove(relation)
        for shift in relation.history:
            shift.reason = "" if shift.entry in traces.entries else traces.names.sub(_SOMEONE, shift.reason)
    for request in table.requests:
        if table.requests.version(request.id) in traces.entries or traces.names.search(request.stored()):
            table.requests.remove(request)
    source.save((change.kind, row) for change, row in table.changes())
    db.execute("DELETE FROM records WHERE campaign = ? AND kind = 'member' AND id = ?", (campaign, traces.user))
    db.execute("DELETE FROM portraits WHERE campaign = ? AND user = ?", (campaign, traces.user))
    for digest, action in db.execute("SELECT digest, action FROM buttons WHERE campaign = ?", (campaign,)).fetchall():
        if traces.names.search(action):
            db.execute("DELETE FROM buttons WHERE digest = ?", (digest,))
