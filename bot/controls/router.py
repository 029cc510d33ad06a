"""Every tap and every submitted form arrives here, and goes on as an action."""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from typing import Any

import discord

from bot.actions import ReopenForm
from bot.client import Interaction
from bot.context import in_time
from bot.controls.ids import read_id
from bot.errors import admit, answering
from bot.play import play
from rules.actions.base import Offer, unpack
from storage.stash import digest_of, load_button


async def route_control(interaction: Interaction) -> None:
    if interaction.type not in (discord.InteractionType.component, discord.InteractionType.modal_submit):
        return
    data: Mapping[str, Any] = interaction.data or {}
    ways_back: list[Offer] = []
    async with answering(interaction, ways_back):
        admit(interaction)
        custom_id = data["values"][0] if data.get("values") else data["custom_id"]
        control = read_id(custom_id)
        interaction.extras |= {"campaign": control.campaign, "menu": control.menu}
        stored = partial(load_button, digest=control.digest or "")
        action = unpack(control.action or await in_time(interaction, interaction.client.database.read(stored)))
        if interaction.type is discord.InteractionType.modal_submit:
            answers = dict(_answers(data["components"]))
            ways_back.append(Offer("Back to the form", ReopenForm(form=action.pack(), answers=answers), "primary"))
            action = action.filled_in(answers)
        elif message := interaction.message:
            # A private screen is redrawn in place, and each drawing's buttons are new ones.
            drawing = message.edited_at if message.flags.ephemeral else None
            interaction.extras["tap"] = digest_of(f"{message.id} {drawing} {interaction.user.id} {custom_id}".encode())
        await play(interaction, action)


def _answers(components: Iterable[Mapping[str, Any]]) -> Iterator[tuple[str, str]]:
    for component in components:
        if "value" in component:
            yield component["custom_id"], component["value"] or ""
        yield from _answers([component["component"]] if "component" in component else component.get("components", []))
