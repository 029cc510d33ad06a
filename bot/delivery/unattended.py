"""Posting what the bot has played by itself."""

from dataclasses import replace
from functools import partial

from bot.delivery.send import send_to
from bot.render.message import Post, notice_post
from bot.render.outcomes import outcome_embed
from bot.render.pages import BOARD_LENGTH
from bot.runtime.actions import ShowEntry
from bot.runtime.client import Client
from rules.core.action import Offer
from rules.core.text import when
from rules.model.journal import Entry
from rules.model.page import Picture
from rules.model.sight import Sight
from rules.referee import Played
from storage.history import Posted, save_posts
from storage.ledger import Recorded


async def automatic_post(bot: Client, guild: int, played: Played) -> Post:
    """The entry, with its board and its one ping."""
    entry = played.entry
    embed = outcome_embed(entry.outcome, Sight(veiled=played.veiled), f"#{entry.number} · Alarum")
    post = Post([embed], [*played.offers, *working_offer(entry)], pings=played.pings)
    picture = played.picture
    for board in (board for board in played.boards if board.place == entry.place):
        post, picture = post.joined(notice_post(board, BOARD_LENGTH)), board.page.picture
    return await with_picture(bot, guild, post, picture) if picture else post


def working_offer(entry: Entry) -> list[Offer]:
    return when(entry.outcome.brief, Offer("Working", ShowEntry(entry=entry.number)))


async def with_picture(bot: Client, guild: int, post: Post, picture: Picture) -> Post:
    from bot.render.pictures import draw  # Pillow is loaded only by a bot that draws

    upload = await bot.workers.run(partial(draw, picture), guild, long=False)
    post.embeds[-1].set_image(url=f"attachment://{upload.name}")
    return replace(post, uploads=[*post.uploads, upload])


async def announce_unattended(bot: Client, guild: int, recorded: Recorded) -> None:
    """For play that the clock set off, with no interaction to answer."""
    for played in (recorded.played, *recorded.sequels):
        entry, post = played.entry, await automatic_post(bot, guild, played)
        if (sent := await send_to(bot, guild, entry.place, post, recorded.campaign, played.parent)) and sent.message:
            posted = Posted(sent.message, recorded.campaign, entry.number, entry.place, False)
            await bot.database.transact_unsynced(partial(save_posts, posts=[posted]), guild)
