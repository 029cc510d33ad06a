"""Telling a committed entry: each audience gets the part that is theirs."""

import logging
import re
import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

import discord

from bot.delivery.send import reply, send_to
from bot.delivery.unattended import automatic_post, with_picture, working_offer
from bot.render.message import MESSAGE_LENGTH, Post, Upload, notice_post
from bot.render.outcomes import LAST_SECRET_ROLL, SECRET_ROLL, outcome_embed, small_print
from bot.render.pages import BOARD_LENGTH, page_embed
from bot.render.text import clip
from bot.runtime.actions import AddLine, ShowEntry
from bot.runtime.client import Interaction
from bot.runtime.context import UNDELIVERED, await_or_defer, on_private_screen, read_table, where_of
from bot.runtime.state import state_of
from rules.actions.fights import Pass, SetFoes, Skip
from rules.actions.rolls import ShowAnswers
from rules.core.action import Offer
from rules.core.text import when
from rules.core.wire import unpack
from rules.features.creatures.characters import UPLOADED
from rules.model.journal import Entry
from rules.model.outcome import Outcome
from rules.model.page import Notice, Page, Picture
from rules.model.sight import Sight
from rules.referee import Played
from storage.history import Posted, posts_of, save_posts
from storage.ledger import Recorded
from storage.portraits import load_portrait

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
    drawing = with_picture(interaction.client, where_of(interaction).guild, post, picture)
    return await await_or_defer(interaction, drawing)


async def with_portrait(interaction: Interaction, post: Post, portrait: str) -> Post:
    if not portrait.startswith(UPLOADED):
        post.embeds[0].set_thumbnail(url=portrait)
    elif image := await read_table(interaction, lambda db, campaign, _: load_portrait(db, campaign, portrait)):
        post.embeds[0].set_thumbnail(url="attachment://portrait.webp")
        return replace(post, uploads=[*post.uploads, Upload("portrait.webp", image, "Portrait")])
    return post


@dataclass(frozen=True)
class _Audiences:
    """What the caller alone sees of an entry, and what the table sees."""

    private: Post | None = None
    public: Post | None = None
    # The options of a command show on its first reply, so that one is private when they could give something away.
    private_first: bool = False


async def announce_entry(interaction: Interaction, recorded: Recorded) -> None:
    played, entry = recorded.played, recorded.played.entry
    posts, boards = await _posts(interaction, played), list(played.boards)
    posts = await _move_screen_on(interaction, played, posts)
    if posts.public and boards and boards[0].place == entry.place:
        posts = replace(posts, public=posts.public.joined(await _board_post(interaction, boards.pop(0))))
    message = await _send(interaction, posts)
    await announce_boards(interaction, recorded.campaign, boards)
    if message is None:
        log.error("Campaign %d, entry %d could not be posted anywhere; it is in /log", recorded.campaign, entry.number)
    elif message:
        await remember_posts(interaction, [Posted(message, recorded.campaign, entry.number, entry.place, False)])
    await announce_sequels(interaction, recorded)
    await _mark_undone(interaction, recorded)


async def announce_sequels(interaction: Interaction, recorded: Recorded) -> None:
    """Each goes to its own channel, or is told here if that cannot be reached."""
    bot, guild = interaction.client, interaction.guild_id or 0
    for played in recorded.sequels:
        entry, post = played.entry, await automatic_post(bot, guild, played)
        place, message = entry.place, None
        if place != interaction.channel_id:
            message = (await send_to(bot, guild, place, post, recorded.campaign, played.parent)).message
        if message is None:
            place, message = interaction.channel_id or 0, await reply(interaction, post, apart=True)
        if message:
            await remember_posts(interaction, [Posted(message, recorded.campaign, entry.number, place, False)])


