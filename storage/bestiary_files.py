"""A bestiary's way out to a file, and back."""

import sqlite3

from pydantic import ConfigDict, Field

from rules.core import limits
from rules.core.action import Right
from rules.core.errors import RuleError
from rules.core.stored import Model
from rules.core.text import quoted
from rules.engine.seat import Seat
from rules.mechanics.bestiary import saved_foes
from rules.model.creature import Creature
from storage.archives import VERSION, Portrait, read_small_archive
from storage.portraits import digest_of, load_portrait

BESTIARY_BYTES = 20_000_000


class BestiaryArchive(Model):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    format: str
    version: int
    ruleset: str
    foes: list[Creature] = Field(min_length=1, max_length=limits.BESTIARY)
    portraits: dict[str, Portrait] = Field(default_factory=dict, max_length=limits.BESTIARY)


def export_bestiary(db: sqlite3.Connection, campaign: int, seat: Seat) -> tuple[str, bytes]:
    seat.require(Right.TABLE)
    foes = saved_foes(seat)
    if not foes:
        raise RuleError("This campaign has saved no foe yet. /bestiary save keeps one.")
    images = filter(None, (load_portrait(db, campaign, foe.portrait) for foe in foes))
    archive = BestiaryArchive(
        format="alarum-bestiary",
        version=VERSION,
        ruleset=seat.game.name,
        foes=foes,
        portraits={digest_of(image): image for image in images},
    )
    return seat.table.campaign.name, archive.model_dump_json(exclude_defaults=True).encode()


def is_export(data: bytes) -> bool:
    """As opposed to a spreadsheet: JSON in any encoding, or gzip."""
    return data.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith((b"{", b"\x1f\x8b"))


def read_bestiary(data: bytes, ruleset: str) -> BestiaryArchive:
    archive = read_small_archive(data, BestiaryArchive, "bestiary", BESTIARY_BYTES)
    if archive.ruleset != ruleset:
        raise RuleError(f"That bestiary is for {quoted(archive.ruleset)}, and this campaign plays {ruleset}.")
    return archive
