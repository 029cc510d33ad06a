"""What a form is made of, and how its answers come back."""

import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

TICKED = "ticked"


def with_ticks_applied(answers: Mapping[str, str]) -> dict[str, str]:
    """Several ticks that answer one field are joined with commas."""
    applied = {name: text for name, text in answers.items() if name != TICKED}
    for setting in filter(None, answers.get(TICKED, "").split(",")):
        name, _, value = setting.partition("=")
        applied[name] = ",".join(filter(None, [applied.get(name), value]))
    return applied


@dataclass(frozen=True)
class FormChoice:
    label: str
    value: str
    about: str = ""


@dataclass(frozen=True)
class FormField:
    """One field of a form. Its answer goes into the action under `name`, with commas between several choices."""

    name: str
    label: str
    value: str = ""
    hint: str = ""
    required: bool = False
    length: int = 300
    choices: Sequence[FormChoice] = ()  # in place of typing
    most: int = 1
    picture: bool = False  # an upload, whose answer is the stored portrait


PORTRAIT_UPLOAD = FormField("picture", "Portrait", picture=True)


def fingerprint(form: Iterable[FormField]) -> int:
    """Of what a form was opened with."""
    return zlib.crc32(ascii([each.value for each in form]).encode())


def menu(name: str, label: str, values: Iterable[str], value: str = "", most: int = 1) -> FormField:
    """Choices whose labels are their values. One that starts with a value cannot be left empty."""
    choices = [FormChoice(each, each) for each in values]
    return FormField(name, label, value, required=bool(value), choices=choices, most=most)


def checkboxes(label: str, settings: Mapping[str, str]) -> FormField:
    """Each box has a label, and a setting such as "lethal=yes" that answers a field of that name."""
    choices = [FormChoice(text, setting) for text, setting in settings.items()]
    return FormField(TICKED, label, choices=choices, most=len(choices))
