"""The games that a campaign can play. A new one is a folder, and a line here."""

from rules.d20 import D20
from rules.gauntlet import GAUNTLET
from rules.records import Campaign

GAMES = {game.name: game for game in (GAUNTLET, D20)}
OPEN_TABLE = Campaign(id=1, name="Open table", ruleset=GAUNTLET.name, open=True)
