"""/monster, /undo and /away."""

from typing import Literal

from discord import app_commands

from bot.cogs.base import Cog, command
from bot.cogs.options import Who, filled
from bot.pipeline.dispatch import dispatch
from bot.runtime.client import Interaction
from rules.actions.campaign import Undo
from rules.actions.creatures import MakeMonster
from rules.actions.fights import Away


class AtTheTable(Cog):
    @command(description="Roll up a monster, a group or an ally. Numbers left out are rolled or usual.")
    @app_commands.rename(strength="str", damage_kind="type", reach="range")
    @app_commands.describe(
        name="What it is called; the hated foe if left out",
        count="How many",
        hp="Hit points",
        damage="Its damage, such as d8",
        armour="Its armour (Gauntlet)",
        ac="Its base AC (d20)",
        attack="Its attack value (d20)",
        kind="A minion dies at 0 HP, an NPC is knocked out first, and an ally fights for the party",
        lethal="Its critical damage kills outright (Gauntlet)",
        secret="Keep it from the players until it acts or is revealed",
        immune="Damage types that cannot hurt it",
        resist="Damage types that do half",
        damage_kind="The type of its damage",
        reach="Its attack's range in squares (d20)",
        speed="Squares a turn (d20)",
    )
    async def monster(
        self,
        interaction: Interaction,
        name: str | None = None,
        count: int = 1,
        strength: int | None = None,
        hp: int | None = None,
        damage: str | None = None,
        armour: int | None = None,
        ac: int | None = None,
        attack: int | None = None,
        kind: Literal["minion", "npc", "ally"] = "minion",
        lethal: bool | None = None,
        secret: bool = False,
        immune: str | None = None,
        resist: str | None = None,
        damage_kind: str | None = None,
        reach: int | None = None,
        speed: int | None = None,
        dex: int | None = None,
        wil: int | None = None,
        con: int | None = None,
        cha: int | None = None,
    ) -> None:
        fields = filled(str=strength, dex=dex, wil=wil, con=con, cha=cha, hp=hp, armour=armour, ac=ac, speed=speed)
        fields |= filled(
            damage=damage, attack=attack, type=damage_kind, range=reach, lethal=lethal, immune=immune, resist=resist
        )
        await dispatch(interaction, MakeMonster(name=name, count=count, kind=kind, secret=secret, fields=fields))

    @command(description="Take back an entry: your last one, or for a GM the last one here.")
    async def undo(self, interaction: Interaction, entry: int | None = None, reason: str | None = None) -> None:
        await dispatch(interaction, Undo(entry=entry, reason=reason))

    @command(description="Have your turns skipped, with no pings, until you act again.")
    @app_commands.describe(who="For the GM: the character whose player is away")
    async def away(self, interaction: Interaction, who: Who = None) -> None:
        await dispatch(interaction, Away(who=who))