async def _move_screen_on(interaction: Interaction, played: Played, posts: _Audiences) -> _Audiences:
    """A private screen that was tapped shows what is next, and a menu that has served is cleared.

    Gives what is left to tell.
    """
    if played.next_page:
        await reply(interaction, await page_post(interaction, played.next_page), in_place=True)
        if not (posts.public or played.entry.outcome.events or played.offers):
            return _Audiences()
    elif on_private_screen(interaction) and state_of(interaction).from_menu:
        await reply(
            interaction, posts.private or Post(content=f"-# Done: #{played.entry.number}", private=True), in_place=True
        )
        return replace(posts, private=None, private_first=False)
    return posts


async def _send(interaction: Interaction, posts: _Audiences) -> int | None:
    """The public message's id: 0 if there is none, and None if it could not be sent."""
    if posts.private and posts.private_first:
        await reply(interaction, posts.private)
        return await reply(interaction, posts.public, apart=True) if posts.public else 0
    message = await reply(interaction, posts.public) if posts.public else 0
    if posts.private:
        await reply(interaction, posts.private)
    return message


async def _posts(interaction: Interaction, played: Played) -> _Audiences:
    entry, outcome = played.entry, played.entry.outcome
    footer = f"#{entry.number} · {interaction.user.display_name}"
    picture = None if any(notice.page.picture for notice in played.boards) else played.picture

    def for_caller(offers: Sequence[Offer]) -> Post:
        sight = Sight(veiled=played.veiled and not entry.by_gm, private=True)
        return Post([outcome_embed(outcome, sight, footer)], offers, private=True)

    async def for_table(offers: Sequence[Offer]) -> Post:
        post = Post([outcome_embed(outcome, Sight(veiled=played.veiled), footer)], offers, pings=played.pings)
        return await illustrated(interaction, post, picture)

    if outcome.audience == "gm":
        return _Audiences(await illustrated(interaction, for_caller(played.offers), picture), private_first=True)
    if outcome.audience == "roller":
        results = [offer for offer in played.offers if isinstance(offer.action, ShowAnswers)]
        stub = Post(
            [outcome_embed(LAST_SECRET_ROLL if results else SECRET_ROLL, Sight(), footer)],
            [Offer("View", ShowEntry(entry=entry.number)), *results],
            pings=played.pings,
        )
        return _Audiences(for_caller(played.offers), stub, private_first=True)
    if played.discreet:
        private = for_caller([offer for offer in played.offers if offer.discreet])
        public = await for_table([offer for offer in played.offers if not offer.discreet])
        return _Audiences(private, public, private_first=True)
    if _is_bookkeeping(entry):
        return _Audiences(public=Post(content=small_print(outcome, footer), offers=played.offers, pings=played.pings))
    add_line = when(played.wants_line, Offer("Add a line", AddLine(entry=entry.number)))
    return _Audiences(_whisper(outcome), await for_table([*played.offers, *add_line, *working_offer(entry)]))


def _is_bookkeeping(entry: Entry) -> bool:
    """Whether it says only who plays next, which deserves no embed."""
    outcome = entry.outcome
    return not (outcome.say or outcome.events) and isinstance(unpack(entry.action), Pass | Skip | SetFoes)


def _whisper(outcome: Outcome) -> Post | None:
    events = [event for event in outcome.events if event.shown == "private"]
    if not events:
        return None
    return Post(
        [outcome_embed(Outcome(headline="For your eyes only", events=events), Sight(private=True))], private=True
    )


async def _board_post(interaction: Interaction, notice: Notice) -> Post:
    return await illustrated(interaction, notice_post(notice, BOARD_LENGTH), notice.page.picture)


async def announce_boards(interaction: Interaction, campaign: int, boards: Iterable[Notice]) -> None:
    """A handover goes to its fight's channel, or is told here if that cannot be reached."""
    for notice in boards:
        post, guild = await _board_post(interaction, notice), interaction.guild_id or 0
        here = notice.place == interaction.channel_id
        if here or not await send_to(interaction.client, guild, notice.place, post, campaign, notice.parent):
            await reply(interaction, post)


async def remember_posts(interaction: Interaction, posts: Sequence[Posted]) -> None:
    try:
        await interaction.client.database.transact_unsynced(partial(save_posts, posts=posts), interaction.guild_id or 0)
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
