"""Slash commands: options in, one call out."""

from bot.cogs.acting import Acting
from bot.cogs.base import Cog
from bot.cogs.belongings import Items
from bot.cogs.campaign import Campaigns
from bot.cogs.characters import Characters
from bot.cogs.fights import Fights, Maps
from bot.cogs.gm import GameMaster
from bot.cogs.lookup import LookUp, OddsOf
from bot.cogs.preparation import Bestiary, Encounters
from bot.cogs.privacy import Privacy
from bot.cogs.relations import Relations
from bot.cogs.rolls import Macros, Rolls
from bot.cogs.runs import Runs
from bot.cogs.shops import Shops
from bot.cogs.speech import Speaking
from bot.cogs.story import Notes, Scenes
from bot.cogs.table import AtTheTable

COGS: list[type[Cog]] = [
    Acting, AtTheTable, Bestiary, Campaigns, Characters, Encounters, Fights, GameMaster, Items, LookUp, Macros, Maps,
    Notes, OddsOf, Privacy, Relations, Rolls, Runs, Scenes, Shops, Speaking,
]  # fmt: skip
