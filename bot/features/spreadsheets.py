"""Importing a spreadsheet: at once if it is plain, and otherwise after a preview that can be corrected."""

import asyncio
from collections.abc import Callable
from typing import Any

from bot.delivery.announce import announce_entry, page_post
from bot.pipeline.dispatch import commit, dispatch, show_post
from bot.runtime.client import Interaction
from bot.runtime.context import await_or_defer, read_table, requiring, where_of, write_table
from rules.actions.imports import ReviewSheet
from rules.core.action import Right
from rules.engine.ruleset import Ruleset
from rules.features.items.spreadsheet import item_importer
from rules.features.preparation.spreadsheet import foe_importer
from rules.features.spreadsheets.files import decode
from rules.features.spreadsheets.importer import Importer
from rules.features.spreadsheets.preview import preview_page
from rules.features.spreadsheets.reading import corrected, read_spreadsheet
from storage.sheets import drop_sheet, file_id, keep_sheet, load_sheet

IMPORTERS: dict[str, Callable[[Ruleset], Importer[Any]]] = {"item": item_importer, "foe": foe_importer}


async def import_spreadsheet(interaction: Interaction, noun: str, data: bytes) -> None:
    importer, guild = await _importer(interaction, noun), where_of(interaction).guild
    text = await await_or_defer(interaction, asyncio.to_thread(decode, data))
    reading = await await_or_defer(interaction, asyncio.to_thread(read_spreadsheet, importer, text))
    if reading.certain:
        await dispatch(interaction, reading.saving())
        return
    await write_table(interaction, lambda db, campaign, seat: keep_sheet(db, guild, campaign, seat.caller.user, text))
    page = preview_page(reading, ReviewSheet(of=noun, file=file_id(text)))
    await show_post(interaction, await page_post(interaction, page))


async def review_sheet(review: ReviewSheet, interaction: Interaction) -> None:
    importer, guild, user = await _importer(interaction, review.of), where_of(interaction).guild, interaction.user.id
    text = await read_table(interaction, lambda db, _campaign, _seat: load_sheet(db, guild, user, review.file))
    corrections = review.corrections
    if review.column is not None and review.meaning:
        corrections = corrected(corrections, review.column, review.meaning, importer.fields)
        review = review.but(corrections=corrections, column=None, meaning=None)
    reading = await await_or_defer(interaction, asyncio.to_thread(read_spreadsheet, importer, text, corrections))
    if review.accept:
        recorded = await commit(interaction, reading.saving(), lambda db, _campaign: drop_sheet(db, guild, user))
        await announce_entry(interaction, recorded)
    else:
        await show_post(interaction, await page_post(interaction, preview_page(reading, review)))


async def _importer(interaction: Interaction, noun: str) -> Importer[Any]:
    game = await read_table(interaction, lambda _db, _campaign, seat: requiring(seat, Right.TABLE).game)
    return IMPORTERS[noun](game)
