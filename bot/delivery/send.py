"""Getting a post to its readers by whatever way still works."""

import logging
import sqlite3
from collections.abc import Awaitable, Callable, Mapping
from functools import partial
from typing import Any

import discord

from bot.delivery.controls import build_controls
from bot.render.message import Post
from bot.runtime.client import Client, Interaction
from bot.runtime.context import UNDELIVERED, await_or_defer
from bot.runtime.state import state_of
from storage.portraits import save_buttons

log = logging.getLogger(__name__)

Send = Callable[[Post, dict[str, Any]], Awaitable[int | None]]
_TOO_RICH = (50013, 50035, 40005)  # missing permission, invalid body, too large


async def _try(
    send: Send, post: Post, view: discord.ui.View | None, permissions: discord.Permissions | None
) -> int | None:
    """The message's id if it went (0 if Discord gave none), or None."""
    for version in post.versions(permissions):
        options: dict[str, Any] = {
            "content": version.text() or None,
            "embeds": list(version.embeds),
            "files": [upload.file() for upload in version.uploads] or discord.utils.MISSING,
            "view": view or discord.utils.MISSING,
            "allowed_mentions": discord.AllowedMentions(
                everyone=False, roles=False, replied_user=False, users=[discord.Object(user) for user in post.pinged()]
            ),
        }
        try:
            return await send(version, options) or 0
        except UNDELIVERED as error:
            # Only the kind of failure is logged: its text can hold an interaction's token.
            code = getattr(error, "code", 0)
            log.warning("A message was not sent: %s, code %s", type(error).__name__, code)
            if code not in _TOO_RICH:
                break
    return None


def _for_editing(options: dict[str, Any]) -> dict[str, Any]:
    edit = {name: value for name, value in options.items() if name != "files"}
    return edit | {"attachments": options["files"] or [], "view": options["view"] or None}


async def _answer(interaction: Interaction, in_place: bool, post: Post, options: dict[str, Any]) -> int | None:
    if not interaction.response.is_done():
        if in_place:
            await interaction.response.edit_message(**_for_editing(options))
            return None
        return (await interaction.response.send_message(**options, ephemeral=post.private)).message_id
    if state_of(interaction).thinking:
        # A defer has fixed the first reply as private, so a public one must come second.
        note = _for_editing(options) if post.private else {"content": "Done: see below."}
        placeholder = await interaction.edit_original_response(**note)
        state_of(interaction).thinking = False
        if post.private:
            return placeholder.id
    message = await interaction.followup.send(**options, ephemeral=post.private, wait=True)
    return int(message.id)


async def _to_channel(bot: Client, channel: int, post: Post, options: dict[str, Any]) -> int:
    return int((await bot.get_partial_messageable(channel).send(**options)).id)


async def reply(interaction: Interaction, post: Post, *, in_place: bool = False, apart: bool = False) -> int | None:
    """Answer an interaction, and give the message's id.

    A public post that cannot go as an answer goes straight to the channel, and `apart` prefers that way.
    """
    bot, campaign = interaction.client, state_of(interaction).campaign
    view = await _controls(interaction, post, campaign)
    ways: list[Send] = [partial(_answer, interaction, in_place)]
    if not post.private and interaction.channel_id:
        ways.insert(0 if apart else 1, partial(_to_channel, bot, interaction.channel_id))
    for way in ways:
        message = await _try(way, post, view, interaction.app_permissions if interaction.guild_id else None)
        if message is not None:
            return message
    return None


async def _controls(interaction: Interaction, post: Post, campaign: int) -> discord.ui.View | None:
    view, long_actions = build_controls(post.offers, campaign, interaction.user.id, menu=post.menu)
    await keep_long_actions(interaction, long_actions)
    return view


async def keep_long_actions(interaction: Interaction, actions: Mapping[str, str]) -> None:
    if actions:
        guild, campaign = interaction.guild_id or 0, state_of(interaction).campaign
        job = partial(save_buttons, guild=guild, campaign=campaign, user=interaction.user.id, actions=actions)
        try:
            await await_or_defer(interaction, interaction.client.database.transact(job, guild))
        except sqlite3.Error:  # the post matters more than one of its buttons
            log.warning("A long button could not be stored")


async def send_to(
    bot: Client, guild_id: int, channel: int, post: Post, campaign: int, parent: int | None = None
) -> bool:
    """Post in a channel with no interaction to answer. Posting also reopens an archived thread."""
    guild = bot.get_guild(guild_id)
    anchor = guild.get_channel(parent or channel) if guild else None
    permissions = anchor.permissions_for(guild.me) if guild and anchor and guild.me else None
    view, _ = build_controls(post.offers, campaign, 0)  # turn buttons are all short
    return channel > 0 and await _try(partial(_to_channel, bot, channel), post, view, permissions) is not None
