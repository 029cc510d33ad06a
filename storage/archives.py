"""Exports: the JSON formats, and reading them from a file that may be anything."""

import gzip
import sqlite3
import zlib
from collections.abc import Mapping
from io import BytesIO
from typing import Annotated, TypeVar

from pydantic import BaseModel, ConfigDict, Field, JsonValue, ValidationError

from rules.core.errors import RuleError
from rules.core.stored import Model
from rules.core.text import quoted
from rules.engine.seat import Seat
from rules.features.campaign.transfer import portable
from rules.features.items.spreadsheet import decode
from rules.model.creature import Creature
from rules.model.journal import Entry
from storage.portraits import digest_of, load_portrait, save_portrait

VERSION = 1
UPLOAD_BYTES = 50_000_000
CHARACTER_BYTES = 500_000
CAMPAIGN_BYTES = 50_000_000  # after any decompression
_PORTRAIT_BYTES = 200_000
A = TypeVar("A", bound=Model)


class _Header(BaseModel):
    format: str = ""
    version: int = 0


class _Archive(Model):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    format: str
    version: int
    portraits: dict[str, Annotated[bytes, Field(max_length=_PORTRAIT_BYTES)]] = Field(default_factory=dict)


class CharacterArchive(_Archive):
    ruleset: str
    character: Creature


Id = Annotated[int, Field(gt=-(2**63), lt=2**63)]


class ArchivedPlace(Model):
    id: Id
    parent: Id | None = None
    private: bool = False


class ArchivedRecord(Model):
    kind: str
    id: Id
    version: Id
    data: dict[str, JsonValue] | None


class ArchivedEntry(Model):
    at: Annotated[int, Field(ge=0, lt=2**35)]
    entry: Entry


class CampaignArchive(_Archive):
    home: Id
    uploaders: dict[str, Id] = Field(default_factory=dict)  # of the portraits, so that each can be erased by its own
    places: list[ArchivedPlace]
    records: list[ArchivedRecord]
    journal: list[ArchivedEntry]


def read_archive(data: bytes, model: type[A], kind: str, most: int) -> A:
    if data.startswith(b"\x1f\x8b"):
        try:
            data = gzip.GzipFile(fileobj=BytesIO(data)).read(most + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise RuleError("That compressed file is damaged.") from error
    if len(data) > most:
        raise RuleError(f"That file unpacks to more than {most / 1e6:g} MB, which is the limit.")
    text = decode(data)
    try:
        header = _Header.model_validate_json(text)
        if header.format != f"alarum-{kind}":
            raise RuleError(f"That is not a {kind} file. It should come from /{kind} export.")
        if not 1 <= header.version <= VERSION:
            raise RuleError(
                f"That file is in format {header.version}, and this bot reads up to {VERSION}. It needs upgrading."
            )
        return model.model_validate_json(text)
    except ValidationError as error:
        raise RuleError(describe_fault(error)) from error


def describe_fault(error: ValidationError) -> str:
    fault = error.errors(include_input=False)[0]
    if "recursion" in fault["msg"].lower():
        return "That file is nested too deeply to be an export."
    if fault["type"] == "json_invalid":
        return f"That file is not readable JSON: {fault['msg'].removeprefix('Invalid JSON: ')}."
    return f"That file has a fault at {quoted('.'.join(map(str, fault['loc'])) or 'the top')}: {fault['msg']}."


def export_character(db: sqlite3.Connection, campaign: int, seat: Seat, who: str | None) -> tuple[str, bytes]:
    creature = seat.subject(who)
    seat.require_control(creature)
    if creature.kind != "character":
        raise RuleError("Only a player's character exports alone. /campaign export holds everything.")
    image = load_portrait(db, campaign, creature.portrait)
    archive = CharacterArchive(
        format="alarum-character",
        version=VERSION,
        ruleset=seat.game.name,
        character=portable(creature, with_notes=seat.runs_table),
        portraits={digest_of(image): image} if image else {},
    )
    return creature.name, archive.model_dump_json(indent=2, exclude_defaults=True).encode()


def read_character(data: bytes) -> CharacterArchive:
    return read_archive(data, CharacterArchive, "character", CHARACTER_BYTES)


def restore_portraits(db: sqlite3.Connection, campaign: int, portraits: Mapping[str, bytes], user: int) -> None:
    for image in portraits.values():
        save_portrait(db, campaign, user, image)
