"""/help. The lists are read from the real command tree, so they cannot drift from it."""

from typing import Any

from discord import app_commands

from bot.features.forget import policy_lines
from bot.pipeline.dispatch import show_post
from bot.render.message import Post
from bot.render.pages import markup_embed
from bot.runtime.actions import ShowHelp
from bot.runtime.client import Interaction
from bot.runtime.context import read_table
from rules.core.action import Offer
from rules.engine.seat import NEW_CHARACTER

AREAS = {
    "Rolling": ("roll", "r", "macro", "odds"),
    "Acting": (
        "attack",
        "push",
        "capture",
        "escape",
        "taunt",
        "demotivate",
        "encourage",
        "examine",
        "aid",
        "use",
        "act",
        "move",
        "rest",
        "say",
    ),
    "Characters": ("character", "relation", "away", "orders"),
    "The story": ("scene", "note"),
    "Belongings": ("item", "shop"),
    "Running a game": ("monster", "fight", "map", "gm", "undo", "campaign"),
    "Preparing": ("bestiary", "encounter"),
    "Looking up": ("rules", "recap", "log", "help", "privacy"),
}

FIRST_STEPS = [
    "**1.** `/character create` makes your character.",
    "**2.** `/roll save str` rolls a save.",
    "**3.** `/monster` rolls a foe; then `/attack` it, and `/rest`.",
]


def commands_in(tree: app_commands.CommandTree[Any], area: str) -> list[app_commands.Command[Any, ..., Any]]:
    leaves = [command for command in tree.walk_commands() if isinstance(command, app_commands.Command)]
    return [command for name in AREAS[area] for command in leaves if command.qualified_name.split()[0] == name]


async def show_help(query: ShowHelp, interaction: Interaction) -> None:
    offers = [Offer(area, ShowHelp(topic=area)) for area in AREAS if area != query.topic]
    if query.topic in AREAS:
        lines = [
            f"`/{each.qualified_name}` {each.description}" for each in commands_in(interaction.client.tree, query.topic)
        ]
        embed = markup_embed(query.topic, lines)
    else:
        game, runs_table = await read_table(interaction, lambda _db, _campaign, seat: (seat.game, seat.runs_table))
        steps = (
            FIRST_STEPS
            if runs_table
            else [*FIRST_STEPS[:2], "**3.** `/attack` what the GM sends, and `/rest` afterwards."]
        )
        more = (
            "`/recap` catches you up, `/rules` explains, and `/undo` fixes a slip. "
            "`/campaign start` gives a channel its own game and GM."
        )
        embed = markup_embed(f"Alarum: this channel plays {game.title}", [*steps, "", more, *policy_lines(interaction)])
        offers.insert(0, NEW_CHARACTER)
    await show_post(interaction, Post([embed], offers, private=True))
