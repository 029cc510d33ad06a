"""Telling a GM, once, that the bot is shut out of the place where they play."""

import sqlite3
from contextlib import suppress
from functools import partial

from bot.delivery.access import may_be_shut_out, way_to_let_bot_in
from bot.delivery.send import reply
from bot.render.message import private_note
from bot.runtime.client import Interaction
from bot.runtime.context import read_table, where_of
from bot.runtime.state import state_of
from rules.core.errors import RuleError
from rules.engine.seat import Seat
from storage.campaigns import is_advised, note_advised


async def advise_on_access(interaction: Interaction) -> None:
    if not (state_of(interaction).committed and may_be_shut_out(interaction)):
        return
    where = where_of(interaction)

    def is_due(db: sqlite3.Connection, campaign: int, seat: Seat) -> bool:
        return bool(campaign) and seat.runs_table and not is_advised(db, campaign, where.channel)

    with suppress(RuleError, sqlite3.Error):  # the command itself has been answered
        remedy = await way_to_let_bot_in(interaction) if await read_table(interaction, is_due) else None
        if remedy:
            advice = f"I can answer commands here, but not post reminders or turns. {remedy}"
            await reply(interaction, private_note(advice))
            job = partial(note_advised, campaign=state_of(interaction).campaign, where=where)
            await interaction.client.database.transact_unsynced(job, where.guild)
