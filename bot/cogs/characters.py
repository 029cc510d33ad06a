"""/character."""

import asyncio
from functools import partial
from typing import Annotated

import discord
from discord import app_commands

from bot import suggestions
from bot.client import Interaction
from bot.cogs.base import Cog, command
from bot.context import consult, in_time
from bot.downloads import file_name, hand_over_file
from bot.options import Line, MaybeAnyone, Suggested, Who, filled, read_upload
from bot.play import commit, play
from bot.telling import tell_table
from rules.actions.creatures import (
    CreateCharacter,
    EditCharacter,
    ImportCharacter,
    LevelMenu,
    ListCharacters,
    Retire,
    ShowSheet,
    SwitchCharacter,
)
from rules.common.characters import UPLOADED
from rules.dice.syntax import STATS
from storage.archives import CHARACTER_BYTES, export_character, read_character, restore_portraits
from storage.stash import digest_of, save_portrait

Kin = Annotated[str | None, Suggested(suggestions.of_the_game("kin"))]
StarterWeapon = Annotated[str | None, Suggested(suggestions.of_the_game("weapon"))]
_PORTRAIT_BYTES = 10_000_000


class Characters(Cog):
    character = app_commands.Group(name="character", description="Your characters.", guild_only=True)

    @command(character, description="Make a character.")
    @app_commands.rename(strength="str", intelligence="int")
    @app_commands.describe(
        name="What they are called",
        kin="Their people (Gauntlet)",
        **{
            option: f"{STATS[option[:3]].capitalize()}; 10 if left out (d20)"
            for option in ("strength", "dex", "con", "intelligence", "wis", "cha")
        },
        hp="Hit points; 20 if left out (d20)",
        ac="Base AC; 10 if left out (d20)",
        speed="Squares a turn; 6 if left out (d20)",
        weapon="One from the list, or your own, like Longbow +2 d8; range 20, ammo arrow (d20)",
        abilities="Three names, with commas between (d20)",
    )
    async def create(
        self,
        interaction: Interaction,
        name: str,
        kin: Kin = None,
        strength: int | None = None,
        dex: int | None = None,
        con: int | None = None,
        intelligence: int | None = None,
        wis: int | None = None,
        cha: int | None = None,
        hp: int | None = None,
        ac: int | None = None,
        speed: int | None = None,
        weapon: StarterWeapon = None,
        abilities: str | None = None,
    ) -> None:
        scores = filled(str=strength, dex=dex, con=con, int=intelligence, wis=wis, cha=cha)
        rest = filled(kin=kin, hp=hp, ac=ac, speed=speed, weapon=weapon, abilities=abilities)
        await play(interaction, CreateCharacter(name=name, fields=scores | rest))

    @command(character, description="Show a sheet.")
    @app_commands.describe(who="Whose, if not yours")
    async def show(self, interaction: Interaction, who: MaybeAnyone = None, public: bool = False) -> None:
        await play(interaction, ShowSheet(who=who, public=public))

    @command(character, name="list", description="List your characters, and everyone else who is here.")
    async def list_all(self, interaction: Interaction) -> None:
        await play(interaction, ListCharacters())

    @command(character, description="Choose which of your characters your commands act as.")
    @app_commands.describe(who="Which one")
    async def switch(self, interaction: Interaction, who: Who = None) -> None:
        await play(interaction, SwitchCharacter(who=who))

    @command(character, description="Change a name, notes or a portrait. With no options, opens a form.")
    @app_commands.describe(
        name="A new name",
        notes="Notes for the sheet; a foe's are hidden with its numbers",
        portrait="A picture's https address",
        image="A picture to upload",
    )
    async def edit(
        self,
        interaction: Interaction,
        who: Who = None,
        name: str | None = None,
        notes: str | None = None,
        portrait: str | None = None,
        image: discord.Attachment | None = None,
    ) -> None:
        action = EditCharacter(who=who, name=name, notes=notes, portrait=portrait)
        if image is None:
            await play(interaction, action)
            return
        from bot.pictures.portrait import thumbnail

        small = await in_time(
            interaction, asyncio.to_thread(thumbnail, await read_upload(interaction, image, _PORTRAIT_BYTES))
        )
        keep = partial(save_portrait, user=interaction.user.id, image=small)
        await tell_table(interaction, await commit(interaction, action.but(portrait=UPLOADED + digest_of(small)), keep))

    @command(character, description="Spend what your levels have given you (d20).")
    async def level(self, interaction: Interaction, who: Who = None) -> None:
        await play(interaction, LevelMenu(who=who))

    @command(character, description="Take a character out of play.")
    async def retire(self, interaction: Interaction, who: Who = None, say: Line = None) -> None:
        await play(interaction, Retire(who=who, say=say))

    @command(character, description="Download a character as a file.")
    async def export(self, interaction: Interaction, who: Who = None) -> None:
        name, data = await consult(interaction, partial(export_character, who=who))
        await hand_over_file(
            interaction, f"{name}, to bring to another table with /character import.", file_name(name, "json"), data
        )

    @command(character, name="import", description="Bring in a character from /character export.")
    @app_commands.describe(file="The exported file", name="A new name, if theirs is taken here")
    async def import_file(self, interaction: Interaction, file: discord.Attachment, name: str | None = None) -> None:
        archive = read_character(await read_upload(interaction, file, CHARACTER_BYTES))
        archive.character.name = name or archive.character.name
        action = ImportCharacter(ruleset=archive.ruleset, creature=archive.character, owner=interaction.user.id)
        keep = partial(restore_portraits, portraits=archive.portraits, user=interaction.user.id)
        await tell_table(interaction, await commit(interaction, action, keep))
