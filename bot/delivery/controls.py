"""Offers to buttons, and fields to forms."""

from collections.abc import Sequence

import discord

from bot.delivery.control_ids import IdWriter
from bot.render.text import clip
from rules.core import limits
from rules.core.action import Offer
from rules.core.errors import FormNeeded

_ROWS, _PER_MENU = 5, 25
_MOST_BUTTONS = 20


def build_controls(offers: Sequence[Offer], ids: IdWriter) -> discord.ui.View | None:
    """Many offers become drop-down menus."""
    controls: dict[str, Offer] = {}
    for offer in offers:
        controls.setdefault(ids.button_id(offer.action), offer)
    if not controls:
        return None
    view = discord.ui.View(timeout=None)
    if len(controls) <= _MOST_BUTTONS:
        for custom_id, offer in controls.items():
            style = getattr(discord.ButtonStyle, offer.style)
            view.add_item(discord.ui.Button(label=clip(offer.label, 80), custom_id=custom_id, style=style))
    else:
        options = [discord.SelectOption(label=clip(offer.label, 100), value=value) for value, offer in controls.items()]
        for row, part in zip(range(_ROWS), discord.utils.as_chunks(options, _PER_MENU), strict=False):
            span = clip(f"{part[0].label} … {part[-1].label}", 100)
            view.add_item(discord.ui.Select(custom_id=f"menu {row}", placeholder=span, options=part))
    view.stop()  # taps are routed by id, so discord.py need not keep the view
    return view


def build_form(needed: FormNeeded, custom_id: str) -> discord.ui.Modal:
    form = discord.ui.Modal(title=clip(str(needed), 45), custom_id=custom_id)
    for blank in needed.form_fields:
        box: discord.ui.TextInput[discord.ui.Modal] = discord.ui.TextInput(
            custom_id=blank.name,
            style=discord.TextStyle.paragraph if blank.length > limits.LINE else discord.TextStyle.short,
            default=blank.value[: blank.length] or None,
            placeholder=blank.hint[:100] or None,
            required=blank.required,
            max_length=blank.length,
        )
        form.add_item(discord.ui.Label(text=clip(blank.label, 45), component=box))
    form.stop()
    return form
