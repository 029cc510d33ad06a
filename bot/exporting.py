"""Handing a campaign over as a file, and deleting it once that is done."""

import sqlite3

from bot.actions import DeleteCampaign
from bot.client import Interaction
from bot.context import consult
from bot.downloads import file_name, hand_over_file
from bot.embeds.text import notice_embed
from bot.play import perform
from bot.post import Post
from bot.sending import reply
from rules.actions.base import Offer, Right
from rules.errors import RuleError
from rules.seat import Seat
from rules.text import when
from storage.archives import CAMPAIGN_BYTES
from storage.campaigns import delete_campaign
from storage.source import StoredSource
from storage.transfer import export_campaign


async def hand_over_campaign(interaction: Interaction, text: str, *, deleting: bool = False) -> None:
    def job(db: sqlite3.Connection, campaign: int, seat: Seat) -> tuple[str, bytes, int, bool]:
        seat.require(Right.ADMIN)
        data = export_campaign(db, campaign, seat.caller.parent or seat.caller.place)
        return seat.table.campaign.name, data, StoredSource(db, campaign).last_number(), seat.runs_table

    name, data, last, runs_table = await consult(interaction, job, slow=True)
    if len(data) > CAMPAIGN_BYTES:
        text += f"\nWarning: at over {CAMPAIGN_BYTES // 10**6} MB, this export is too large for /campaign import."
    offers = when(deleting, Offer("Delete it for good", DeleteCampaign(last=last), "danger"))
    await hand_over_file(interaction, text, file_name(name, "json"), data, offers)
    if not runs_table:  # Manage Server may take a copy, but the GM should know that the secrets are out
        told = notice_embed(
            f"{interaction.user.display_name} has exported this campaign, including what the GM keeps hidden."
        )
        await reply(interaction, Post([told]), apart=True)


@perform.register
async def delete_for_good(action: DeleteCampaign, interaction: Interaction) -> None:
    def job(db: sqlite3.Connection, campaign: int, seat: Seat) -> str:
        seat.require(Right.ADMIN)
        if StoredSource(db, campaign).last_number() != action.last:
            raise RuleError("There has been play since that export. Run /campaign delete again for a fresh one.")
        name = seat.table.campaign.name
        delete_campaign(db, campaign)
        return name

    name = await consult(interaction, job, write=True)
    await reply(
        interaction, Post([notice_embed(f"{name} has been deleted by {interaction.user.display_name}.", "bad")])
    )
    await interaction.client.database.flush()
