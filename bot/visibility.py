"""Which of a campaign's channels and threads a member can read."""

import asyncio

import discord

from bot.client import Interaction
from bot.context import consult, in_time, require_server
from bot.sending import UNDELIVERED
from rules.settings import foes_hidden
from storage.history import Reader, places_of


async def reader_for(interaction: Interaction) -> Reader:
    require_server(interaction)
    campaign, is_gm, hidden, places = await consult(
        interaction,
        lambda db, campaign, seat: (campaign, seat.is_gm, foes_hidden(seat.table.campaign), places_of(db, campaign)),
    )
    checks = asyncio.gather(*(_can_read(interaction, *place, is_gm=is_gm) for place in places))
    readable = [
        place for (place, _, _), allowed in zip(places, await in_time(interaction, checks), strict=True) if allowed
    ]
    return Reader(campaign, interaction.user.id, is_gm, hidden and not is_gm, readable)


async def _can_read(interaction: Interaction, place: int, parent: int | None, private: bool, *, is_gm: bool) -> bool:
    guild, member = interaction.guild, interaction.user
    if place == interaction.channel_id:
        return True
    if guild is None or not isinstance(member, discord.Member):
        return False
    channel = guild.get_channel(parent or place)
    if channel is None or (private and place < 0):  # deleted, or left behind by an import
        return is_gm
    permissions = channel.permissions_for(member)
    if not (permissions.view_channel and permissions.read_message_history):
        return False
    if not private or permissions.manage_threads:
        return True
    try:
        await interaction.client.http.get_thread_member(place, member.id)
    except UNDELIVERED:
        return False
    return True
