"""Reading who is asking, and where, out of an interaction."""

import asyncio
import sqlite3
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TypeVar

import aiohttp
import discord

from bot.client import Interaction
from rules.actions.base import Right
from rules.errors import RuleError
from rules.games import GAMES
from rules.seat import Caller, Seat
from storage.campaigns import NO_CAMPAIGN, Where, find_campaign, load_table
from storage.ledger import require_same_campaign

T = TypeVar("T")

# Discord allows three seconds, and the acknowledgement has its own journey to make.
_PATIENCE = 1.5


async def in_time(interaction: Interaction, work: Awaitable[T]) -> T:
    """Await `work`, deferring if it is slow. The defer is private, since the reply may turn out to be."""
    if interaction.response.is_done():
        return await work
    deferring: list[asyncio.Task[None]] = []
    timer = asyncio.get_running_loop().call_at(
        interaction.extras["arrived"] + _PATIENCE, lambda: deferring.append(asyncio.create_task(_defer(interaction)))
    )
    try:
        return await work
    finally:
        timer.cancel()
        for task in deferring:  # the reply must not overtake it
            await task


async def _defer(interaction: Interaction) -> None:
    if interaction.extras.setdefault("deferrer", asyncio.current_task()) is asyncio.current_task():  # waits can nest
        with suppress(discord.HTTPException, aiohttp.ClientError, OSError):
            await interaction.response.defer(ephemeral=True, thinking=True)
            interaction.extras["thinking"] = True


def where_of(interaction: Interaction) -> Where:
    channel = interaction.channel
    if isinstance(channel, discord.Thread):
        return Where(interaction.guild_id or 0, channel.id, channel.parent_id, channel.is_private())
    return Where(interaction.guild_id or 0, interaction.channel_id or 0)


def caller_of(interaction: Interaction) -> Caller:
    where = where_of(interaction)
    tapped = interaction.type is discord.InteractionType.component
    manages = interaction.permissions.manage_guild
    return Caller(
        interaction.user.id, where.channel, where.parent, where.private, manages, tapped, on_private_screen(interaction)
    )


def on_private_screen(interaction: Interaction) -> bool:
    return interaction.message is not None and interaction.message.flags.ephemeral


def require_server(interaction: Interaction) -> None:
    if interaction.guild_id is None:
        raise RuleError("That needs a table, so it works only in a server. Here you can use /r, /odds dice and /rules.")


def seat_in(db: sqlite3.Connection, where: Where, caller: Caller) -> tuple[int, Seat]:
    campaign = find_campaign(db, where)
    table = load_table(db, campaign)
    return campaign, Seat(table, GAMES[table.campaign.ruleset], caller)


async def consult(
    interaction: Interaction,
    job: Callable[[sqlite3.Connection, int, Seat], T],
    *,
    slow: bool = False,
    write: bool = False,
) -> T:
    """Run `job` with the database, this channel's campaign, and the member's seat at its table."""
    where, caller, database = where_of(interaction), caller_of(interaction), interaction.client.database

    def run(db: sqlite3.Connection) -> T:
        campaign, seat = seat_in(db, where, caller)
        require_same_campaign(interaction.extras.get("campaign", NO_CAMPAIGN), campaign)
        interaction.extras["campaign"] = campaign
        return job(db, campaign, seat)

    work = database.transact(run, where.guild) if write else database.read(run, where.guild, slow=slow)
    result = await in_time(interaction, work)
    if write:
        interaction.extras["committed"] = True
    return result


def entitled(seat: Seat, right: Right) -> Seat:
    seat.require(right)
    return seat
