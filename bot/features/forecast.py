"""/odds fight. The rules know no clock and draw no dice of their own, so both are supplied here."""

import random
import sqlite3
import time
from functools import partial

from bot.delivery.announce import page_post
from bot.pipeline.dispatch import show_post
from bot.runtime.client import Interaction
from bot.runtime.context import require_server
from bot.runtime.offload import read_table_in_worker
from rules.actions.preparation import Forecast
from rules.engine.seat import Seat
from rules.features.preparation.forecast import matchup_for
from rules.features.preparation.forecast_tally import Tally, forecast_page
from rules.model.page import Page

SECONDS = 5


class OwnDice:
    """Quick, and nothing to do with the dice that the campaign plays by."""

    def __init__(self, seed: int | None = None) -> None:
        self._below = random.Random(seed).randrange

    def roll(self, sides: int) -> int:
        return self._below(sides) + 1


async def show_forecast(query: Forecast, interaction: Interaction) -> None:
    require_server(interaction)
    page = await read_table_in_worker(interaction, partial(_forecast, query), long=True)
    await show_post(interaction, await page_post(interaction, page))


def _forecast(query: Forecast, db: sqlite3.Connection, campaign: int, seat: Seat) -> Page:
    deadline, dice, tally = time.monotonic() + SECONDS, OwnDice(), Tally()
    matchup = matchup_for(seat, query, dice)
    while not tally.fights or not (tally.is_sure_enough or time.monotonic() >= deadline):
        tally.add(matchup.play(dice))
    return forecast_page(matchup, query, tally)
