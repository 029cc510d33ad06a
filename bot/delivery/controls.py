"""Offers to buttons, and fields to forms."""

from collections.abc import Iterator, Sequence
from typing import Any

import discord

from bot.delivery.control_ids import IdWriter
from bot.render.text import clip
from rules.core import limits
from rules.core.action import Offer, Picker
from rules.core.errors import FormNeeded
from rules.core.forms import FormField

BUTTON_MENU = "menu "  # starts the id of a menu whose values are buttons' ids
_ROWS, _PER_ROW, _PER_MENU = 5, 5, 25
_PHONE_WIDTH, _PADDING = 39, 4  # of a row and of each button, in letters
_MOST_BUTTONS = 20

_MOST_CHECKBOXES = 10


def build_controls(offers: Sequence[Offer], ids: IdWriter) -> discord.ui.View | None:
    """Pickers come first, a row each. More buttons than fit become drop-down menus too."""
    buttons: dict[str, Offer] = {}
    for offer in offers:
        if offer.picker is None:
            buttons.setdefault(ids.button_id(offer.action), offer)
    pickers = [select for offer in offers if offer.picker for select in _selects(offer, offer.picker, ids)]
    if not (buttons or pickers):
        return None
    view, rows = discord.ui.View(timeout=None), _ROWS - bool(buttons)
    for row, select in enumerate(pickers[:rows]):
        select.row = row  # or it would be put below the buttons, which name their rows
        view.add_item(select)
    rows = _ROWS - len(view.children)
    if len(buttons) <= min(_MOST_BUTTONS, rows * _PER_ROW):
        layout = _rows_for([offer.label for offer in buttons.values()], _ROWS - rows)
        for row, (custom_id, offer) in zip(layout, buttons.items(), strict=True):
            style = getattr(discord.ButtonStyle, offer.style)
            view.add_item(discord.ui.Button(label=clip(offer.label, 80), custom_id=custom_id, style=style, row=row))
    else:
        options = [discord.SelectOption(label=clip(offer.label, 100), value=value) for value, offer in buttons.items()]
        for row, part in zip(range(rows), discord.utils.as_chunks(options, _PER_MENU), strict=False):
            span = clip(f"{part[0].label} … {part[-1].label}", 100)
            view.add_item(discord.ui.Select(custom_id=f"{BUTTON_MENU}{row}", placeholder=span, options=part))
    view.stop()  # taps are routed by id, so discord.py need not keep the view
    return view


def _rows_for(labels: Sequence[str], first_row: int) -> list[int]:
    """Each button's row. One that is wider than a phone would wrap, and leave a button on a line of its own."""
    rows: list[int] = []
    row, used = first_row, 0
    for label in labels:
        width = len(label) + _PADDING
        if used and (used + width > _PHONE_WIDTH or rows.count(row) == _PER_ROW):
            row, used = row + 1, 0
        rows.append(row)
        used += width
    return rows if row < _ROWS else [first_row + index // _PER_ROW for index in range(len(labels))]


def _selects(offer: Offer, picker: Picker, ids: IdWriter) -> Iterator[discord.ui.Select[discord.ui.View]]:
    labels = {value: label for label, value in picker.choices}
    options = [discord.SelectOption(label=clip(label, 100), value=value) for value, label in labels.items()]
    for number, part in enumerate(discord.utils.as_chunks(options, _PER_MENU)):
        custom_id = ids.picker_id(offer.action, picker.option, number)
        yield discord.ui.Select(
            custom_id=custom_id,
            placeholder=clip(offer.label, 100),
            options=part,
            max_values=min(picker.most, len(part)),
        )


def build_form(needed: FormNeeded, custom_id: str) -> discord.ui.Modal:
    form = discord.ui.Modal(title=clip(str(needed), 45), custom_id=custom_id)
    for blank in needed.form_fields:
        typed = not (blank.choices or blank.picture)  # a text box shows its own hint
        hint = None if typed else clip(blank.hint, 100) or None
        form.add_item(discord.ui.Label(text=clip(blank.label, 45), description=hint, component=_input_for(blank)))
    form.stop()
    return form


def _input_for(blank: FormField) -> discord.ui.Item[discord.ui.Modal]:
    if blank.picture:
        return discord.ui.FileUpload(custom_id=blank.name, required=blank.required)
    if blank.choices:
        return _choices_input(blank)
    return discord.ui.TextInput(
        custom_id=blank.name,
        style=discord.TextStyle.paragraph if blank.length > limits.LINE else discord.TextStyle.short,
        default=blank.value[: blank.length] or None,
        placeholder=blank.hint[:100] or None,
        required=blank.required,
        max_length=blank.length,
    )


def _choices_input(blank: FormField) -> discord.ui.Item[discord.ui.Modal]:
    """Checkboxes where a few can all be ticked, and otherwise a menu."""
    choices = blank.choices[:_PER_MENU]
    shape: dict[str, Any] = {"custom_id": blank.name, "required": blank.required, "min_values": int(blank.required)}
    shape["max_values"] = min(blank.most, len(choices))
    control: discord.ui.CheckboxGroup[discord.ui.Modal] | discord.ui.Select[discord.ui.Modal]
    if 1 < len(choices) <= min(blank.most, _MOST_CHECKBOXES):
        control = discord.ui.CheckboxGroup(**shape)
    else:
        control = discord.ui.Select(**shape)
    for choice in choices:
        control.add_option(
            label=clip(choice.label, 100),
            value=choice.value,
            description=clip(choice.about, 100) or None,
            default=f",{choice.value}," in f",{blank.value},",
        )
    return control
