"""The bot itself."""

import json
import logging
from contextlib import suppress
from functools import partial

import discord
from discord import app_commands
from discord.ext import commands

from bot.cogs import COGS
from bot.features.chat import count_message
from bot.features.handlers import HANDLERS
from bot.features.reminders import tick
from bot.pipeline.errors import reporting_errors
from bot.pipeline.router import route_control
from bot.runtime.client import Client, Interaction
from bot.runtime.scheduler import now
from bot.settings import Settings
from rules.dice import Dice
from rules.dice.source import SystemDice
from storage.deletion import delete_half_imported
from storage.departures import note_departure, reconcile_servers
from storage.portraits import digest_of, read_meta, write_meta

__all__ = ["create_bot"]

log = logging.getLogger(__name__)
_USER_INSTALLABLE = ("r", "roll", "odds", "rules")  # they need nothing stored, so they work where the bot is not


class CommandsRefused(Exception):
    """Discord would not take the list of commands."""


def create_bot(settings: Settings, *, dice: Dice | None = None) -> commands.AutoShardedBot:
    """The real bot, not yet connected. It opens its database and syncs its commands as it starts."""
    return Alarum(settings, dice or SystemDice())


class _Tree(app_commands.CommandTree[Client]):
    async def on_error(self, interaction: Interaction, error: app_commands.AppCommandError, /) -> None:
        """Only failures outside a command's own code come here, such as a command that has since changed."""
        async with reporting_errors(interaction):
            raise error


class Alarum(Client):
    def __init__(self, settings: Settings, dice: Dice) -> None:
        super().__init__(settings, dice, _Tree)
        self.handlers = HANDLERS

    async def setup_hook(self) -> None:
        await self.database.open()
        await self.database.transact(delete_half_imported)
        for cog in COGS:
            await self.add_cog(cog(self))
        self._declare_installs()
        ids = {command.name: command.id for command in await self._sync_commands()}
        for command in self.tree.walk_commands():
            top = command.qualified_name.split()[0]
            if isinstance(command, app_commands.Command) and top in ids:
                self.command_ids[command.qualified_name] = ids[top]

    def _declare_installs(self) -> None:
        """A command that does not say where it works inherits whatever the application's settings allow."""
        for command in self.tree.get_commands():
            anywhere = command.name in _USER_INSTALLABLE
            command.allowed_installs = app_commands.AppInstallationType(guild=True, user=anywhere)
            command.allowed_contexts = app_commands.AppCommandContext(
                guild=True, dm_channel=not command.guild_only, private_channel=anywhere
            )

    async def _sync_commands(self) -> list[app_commands.AppCommand]:
        """Discord limits how often commands are created, so they are sent only when they have changed."""
        tree = [command.to_dict(self.tree) for command in self.tree.get_commands()]
        digest = digest_of(json.dumps([self.application_id, tree], sort_keys=True).encode())
        if digest == await self.database.read(partial(read_meta, key="commands")):
            with suppress(discord.HTTPException):
                known = await self.tree.fetch_commands()
                if len(known) == len(tree):
                    return known
        try:
            synced = await self.tree.sync()
        except discord.HTTPException as error:
            if error.status >= 500:
                raise
            raise CommandsRefused(f"code {error.code}: {' '.join(error.text.split())[:300]}") from error
        await self.database.transact(partial(write_meta, key="commands", value=digest))
        log.info("Synced %d commands", len(tree))
        return synced

    async def on_interaction(self, interaction: Interaction) -> None:
        await route_control(interaction)

    async def on_message(self, message: discord.Message, /) -> None:
        await count_message(self, message)

    async def on_ready(self) -> None:
        log.info("Ready in %d servers", len(self.guilds))
        # Servers may have been left or rejoined while the bot was off, and nothing is erased until that is known.
        present = {guild.id for guild in self.guilds}
        await self.database.transact(partial(reconcile_servers, present=present, due=self._end_of_grace()))
        self.scheduler.start(partial(tick, self))

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        due = self._end_of_grace()
        await self.database.transact(partial(note_departure, guild=guild.id, due=due))
        self.scheduler.wake_by(due)

    def _end_of_grace(self) -> int:
        return now() + self.settings.grace_days * 86_400
