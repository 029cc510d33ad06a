"""The work that the clock brings round: reminders, and erasing the servers that the bot has left."""

import asyncio
import logging
from dataclasses import replace
from functools import partial

from bot.delivery.send import Sent, send_to
from bot.delivery.unattended import announce_unattended
from bot.render.message import Post, notice_post
from bot.render.text import moment
from bot.runtime.client import Client
from bot.runtime.scheduler import now
from rules.core.errors import RuleError
from storage.departures import erase_departed
from storage.ledger import record_timed
from storage.portraits import digest_of
from storage.reminders import Due, Reminder, compose_reminder, due_reminders, mark_sent, next_due, postpone

log = logging.getLogger(__name__)
_LOG_RETRY_SECONDS = 30


async def tick(bot: Client) -> int | None:
    database = bot.database
    # Read in a transaction that writes, so that nothing is posted which a full disk would stop from being marked.
    while batch := await database.transact(partial(due_reminders, now=now())):
        done = await asyncio.gather(*(_attempt(bot, due) for due in batch))
        for due, is_done in zip(batch, done, strict=True):
            await database.transact(partial(mark_sent if is_done else postpone, due=due, now=now()))
    present = {guild.id for guild in bot.guilds}
    if erased := await database.transact(partial(erase_departed, now=now(), present=present)):
        log.info("Erased %d servers whose grace period had ended", erased)
    await bot.purge_deleted()
    next_time = await database.read(next_due)
    if database.log_holds_erased_data and not await database.empty_log():
        retry = now() + _LOG_RETRY_SECONDS
        return min(next_time or retry, retry)
    return next_time


async def _attempt(bot: Client, due: Due) -> bool:
    """False if it should be tried again. No fault in one reminder may hold up the others."""
    try:
        if await _play_by_the_clock(bot, due):
            return True
        reminder = await bot.database.read(partial(compose_reminder, due=due))
        return reminder is None or not (await _remind(bot, due, reminder)).worth_retrying
    except Exception:
        log.exception("Campaign %d has a reminder that failed", due.campaign)
        return False


async def _play_by_the_clock(bot: Client, due: Due) -> bool:
    try:
        played = await bot.database.transact(partial(record_timed, due=due, dice=bot.dice, now=now()))
    except RuleError:  # nothing can be played, so the usual reminder goes instead
        return False
    if played:
        guild, recorded = played
        await announce_unattended(bot, guild, recorded)
    return played is not None


async def _remind(bot: Client, due: Due, reminder: Reminder) -> Sent:
    notice, guild = reminder.notice, reminder.guild
    nonce = digest_of(repr(due).encode())[:24]  # the same after a crash, so that Discord drops a repeat
    post = replace(notice_post(notice), content=f"{'Reminded' if due.sent else 'First asked'} {moment(due.since)}.")
    sent = await send_to(bot, guild, notice.place, post, due.campaign, notice.parent, nonce)
    # The thread may have been private, so the channel outside hears only that it is shut.
    place = f"<#{notice.place}>" if notice.place > 0 else "an imported fight"
    remedy = "If it is a private thread, mention me there to add me. " if notice.parent else ""
    shut = Post(
        content=f"The table is waiting for you in {place}, but I cannot post there. {remedy}"
        "/recap says what is wanted, and /fight end closes a fight.",
        pings=notice.pings,
    )
    for channel in dict.fromkeys(filter(None, (notice.parent, reminder.home))):
        if channel != notice.place and not (sent or sent.worth_retrying):
            sent = await send_to(bot, guild, channel, shut, due.campaign, nonce=f"{nonce}+")
    if not (sent or sent.worth_retrying):
        log.warning("Campaign %d has a reminder with nowhere to go", due.campaign)
    return sent
