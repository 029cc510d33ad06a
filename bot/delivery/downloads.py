"""Handing a member a file."""

import gzip
import re
from collections.abc import Iterable, Sequence
from io import BytesIO
from itertools import chain

from bot.delivery.send import reply
from bot.render.message import Post, Upload
from bot.render.text import notice_embed
from bot.runtime.client import Interaction
from rules.core.action import Offer
from rules.core.errors import RuleError
from rules.core.names import fold
from storage.archives import UPLOAD_BYTES


def file_name(title: str, extension: str) -> str:
    """Only letters, digits and dashes of a name that someone typed."""
    return f"{re.sub(r'[^a-z0-9]+', '-', fold(title)).strip('-')[:40] or 'alarum'}.{extension}"


def upload_limit(interaction: Interaction) -> int:
    return min(interaction.filesize_limit, UPLOAD_BYTES)


def packed(name: str, chunks: Iterable[bytes], limit: int) -> Upload:
    """A file of at most `limit` bytes, compressed if it would not fit. No more than that is ever held."""
    rest, plain = iter(chunks), BytesIO()
    for chunk in rest:
        plain.write(chunk)
        if plain.tell() > limit:
            break
    else:
        return Upload(name, plain.getvalue(), essential=True)
    small = BytesIO()
    with gzip.open(small, "wb", compresslevel=6) as compressor:
        for chunk in chain([plain.getvalue()], rest):
            if small.tell() <= limit:
                compressor.write(chunk)
    if small.tell() > limit:
        raise RuleError(f"Even compressed, the file is over the {limit / 1e6:.1f} MB that I can upload here.")
    return Upload(f"{name}.gz", small.getvalue(), essential=True)


async def send_file(interaction: Interaction, text: str, name: str, data: bytes, offers: Sequence[Offer] = ()) -> None:
    """Send a small file. A large one is `packed` in a worker, and goes by `send_upload`."""
    await send_upload(interaction, text, Upload(name, data, essential=True), offers)


async def send_upload(
    interaction: Interaction, text: str, upload: Upload, offers: Sequence[Offer] = (), content: str = ""
) -> None:
    """Send it privately. Raises `RuleError` unless it has arrived."""
    if await reply(interaction, Post([notice_embed(text)], offers, content, uploads=[upload], private=True)) is None:
        raise RuleError("I could not send the file. Check that I have the Attach Files permission here.")
