"""Telling a committed entry: each audience gets the part that is theirs."""

import asyncio
import logging
import re
import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

import discord

from bot.actions import ShowEntry
from bot.client import Interaction
from bot.context import consult, in_time, on_private_screen
from bot.embeds.outcomes import SECRET_ROLL, outcome_embed
from bot.embeds.pages import BOARD_LENGTH, page_embed
from bot.embeds.text import clip
from bot.post import MESSAGE_LENGTH, Post, Upload, aside, notice_post
from bot.sending import UNDELIVERED, reply, send_to
from rules.actions.base import Offer
from rules.common.characters import UPLOADED
from rules.outcome import Outcome
from rules.page import Page, Picture
from rules.referee import Notice, Played
from rules.sight import Sight
from storage.history import Posted, posts_of, save_posts
from storage.ledger import Recorded
from storage.stash import load_portrait

log = logging.getLogger(__name__)


async def page_post(interaction: Interaction, page: Page) -> Post:
    post = await illustrated(
        interaction, Post([page_embed(page)], page.offers, private=not page.public, menu=page.menu), page.picture
    )
    if page.portrait:
        post = await with_portrait(interaction, post, page.portrait)
    return post


async def illustrated(interaction: Interaction, post: Post, picture: Picture | None) -> Post:
    if picture is None:
        return post
    from bot.pictures import draw  # Pillow is loaded only by a bot that draws

    upload = await in_time(interaction, asyncio.to_thread(draw, picture))
    post.embeds[-1].set_image(url=f"attachment://{upload.name}")
    return replace(post, uploads=[*post.uploads, upload])


async def with_portrait(interaction: Interaction, post: Post, portrait: str) -> Post:
    if not portrait.startswith(UPLOADED):
        post.embeds[0].set_thumbnail(url=portrait)
    elif image := await consult(interaction, lambda db, campaign, _: load_portrait(db, campaign, portrait)):
        post.embeds[0].set_thumbnail(url="attachment://portrait.webp")
        return replace(post, uploads=[*post.uploads, Upload("portrait.webp", image, "Portrait")])
    return post


async def tell_table(interaction: Interaction, recorded: Recorded) -> None:
    played, entry = recorded.played, recorded.played.entry
    private, public = await _posts(interaction, played)
    if on_private_screen(interaction) and (played.next_page or interaction.extras["menu"]):
        done = aside(f"Done: #{entry.number}.")
        await reply(
            interaction, await page_post(interaction, played.next_page) if played.next_page else done, in_place=True
        )

    boards = list(played.boards)
    if public and boards and boards[0].place == entry.place:
        public = public.joined(await _board_post(interaction, boards.pop(0)))
    # The options of a command show on its first reply, so that one is private when they could give something away.
    private_first = played.discreet or entry.outcome.audience != "all"
    if private and private_first:
        await reply(interaction, private)
    message = await reply(interaction, public, apart=private_first) if public else 0
    if private and not private_first:
        await reply(interaction, private)
    await tell_boards(interaction, recorded.campaign, boards)

    if message is None:
        log.error("Campaign %d, entry %d could not be posted anywhere; it is in /log", recorded.campaign, entry.number)
    elif message:
        await remember_posts(interaction, [Posted(message, recorded.campaign, entry.number, entry.place, False)])
    await _mark_undone(interaction, recorded)


async def _posts(interaction: Interaction, played: Played) -> tuple[Post | None, Post | None]:
    """What only the caller sees, and what the table sees."""
    entry, outcome = played.entry, played.entry.outcome
    footer = f"#{entry.number} · {interaction.user.display_name}"
    shared = [offer for offer in played.offers if not (offer.discreet and played.discreet)]
    picture = None if any(notice.page.picture for notice in played.boards) else played.picture

    def post(sight: Sight, offers: Sequence[Offer], *, private: bool) -> Post:
        return Post(
            [outcome_embed(outcome, sight, footer)], offers, pings=() if private else played.pings, private=private
        )

    own = partial(post, Sight(veiled=played.veiled and not entry.by_gm, private=True), private=True)
    if outcome.audience == "gm":
        return await illustrated(interaction, own(played.offers), picture), None
    if outcome.audience == "roller":
        stub = outcome_embed(SECRET_ROLL, Sight(), footer)
        return own(played.offers), Post([stub], [Offer("View", ShowEntry(entry=entry.number))])
    public = await illustrated(interaction, post(Sight(veiled=played.veiled), shared, private=False), picture)
    if played.discreet:
        return own([offer for offer in played.offers if offer.discreet]), public
    if whispers := [event for event in outcome.events if event.shown == "private"]:
        whispered = Outcome(headline="For your eyes only", events=whispers)
        return Post([outcome_embed(whispered, Sight(private=True))], private=True), public
    return None, public


async def _board_post(interaction: Interaction, notice: Notice) -> Post:
    return await illustrated(interaction, notice_post(notice, BOARD_LENGTH), notice.page.picture)


async def tell_boards(interaction: Interaction, campaign: int, boards: Iterable[Notice]) -> None:
    """A handover goes to its fight's channel, or is told here if that cannot be reached."""
    for notice in boards:
        post, guild = await _board_post(interaction, notice), interaction.guild_id or 0
        here = notice.place == interaction.channel_id
        if here or not await send_to(interaction.client, guild, notice.place, post, campaign, notice.parent):
            await reply(interaction, post)


async def remember_posts(interaction: Interaction, posts: Sequence[Posted]) -> None:
    try:
        await interaction.client.database.jot(partial(save_posts, posts=posts), interaction.guild_id or 0)
    except sqlite3.Error as error:
        log.warning("The link to a post was not stored: %s", error)


async def _mark_undone(interaction: Interaction, recorded: Recorded) -> None:
    """Mark the posts of the entries that this one undid or restored, where they can still be edited."""
    bot, number = interaction.client, recorded.played.entry.number
    for kind, row in recorded.played.rows:
        if kind != "strike":
            continue
        mark = f"↩ Undone by #{number}" if row.data else f"Restored by #{number}"
        for post in await bot.database.read(partial(posts_of, campaign=recorded.campaign, entry=row.id)):
            if not post.webhook:
                with suppress(*UNDELIVERED):
                    await _mark(bot.get_partial_messageable(post.channel).get_partial_message(post.message), mark)


async def _mark(message: discord.PartialMessage, mark: str) -> None:
    """The mark goes above the post's own text, which is all of the post where embeds are not allowed."""
    text = re.sub(r"^(↩ Undone|Restored) by #[0-9]+\n?", "", (await message.fetch()).content)
    await message.edit(content=clip(f"{mark}\n{text}", MESSAGE_LENGTH))
