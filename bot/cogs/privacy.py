"""/privacy."""

from discord import app_commands

from bot.cogs.base import Cog, command
from bot.delivery.downloads import send_file
from bot.delivery.send import reply
from bot.features.forget import privacy_scope
from bot.render.message import private_note
from bot.runtime.actions import ForgetMe
from bot.runtime.client import Interaction
from bot.runtime.context import read_table
from rules.core.action import Offer
from storage.privacy import export_member


class Privacy(Cog):
    privacy = app_commands.Group(name="privacy", description="Your own data: in this server or, from a DM, in all.")

    @command(privacy, description="Download what the bot holds about you.")
    async def export(self, interaction: Interaction) -> None:
        guild = interaction.guild_id or 0
        data = await read_table(interaction, lambda db, _, seat: export_member(db, guild, seat.caller.user), slow=True)
        await send_file(
            interaction,
            f"Your characters, entries and saved rolls in {privacy_scope(interaction)}.",
            "my-data.json",
            data,
        )

    @command(privacy, description="Erase what the bot holds about you, after asking.")
    async def forget(self, interaction: Interaction) -> None:
        warning = (
            f"This erases your characters, your entries and your saved rolls in {privacy_scope(interaction)}, "
            "for good. "
            "Entries that involved you can no longer be undone. Messages already in Discord stay."
        )
        await reply(interaction, private_note(warning, "bad", [Offer("Erase my data", ForgetMe(), "danger")]))
