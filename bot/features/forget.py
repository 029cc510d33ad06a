"""Erasing a member's data, once they have confirmed it."""

from functools import partial

from bot.delivery.send import send_to
from bot.pipeline.dispatch import show_post
from bot.render.message import notice_post, private_note
from bot.runtime.actions import ForgetMe
from bot.runtime.client import Interaction
from bot.runtime.context import await_or_defer, read_table
from bot.runtime.scheduler import now
from storage.erasure import forget_in_campaign, forget_outside_campaigns
from storage.privacy import campaigns_with


def privacy_scope(interaction: Interaction) -> str:
    return "this server" if interaction.guild_id else "every server"


async def forget_me(action: ForgetMe, interaction: Interaction) -> None:
    bot, guild, user = interaction.client, interaction.guild_id or 0, interaction.user.id
    campaigns = await read_table(interaction, lambda db, _campaign, _seat: campaigns_with(db, guild, user), slow=True)
    await await_or_defer(
        interaction, bot.database.transact(partial(forget_outside_campaigns, guild=guild, user=user), guild)
    )
    departures = []
    for campaign in campaigns:  # a transaction each, so that other tables get their turn in between
        job = partial(forget_in_campaign, campaign=campaign, user=user, dice=bot.dice, now=now())
        departures.append(await await_or_defer(interaction, bot.database.transact(job, guild)))
    await show_post(interaction, private_note(f"Your data in {privacy_scope(interaction)} is erased."))
    await bot.database.flush()
    for server, recorded in departures:  # a fight that was waiting for them has moved on
        bot.scheduler.wake_by(recorded.reminder_due)
        for notice in recorded.played.boards:
            await send_to(bot, server, notice.place, notice_post(notice), recorded.campaign, notice.parent)
