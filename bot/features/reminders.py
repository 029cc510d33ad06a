"""The work that the clock brings round: reminders, and erasing the servers that the bot has left."""

import logging
from functools import partial

from bot.delivery.send import send_to
from bot.render.message import Post, notice_post
from bot.runtime.client import Client
from bot.runtime.scheduler import now
from storage.departures import erase_departed
from storage.reminders import Reminder, claim_reminder, next_due

log = logging.getLogger(__name__)


async def tick(bot: Client) -> int | None:
    while reminder := await bot.database.transact(partial(claim_reminder, now=now())):
        await _remind(bot, reminder)
    if erased := await bot.database.transact(
        partial(erase_departed, now=now(), present={guild.id for guild in bot.guilds})
    ):
        await bot.database.empty_log()
        log.info("Erased %d servers whose grace period had ended", erased)
    return await bot.database.read(next_due)


async def _remind(bot: Client, reminder: Reminder) -> None:
    notice, guild, campaign = reminder.notice, reminder.guild, reminder.campaign
    if await send_to(bot, guild, notice.place, notice_post(notice), campaign, notice.parent):
        return
    # The thread may have been private, so the channel outside hears only that it is shut.
    place = f"<#{notice.place}>" if notice.place > 0 else "an imported fight"
    shut = Post(
        content=f"The table is waiting for you in {place}, but I cannot post there. "
        "Use /recap to play on from here, or /fight end to close the fight.",
        pings=notice.pings,
    )
    for channel in dict.fromkeys(filter(None, (notice.parent, reminder.home))):
        if channel != notice.place and await send_to(bot, guild, channel, shut, campaign):
            return
    log.warning("Campaign %d has a reminder with nowhere to go", campaign)
