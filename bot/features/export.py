"""Handing a campaign over as a file, and deleting it once that is done."""

import sqlite3

from bot.delivery.downloads import file_name, send_file
from bot.delivery.send import reply
from bot.render.message import Post
from bot.render.text import notice_embed
from bot.runtime.actions import DeleteCampaign
from bot.runtime.client import Interaction
from bot.runtime.context import read_table, where_of, write_table
from rules.core.action import Offer, Right
from rules.core.errors import RuleError
from rules.core.text import when
from rules.engine.seat import Seat
from storage.archives import CAMPAIGN_BYTES
from storage.deletion import delete_campaign, note_vacated
from storage.source import StoredSource
from storage.transfer import export_campaign


async def send_campaign(interaction: Interaction, text: str, *, deleting: bool = False) -> None:
    def job(db: sqlite3.Connection, campaign: int, seat: Seat) -> tuple[str, bytes, int, bool]:
        seat.require(Right.ADMIN)
        data = export_campaign(db, campaign, seat.caller.parent or seat.caller.place)
        return seat.table.campaign.name, data, StoredSource(db, campaign).last_number(), seat.runs_table

    name, data, last, runs_table = await read_table(interaction, job, slow=True)
    if len(data) > CAMPAIGN_BYTES:
        text += f"\nWarning: at over {CAMPAIGN_BYTES // 10**6} MB, this export is too large for /campaign import."
    offers = when(deleting, Offer("Delete it for good", DeleteCampaign(last=last), "danger"))
    await send_file(interaction, text, file_name(name, "json"), data, offers)
    if not runs_table:  # Manage Server may take a copy, but the GM should know that the secrets are out
        told = notice_embed(
            f"{interaction.user.display_name} has exported this campaign, including what the GM keeps hidden."
        )
        await reply(interaction, Post([told]), apart=True)


async def delete_for_good(action: DeleteCampaign, interaction: Interaction) -> None:
    where = where_of(interaction)

    def job(db: sqlite3.Connection, campaign: int, seat: Seat) -> str:
        seat.require(Right.ADMIN)
        if StoredSource(db, campaign).last_number() != action.last:
            raise RuleError("There has been play since that export. Run /campaign delete again for a fresh one.")
        name = seat.table.campaign.name
        note_vacated(db, campaign, where, {seat.caller.user, *seat.table.campaign.gms})
        delete_campaign(db, campaign)
        return name

    name = await write_table(interaction, job)
    await reply(
        interaction, Post([notice_embed(f"{name} has been deleted by {interaction.user.display_name}.", "bad")])
    )
    await interaction.client.purge_deleted()
    await interaction.client.empty_log()
