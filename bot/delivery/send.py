"""Getting a post to its readers by whatever way still works."""

import logging
import secrets
import sqlite3
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import discord

from bot.delivery.access import bot_permissions
from bot.delivery.control_ids import IdWriter
from bot.delivery.controls import build_controls
from bot.render.mentions import CommandMentions
from bot.render.message import Post
from bot.runtime.client import Client, Interaction
from bot.runtime.context import UNDELIVERED, already_landed, await_or_defer, defer, is_answered, where_of
from bot.runtime.state import state_of
from storage.portraits import save_buttons

log = logging.getLogger(__name__)

Send = Callable[[Post, dict[str, Any]], Awaitable[int | None]]
_TOO_RICH = (50013, 50035, 40005)  # missing permission, invalid body, too large
_QUICK_UPLOAD_BYTES = 250_000


@dataclass(frozen=True)
class Sent:
    """True if the post went."""

    message: int | None = None  # 0 if it went and Discord gave no id
    worth_retrying: bool = False  # Discord was in trouble, as opposed to refusing

    def __bool__(self) -> bool:
        return self.message is not None


def _is_passing(error: Exception) -> bool:
    return not isinstance(error, discord.HTTPException) or error.status >= 500 or error.status == 429


async def _try(
    bot: Client, send: Send, post: Post, view: discord.ui.View | None, permissions: discord.Permissions | None
) -> Sent:
    for version in map(CommandMentions(bot.command_ids).in_post, post.versions(permissions)):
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
            return Sent(await send(version, options) or 0)
        except UNDELIVERED as error:
            # Only the kind of failure is logged: its text can hold an interaction's token.
            code = getattr(error, "code", 0)
            log.warning("A message was not sent: %s, code %s", type(error).__name__, code)
            if code not in _TOO_RICH:
                return Sent(worth_retrying=_is_passing(error))
    return Sent()


def _for_editing(options: dict[str, Any]) -> dict[str, Any]:
    edit = {name: value for name, value in options.items() if name != "files"}
    return edit | {"attachments": options["files"] or [], "view": options["view"] or None}


async def _answer(interaction: Interaction, in_place: bool, post: Post, options: dict[str, Any]) -> int | None:
    state = state_of(interaction)
    if any(upload.essential or len(upload.data) > _QUICK_UPLOAD_BYTES for upload in post.uploads):
        await defer(interaction)  # an upload counts towards Discord's three seconds
    if not is_answered(interaction):
        try:
            return await _answer_first(interaction, in_place, post, options)
        except UNDELIVERED as error:
            if not (state.deferring and already_landed(error)):
                return await _landed_anyway(interaction, error)
            state.answered = state.thinking = True  # what landed was a defer that had seemed to fail
            options = options | {"files": [upload.file() for upload in post.uploads] or discord.utils.MISSING}
    if state.thinking:
        # A defer has fixed the first reply as private, so a public one must come second.
        note = _for_editing(options) if post.private else {"content": "Done: see below."}
        placeholder = await interaction.edit_original_response(**note)
        state.thinking = False
        if post.private:
            return placeholder.id
    message = await interaction.followup.send(**options, ephemeral=post.private, wait=True)
    return int(message.id)


async def _answer_first(interaction: Interaction, in_place: bool, post: Post, options: dict[str, Any]) -> int | None:
    if in_place:
        await interaction.response.edit_message(**_for_editing(options))
        return None
    return (await interaction.response.send_message(**options, ephemeral=post.private)).message_id


async def _landed_anyway(interaction: Interaction, error: Exception) -> int | None:
    """The id of a first answer that Discord took although it gave an error. Raises that error if it did not."""
    message = None
    if already_landed(error) or _is_passing(error):
        with suppress(*UNDELIVERED):
            message = (await interaction.original_response()).id
    if message is None and not already_landed(error):
        raise error
    state_of(interaction).answered = True
    return message


async def _to_channel(bot: Client, channel: int, nonce: str | None, post: Post, options: dict[str, Any]) -> int:
    message = await bot.get_partial_messageable(channel).send(**options, nonce=nonce or secrets.token_hex(12))
    return int(message.id)


async def reply(interaction: Interaction, post: Post, *, in_place: bool = False, apart: bool = False) -> int | None:
    """Answer an interaction, and give the message's id.

    A public post that cannot go as an answer goes straight to the channel, and `apart` prefers that way.
    """
    ids = id_writer(interaction, menu=post.menu)
    view = build_controls(post.offers, ids)
    await keep_long_actions(interaction, ids)
    ways: list[Send] = [partial(_answer, interaction, in_place)]
    if not post.private and interaction.channel_id:
        ways.insert(0 if apart else 1, partial(_to_channel, interaction.client, interaction.channel_id, None))
    permissions = interaction.app_permissions if interaction.guild_id else None
    for way in ways:
        if sent := await _try(interaction.client, way, post, view, permissions):
            return sent.message
    return None


def id_writer(interaction: Interaction, *, menu: bool) -> IdWriter:
    return IdWriter(
        state_of(interaction).campaign, interaction.client.database.timeline.now(), interaction.user.id, menu
    )


async def keep_long_actions(interaction: Interaction, ids: IdWriter) -> None:
    if ids.long_actions:
        await await_or_defer(interaction, _store_long_actions(interaction.client, where_of(interaction).guild, ids))


async def _store_long_actions(bot: Client, guild: int, ids: IdWriter) -> None:
    job = partial(save_buttons, guild=guild, campaign=ids.campaign, user=ids.user, actions=ids.long_actions)
    try:
        await bot.database.transact(job, guild)
    except sqlite3.Error:  # the post matters more than one of its buttons
        log.warning("A long button could not be stored")


async def send_to(
    bot: Client,
    guild: int,
    channel: int,
    post: Post,
    campaign: int,
    parent: int | None = None,
    nonce: str | None = None,
) -> Sent:
    """Post in a channel with no interaction to answer. Posting also reopens an archived thread.

    Discord drops a post whose `nonce` it has seen in the last few minutes.
    """
    if channel <= 0:  # left behind by an import
        return Sent()
    ids = IdWriter(campaign, bot.database.timeline.now(), user=0, menu=False)
    view = build_controls(post.offers, ids)
    if ids.long_actions:
        await _store_long_actions(bot, guild, ids)
    permissions = bot_permissions(bot.get_guild(guild), channel, parent)
    return await _try(bot, partial(_to_channel, bot, channel, nonce), post, view, permissions)
