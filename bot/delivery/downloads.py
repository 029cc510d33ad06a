"""Handing a member a file."""

import asyncio
import gzip
import re
from collections.abc import Sequence

from bot.delivery.send import reply
from bot.render.message import Post, Upload
from bot.render.text import notice_embed
from bot.runtime.client import Interaction
from bot.runtime.context import await_or_defer
from rules.core.action import Offer
from rules.core.errors import RuleError
from rules.core.names import fold


def file_name(title: str, extension: str) -> str:
    """Only letters, digits and dashes of a name that someone typed."""
    return f"{re.sub(r'[^a-z0-9]+', '-', fold(title)).strip('-')[:40] or 'alarum'}.{extension}"


async def send_file(interaction: Interaction, text: str, name: str, data: bytes, offers: Sequence[Offer] = ()) -> None:
    """Send a file privately, compressed if it would not fit. Raises `RuleError` unless it has arrived."""
    limit = interaction.filesize_limit
    if len(data) > limit:
        name, data = f"{name}.gz", await await_or_defer(interaction, asyncio.to_thread(gzip.compress, data, 6))
    if len(data) > limit:
        raise RuleError(
            f"The file is {len(data) / 1e6:.1f} MB even compressed, and Discord allows {limit / 1e6:.1f} here."
        )
    post = Post([notice_embed(text)], offers, uploads=[Upload(name, data, essential=True)], private=True)
    if await reply(interaction, post) is None:
        raise RuleError("I could not send the file. Check that I have the Attach Files permission here.")
