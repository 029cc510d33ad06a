"""The least that a discord.py bot can do with the commands that are measured: answer with a fixed embed."""

import os

import discord
from discord import app_commands


async def answer(interaction, *, private=False):
    embed = discord.Embed(title="Hero attacks Troll", description="d4 (3)")
    await interaction.response.send_message(embed=embed, ephemeral=private)


def main():
    client = discord.AutoShardedClient(intents=discord.Intents(guilds=True))
    tree = app_commands.CommandTree(client)
    roll, character = (app_commands.Group(name=name, description=name) for name in ("roll", "character"))
    tree.add_command(roll)
    tree.add_command(character)

    @tree.command()
    async def attack(interaction: discord.Interaction, target: str, weapon: str):
        await answer(interaction)

    @tree.command()
    async def r(interaction: discord.Interaction, dice: str):
        await answer(interaction)

    @roll.command()
    async def save(interaction: discord.Interaction, stat: str):
        await answer(interaction)

    @character.command()
    async def show(interaction: discord.Interaction):
        await answer(interaction, private=True)

    client.run(os.environ["DISCORD_TOKEN"])
