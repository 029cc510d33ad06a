"""Posts in character: through a webhook where that is allowed, and as an embed where it is not."""

import logging
import re
import sqlite3
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import discord

from bot.actions import EditPost
from bot.client import Interaction
from bot.context import consult, in_time, where_of
from bot.embeds.outcomes import outcome_lines, spoken
from bot.embeds.text import COLOURS, escape, fit, notice_embed, split
from bot.play import commit, perform
from bot.post import MESSAGE_LENGTH, Post
from bot.sending import UNDELIVERED, reply
from bot.telling import remember_posts, tell_boards, with_portrait
from rules import limits
from rules.actions.rolls import Say
from rules.common.characters import UPLOADED
from rules.common.rolls import reworded
from rules.errors import Blank, FormNeeded, RuleError
from rules.journal import Entry
from rules.outcome import Speech
from rules.seat import Seat
from rules.settings import foes_hidden
from rules.sight import Sight
from storage.history import Posted, drop_posts, find_post, posts_of, rewrite_entry

log = logging.getLogger(__name__)
_EMBED_LENGTH = 1_600  # still fits a plain message, which is what it becomes where embeds are not allowed


@perform.register
async def speak(action: Say, interaction: Interaction) -> None:
    interaction.extras["unsent"] = action.text
    recorded = await commit(interaction, action)
    entry, campaign = recorded.played.entry, recorded.campaign
    parts = _Parts(entry, Sight(veiled=recorded.played.veiled))
    sent = await in_time(interaction, _through_webhook(interaction, parts))
    posts = [Posted(message, campaign, entry.number, entry.place, True) for message in sent]
    if posts:
        hint = "Posted. To change it, hold or right-click the post and choose Apps."
        await reply(interaction, Post([notice_embed(hint)], private=True))
    else:
        for embeds in parts.as_embeds():
            post = (
                await with_portrait(interaction, Post(embeds), parts.speech.portrait)
                if parts.speech.portrait
                else Post(embeds)
            )
            if (message := await reply(interaction, post)) is None:
                raise RuleError(f"I could not post that here. It is saved as #{entry.number} in /log.")
            posts.append(Posted(message, campaign, entry.number, entry.place, False))
    await remember_posts(interaction, posts)
    await tell_boards(interaction, campaign, recorded.played.boards)


@dataclass(frozen=True)
class _Parts:
    """One post, cut to fit. Its rolls go in an embed of their own under the last part."""

    entry: Entry
    sight: Sight

    @property
    def speech(self) -> Speech:
        assert self.entry.outcome.speech is not None
        return self.entry.outcome.speech

    def rolls(self) -> list[discord.Embed]:
        lines = outcome_lines(self.entry.outcome, self.sight)
        embed = discord.Embed(description=fit(lines, 2_500), colour=COLOURS["plain"])
        return [embed.set_footer(text=f"#{self.entry.number}")] if lines else []

    def as_text(self) -> list[tuple[str, list[discord.Embed]]]:
        *first, last = split(spoken(self.entry.outcome), MESSAGE_LENGTH)
        return [*((text, []) for text in first), (last, self.rolls())]

    def as_embeds(self) -> list[list[discord.Embed]]:
        texts, rolls = split(spoken(self.entry.outcome), _EMBED_LENGTH), self.rolls()
        messages = [[discord.Embed(title=escape(self.speech.name), description=text)] for text in texts]
        if rolls and len(texts[-1]) > _EMBED_LENGTH // 2:
            return [*messages, rolls]
        return [*messages[:-1], messages[-1] + rolls]


def _thread(interaction: Interaction) -> Any:
    return interaction.channel if isinstance(interaction.channel, discord.Thread) else discord.utils.MISSING


async def _webhook(interaction: Interaction) -> discord.Webhook | None:
    """The bot's own webhook for this channel. A thread uses its parent's."""
    bot, where = interaction.client, where_of(interaction)
    channel = bot.get_channel(where.parent or where.channel)
    if not interaction.app_permissions.manage_webhooks or not isinstance(
        channel, discord.TextChannel | discord.ForumChannel
    ):
        return None
    if channel.id not in bot.webhooks:
        ours = [hook for hook in await channel.webhooks() if hook.token and hook.user == bot.user]
        bot.webhooks[channel.id] = ours[0] if ours else await channel.create_webhook(name="Alarum")
    return bot.webhooks[channel.id]


async def _send_part(
    interaction: Interaction, hook: discord.Webhook, speech: Speech, text: str, embeds: list[discord.Embed]
) -> int:
    # An avatar must be an address, so an uploaded portrait goes beside the text instead.
    post = Post(embeds)
    if speech.portrait.startswith(UPLOADED) and interaction.app_permissions.attach_files:
        post = await with_portrait(
            interaction, Post([discord.Embed(title=escape(speech.name)), *embeds]), speech.portrait
        )
    message = await hook.send(
        text,
        username=speech.name,
        avatar_url=speech.portrait if speech.portrait.startswith("https:") else None,
        embeds=post.embeds,
        files=[upload.file() for upload in post.uploads] or discord.utils.MISSING,
        allowed_mentions=discord.AllowedMentions.none(),
        thread=_thread(interaction),
        wait=True,
    )
    return message.id


