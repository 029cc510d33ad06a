"""What all actions share.

Posted buttons and the journal hold packed actions, so class and field names must keep their meaning.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import AfterValidator, ConfigDict, ValidationInfo

from rules import limits
from rules.errors import RuleError
from rules.model import Model
from rules.text import clean_name, clean_text, within


class Right(Enum):
    """Who may take an action. Acting as a particular creature is checked separately."""

    ANYONE = auto()
    TABLE = auto()  # a GM, or anyone where there is none
    GM = auto()
    ADMIN = auto()  # a GM, or Manage Server
    REQUEST = auto()  # only as the answer to a request


def between(low: int, high: int) -> AfterValidator:
    def check(number: int, info: ValidationInfo) -> int:
        return within(number, f"The {info.field_name} option", low, high)

    return AfterValidator(check)


def at_most(length: int) -> AfterValidator:
    def check(text: str, info: ValidationInfo) -> str:
        return clean_text(text, f"the {info.field_name} option", length)

    return AfterValidator(check)


Name = Annotated[str, AfterValidator(clean_name)]
Words = Annotated[str, at_most(limits.LINE)]
Quantity = Annotated[int, between(1, limits.QUANTITY)]

_ACTIONS: dict[str, type["Action"]] = {}


class Action(Model):
    model_config = ConfigDict(frozen=True)

    right: ClassVar[Right] = Right.ANYONE
    discreet: ClassVar[bool] = False  # its options may hold a foe's numbers, which a public reply would show

    who: Words | None = None
    say: Words | None = None
    stamp: int | None = None  # on a turn's buttons: the handover that they belong to
    override: bool = False

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        _ACTIONS[cls.__name__] = cls

    def pack(self) -> str:
        return f"{type(self).__name__}{self.stored()}"

    def but(self, **changes: object) -> Self:
        return self.model_copy(update=changes)

    def filled_in(self, form: Mapping[str, str]) -> Self:
        """This action with a form's answers. Those it has no option for go into its `fields`."""
        options = self.model_dump(exclude_defaults=True)
        for name, value in form.items():
            if name in type(self).model_fields:
                options[name] = value
            else:
                options.setdefault("fields", {})[name] = value
        return self.model_validate(options)


class Query(Action):
    """An action that only looks: it gives a page, and leaves no entry."""


def unpack(packed: str) -> Action:
    name, brace, options = packed.partition("{")
    if name not in _ACTIONS:
        raise RuleError("That button comes from another version of the bot. Use the command instead.")
    return _ACTIONS[name].model_validate_json(brace + options)


@dataclass(frozen=True)
class Offer:
    """A button."""

    label: str
    action: Action
    style: Literal["primary", "secondary", "danger"] = "secondary"
    discreet: bool = False  # goes with a foe's numbers, wherever those are shown
