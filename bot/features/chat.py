"""An ordinary message counts as its writer's post in a scene. Only who wrote it, and where, is looked at."""

import logging
import sqlite3
from functools import partial

import discord

from bot.delivery.send import send_to
from bot.render.message import notice_post
from bot.runtime.client import Client
from bot.runtime.scheduler import now
from rules.core.errors import RuleError
from storage.presence import campaign_awaiting, note_message

log = logging.getLogger(__name__)


async def count_message(bot: Client, message: discord.Message) -> None:
    if message.guild is None or message.author.bot or message.is_system() or bot.stopping:
        return
    guild, channel, user = message.guild.id, message.channel.id, message.author.id
    try:
        campaign = await bot.database.read(partial(campaign_awaiting, guild=guild, channel=channel, user=user), guild)
        job = partial(note_message, campaign=campaign, channel=channel, user=user, now=now())
        notices = await bot.database.transact(job, guild) if campaign else []
    except (sqlite3.Error, RuleError) as error:  # there is nobody to tell, and the worst of it is one reminder
        log.warning("A message was not counted: %s", type(error).__name__)
        return
    for notice in notices:
        await send_to(bot, guild, notice.place, notice_post(notice), campaign, notice.parent)
