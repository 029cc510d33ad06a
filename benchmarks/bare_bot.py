"""The least that a discord.py bot can do with /attack: answer with a fixed embed."""

import os

import discord
from discord import app_commands


def main():
    client = discord.AutoShardedClient(intents=discord.Intents(guilds=True))
    tree = app_commands.CommandTree(client)

    @tree.command()
    async def attack(interaction: discord.Interaction, target: str, weapon: str):
        await interaction.response.send_message(embed=discord.Embed(title="Hero attacks Troll", description="d4 (3)"))

    client.run(os.environ["DISCORD_TOKEN"])
