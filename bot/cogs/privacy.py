"""/privacy."""

from functools import partial

from discord import app_commands

from bot.actions import ForgetMe
from bot.client import Interaction
from bot.clockwork import now
from bot.cogs.base import Cog, command
from bot.context import consult, in_time
from bot.downloads import hand_over_file
from bot.play import perform, show_post
from bot.post import aside, notice_post
from bot.sending import reply, send_to
from rules.actions.base import Offer
from storage.erasure import forget_in_campaign, forget_outside_campaigns
from storage.privacy import campaigns_with, export_member


def _scope(interaction: Interaction) -> str:
    return "this server" if interaction.guild_id else "every server"


class Privacy(Cog):
    privacy = app_commands.Group(name="privacy", description="Your own data: in this server or, from a DM, in all.")

    @command(privacy, description="Download what the bot holds about you.")
    async def export(self, interaction: Interaction) -> None:
        guild = interaction.guild_id or 0
        data = await consult(interaction, lambda db, _, seat: export_member(db, guild, seat.caller.user), slow=True)
        await hand_over_file(
            interaction, f"Your characters, entries and saved rolls in {_scope(interaction)}.", "my-data.json", data
        )

    @command(privacy, description="Erase what the bot holds about you, after asking.")
    async def forget(self, interaction: Interaction) -> None:
        warning = (
            f"This erases your characters, your entries and your saved rolls in {_scope(interaction)}, for good. "
            "Entries that involved you can no longer be undone. Messages already in Discord stay."
        )
        await reply(interaction, aside(warning, "bad", [Offer("Erase my data", ForgetMe(), "danger")]))


@perform.register
async def forget_me(action: ForgetMe, interaction: Interaction) -> None:
    bot, guild, user = interaction.client, interaction.guild_id or 0, interaction.user.id
    campaigns = await consult(interaction, lambda db, _campaign, _seat: campaigns_with(db, guild, user), slow=True)
    await in_time(interaction, bot.database.transact(partial(forget_outside_campaigns, guild=guild, user=user), guild))
    departures = []
    for campaign in campaigns:  # a transaction each, so that other tables get their turn in between
        job = partial(forget_in_campaign, campaign=campaign, user=user, dice=bot.dice, now=now())
        departures.append(await in_time(interaction, bot.database.transact(job, guild)))
    await show_post(interaction, aside(f"Your data in {_scope(interaction)} is erased."))
    await bot.database.flush()
    for server, recorded in departures:  # a fight that was waiting for them has moved on
        bot.clockwork.wake_by(recorded.reminder_due)
        for notice in recorded.played.boards:
            await send_to(bot, server, notice.place, notice_post(notice), recorded.campaign, notice.parent)