async def _through_webhook(interaction: Interaction, parts: _Parts) -> list[int]:
    """The ids of the messages, or none if any part failed and the whole post must go another way."""
    sent: list[int] = []
    if re.search("clyde|discord", parts.speech.name, re.IGNORECASE):  # names that Discord refuses
        return sent
    hook = None
    try:
        if hook := await _webhook(interaction):
            for text, embeds in parts.as_text():
                sent.append(await _send_part(interaction, hook, parts.speech, text, embeds))
    except UNDELIVERED as error:
        log.warning("A webhook post failed: %s, code %s", type(error).__name__, getattr(error, "code", 0))
        where = where_of(interaction)
        interaction.client.webhooks.pop(where.parent or where.channel, None)
        while hook and sent:
            with suppress(*UNDELIVERED):
                await hook.delete_message(sent.pop(), thread=_thread(interaction))
        return []
    return sent


def _own_post(
    db: sqlite3.Connection, campaign: int, seat: Seat, number: int, *, or_gm: bool = False
) -> tuple[Entry, Speech]:
    entry = seat.table.source.entry(number)
    if entry is None or entry.outcome.speech is None:
        raise RuleError("That works only on a post made with /say.")
    if entry.user != seat.caller.user and not (or_gm and seat.is_gm):
        raise RuleError("That post is someone else's.")
    if entry.outcome.speech.deleted:
        raise RuleError("That post has been deleted. Only its rolls are left, and those stay.")
    return entry, entry.outcome.speech


async def entry_of(interaction: Interaction, message: discord.Message) -> int:
    def job(db: sqlite3.Connection, campaign: int, seat: Seat) -> int:
        post = find_post(db, message.id)
        return post.entry if post and post.campaign == campaign else 0

    return await consult(interaction, job)


@perform.register
async def edit_post(action: EditPost, interaction: Interaction) -> None:
    interaction.extras["unsent"] = action.text

    def job(db: sqlite3.Connection, campaign: int, seat: Seat) -> tuple[_Parts, list[Posted]]:
        entry, speech = _own_post(db, campaign, seat, action.entry)
        if action.text is None:
            raise FormNeeded(
                "Edit post",
                action,
                [Blank("text", "Keep any [[rolls]] as they are", speech.text, required=True, length=limits.SPEECH)],
            )
        entry.outcome.speech = reworded(speech, action.text)
        rewrite_entry(db, campaign, entry)
        return _Parts(entry, Sight(veiled=foes_hidden(seat.table.campaign))), posts_of(db, campaign, entry.number)

    parts, posts = await consult(interaction, job, write=action.text is not None)
    await _change_messages(interaction, parts, posts, "Edited.")


async def delete_post(interaction: Interaction, number: int) -> None:
    """The words go. Any rolls stay, so that deleting is no way to hide one."""

    def job(db: sqlite3.Connection, campaign: int, seat: Seat) -> tuple[_Parts, list[Posted]]:
        entry, speech = _own_post(db, campaign, seat, number, or_gm=True)
        rolls = " ".join(f"[[{throw.dice}]]" for throw in entry.rolls)
        entry.outcome.speech = speech.model_copy(update={"text": rolls, "deleted": True})
        entry.outcome.headline = f"{speech.name}'s post was deleted"
        rewrite_entry(db, campaign, entry)
        return _Parts(entry, Sight(veiled=foes_hidden(seat.table.campaign))), posts_of(db, campaign, number)

    parts, posts = await consult(interaction, job, write=True)
    await _change_messages(interaction, parts, posts, "Deleted. Its rolls stay." if parts.entry.rolls else "Deleted.")


async def _change_messages(interaction: Interaction, parts: _Parts, posts: list[Posted], done: str) -> None:
    try:
        await in_time(interaction, _redraw(interaction, parts, posts))
    except UNDELIVERED:
        done = "The change is in /log, but Discord would not let me change the post itself."
    await reply(interaction, Post([notice_embed(done)], private=True))


async def _redraw(interaction: Interaction, parts: _Parts, posts: list[Posted]) -> None:
    """Make a post's messages match its text, which may now take more or fewer of them."""
    bot, thread, first = interaction.client, _thread(interaction), posts[0]
    channel, hook = (bot.get_partial_messageable(first.channel), await _webhook(interaction) if first.webhook else None)
    wanted = parts.as_text() if first.webhook else [("", embeds) for embeds in parts.as_embeds()]
    wanted = wanted if parts.speech.text else []
    for post, (text, embeds) in zip(posts, wanted, strict=False):
        if hook:
            await hook.edit_message(post.message, content=text, embeds=embeds, attachments=[], thread=thread)
        else:
            await channel.get_partial_message(post.message).edit(content=text, embeds=embeds, attachments=[])
    for post in posts[len(wanted) :]:
        await (
            hook.delete_message(post.message, thread=thread)
            if hook
            else channel.get_partial_message(post.message).delete()
        )
    await bot.database.jot(partial(drop_posts, posts=posts[len(wanted) :]))
    for text, embeds in wanted[len(posts) :]:
        message = (
            await _send_part(interaction, hook, parts.speech, text, embeds)
            if hook
            else (await channel.send(embeds=embeds)).id
        )
        await remember_posts(interaction, [replace(first, message=message)])
