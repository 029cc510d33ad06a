"""A whole campaign, out to a file."""

import json
import sqlite3
from collections.abc import Iterable, Iterator

from rules.core.errors import RuleError
from storage.archives import CAMPAIGN_BYTES, PORTRAIT_JSON, VERSION, ArchivedPlace, CampaignHead
from storage.campaigns import NO_CAMPAIGN, address_of, channels_of
from storage.history import places_of

# Each list in the file, with the query that gives its lines. Stored JSON goes out as it is, unparsed.
_LISTS = {
    "records": """SELECT printf('{"kind":"%s","id":%d,"version":%d,"data":%s}', kind, id, version, ifnull(data, 'null'))
                  FROM records WHERE campaign = ? ORDER BY kind, id""",
    "journal": """SELECT printf('{"at":%d,"entry":%s}', at, entry) FROM journal WHERE campaign = ? ORDER BY number""",
    "posts": """SELECT json_object('message', message, 'entry', entry, 'channel', channel,
                                   'webhook', json(iif(webhook, 'true', 'false')))
                FROM posts WHERE campaign = ? ORDER BY entry""",
}


def export_campaign(db: sqlite3.Connection, campaign: int, channel: int) -> Iterator[bytes]:
    """One record or entry to a line. It refuses to write more than an import would read."""
    if campaign == NO_CAMPAIGN:
        raise RuleError("Nothing has been played here yet.")
    written = 0
    for text in _parts(db, campaign, channel):
        written += len(text)
        if written > CAMPAIGN_BYTES:
            raise RuleError(f"This campaign is over the {CAMPAIGN_BYTES // 10**6} MB that a file can hold.")
        yield text.encode()


def _parts(db: sqlite3.Connection, campaign: int, channel: int) -> Iterator[str]:
    head = CampaignHead(
        format="alarum-campaign",
        version=VERSION,
        home=address_of(db, campaign)[1] or channel,
        channels=channels_of(db, campaign),
        places=[
            ArchivedPlace(id=id_, parent=parent, private=private) for id_, parent, private in places_of(db, campaign)
        ],
        uploaders=dict(db.execute("SELECT digest, user FROM portraits WHERE campaign = ?", (campaign,)).fetchall()),
    )
    yield head.model_dump_json().removesuffix("}")
    images = db.execute("SELECT digest, image FROM portraits WHERE campaign = ?", (campaign,))
    portraits = (f"{json.dumps(digest)}:{PORTRAIT_JSON.dump_json(image).decode()}" for digest, image in images)
    yield from _section("portraits", "{}", portraits)
    for name, query in _LISTS.items():
        yield from _section(name, "[]", (line for [line] in db.execute(query, (campaign,))))
    yield "}\n"


def _section(name: str, brackets: str, lines: Iterable[str]) -> Iterator[str]:
    yield f',\n"{name}":{brackets[0]}'
    for index, line in enumerate(lines):
        yield f"{',' if index else ''}\n{line}"
    yield f"\n{brackets[1]}"
