"""The one path from an action to the table and back to the channel."""

import logging
import sqlite3
from collections.abc import Callable
from dataclasses import replace
from functools import singledispatch

from bot.actions import ReopenForm
from bot.client import Interaction
from bot.clockwork import now
from bot.context import caller_of, consult, in_time, on_private_screen, require_server, where_of
from bot.embeds.outcomes import outcome_embed
from bot.post import Post
from bot.sending import reply
from bot.telling import page_post, tell_table
from rules.actions.base import Action, Offer, Query, unpack
from rules.actions.campaign import ShowRule
from rules.actions.rolls import AttackOdds, DiceOdds, RollDice
from rules.common.rolls import dice_outcome
from rules.dice import roll
from rules.errors import FormNeeded, RuleError
from rules.games import OPEN_TABLE
from rules.page import Page
from rules.referee import look
from rules.seat import Seat
from rules.shelf import Snapshot
from rules.sight import Sight
from rules.table import Table
from storage.campaigns import NO_CAMPAIGN, find_campaign
from storage.ledger import Receipt, Recorded, record
from storage.source import StoredSource

log = logging.getLogger(__name__)


@singledispatch
async def perform(action: Action, interaction: Interaction) -> None:
    """Carry out an action. Those that concern Discord itself register their own way."""
    await tell_table(interaction, await commit(interaction, action))


async def play(interaction: Interaction, action: Action) -> None:
    await perform(action, interaction)


async def commit(
    interaction: Interaction, action: Action, also: Callable[[sqlite3.Connection, int], object] | None = None
) -> Recorded:
    """Run the rule and store the result. `also` adds to the same transaction."""
    require_server(interaction)
    bot, where, caller, extras = (interaction.client, where_of(interaction), caller_of(interaction), interaction.extras)
    post = interaction.message.id if interaction.message and not caller.on_screen else None
    receipt = Receipt(now(), interaction.id, extras.get("tap"), post, extras.get("campaign", NO_CAMPAIGN))

    def job(db: sqlite3.Connection) -> Recorded:
        try:
            recorded = record(db, where, caller, action, bot.dice, receipt)
        except RuleError:
            # The refusal's buttons belong to this campaign, unless this very transaction made it.
            source = StoredSource(db, find_campaign(db, where))
            extras["campaign"] = source.campaign if source.last_number() else NO_CAMPAIGN
            raise
        if also:
            also(db, recorded.campaign)
        return recorded

    recorded = await in_time(interaction, bot.database.transact(job, where.guild))
    extras |= {"campaign": recorded.campaign, "committed": True}
    bot.clockwork.wake_by(recorded.reminder_due)
    log.debug("Campaign %d, entry %d: %s", recorded.campaign, recorded.played.entry.number, type(action).__name__)
    return recorded


@perform.register
async def show(query: Query, interaction: Interaction) -> None:
    if not isinstance(query, DiceOdds | ShowRule):
        require_server(interaction)

    def job(db: sqlite3.Connection, campaign: int, seat: Seat) -> Page:
        table = seat.table
        if isinstance(query, ShowRule) and query.ruleset not in (None, seat.game.name):
            table = Table(Snapshot([("campaign", OPEN_TABLE.model_copy(update={"ruleset": query.ruleset}))]))
        return look(table, seat.caller, query)

    page = await consult(interaction, job, slow=isinstance(query, DiceOdds | AttackOdds))
    await show_post(interaction, await page_post(interaction, page))


async def show_post(interaction: Interaction, post: Post) -> None:
    """One private page leads to the next in the same message."""
    await reply(interaction, post, in_place=post.private and on_private_screen(interaction))


@perform.register
async def reopen_form(query: ReopenForm, interaction: Interaction) -> None:
    """A refused form comes back as it was typed."""
    try:
        await play(interaction, unpack(query.form))
    except FormNeeded as needed:
        needed.blanks = [replace(blank, value=query.answers.get(blank.name, "")) for blank in needed.blanks]
        raise


@perform.register
async def roll_anywhere(action: RollDice, interaction: Interaction) -> None:
    if interaction.guild_id is not None:
        await tell_table(interaction, await commit(interaction, action))
        return
    outcome = dice_outcome(roll(action.dice, interaction.client.dice))
    await reply(interaction, Post([outcome_embed(outcome, Sight())], [Offer("Roll again", action)]))
