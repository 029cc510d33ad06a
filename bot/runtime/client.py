"""What every command can reach through `interaction.client`."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

import discord
from discord import app_commands
from discord.ext import commands

from bot.runtime.rate_limit import RateLimit
from bot.runtime.scheduler import Scheduler, now
from bot.runtime.workers import Workers
from bot.settings import Settings
from rules.core.action import Action
from rules.dice import Dice
from storage.database import Database
from storage.deletion import purge_step

_DRAIN_SECONDS = 5
_ERASURE_PATIENCE = 120


class Client(commands.AutoShardedBot):
    def __init__(self, settings: Settings, dice: Dice, tree: type[app_commands.CommandTree[Any]]) -> None:
        super().__init__(
            commands.when_mentioned,
            help_command=None,
            tree_cls=tree,
            intents=discord.Intents(guilds=True, guild_messages=True),  # who wrote, but not what
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            shard_count=1,  # a simulator needs a number; `connect` asks Discord for the real one
        )
        self.settings = settings
        self.dice = dice
        self.database = Database(settings.database)
        self.workers = Workers(settings.workers, settings.worker_memory_mb * 2**20)
        self.scheduler = Scheduler()
        self.rate_limit = RateLimit(settings.commands_per_minute)
        self.in_flight: set[asyncio.Task[Any]] = set()
        self.stopping = False
        self.command_ids: dict[str, int] = {}  # by full name, once they are synced
        # For actions that concern Discord itself. Any other goes to the rules.
        self.handlers: dict[type[Action], Callable[[Any, Interaction], Awaitable[None]]] = {}

    async def connect(self, *, reconnect: bool = True) -> None:
        self.shard_count = None  # type: ignore[assignment]
        await super().connect(reconnect=reconnect)

    async def empty_log(self) -> bool:
        """After an erasure. False if a long read is still in the way, in which case the timer tries again."""
        emptied = await self.database.empty_log(patience=_ERASURE_PATIENCE)
        if not emptied:
            self.scheduler.wake_by(now())
        return emptied

    async def purge_deleted(self) -> None:
        """Remove the rows of deleted campaigns a few at a time, so that play goes on meanwhile."""
        while await self.database.transact(purge_step):
            self.database.log_holds_erased_data = True

    async def close(self) -> None:
        """Let the commands in progress finish, so that none is committed but left untold."""
        self.stopping = True
        await self.scheduler.stop()
        if self.in_flight:
            await asyncio.wait(self.in_flight, timeout=_DRAIN_SECONDS)
        self.workers.close()
        await super().close()
        await self.database.close()


Interaction = discord.Interaction[Client]
