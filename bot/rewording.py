"""Editing and deleting posts made in character. No change reaches their rolls."""

import sqlite3
from dataclasses import replace
from functools import partial

import discord

from bot.actions import EditPost
from bot.client import Interaction
from bot.context import consult, in_time
from bot.embeds.text import notice_embed
from bot.play import perform
from bot.post import Post
from bot.sending import UNDELIVERED, reply
from bot.speaking import Parts, send_part, thread_of, webhook_for
from bot.telling import remember_posts
from rules import limits
from rules.common.speech import reworded
from rules.errors import Blank, FormNeeded, RuleError
from rules.journal import Entry
from rules.outcome import Speech
from rules.seat import Seat
from rules.settings import foes_hidden
from rules.sight import Sight
from storage.history import Posted, drop_posts, find_post, posts_of, rewrite_entry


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

    def job(db: sqlite3.Connection, campaign: int, seat: Seat) -> tuple[Parts, list[Posted]]:
        entry, speech = _own_post(db, campaign, seat, action.entry)
        if action.text is None:
            raise FormNeeded(
                "Edit post",
                action,
                [Blank("text", "Keep any [[rolls]] as they are", speech.text, required=True, length=limits.SPEECH)],
            )
        entry.outcome.speech = reworded(speech, action.text)
        rewrite_entry(db, campaign, entry)
        return Parts(entry, Sight(veiled=foes_hidden(seat.table.campaign))), posts_of(db, campaign, entry.number)

    parts, posts = await consult(interaction, job, write=action.text is not None)
    await _change_messages(interaction, parts, posts, "Edited.")


async def delete_post(interaction: Interaction, number: int) -> None:
    """The words go. Any rolls stay, so that deleting is no way to hide one."""

    def job(db: sqlite3.Connection, campaign: int, seat: Seat) -> tuple[Parts, list[Posted]]:
        entry, speech = _own_post(db, campaign, seat, number, or_gm=True)
        rolls = " ".join(f"[[{throw.dice}]]" for throw in entry.rolls)
        entry.outcome.speech = speech.model_copy(update={"text": rolls, "deleted": True})
        entry.outcome.headline = f"{speech.name}'s post was deleted"
        rewrite_entry(db, campaign, entry)
        return Parts(entry, Sight(veiled=foes_hidden(seat.table.campaign))), posts_of(db, campaign, number)

    parts, posts = await consult(interaction, job, write=True)
    await _change_messages(interaction, parts, posts, "Deleted. Its rolls stay." if parts.entry.rolls else "Deleted.")


async def _change_messages(interaction: Interaction, parts: Parts, posts: list[Posted], done: str) -> None:
    try:
        await in_time(interaction, _redraw(interaction, parts, posts))
    except UNDELIVERED:
        done = "The change is in /log, but Discord would not let me change the post itself."
    await reply(interaction, Post([notice_embed(done)], private=True))


async def _redraw(interaction: Interaction, parts: Parts, posts: list[Posted]) -> None:
    """Make a post's messages match its text, which may now take more or fewer of them."""
    bot, thread, first = interaction.client, thread_of(interaction), posts[0]
    channel, hook = (
        bot.get_partial_messageable(first.channel),
        await webhook_for(interaction) if first.webhook else None,
    )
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
            await send_part(interaction, hook, parts.speech, text, embeds)
            if hook
            else (await channel.send(embeds=embeds)).id
        )
        await remember_posts(interaction, [replace(first, message=message)])
